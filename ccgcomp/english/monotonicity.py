"""The direction in which closed-class words let what they cover be changed."""

from ccgcomp.english.lists import words

UP, DOWN, NONE = 1, -1, 0

DETERMINERS = {
    **dict.fromkeys(words("all every each both everyone everybody everything"), (DOWN, UP)),
    **dict.fromkeys(words("no none neither few nobody nothing no-one nowhere"), (DOWN, DOWN)),
    **dict.fromkeys(words("most"), (NONE, UP)),
    **dict.fromkeys(words("only"), (NONE, DOWN)),
}
"""For each quantifier that is not upward in both, its direction in its noun and in its clause."""
FREE_CHOICE = words("any anyone anybody anything whoever whatever")
"""Outside a denial, a condition or a question, these words mean "every"."""
BOUNDS = {"at most": (DOWN, DOWN), "less than": (DOWN, DOWN), "between": (NONE, NONE)}
EXACT = words("exactly precisely only just")
"""Before a number, these words allow no change in its noun or its clause."""
ADVERBS = words("not never rarely seldom hardly barely scarcely nor neither")
"""These words reverse the verb phrase that they stand in."""
PREPOSITIONS = {
    **dict.fromkeys(["without", "if", "instead of"], DOWN),
    **dict.fromkeys(["except", "than", "whether", "until", "per"], NONE),
}
"""The direction in the phrase after a preposition or a conjunction, by its sense."""
HABITUAL = words("when whenever")
"""Before a clause in the present tense, these words mean "if"."""
EXCESS = "too"
SUPERLATIVES = words("most least best worst first last only next same")

SCALES = (
    ("all", "most", "many", "some"),
    ("all", "several", "some"),
    ("many", "several"),
    ("both", "some"),
    ("always", "usually", "often", "sometimes"),
)
"""Senses of quantifiers, each of which says more than those after it."""
EXISTENTIAL = "some"
NEGATIVE_POLARITY = words("any ever")
"""Where a narrower word may stand for a wider, these words add nothing."""
FOCUSING = words("only just merely even also too either alone especially almost nearly again")
"""What these words say depends on where they stand."""
SCOPAL = words("all some any most few both always")
"""The senses of the quantifiers whose order bears on the meaning."""
POINTING = words("former latter")
PAIRING = POINTING | words("respectively respective order ratio sequence then")
"""Beside these words, the order of a list matters."""
