"""The parsers that turn a chunk of corpus into dependency trees.

The built-in parser serves a machine with no spaCy pipeline. Its trees have only the arcs that
the named categories need, under spaCy's labels.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from ccgcomp.corpus.readers import Chunk
from ccgcomp.corpus.shard import Shard
from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.errors import CcgcompError, LimitError, unless_error
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.dependency import ROOT, DependencyTree, read_conllu
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE, load_pipeline
from ccgcomp.reading.dependencies import dependencies
from ccgcomp.syntax.category import NP, VP, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.resolve import resolve

# Besides the supertagger's weights, this code decides the built-in parser's trees.
_BUILTIN_CODE = (
    "english/**/*.py",
    "parsers/*.py",
    "syntax/**/*.py",
    "reading/dependencies.py",
    "corpus/annotators.py",
)

_LABELS = {"subject": "nsubj", "object": "dobj", "indirect-object": "dative", "complement": "ccomp"}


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
        return Shard.of(list(builtin_trees(chunk.lines)), is_partial=True)
    paragraphs = load_pipeline(parser.removeprefix("spacy:")).trees(chunk.lines)
    return Shard.of([tree for trees in paragraphs for tree in trees])


def builtin_trees(paragraphs: Sequence[str]) -> Iterator[DependencyTree]:
    """Yield a dependency tree for each sentence, and skip a paragraph that cannot be parsed."""
    remaining = iter(paragraphs)
    while batch := list(islice(remaining, 100)):
        for text in load_parser("builtin").parse(batch):
            if isinstance(text, CcgcompError):
                continue  # such as a word thousands of letters long
            is_several = isinstance(text, Node) and text.rule.combinator is Combinator.SEQUENCE
            yield from map(dependency_tree, text.children if is_several else [text])


def dependency_tree(derivation: Derivation) -> DependencyTree:
    """Convert a sentence's derivation to a dependency tree."""
    leaves = derivation.leaves()
    pos = [_pos(leaf) for leaf in leaves]
    heads, labels = [ROOT] * len(leaves), ["root"] * len(leaves)

    def attach(word: int, head: int, label: str) -> bool:
        above = head
        while above not in (ROOT, word):
            above = heads[above]
        if heads[word] == ROOT and above == ROOT:
            heads[word], labels[word] = head, label
        return heads[word] == head

    try:
        arcs = sorted(dependencies(resolve(derivation)), key=lambda d: (abs(d[0] - d[2]), d))
    except LimitError:
        arcs = []
    for head, role, word in arcs:
        if role == "modifier":
            attach(word, head, {"ADJ": "amod", "NOUN": "compound"}.get(pos[word], "advmod"))
        elif role in _LABELS and pos[head] == "VERB":
            # A noun that two verbs share hangs from one, and the other verb from that or from it.
            if not attach(word, head, _LABELS[role]):
                is_shared = role == "subject" and labels[word] == "nsubj"
                attach(head, heads[word] if is_shared else word, "conj" if is_shared else "relcl")
        else:
            markers = [i for i in range(word) if leaves[i].lemma == role]
            if markers and attach(markers[-1], head, "prep"):
                attach(word, markers[-1], "pobj")
    words, lemmas = (tuple(getattr(leaf, name) for leaf in leaves) for name in ("word", "lemma"))
    return DependencyTree(
        words, lemmas, tuple(pos), ("",) * len(words), tuple(heads), tuple(labels)
    )


def _pos(leaf: Leaf) -> str:
    if leaf.is_punctuation:
        return "PUNCT"
    if leaf.category.bare is NP:
        return "PRON"
    if leaf.category.is_modifier and leaf.category.arguments[0].bare in (VP, S):
        return "ADV"
    return "AUX" if leaf.lemma == COPULA else part_of_speech(leaf.category) or "X"
