"""The closed classes of English that comparing depends on, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> dict[str, str]:
    """Read groups of synonyms, parted by semicolons, and map each member to the first."""
    groups = ([" ".join(each.split()) for each in group.split(",")] for group in text.split(";"))
    return {member: group[0] for group in groups for member in group}


def _pairs(text: str) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.strip().split("/")) for pair in text.split(","))


MARKERS = _groups(
    """of; at; for; by; as; than; per; like; via; to; with, along with, together with; from;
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
LINKS = _words("because although while if unless when until since before after purpose or so")
LINKS |= {"so that"}
ALSO_CONTENT = _words("following like past round opposite nearby once")
"""Markers only where their category takes an argument."""
OPPOSITE_MARKERS = _pairs(
    "before/after, above/under, over/under, on/under, in front of/behind, in/outside, to/from,"
    " into/out of, in/out of, on/off, onto/off, up/down, with/without, for/against, if/unless,"
    " toward/away from, near/away from, until/since, until/after, because/although, in/out,"
    " until/from, before/during, after/during, because/so"
)
SYMMETRIC_MARKERS = frozenset(
    {"near", "with", "across from", "against", "away from", "or", "while"}
)

QUANTIFIERS = _groups(
    """all, every, each, everyone, everybody, everything; both; some, someone, somebody, something;
    any, anyone, anybody, anything; several, multiple, various; many, numerous, much; most; few;
    only, solely, exclusively; even; always; sometimes, occasionally; often, frequently; usually;
    rarely, seldom"""
)
_UNITS = "first second third fourth fifth sixth seventh eighth ninth"
_TEENS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth"
_RANKS = {
    **dict(enumerate(f"{_UNITS} {_TEENS} nineteenth twentieth".split(), 1)),
    **{20 + rank: f"twenty-{word}" for rank, word in enumerate(_UNITS.split(), 1)},
}
ORDINALS = {word: f"{rank}{word[-2:]}" for rank, word in _RANKS.items()}
PRONOUNS = _groups(
    """i, me, my, myself; you, your, yours, yourself; he, him, his, himself; it, its, itself;
    she, her, hers, herself; we, us, our, ours, ourselves; they, them, their, theirs, themselves"""
)
MODALITIES = _groups(
    """may, might, could, perhaps, maybe, possibly; can; probably, likely; would; should, ought;
    must, shall, have to; question; reported, allegedly, reportedly, supposedly, apparently;
    almost, nearly; hardly, barely, scarcely"""
)
FORBIDDEN, OPTIONAL = "forbidden", "optional"
"""The senses of "may" and "must" under a denial: "is not allowed to", "does not have to"."""
DENIED_MODALITIES = {"may": FORBIDDEN, "must": OPTIONAL}
PLAIN_MODALITIES = {FORBIDDEN: "must", OPTIONAL: "may"}
"""What each weighs as: "must not" and "may not"."""
FORBIDDING = _words("can may must")
"""Before "not", each of these may say that a thing is forbidden."""
SEMI_MODALS = {
    **dict.fromkeys(_words("need require oblige obligate"), "must"),
    **dict.fromkeys(_words("allow permit entitle"), "may"),
    **{"able": "can", "unable": "can", "suppose": "should"},
}
"""Each is a modal before an infinitive with the same subject, as in "is allowed to leave"."""
CAUSATIVES = {
    **dict.fromkeys(_words("cause trigger prompt"), ("complement", "purpose", "object")),
    **{"make": ("complement",), "lead": ("to", "complement"), "result": ("in",)},
}
"""Verbs that link as "because" does: the subject is the cause, and the first role the effect."""
NEGATORS = _words("not never no none neither nor nobody nothing nowhere cannot without")
COORDINATORS = _words("and or but , ; & / nor plus")
SILENT = _words(
    "a an the this that these those there here who whom whose which 's ' ’s ’ be will yet then"
    " either also however indeed"
)
"""Words that say nothing which the events do not hold."""
DAYS = _words("today tonight tomorrow yesterday")
PREFIXES = _words("anti co de e ex inter mid multi post pre re semi sub un")
"""A hyphen after one of these may be left out."""
_NEGATIVE_PREFIXES = _words("a anti de dis il im in ir mis non non- un")


def is_negated_form(first: str, second: str) -> bool:
    """Tell whether one word is the other with a negative prefix."""
    short, long = sorted((first, second), key=len)
    return len(short) > 3 and long.removesuffix(short) in _NEGATIVE_PREFIXES


def are_two_parties(first: str, second: str) -> bool:
    """Tell whether two words name those who give and take one thing: "payer" and "payee"."""
    endings = {first[-2:], second[-2:]}
    return first[:-2] == second[:-2] and len(first) > 4 and endings in ({"ee", "er"}, {"ee", "or"})
