"""The words that deny."""

from ccgcomp.english.lists import both_ways, words

PLAIN = "not"
ADVERBS = words("not never")
DETERMINER = "no"
QUANTIFIERS = words("no neither")
CORRELATIVES = words("neither nor")
CONJUNCTION = "nor"
PRONOUNS = words("nobody nothing none one no-one")
"""With the "one" of "no one"."""
PREPOSITION = "without"
ANSWERS = words("no none false")
"""As in "Deposit paid: no"."""
OPEN_ANSWERS = words("n n/a na not never tba tbc tbd unknown unclear unsure maybe pending awaiting")
"""With one of these for its value, a field is not said to hold."""
BEFORE_ANSWER = words(": - – — = (")
HEDGES = frozenset({"all but", "anything but", "less than", "only too"})
"""The word after one of these may hold or not."""
NEAR_DENIALS = words("hardly scarcely")
EMPHATIC = frozenset(
    {"at no point", "at no stage", "at no time", "by no means", "in no case", "in no event"}
    | {"in no sense", "in no way", "on no account", "on no occasion", "under no circumstances"}
)
"""Each of these says "not" of its verb, as "in no time" and "with no soap" do not."""
EXCEPTION = "except"
EXCEPTIONS = frozenset({EXCEPTION, "except for", "excluding", "barring"})
OTHER_EXCEPTIONS = frozenset({"apart from", "aside from", "other than", "but", "save"})
"""These make an exception only to a phrase with one of the `TOTALS`."""
TOTALS = words("all every each any no")
CEASING = "no", "longer"
SUBSTITUTION = "instead of"
SUBSTITUTIONS = frozenset({("instead", "of"), ("rather", "than")})
NEGATORS = ADVERBS | QUANTIFIERS | words("none nor nobody nothing nowhere cannot without")
PRONOUN_SENSES = {
    "nobody": "nobody",
    "no-one": "nobody",
    "nothing": "nothing",
    "nowhere": "nowhere",
}
BARE = words("not no neither nor none")
"""These words deny, and say nothing more."""
FOCUSING = words("only just merely")
"""After each of these words, "not" denies nothing."""
BEFORE_CONTRAST = words(", and but - – — (")
"""What stands before the "not" of "butter, not oil"."""
CONTRAST_ROLES = frozenset({"instead of", "rather than", "of", "than", "but", "modifier"})
"""The roles that a parse gives to the phrase that is rejected."""
PREFIX = "non"
"""It denies any word that it is hyphenated to."""
CONTRASTS = {
    "circumstance": both_ways("before/after above/below inside/outside over/under since/until"),
    "opposite": both_ways("with/without more/less up/down for/against"),
    "quantity": both_ways("all/some many/few every/one always/sometimes most/few"),
    "modality": both_ways("must/may will/might should/can would/could"),
    "link": both_ways("because/although if/unless and/or"),
}
"""Words that change what a sentence says when one replaces the other, by the kind of change."""
_PREFIXES = words("a anti de dis il im in ir mis non non- un")


def is_negated_form(first: str, second: str) -> bool:
    """Tell whether one word is the other with a negative prefix.

    >>> is_negated_form("lawful", "unlawful"), is_negated_form("lawful", "awful")
    (True, False)
    """
    short, long = sorted((first, second), key=len)
    return len(short) > 3 and long.removesuffix(short) in _PREFIXES


def are_contradictories(first: str, second: str) -> bool:
    """Tell whether one adjective denies the other, by a prefix or as "harmless" does "harmful"."""
    stems = {word.removesuffix("ful").removesuffix("less") for word in (first, second)}
    is_by_suffix = len(stems) == 1 and stems.isdisjoint((first, second))
    return is_by_suffix or is_negated_form(first, second)


def is_reversal(first: str, second: str) -> bool:
    """Tell whether one word undoes the other, as "unlocked" does "locked"."""
    return f"un{first}" == second or f"un{second}" == first
