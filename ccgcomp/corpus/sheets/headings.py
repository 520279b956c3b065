"""What a column's heading says that the column holds. Only whole words count."""

import re

_TEXT = r"sentence|sent|text|phrase|word|term|string|question|caption|item|lemma|verb|[stwq]"
_FIRST, _SECOND = "1|a|first|left|one", "2|b|second|right|two"
_PAIRS = [
    ("premise", "hypothesis"),
    ("source", "target"),
    ("reference", "candidate"),
    ("original", "paraphrase"),
]
_SCORE = re.compile(
    r"(?:(?:(?:score|rating|judge?ment|label|human)s?|similarity|relatedness|sim|gold|mean"
    r"|average|avg|semantic|\d+) ?)++"
)
_ABOUT_SCORES = re.compile(
    r"\b(?:sd|se|std|stdev|deviation|var|variance|count|id|idx|index|rt|time|ms|year|age|length"
    r"|freq|frequency|confidence|unnamed)\b|^(?:n|nr|no|num|number)\b"
)
_ABOUT_TEXTS = re.compile(
    r"\b(?:id|pos|tag|notes?|comments?|remarks?|genre|type|category|split|date|label|class"
    r"|sentiment|domain|dataset|condition|language|file|url|author)\b"
)
_LABELS = re.compile(
    r"(?:\w+ )*(?:labels?|class|category|sentiment|polarity|topic|intent|entailment|judge?ment)"
    r"|gold|target|tag|y|expected|verdict"
)
_TEXTS = re.compile(r"(?:\w+ )?(?:text|sentence|phrase|review|tweet|message|utterance|question)s?")
_NEAR_MISS = re.compile(r"(?:near miss(?:es)?|(?:hard )?neg(?:ative)?s?)(?: \w+)?")
_RATER = re.compile(r"(?:rater|annotator|participant|worker)(?: (?:id|name|number))?")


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


def names_scores(heading: str) -> bool:
    """Say whether a heading is all words for a score: `mean rating` is, and `mean rt` is not."""
    words = words_of(heading)
    return words[:1].isalpha() and _SCORE.fullmatch(words) is not None


def describes_scores(heading: str) -> bool:
    """Say whether a heading names numbers that are not scores, such as a count or a deviation."""
    return bool(_ABOUT_SCORES.search(words_of(heading))) or names_raters(heading)


def describes_texts(heading: str) -> bool:
    """Say whether a heading names words that are not texts, such as a genre or a note."""
    return bool(_ABOUT_TEXTS.search(words_of(heading))) or names_raters(heading)


def names_texts(heading: str) -> bool:
    """Say whether a heading names single texts, as `review` and `input text` do."""
    return _TEXTS.fullmatch(words_of(heading)) is not None


def names_labels(heading: str) -> bool:
    """Say whether a heading names labels, as `class` and `gold label` do."""
    return _LABELS.fullmatch(words_of(heading)) is not None


def names_near_misses(heading: str) -> bool:
    """Say whether a heading names texts that are no paraphrases, as `near miss` and `neg` do."""
    return _NEAR_MISS.fullmatch(words_of(heading)) is not None


def names_raters(heading: str) -> bool:
    """Say whether a heading names who gave a score, as `annotator id` does."""
    return _RATER.fullmatch(words_of(heading)) is not None


def is_known_heading(cell: str) -> bool:
    """Say whether a cell is a usual heading for texts or for scores."""
    words = words_of(cell)
    is_text = pair_member(cell) or re.fullmatch(_TEXT, words)
    return bool(re.search("[a-z]", words)) and bool(is_text or names_scores(cell))
