"""Dependency trees from a spaCy pipeline."""

import os
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from ccgcomp.english.boundaries import clings
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.dependency import ROOT, DependencyTree

DEFAULT_PIPELINE = "en_core_web_sm"

_RULES = ("attribute_ruler", "lemmatizer")
_MOST_REMEMBERED = 500_000

Key = tuple[str, str, str]  # a word, its tag and its label

# Leaving a memory zone frees the strings of every thread that is in it, so threads take turns.
# A fork takes a turn too, or the child might inherit a lock that nobody will release.
_TURN = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_TURN.acquire, after_in_parent=_TURN.release, after_in_child=_TURN.release
    )


class Pipeline:
    """An English spaCy pipeline that threads may share, and whose memory does not grow."""

    def __init__(self, name: str) -> None:
        import spacy
        from thinc.api import NumpyOps, use_ops

        try:
            with use_ops(NumpyOps.name, use_blis=False):  # numpy's products are twice as fast
                self._nlp = spacy.load(name, exclude=["ner"])
        except OSError:
            raise CcgcompError(
                f"spaCy pipeline {name!r} is not installed; run `python -m spacy download {name}`"
                f" or `conda install -c conda-forge spacy-model-{name}`"
            ) from None
        meta = self._nlp.meta
        if meta["lang"] != "en" or not {"parser", "tagger", *_RULES} <= {*self._nlp.pipe_names}:
            raise CcgcompError(f"{name!r} is not an English pipeline with a parser and lemmatiser")
        self.version = f"spacy {meta['lang']}_{meta['name']} {meta['version']}"
        self._analyses: dict[Key, tuple[str, str]] = {}

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[DependencyTree]:
        """Return one tree for each sentence that is already split into words."""
        order = sorted(
            range(len(sentences)), key=lambda index: len(sentences[index])
        )  # less padding
        trees = self.trees(self._doc(sentences[index]) for index in order)
        by_index = dict(zip(order, trees, strict=True))
        return [by_index[index][0] for index in range(len(sentences))]

    def trees(self, texts: Iterable[Any]) -> list[list[DependencyTree]]:
        """Return the trees of each text or `Doc`. Runs of white space become words."""
        with _TURN, self._nlp.memory_zone():  # or the vocabulary would grow with the corpus
            docs = [
                (
                    [(token.text, token.tag_, token.dep_) for token in doc],
                    [token.head.i for token in doc],
                    [*(sentence.start for sentence in doc.sents), len(doc)],
                )
                for doc in self._nlp.pipe(texts, batch_size=32, disable=_RULES)
            ]
            self._analyse({key for keys, _, _ in docs for key in keys})
            return [
                [self._tree(keys[a:b], [h - a for h in heads[a:b]]) for a, b in pairwise(bounds)]
                for keys, heads, bounds in docs
            ]

    def _doc(self, words: Sequence[str]) -> Any:
        """Make a document of one sentence, spaced as prose is, since a transformer reads spaces."""
        from spacy.tokens import Doc

        spaces, is_quoted = [], False
        for word, following in pairwise([*words, "."]):
            is_quoted ^= word == '"'
            opens = word in "([$£€" or (word == '"' and is_quoted)
            closes = clings(following) or (following == '"' and is_quoted)
            spaces.append(not (opens or closes))
        starts: Any = [True] + [False] * (len(words) - 1)
        return Doc(self._nlp.vocab, list(words), spaces, sent_starts=starts)

    def _analyse(self, keys: set[Key]) -> None:
        """Work out each new key's lemma and part of speech, by rules that need run only once."""
        from spacy.tokens import Doc

        if len(self._analyses) > _MOST_REMEMBERED:
            self._analyses.clear()
            self._pipe("lemmatizer").cache.clear()
        if new := [key for key in keys if key not in self._analyses]:
            # Full stops between the words keep them out of any rule about two in a row.
            words, tags, labels = zip(
                *(k for key in new for k in (key, (".", ".", "punct"))), strict=True
            )
            heads: Any = list(range(len(words)))
            doc = Doc(self._nlp.vocab, list(words), tags=list(tags), deps=list(labels), heads=heads)
            for name in _RULES:
                doc = self._pipe(name)(doc)
            analyses = ((token.lemma_ or token.text, token.pos_) for token in list(doc)[::2])
            self._analyses.update(zip(new, analyses, strict=True))

    def _pipe(self, name: str) -> Any:
        return self._nlp.get_pipe(name)

    def _tree(self, keys: Sequence[Key], heads: Sequence[int]) -> DependencyTree:
        words, tags, labels = zip(*keys, strict=True)
        lemmas, pos = zip(*(self._analyses[key] for key in keys), strict=True)
        heads = tuple(ROOT if head == index else head for index, head in enumerate(heads))
        labels = tuple(
            "root" if h == ROOT else label for h, label in zip(heads, labels, strict=True)
        )
        return DependencyTree(words, lemmas, pos, tags, heads, labels)


@cache
def load_pipeline(name: str = DEFAULT_PIPELINE) -> Pipeline:
    """Load an installed pipeline, or one in a folder."""
    return Pipeline(name)
