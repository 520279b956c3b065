"""Words that are ranks or days, though no value is read from them."""

from ccgcomp.english.lists import words

_UNITS = "first second third fourth fifth sixth seventh eighth ninth"
_TEENS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth"
_RANKS = {
    **dict(enumerate(f"{_UNITS} {_TEENS} nineteenth twentieth".split(), 1)),
    **{20 + rank: f"twenty-{word}" for rank, word in enumerate(_UNITS.split(), 1)},
}
ORDINALS = {word: f"{rank}{word[-2:]}" for rank, word in _RANKS.items()}
"""Each ordinal word, with its spelling in digits."""
DAYS = words("today tonight tomorrow yesterday")
