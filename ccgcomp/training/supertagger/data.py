"""The supertagger's training set, drawn from its sources."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from pydantic import Field

from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.shard import Shard
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.training.recipes import Settings
from ccgcomp.training.supertagger import pmb, variants
from ccgcomp.training.supertagger.constructions import Event, Generator, events_of
from ccgcomp.training.supertagger.examples import Example, Exclusion, example_of

_LONGEST = 50


class Source(Settings):
    path: str
    """Text or CoNLL-U, as `ccgcomp extract` reads them."""
    words: int = Field(ge=1)
    """How many to train on. A source that has fewer is repeated."""


class Data(Settings):
    sources: list[Source] = Field(min_length=1)
    pmb: Source | None = None
    generated_words: int = Field(default=0, ge=0)
    phrase_words: int = Field(default=0, ge=0)
    exclude: list[str] = Field(default_factory=list)
    """Files or folders of benchmarks."""


def examples(data: Data, folder: Path, random: Random) -> list[Example]:
    paths = [folder / name for name in data.exclude]
    exclusion = Exclusion(f for p in paths for f in [p, *p.rglob("*")] if not f.is_dir())
    found: list[Example] = []

    def draw(derivations: Iterable[Derivation], words: int) -> None:
        drawn: list[Example] = []
        for derivation in derivations:
            if words <= 0:
                break
            if not derivation.fallback and derivation.size <= _LONGEST:
                example = example_of(derivation)
                if not exclusion.excludes(example.words):
                    drawn.append(example)
                    words -= derivation.size
        for example in drawn:  # which grows, to repeat a short source
            if words > 0:
                drawn.append(example)
                words -= len(example.words)
        found.extend(variants.retyped(example, random) for example in drawn)

    events: list[Event] = []
    names: set[str] = set()
    phrases: list[DependencyTree] = []
    for source in data.sources:
        trees = [t for path in extract([folder / source.path]) for t in Shard.load(path).trees()]
        random.shuffle(trees)
        draw(map(convert, _varied(trees, random)), source.words)
        for tree in (tree for tree in trees if tree.scheme == "spacy"):
            events += events_of(tree)
            names.update(
                w for w, tag in zip(tree.words[:1], tree.tags, strict=False) if tag == "NNP"
            )
            phrases += variants.noun_phrases(tree, random)
    random.shuffle(phrases)
    draw(map(convert, phrases), data.phrase_words)
    if events:
        generator = Generator(events, sorted(names), random)
        draw(iter(generator.sentence, None), data.generated_words)
    if data.pmb:
        draw(pmb.derivations(folder / data.pmb.path), data.pmb.words)
    return found


def _varied(trees: list[DependencyTree], random: Random) -> Iterator[DependencyTree]:
    for tree in trees:
        if tree.scheme == "spacy" and 2 < len(tree) < 16 and random.random() < 0.1:
            tree = variants.without_articles(tree)
            tree = variants.as_lemmas(tree) if random.random() < 0.4 else tree
        yield tree
