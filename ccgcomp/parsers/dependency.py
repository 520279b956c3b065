"""Dependency trees, from a spaCy pipeline or a CoNLL-U file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

DEFAULT_PIPELINE = "en_core_web_sm"
ROOT = -1

Scheme = Literal["spacy", "ud"]


@dataclass(frozen=True, slots=True)
class DependencyTree:
    """One sentence. Heads count from 0; the root has the head `ROOT` and the label "root".

    `pos` holds universal parts of speech and `tags` the treebank's own. `scheme` says whose
    labels these are: those of spaCy's English pipelines, or Universal Dependencies'.
    """

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    pos: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    labels: tuple[str, ...]
    scheme: Scheme = "spacy"

    def __len__(self) -> int:
        return len(self.words)

    def children(self) -> list[list[int]]:
        """The dependants of each word, left to right."""
        children: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(self.heads):
            if head != ROOT:
                children[head].append(index)
        return children


@cache
def load_pipeline(name: str = DEFAULT_PIPELINE) -> Language:
    """An installed spaCy pipeline, or one in a folder, without its entity recogniser."""
    import spacy

    try:
        pipeline = spacy.load(name, exclude=["ner"])
    except OSError:
        raise CcgcompError(
            f"spaCy pipeline {name!r} is not installed; run `python -m spacy download {name}`"
            f" or `conda install -c conda-forge spacy-model-{name}`"
        ) from None
    if not pipeline.has_pipe("parser"):
        raise CcgcompError(f"spaCy pipeline {name!r} has no dependency parser")
    return pipeline


def trees_of(doc: Doc) -> list[DependencyTree]:
    """One tree for each sentence. Collapse the text's white space first, or it becomes words."""
    scheme: Scheme = "spacy" if doc.lang_ == "en" else "ud"
    return [_tree_of(sentence, scheme) for sentence in doc.sents]


def _tree_of(sentence: Span, scheme: Scheme) -> DependencyTree:
    start = sentence.start
    rows = [
        (t.text, t.lemma_ or t.text, t.pos_, t.tag_)
        + ((ROOT, "root") if t.head.i == t.i else (t.head.i - start, t.dep_))
        for t in sentence
    ]
    words, lemmas, pos, tags, heads, labels = zip(*rows, strict=True)
    return DependencyTree(words, lemmas, pos, tags, heads, labels, scheme)


def read_conllu(lines: Iterable[str], source: str = "CoNLL-U") -> Iterator[DependencyTree]:
    """The basic trees of a CoNLL-U file; multiword tokens and empty nodes are passed over."""
    rows: list[list[str]] = []
    for line in [*lines, ""]:
        fields = line.rstrip("\r\n").split("\t")
        if fields[0].isdigit():
            rows.append(fields)
        elif rows and not line.strip():
            _, words, lemmas, pos, tags, _, heads, labels, *_ = zip(*rows, strict=True)
            yield DependencyTree(
                words, lemmas, pos, tags, tuple(int(h) - 1 for h in heads), labels, "ud"
            )
            rows = []
