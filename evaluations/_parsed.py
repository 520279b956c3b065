"""Benchmarks parsed once, for scripts that score them many times."""

from dataclasses import replace
from pathlib import Path

from ccgcomp.errors import unless_error
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.parsers import load_parser


def parsed_dataset(name: str, folder: Path) -> Dataset:
    dataset = load_dataset(name, folder)
    if dataset.is_structured:
        return dataset
    texts = list({text for pair in dataset.pairs for text in pair.texts})
    trees = dict(zip(texts, map(unless_error, load_parser().parse(texts)), strict=True))
    pairs = [Pair(trees[p.texts[0]], trees[p.texts[1]], p.ratings) for p in dataset.pairs]
    return replace(dataset, pairs=pairs)
