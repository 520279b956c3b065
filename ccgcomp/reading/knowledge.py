"""What events need to know of English words, most of it as the recipe `events` wrote it."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

from ccgcomp.support.resources import shipped

WORDS_FILE = "words.json"
NOUNS_FILE = "nouns.json"
IMPLICATIONS_FILE = "implications.tsv"


class Noun(NamedTuple):
    """A noun that may name an event. Its shares run from 0 to 4, and are -1 if unknown."""

    verb: str
    happening: int
    """The share of its senses that are acts, events or processes."""
    transitivity: int
    """The share of its verb's uses that have an object."""


@dataclass(frozen=True)
class Knowledge:
    """Open classes of words, in lower case."""

    phrasal_verbs: frozenset[str]
    """Such as "call off"."""
    reporting_verbs: frozenset[str]
    intransitive_verbs: frozenset[str]
    """Verbs that seldom have an object."""
    present_participles: frozenset[str]
    """Forms in "-ing" that serve as adjectives, such as "rising"."""
    unchanged_pasts: frozenset[str]
    """Verbs whose past tense is their lemma, such as "cut"."""
    capitalised: frozenset[str]
    """Words of the dictionary that are more often names, such as "china"."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        fields = json.loads((folder / WORDS_FILE).read_text(encoding="utf-8"))
        return cls(**{name: frozenset(fields[name]) for name in cls.__match_args__})


def shipped_folder() -> Path:
    return shipped("lexicon") / "events"


@cache
def knowledge() -> Knowledge:
    """Return the knowledge that ships with the package."""
    return Knowledge.open(shipped_folder())


@dataclass(frozen=True)
class NounModel:
    """The nouns that may name events, and two log-linear models of their uses."""

    nouns: dict[str, Noun]
    classes: dict[str, str]
    """For each common noun, the broad class of its commonest sense, such as `person` or `act`."""
    event_weights: dict[str, float]
    """For each feature, what it adds to the log-odds that a noun names an event."""
    role_weights: dict[str, tuple[float, float]]
    """For each feature, what it adds to the log-odds of a subject and an object over neither."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        fields = json.loads((folder / NOUNS_FILE).read_text(encoding="utf-8"))
        nouns = {lemma: Noun(*noun) for lemma, noun in fields["nouns"].items()}
        weights = fields["event_weights"], fields["role_weights"]
        classes = {noun: name for name, each in fields["classes"].items() for noun in each.split()}
        return cls(nouns, classes, *weights)


@cache
def noun_model() -> NounModel:
    """Return the model of nouns that ships with the package."""
    return NounModel.open(shipped_folder())


class Signature(NamedTuple):
    """What a word implies of its clause: 1 that it holds, -1 that it does not, and 0 neither."""

    affirmed: int
    denied: int


@cache
def implications() -> dict[tuple[str, str], Signature]:
    """Return the signature of each implicative or factive word, by its frame and its lemma.

    >>> implications()["to", "fail"]
    Signature(affirmed=-1, denied=1)
    """
    signs = {"yes": 1, "no": -1, "unknown": 0}
    _, *lines = (shipped_folder() / IMPLICATIONS_FILE).read_text(encoding="utf-8").splitlines()
    return {
        (frame, word): Signature(signs[affirmed], signs[denied])
        for frame, affirmed, denied, words in (line.split("\t") for line in lines)
        for word in words.split(", ")
    }


class WordClasses(NamedTuple):
    """The open classes that bear on what follows from what. Their file says what each is."""

    non_subsective: frozenset[str]
    downward: frozenset[str]
    opaque: frozenset[str]
    collections: frozenset[str]
    containers: frozenset[str]
    open_air: frozenset[str]
    outdoors: frozenset[str]
    two_way: frozenset[str]
    stative: frozenset[str]
    ordering: frozenset[str]
    typed: frozenset[str]
    classifiers: frozenset[str]
    collective: frozenset[str]
    measuring: frozenset[str]
    symmetric: frozenset[str]
    symmetric_with_preposition: frozenset[str]
    fillers: frozenset[str]
    relative: frozenset[str]
    persons: frozenset[str]
    idioms: frozenset[str]
    materials: frozenset[str]
    living: frozenset[str]
    colors: frozenset[str]
    joint: frozenset[str]
    naming: frozenset[str]
    lettered: frozenset[str]
    wares: frozenset[str]
    unique: frozenset[str]
    two_sided: frozenset[str]
    complements: frozenset[frozenset[str]]
    synonyms: frozenset[frozenset[str]]
    kinds: frozenset[tuple[str, ...]]


@cache
def word_classes() -> WordClasses:
    lists = tomllib.loads((shipped("lexicon") / "comparison" / "words.toml").read_text("utf-8"))
    complements = frozenset(frozenset(pair.split("/")) for pair in lists.pop("complements").split())
    groups = (
        [" ".join(w.split()) for w in own.split(",")] for own in lists.pop("synonyms").split(";")
    )
    synonyms = frozenset(frozenset(pair) for group in groups for pair in combinations(group, 2))
    kinds = frozenset(tuple(pair.split("/")) for pair in lists.pop("kinds").split())
    plain = {name: frozenset(words.split()) for name, words in lists.items()}
    return WordClasses(**plain, complements=complements, synonyms=synonyms, kinds=kinds)
