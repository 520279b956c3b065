"""The spaCy route: a pipeline's dependency trees, converted."""

from collections.abc import Sequence

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE, load_pipeline
from ccgcomp.parsers.tidying import tidied
from ccgcomp.parsers.tokens import category_spans
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import sequence


class SpacyParser(Parser):
    def __init__(self, pipeline: str = "") -> None:
        self._pipeline = load_pipeline(pipeline or DEFAULT_PIPELINE)

    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]:
        """spaCy gives one tree, and no score."""
        if root or count > 1:
            raise CcgcompError("--root and --nbest need a CCG parser: builtin or depccg")
        prepared = [_prepared(text) for text in texts]
        trees = iter(self._pipeline.trees(text for text in prepared if isinstance(text, str)))
        results: list[list[Parse] | CcgcompError] = []
        for text in prepared:
            try:
                if isinstance(text, CcgcompError):
                    raise text
                results.append([Parse(sequence(list(map(convert, next(trees)))), 0.0)])
            except CcgcompError as error:
                results.append(error)
        return results


def _prepared(text: str) -> str | CcgcompError:
    try:
        text = tidied(text)
    except CcgcompError as error:
        return error
    if category_spans(text):
        return CcgcompError("categories on words need a CCG parser: builtin or depccg")
    return text
