"""The CoDE poster's composition table, from the lexicons of the `code` and `glove` recipes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.corpus.apt import Apts, offset_table
from ccgcomp.corpus.paths import path_named
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.pairs import Dataset
from ccgcomp.evaluation.reports import aligned
from ccgcomp.lexicon.store import Lexicon
from evaluations._harness import data_dir

# Each dataset with its dependant's path to the root, and the poster's five figures.
ROWS = {
    "ml2010-an": ("_amod", ".38 .38 .36 .44 .38"),
    "ml2010-nn": ("_compound", ".38 .38 .37 .39 .47"),
    "ml2010-vo": ("_dobj", ".35 .33 .36 .32 .39"),
}
AVERAGES = ".37 .36 .36 .38 .41"
HEADER = "APT regular", "APT offset", "CoDE regular", "CoDE offset", "GloVe"

Phrase = tuple[str, str]  # its root and its dependant


@click.command()
@data_dir
@click.option("--code", type=Path, required=True)
@click.option("--glove", type=Path, required=True)
def main(data_dir: Path, code: Path, glove: Path) -> None:
    """Print Spearman's rho against single ratings, with the published figure in brackets.

    The poster dropped pairs with an unknown word. Here all are scored.
    """
    apts, offsets, baseline = Apts.load(code), Lexicon.open(code), Lexicon.open(glove)
    table = []
    for name, (relation, _) in ROWS.items():
        dataset, path = load_dataset(name, data_dir / "eval"), path_named(relation)
        methods = [partial(_sparse, apts, 0), partial(_sparse, apts, path)]
        methods += [
            partial(_dense, *pair) for pair in ((offsets, 0), (offsets, path), (baseline, 0))
        ]
        table.append([_score(dataset, method) for method in methods])
    published = [*(figures for _, figures in ROWS.values()), AVERAGES]
    rows = zip([*ROWS, "average"], [*table, np.mean(table, 0)], published, strict=True)
    cells = [
        [name, *(f"{x:.2f} ({y})" for x, y in zip(ours, theirs.split(), strict=True))]
        for name, ours, theirs in rows
    ]
    click.echo(aligned([["", *HEADER], *cells]), nl=False)


def _score(dataset: Dataset, cosine: Callable[[Phrase, Phrase], float]) -> float:
    order = 1 if dataset.name.endswith("vo") else -1
    phrases = ([tuple(text.split()[::order]) for text in pair.texts] for pair in dataset.pairs)
    scores: NDArray[np.float64] = np.array([cosine((a, b), (c, d)) for (a, b), (c, d) in phrases])
    return statistic("spearman-single", dataset, scores).value


def _sparse(apts: Apts, path: int, first: Phrase, second: Phrase) -> float:
    a, b = (apts.compose(*phrase, path) for phrase in (first, second))
    return float(a.multiply(b).sum() / (np.linalg.norm(a.data) * np.linalg.norm(b.data) or 1))


def _dense(lexicon: Lexicon, path: int, first: Phrase, second: Phrase) -> float:
    def vector(root: str, dependant: str) -> torch.Tensor:
        both = lexicon.word_vectors([root, dependant])
        if path and (row := lexicon.find(offset_table(path), dependant)) is not None:
            both[1] = lexicon.tables[offset_table(path)].dense(torch.tensor([row]))[0]
        return both.sum(0)

    return float(torch.cosine_similarity(vector(*first), vector(*second), dim=0))


if __name__ == "__main__":
    main()
