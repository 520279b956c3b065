"""The supertagger's training set, drawn afresh from its sources for each epoch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TypeVar

from pydantic import Field

from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.training.recipes import Settings
from ccgcomp_data.trainers.supertagger import pmb, variants
from ccgcomp_data.trainers.supertagger.clauses import Clauses
from ccgcomp_data.trainers.supertagger.constructions import Generator, events_of
from ccgcomp_data.trainers.supertagger.examples import Example, Exclusion, example_of
from ccgcomp_data.trainers.supertagger.silver import Silver, held_out_trees, training_trees
from ccgcomp_data.trainers.supertagger.styles import Writer

_LONGEST = 50
_HELD_OUT = 500

T = TypeVar("T")


class Source(Settings):
    path: str
    """Text or CoNLL-U, as `ccgcomp extract` reads them."""
    words: int = Field(ge=1)
    """How many to train on in an epoch. A source that has fewer is repeated."""


class Data(Settings):
    sources: list[Source] = Field(default_factory=list)
    silver: Silver | None = None
    silver_sentences: int | None = Field(default=None, ge=0)
    """How many of the sample to parse, if not all. An epoch has each once."""
    pmb: Source | None = None
    generated_words: int = Field(default=0, ge=0)
    """Of bare clauses, ellipsis and gapping, made from the trees' nouns and verbs."""
    styled_words: int = Field(default=0, ge=0)
    """Of headlines, notes, contracts and rare constructions, made from the trees' clauses."""
    phrase_words: int = Field(default=0, ge=0)
    exclude: list[str] = Field(default_factory=list)
    """Files or folders of benchmarks."""


class TrainingSet:
    """The converted sources, and the material from which more sentences are generated."""

    def __init__(self, data: Data, folder: Path, seed: int) -> None:
        silver = data.silver if data.silver_sentences != 0 else None
        if not (data.sources or silver):
            raise CcgcompError("a supertagger needs the setting 'sources' or 'silver'")
        paths = [folder / name for name in data.exclude]
        self._exclusion = Exclusion(f for p in paths for f in [p, *p.rglob("*")] if not f.is_dir())
        self._data, self._seed, random = data, seed, Random(seed)
        self.epoch = lru_cache(maxsize=1)(self._epoch)
        self.sources: list[tuple[list[Example], int]] = []
        """The examples of each source, and how many words an epoch takes of them."""
        trees: list[DependencyTree] = []
        for source in data.sources:
            shards = map(Shard.load, extract([folder / source.path]))
            own = [variants.hyphenated(tree) for shard in shards for tree in shard.trees()]
            random.shuffle(own)
            self.sources.append((self._kept(map(convert, own), source.words), source.words))
            trees += (tree for tree in own if tree.scheme == "spacy")
        held_out: list[DependencyTree] = []
        if silver:
            parsed = training_trees(silver, folder, data.silver_sentences)
            own = [variants.hyphenated(tree) for _, tree in parsed]
            own = [tree for tree in own if not self._exclusion.excludes(tree.words)]
            examples = self._kept(map(convert, own))
            self.sources.append((examples, _words(examples)))
            trees += own
            held_out = [variants.hyphenated(tree) for _, tree in held_out_trees(silver, folder)]
        if data.pmb:
            examples = self._kept(pmb.derivations(folder / data.pmb.path))
            self.sources.append((examples, data.pmb.words))
        if held_out:
            examples = self._kept(map(convert, held_out[:_HELD_OUT]))
            self.held_out = [variants.retyped(example, random) for example in examples]
        else:
            first = self.sources[0][0]
            self.held_out = [first.pop() for _ in range(min(_HELD_OUT, len(first) // 20))]
        self._trees = trees
        self._events = [event for tree in trees for event in events_of(tree)]
        self._names = sorted({tree.words[0] for tree in trees if tree.tags[0] == "NNP"})
        self._clauses = Clauses(trees) if trees and data.styled_words else None

    @property
    def words(self) -> int:
        """About how many words an epoch has."""
        made = self._data.generated_words + self._data.styled_words + self._data.phrase_words
        return sum(words for _, words in self.sources) + made * bool(self._trees)

    def _epoch(self, number: int) -> list[Example]:
        """Return one epoch's examples, in no useful order."""
        data, trees, random = self._data, self._trees, Random(f"{self._seed} examples {number}")
        examples = [e for source, words in self.sources for e in _drawn(source, words, random)]
        if trees:
            some = _tries(lambda: random.choice(trees), data.phrase_words)
            short = (short for tree in some for short in variants.shortened(tree, random))
            examples += self._kept(map(convert, short), data.phrase_words)
        if self._clauses is not None:
            styled = _tries(Writer(self._clauses, random).tree, data.styled_words)
            examples += self._kept(map(convert, filter(None, styled)), data.styled_words)
        if self._events:
            generator = Generator(self._events, self._names, random)
            generated = _tries(generator.sentence, data.generated_words)
            examples += self._kept(generated, data.generated_words)
        return [variants.retyped(example, random) for example in examples]

    def _kept(
        self, derivations: Iterable[Derivation], words: float = float("inf")
    ) -> list[Example]:
        """Return the examples of whole derivations that no benchmark has, up to so many words."""
        examples = []
        for derivation in derivations:
            if words <= 0:
                break
            if not derivation.fallback and derivation.size <= _LONGEST:
                example = example_of(derivation)
                if not self._exclusion.excludes(example.words):
                    examples.append(example)
                    words -= derivation.size
        return examples


def _tries(make: Callable[[], T], words: int) -> Iterator[T]:
    """Yield enough results for so many words, but stop even if none of them is of use."""
    return (make() for _ in range(2 * words))


def _words(examples: Sequence[Example]) -> int:
    return sum(len(example.words) for example in examples)


def _drawn(examples: list[Example], words: int, random: Random) -> Iterator[Example]:
    while examples and words > 0:
        for example in random.sample(examples, len(examples)):
            if words > 0:
                yield example
                words -= len(example.words)
