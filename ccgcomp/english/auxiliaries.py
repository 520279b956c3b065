"""Auxiliaries and modals, the senses of modality, and verbs that leave their meaning to others."""

from ccgcomp.english.lists import groups, pairs, words

COPULA, PERFECT, DUMMY, FUTURE, INFINITIVE = "be", "have", "do", "will", "to"
CONDITIONAL = "would"
PASSIVE = "get"
"""It is an auxiliary only before a passive participle."""
PASSIVE_GERUND = "being"
PROSPECTIVE = "going"
"""As in "is going to"."""
NECESSITY = "have to"
MODALS = words("can could may might must ought shall should will would")
PRIMARY = frozenset({COPULA, PERFECT, DUMMY})
ALSO_MAIN_VERBS = frozenset({PERFECT, DUMMY})
AUXILIARIES = PRIMARY | MODALS | {INFINITIVE}
PASSIVES = frozenset({COPULA, PASSIVE})
SELECTED_FORMS = {PERFECT: "pt", COPULA: "ng"}
"""The feature of an active verb after an auxiliary, where that is no bare infinitive."""
PERFECT_CLITICS = words("'s 'd 've")
INVERTING = words("had should were")
"""The forms that open a condition with no "if", as in "had it rained"."""
IDLE_WHEN_INVERTED = "should"
INFINITIVES = frozenset({"to", "to be", "to have"})
"""What may stand before the verb of an infinitive."""
BARE_INFINITIVES = frozenset({("need", "not"), ("need", "not be")})
"""A verb that takes an infinitive with no "to", and what then stands between the two."""

POSSIBLE, ABLE, NECESSARY = "may", "can", "must"
MODALITIES = groups(
    """may, might, could, perhaps, maybe, possibly; can; probably, likely; would; should, ought;
    must, shall, have to; reported, allegedly, reportedly, supposedly, apparently;
    almost, nearly; hardly, barely, scarcely"""
)
"""Modal verbs and adverbs, each with the one that stands for its sense."""
FORBIDDEN, OPTIONAL = "forbidden", "optional"
"""The senses of "may" and "must" under a denial: "is not allowed to", "does not have to"."""
DENIED_MODALITIES = {POSSIBLE: FORBIDDEN, NECESSARY: OPTIONAL}
PLAIN_MODALITIES = {FORBIDDEN: NECESSARY, OPTIONAL: POSSIBLE}
"""The modal that says each of those senses before "not"."""
FORBIDDING = frozenset({ABLE, POSSIBLE, NECESSARY})
"""Before "not", each of these may say that a thing is forbidden."""
NEAR_MODALITIES = pairs("can/may, can/would, may/probably")
"""The senses that sometimes stand for one another."""
FAILING = words("fail unable")
"""Before an infinitive, these words deny it, and say nothing more."""
SEMI_MODALS = {
    **dict.fromkeys(words("need require oblige obligate"), NECESSARY),
    **dict.fromkeys(words("allow permit entitle"), POSSIBLE),
    **{"able": ABLE, "unable": ABLE, "suppose": "should"},
}
"""Each is a modal before an infinitive with the same subject, as in "is allowed to leave"."""
HEARSAY = words("allegedly apparently purportedly reportedly reputedly supposedly")

ABILITY = words("able unable capable")
EPISTEMIC = "might"
"""It says what "may" does, except where that gives someone leave."""
MANY_SIDED = words("give have take")
"""With one noun, these light verbs say different things: "give a talk" and "have a talk"."""
LIGHT_VERBS = {
    **dict.fromkeys(["make", "take", "give", "have", "do"], "subject"),
    **dict.fromkeys(["carry out", "conduct", "perform", "undertake"], "subject"),
    **dict.fromkeys(["undergo", "receive", "get", "suffer"], "object"),
}
"""Each leaves its meaning to a noun, in which its subject has this role: "make a payment"."""
HAPPENING_VERBS = frozenset({"happen", "occur", "take place", "come"})
"""Each only says of its subject that it happens."""
CAUSATIVES = {
    **dict.fromkeys(words("cause trigger prompt"), ("complement", "purpose", "object")),
    **{"make": ("complement",), "lead": ("to", "complement"), "result": ("in",)},
}
"""Verbs that link as "because" does: the subject is the cause, and the first role the effect."""
SUBJECT_CONTROL = words("promise")
"""Verbs whose infinitive is about their subject, though they have an object."""
SINGULARS = {"were": "was"}
CLIPPED = {"'s": "has", "'d": "had"}
"""What each stands for before a past participle."""
