"""Conjunctions, and the other words that tie one clause to another."""

from ccgcomp.english.lists import words
from ccgcomp.english.prepositions import SENSES

ADDITIVE, ALTERNATIVE, ADVERSATIVE = "and", "or", "but"
ADDITIVES = words("and &")
JUNCTIONS = frozenset({ADDITIVE, ALTERNATIVE})
COORDINATING_WORDS = JUNCTIONS | {ADVERSATIVE}
CONJUNCTIONS = words("and but nor or & , ;")
COORDINATORS = CONJUNCTIONS | words("/ plus")
"""All that can stand between two items of a list."""
LIST_WORDS = COORDINATORS | words("as well")
CLUSTER_JOINERS = JUNCTIONS | words(", ;")
FINAL_ADDITIVES = words("too also")
"""As in "Ben too"."""
CORRELATIVE = "both"
"""As in "both Anna and Ben"."""
RESPECTIVELY = "respectively"
CONCESSIVES = words("yet though although")
"""Between two phrases, these say what "but" does."""
RESTRICTIVES = words("only just")
"""So do these after a denial and a comma: "no garden, only a yard"."""
AFTER_CORRELATIVE = words("not also")
"""After "but", these words show that it does not put one phrase in another's place."""

COMPLEMENTISER, ALTERNATIVE_QUESTION = "that", "whether"
COMPARATIVE, EQUATIVE = "than", "as"
STANDARDS = frozenset({COMPARATIVE, EQUATIVE})
"""These words bring in what a thing is compared with."""
INTERROGATIVES = words("whether if")
SUBORDINATORS = words(
    "albeit although because cause how if lest once provided so that though unless when whenever"
    " where whereas whereby wherein whereupon wherever whether while whilst why yet"
)
CLAUSE_OPENERS = words("that whether how why what who")
"""The words that open a clause which is a subject or an object."""
SEEMING = words("if though")
"""As in "looks as if"."""
CLAUSE_BREAKS = words("but because")

CAUSE, CONDITION, RESULT, PURPOSE = "because", "if", "so", "purpose"
CONDITIONS = words("if unless")
PROVISOS = words("provided providing")
SUPPOSING = words("assuming supposing presuming")
UNREAL_OPENERS = frozenset({"in case", "as though", "as if", "it that"})
"""The clause after one of these is not asserted. The last ends "rumour has it that"."""
RESULTS = words("so therefore thus hence consequently")
BEFORE_RESULT = words(", and")
"""Only after one of these is "so" surely no adverb of degree."""
_LINK_KINDS = words("because if unless before after although when while until since")
LINKS = {phrase: sense for phrase, sense in SENSES.items() if sense in _LINK_KINDS}
LINKS |= dict.fromkeys(PROVISOS, CONDITION) | {"once": "after"}
"""The words that link two events, each with the kind of the link."""
NOMINAL_LINKS = {"as a result of": "because of", "on account of": "because of"}
NOMINAL_LINKS |= {"in spite of": "despite", "in the event of": CONDITION, "in case of": CONDITION}
"""Prepositions that hold a noun, each with the role that it names."""
FACTUAL_LINKS = words("because although since")
"""The kinds of link that take their clause for granted. "Before" does not."""
TIME_LINKS, SIMULTANEOUS, LIMIT = words("after when while until"), "while", "until"
HABITS = words("when after as")
"""Before a present tense, these say on what occasions a thing happens, and not that it has."""
LINK_SENSES = _LINK_KINDS | {PURPOSE, ALTERNATIVE, RESULT, "so that"}
DISCOURSE_WORDS = words("here yet then either also however indeed")
"""These words place a clause in its text, and add no event or participant."""
FURTHER = "also"
NEUTRAL = words("and but either also")
"""Between the same two phrases, one of these words says what a comma does."""
LIGHT, SEQUEL = words("yet then however indeed"), "then"
PURPOSE_PHRASE = "so that"
OUTSIDE_SCOPE = words("because if unless although since when while")
"""The kinds of link whose clause a denial of the main clause does not reach."""
