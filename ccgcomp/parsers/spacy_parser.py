"""The spaCy route: a pipeline's dependency trees, converted."""

from collections.abc import Sequence
from dataclasses import replace

from ccgcomp.english.casing import recased, with_plain_quotes
from ccgcomp.english.tidying import tidied
from ccgcomp.errors import CcgcompError, or_error
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE, load_pipeline
from ccgcomp.parsers.tokens import category_spans, sentences
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import sequence


class SpacyParser(Parser):
    """An English spaCy pipeline, given the same sentences and words as any other parser."""

    def __init__(self, pipeline: str = "") -> None:
        self._pipeline = load_pipeline(pipeline or DEFAULT_PIPELINE)

    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]:
        """Return one parse for each text, with a score of 0, as spaCy gives no score."""
        if root or count > 1:
            raise CcgcompError("--root and --nbest need a CCG parser: builtin or depccg")
        split = [or_error(_sentences, text) for text in texts]
        written = [words for text in split if isinstance(text, list) for words in text]
        trees = iter(self._pipeline.parse([with_plain_quotes(recased(each)) for each in written]))

        def joined(text: list[list[str]]) -> list[Parse]:
            parts = [convert(replace(next(trees), words=tuple(words))) for words in text]
            return [Parse(sequence(parts), 0.0)]

        return [or_error(joined, text) for text in split]


def _sentences(text: str) -> list[list[str]]:
    if category_spans(text := tidied(text)):
        raise CcgcompError("categories on words need a CCG parser: builtin or depccg")
    return [[word for word, _ in sentence] for sentence in sentences(text)]
