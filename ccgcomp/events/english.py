"""The closed classes of English that events depend on, in lower case."""

from ccgcomp.english.connectives import CONJUNCTIONS, SUBORDINATORS
from ccgcomp.english.prepositions import COMPOUND_PREPOSITIONS, PREPOSITIONS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CORE_ROLES = "subject", "object", "indirect-object", "complement"
ROLES = {*CORE_ROLES, "modifier", "possessor", *PREPOSITIONS, *SUBORDINATORS, *CONJUNCTIONS}
ROLES |= set(map(" ".join, COMPOUND_PREPOSITIONS))

PARTICLES = _words(
    "about across along apart around aside away back down forward in off on out over through"
    " together up"
)
# Straight after a verb these are seldom prepositions.
SURE_PARTICLES = _words("apart aside away back down off out up")

QUANTIFIERS = {
    **{word: word for word in _words("all any both each either every few many most much")},
    **{word: word for word in _words("neither no several some")},
    "none": "no",
}
# The nouns that are quantifiers before "of", each after the words that it needs.
QUANTITY_NOUNS = {
    **dict.fromkeys(["a lot", "lots", "plenty"], "many"),
    **dict.fromkeys(["a majority", "the majority"], "most"),
    "a number": "some",
    **{word: word for word in _words("dozens hundreds thousands millions billions")},
}
# The pronouns that hold a quantifier.
QUANTIFIED = {
    quantifier + ending: quantifier
    for quantifier in ("any", "every", "no", "some")
    for ending in ("body", "one", "-one", "thing", "where")
}

PRONOUNS = _words(
    "i me you he him she her it we us they them myself yourself himself herself itself ourselves"
    " themselves this that these those who whom whose which what there"
)
POSSESSIVES = _words("my your his her its our their whose")
# Sentences often start with these, and the dictionary lacks some.
NEVER_NAMES = PRONOUNS | POSSESSIVES | _words("a an the another such not only other")
NEVER_NAMES |= QUANTIFIERS.keys() | QUANTIFIED.keys()
NAME_JOINERS = _words("of & - de du da del van von der al bin")

LINKS = {
    **{word: word for word in _words("because if unless before after although when while until")},
    **dict.fromkeys(["because of", "due to", "owing to", "thanks to"], "because"),
    **dict.fromkeys(["though", "whereas", "despite"], "although"),
    **dict.fromkeys(["provided", "providing"], "if"),
    **dict.fromkeys(["following", "once"], "after"),
    **{"prior to": "before", "whenever": "when", "whilst": "while", "till": "until"},
    "since": "since",
}
FOCUSING = _words("only just merely")  # after which "not" denies nothing
RESULTS = _words("so therefore thus hence consequently")
HEARSAY = _words("allegedly apparently purportedly reportedly reputedly supposedly")

# Each leaves its meaning to a noun, in which its subject has this role: "make a payment".
LIGHT_VERBS = {
    **dict.fromkeys(["make", "take", "give", "have", "do"], "subject"),
    **dict.fromkeys(["carry out", "conduct", "perform", "undertake"], "subject"),
    **dict.fromkeys(["undergo", "receive", "get", "suffer"], "object"),
}
# These only say of their subject that it happens.
HAPPENING_VERBS = frozenset({"happen", "occur", "take place", "come"})
