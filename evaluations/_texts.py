"""Real sentences for the speed benchmarks. No list holds a sentence twice."""

import csv
import gzip
import re
from pathlib import Path

_SENTENCE_END = re.compile(r"(?<=[a-z][.?!]) (?=[A-Z“])")


def sick(data_dir: Path) -> list[str]:
    """Return the sentences of SICK, which are captions of about ten words."""
    from ccgcomp.evaluation.datasets import load_dataset

    pairs = load_dataset("sick", data_dir / "eval").pairs
    return list(dict.fromkeys(str(text) for pair in pairs for text in pair.texts))


def news(data_dir: Path) -> list[str]:
    """Return the sentences of OneStopEnglish's news."""
    return _sentences(data_dir / "corpora/onestopenglish/advanced.txt.gz")


def textbooks(data_dir: Path) -> list[str]:
    """Return the sentences of two textbooks, which no benchmark times, for warming up."""
    books = sorted((data_dir / "corpora/openstax").glob("*.gz"))
    return [sentence for book in books for sentence in _sentences(book)]


def qasrl(data_dir: Path) -> list[str]:
    """Return QA-SRL's sentences from Wikinews and Wikipedia."""
    sentences: list[str] = []
    for path in sorted((data_dir / "roles/qasrl").glob("*.full.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            sentences += [row["sentence"] for row in csv.DictReader(file)]
    return list(dict.fromkeys(sentences))


def split(paragraph: str) -> list[str]:
    """Return a paragraph's sentences, by a rule that no change to the parser can move."""
    return list(filter(None, _SENTENCE_END.split(paragraph.strip())))


def _sentences(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(dict.fromkeys(sentence for line in file for sentence in split(line)))
