"""What a column's heading says that the column holds. Only whole words count."""

import re
from enum import Enum

from ccgcomp.english.determiners import COMMON_DETERMINERS

_TEXT = r"sentence|sent|text|phrase|word|term|string|question|caption|item|lemma|verb|[stwq]"
_FIRST, _SECOND = "1|a|first|left|one", "2|b|second|right|two"
_PAIRS = [
    ("premise", "hypothesis"),
    ("source", "target"),
    ("reference", "candidate"),
    ("original", "paraphrase"),
]
_RATER = r"(?:rater|annotator|participant|worker)(?: (?:id|name|number))?"
_PHRASE = re.compile(rf"(?i)^(?:{'|'.join(COMMON_DETERMINERS)}) \w\w|[.?!]$")


class Holds(Enum):
    """What a column may hold, with the pattern of its heading's words.

    >>> "Gold label" in Holds.LABELS, "mean rating" in Holds.SCORES, "meanRT" in Holds.SCORES
    (True, True, False)
    """

    TEXTS = r"(?!label )(?:\w+ )?(?:text|sentence|phrase|review|tweet|message|utterance|question)s?"
    PARAPHRASES = (
        r"(?:paraphrase|positive|anchor|query|original|caption|sentence|sent|text)s?(?: ?\w)?"
    )
    NEAR_MISSES = r"(?:near miss(?:es)?|(?:hard )?neg(?:ative)?s?)(?: \w+)?"
    LABELS = (
        r"(?:\w+ )*(?:labels?|class|category|sentiment|polarity|topic|intent|entailment"
        r"|judge?ment)|gold|target|tag|y|expected|verdict"
    )
    SCORES = (
        r"(?!\d)(?:(?:(?:score|rating|judge?ment|label|human)s?|similarity|relatedness|sim|gold"
        r"|mean|average|avg|semantic|\d+) ?)++"
    )
    IDS = r"(?:\w+ )?(?:id|idx|index)"
    RATERS = _RATER
    OTHER_NUMBERS = (
        r".*\b(?:sd|se|std|stdev|deviation|var|variance|count|id|idx|index|rt|time|ms|year|age"
        rf"|length|freq|frequency|confidence|unnamed)\b.*|(?:n|nr|no|num|number)\b.*|{_RATER}"
    )
    NOTES = (
        r".*\b(?:id|pos|tag|notes?|comments?|remarks?|genre|type|category|split|date|label|class"
        rf"|sentiment|domain|dataset|condition|language|file|url|author)\b.*|{_RATER}"
    )

    def __contains__(self, heading: str) -> bool:
        return re.fullmatch(self.value, words_of(heading[:200])) is not None


def words_of(heading: str) -> str:
    """Spell a heading as words in lower case: `meanRT_2` is `mean rt 2`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))


def pair_member(heading: str) -> tuple[str, int] | None:
    """Return the pair of texts that a heading belongs to, and which of the two it is.

    >>> pair_member("Sentence_B"), pair_member("premise"), pair_member("sentiment")
    (('sentence', 1), ('premise hypothesis', 0), None)
    """
    text = words_of(heading).replace(" ", "")
    for side, mark in enumerate((_FIRST, _SECOND)):
        if match := re.fullmatch(rf"({_TEXT})?(?:{mark})|(?:{mark})({_TEXT})", text):
            return match[1] or match[2] or "", side
    return next(((" ".join(pair), pair.index(text)) for pair in _PAIRS if text in pair), None)


def is_heading(cell: str) -> bool:
    """Say whether a cell is a usual heading, and no phrase that only has a heading's words."""
    if len(cell) >= 40 or _PHRASE.search(cell) or not re.search("[a-zA-Z]", cell):
        return False
    kinds = [Holds.TEXTS, Holds.PARAPHRASES, Holds.NEAR_MISSES, Holds.LABELS, Holds.SCORES]
    is_text = pair_member(cell) or re.fullmatch(_TEXT, words_of(cell))
    return bool(is_text) or any(cell in kind for kind in kinds + [Holds.NOTES] * (" " not in cell))
