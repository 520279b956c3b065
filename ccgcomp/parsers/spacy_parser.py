"""The spaCy route: a pipeline's dependency trees, converted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ccgcomp.english.casing import recased, with_plain_quotes
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.abridgement import PASSIVE_VERB
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE, load_pipeline
from ccgcomp.parsers.tokens import Tagged, category_spans
from ccgcomp.syntax.category import Category


class SpacyParser(Parser):
    """An English spaCy pipeline, given the same sentences and words as any other parser."""

    def __init__(self, pipeline: str = "") -> None:
        self._pipeline = load_pipeline(pipeline or DEFAULT_PIPELINE)

    def each_nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> Iterator[list[Parse] | CcgcompError]:
        """Yield one parse for each text, with a score of 0, as spaCy gives no score."""
        if root or count > 1:
            raise CcgcompError("--root and --nbest need a CCG parser: builtin or depccg")
        tagged = CcgcompError("categories on words need a CCG parser: builtin or depccg")
        results = zip(texts, super().each_nbest(texts, count), strict=True)
        return (tagged if category_spans(text) else parses for text, parses in results)

    def parse_words(
        self, sentences: Iterable[Sequence[Tagged]], count: int = 1, root: Category | None = None
    ) -> list[list[Parse]]:
        sentences = list(sentences)
        written = [[word for word, _ in sentence] for sentence in sentences]
        trees = self._pipeline.parse([with_plain_quotes(recased(each)) for each in written])
        return [
            [Parse(convert(_as_written(tree, words)), 0.0)]
            for tree, words in zip(trees, sentences, strict=True)
        ]


def _as_written(tree: DependencyTree, words: Sequence[Tagged]) -> DependencyTree:
    """Return a tree with its own words, and with the passives that their layout has shown."""
    labels = (
        "nsubjpass" if label == "nsubj" and words[head][1] is PASSIVE_VERB else label
        for head, label in zip(tree.heads, tree.labels, strict=True)
    )
    return replace(tree, words=tuple(word for word, _ in words), labels=tuple(labels))
