"""Prepositions and particles, and the senses that they share with subordinating conjunctions."""

from ccgcomp.english.lists import groups, pairs, words

GENITIVE, AGENT, DATIVE, SOURCE, COMITATIVE = "of", "by", "to", "from", "with"
BENEFICIARY, AMONG_TWO = "for", "between"
HEARSAY = "according to"
PREPOSITIONS = words(
    "@ aboard about above across after against along alongside amid amidst among amongst around as"
    " astride at atop barring before behind below beneath beside besides between beyond by circa"
    " concerning considering despite down during except excluding following for from given in"
    " including inside into like minus near notwithstanding of off on onto opposite out outside"
    " over past pending per plus regarding round save since than through throughout thru till to"
    " toward towards under underneath unlike until unto up upon v v. versus via vs vs. with within"
    " without worth"
)
COMPOUND_PREPOSITIONS = frozenset(
    (first, last)
    for last, firsts in {
        "as": "such",
        "for": "except",
        "from": "apart aside",
        "of": "ahead as because inside instead irrespective out outside regardless",
        "than": "other rather",
        "to": "according contrary due next owing prior pursuant thanks",
        "with": "along together",
    }.items()
    for first in firsts.split()
)
"""The pairs of words that name one role."""
GRAMMATICAL = frozenset({GENITIVE, AGENT, DATIVE, SOURCE, COMITATIVE})
"""The prepositions that mark an argument more often than a circumstance."""
VAGUE = words("of in at on by with for as to along through across around")
"""The prepositions that say least, and so often stand for one another."""
COMMONEST = words("of by in to with")
SETTINGS = words("in at on near outside during before after until")
"""The senses that give a time or a place."""
DESCRIBING = words("with without from for about")
"""After a noun, a phrase with one of these is as likely to describe it as the verb."""
TIMES = words("during before after until since")
FACTUAL = words("during upon besides")
"""These take the event after them for granted."""
MANNER = frozenset({"by", "through", "instead of", "rather than"})
"""The gerund after one of these words is as real as the main verb."""
BEFORE_INFINITIVE_SUBJECT = words("for of")
"""As in "it is hard for her to go" and "it is kind of her to go"."""

PARTICLES = words(
    "about across along apart around aside away back down forward in off on out over through"
    " together up"
)
SURE_PARTICLES = words("apart aside away back down off out up")
"""Straight after a verb these words are seldom prepositions."""
PRODUCTIVE_PARTICLES = words("up out off")
"""These make a phrasal verb of any verb."""
STACKING = words("up down off in on")
"""Before another preposition these words are adverbs, as in "up on the roof"."""

SENSES = groups(
    """of; at; for, in favour of, in favor of; by; as; than; per; like; via; to; from;
    with, along with, together with;
    in, inside, within, inside of; into; outside, outside of; out of, out from; off, off of;
    on, upon, atop, on top of, on the top of, aboard; onto; above; over; up; down;
    under, below, beneath, underneath, at the bottom of; toward, towards; away from, far from;
    near, beside, next to, alongside, close to, adjacent to, near to, nearby, in close proximity to,
    in proximity to, in the vicinity of, by the side of; across from, opposite;
    in front of, ahead of, in the front of; behind, in back of, at the back of, in the back of;
    among, amongst, amid, amidst, in the middle of, in the midst of, in the center of; between;
    around, round; along; across; through; throughout; past; beyond; against; without; except,
    apart from, other than, except for; about, regarding, concerning; according to;
    instead of, rather than, in place of; such as; during, in the course of;
    before, prior to, in advance of; after, following, subsequent to; until, till; since;
    because, because of, due to, owing to, thanks to, as a result of, on account of;
    although, though, even though, despite, in spite of, whereas; while, whilst;
    if, provided that, as long as, in case, in the event of, in the event that; unless; whether;
    when, whenever, once, as soon as, each time, every time; so that, in order to, so as to;
    so, therefore"""
)
"""Prepositions and subordinating conjunctions, each with the one that stands for its sense."""
ALSO_CONTENT = words("following like past round opposite nearby once")
"""These words have such a sense only where their category takes an argument."""
OPPOSITES = pairs(
    "before/after, above/under, over/under, on/under, in front of/behind, in/outside, to/from,"
    " into/out of, in/out of, on/off, onto/off, up/down, with/without, for/against, if/unless,"
    " toward/away from, near/away from, until/since, until/after, because/although, in/out,"
    " until/from, before/during, after/during, because/so"
)
MUTUAL_PLACES = frozenset({"near", "across from"})
SYMMETRIC = MUTUAL_PLACES | {"with", "against", "away from", "or", "while"}
"""The senses that may hold either way round."""
LOOSE = frozenset(
    {"within", "in case", "whenever", "each time", "every time", "once", "as soon as", "aboard"}
    | {"at the bottom of", "in the middle of", "in the center of", "far from", "at the back of"}
    | {"in the front of", "in the back of"}
)
"""These phrases have nearly the sense that they are listed under, but not always."""
ALTERNATING = frozenset({GENITIVE, AGENT, DATIVE})
"""Each of these marks a role that another construction gives with no preposition."""
WITHIN = words("in on at")
LOCATING = words("in at on of for")
NEAR_SENSES = [
    frozenset(group.split(", "))
    for group in (
        "in, at, of, within, during, among",
        "in, into",
        "on, onto, aboard",
        "of, for",
        "of, about",
        "as, like, such as",
        "as, when, once, whenever",
        "as, while",
        "as, because, since",
        "by, via",
        "through, via",
    )
]
"""In each group, one sense may stand for another in some contexts."""
EXCHANGEABLE = frozenset().union(*NEAR_SENSES, [COMITATIVE])
EXCEPTING = words("except excluding until per")
RATES = words("per for")
LASTING = words("for since")
GOAL, ATTRIBUTION = "into", "according to"
