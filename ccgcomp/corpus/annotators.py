"""The parsers that turn a chunk of corpus into dependency trees."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ccgcomp.corpus.ccg_trees import builtin_trees
from ccgcomp.corpus.readers import Chunk
from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.parsers.dependency import read_conllu
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE, load_pipeline

# Besides the supertagger's weights, this code decides the built-in parser's trees.
_BUILTIN_CODE = ("parsers/*.py", "syntax/*.py", "semantics/relations.py", "corpus/ccg_trees.py")


def choose(parser: str) -> str:
    """Return `builtin` or `spacy:PIPELINE`. `auto` is spaCy's small pipeline, if installed."""
    if parser == "auto":
        parser = "spacy" if find_spec(DEFAULT_PIPELINE) else "builtin"
    kind, _, pipeline = parser.partition(":")
    if kind.lower() == "spacy":
        return f"spacy:{pipeline or DEFAULT_PIPELINE}"
    if parser.lower() != "builtin":
        raise CcgcompError(f"unknown parser {parser!r}: choose auto, builtin or spacy[:PIPELINE]")
    return "builtin"


@cache
def version(parser: str) -> str:
    """Return a text that differs between any two parsers whose trees may differ."""
    if parser == "builtin":
        from ccgcomp.parsers.builtin import TAGGER_FILE, shipped_tagger

        digest = hashlib.sha256((shipped_tagger() / TAGGER_FILE).read_bytes())
        package = Path(__file__).parents[1]
        for source in sorted(path for pattern in _BUILTIN_CODE for path in package.glob(pattern)):
            digest.update(source.read_bytes())
        return f"builtin {digest.hexdigest()}"
    return load_pipeline(parser.removeprefix("spacy:")).version


def annotate(chunk: Chunk, parser: str) -> Shard:
    """Return a chunk's dependency trees, which are read if it is CoNLL-U and otherwise parsed."""
    if chunk.parsed:
        trees = read_conllu(chunk.lines, chunk.source, chunk.first_line)
        return Shard.of(list(map(unless_error, trees)))
    if parser == "builtin":
        return Shard.of(list(builtin_trees(chunk.lines)))
    paragraphs = load_pipeline(parser.removeprefix("spacy:")).trees(chunk.lines)
    return Shard.of([tree for trees in paragraphs for tree in trees])
