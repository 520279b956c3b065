"""The `multilinear` model beside the sum, and with its arguments shuffled as a control."""

from dataclasses import replace
from pathlib import Path
from random import Random

import click

from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.results import SHIPPED, load_scorers, score
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.syntax.category import N
from ccgcomp.syntax.derivation import Derivation, Node
from evaluations._harness import data_dir

SETS = "gs2011", "ks2013", "ks2014", "ml2008", "elldis", "ml2010-vo", "ellsim"
_SUMMED_SENSES = Path(__file__).with_name("summed-senses.ccg")


def shuffled(dataset: Dataset) -> Dataset:
    """Give each pair the nouns of another. It keeps its verbs and its rating."""
    donors = Random(0).sample(dataset.pairs, len(dataset.pairs))
    pairs = [
        Pair(
            _with_nouns(own.first, other.first), _with_nouns(own.second, other.second), own.ratings
        )
        for own, other in zip(dataset.pairs, donors, strict=True)
    ]
    return replace(dataset, pairs=pairs)


def _with_nouns(phrase: str | Derivation, donor: str | Derivation) -> Derivation:
    assert isinstance(phrase, Derivation) and isinstance(donor, Derivation)
    nouns = (leaf for leaf in donor.leaves() if leaf.category is N)
    return phrase.fold(lambda leaf: next(nouns) if leaf.category is N else leaf, Node.with_children)


@click.command()
@data_dir
@click.option("--lexicon", default=SHIPPED)
def main(data_dir: Path, lexicon: str) -> None:
    """Print Spearman's rho with its 95% interval, and the p-value of the lead over the sum."""
    models = "additive", "multilinear", "multilinear-maps", str(_SUMMED_SENSES)
    scorers = load_scorers(models, [lexicon])
    multilinear = scorers[1]
    assert isinstance(multilinear, ModelScorer)
    scorers.append(multilinear.at({"borne_out": 0}))
    rows = [["", *(scorer.name for scorer in scorers), "multilinear, shuffled"]]
    for name in SETS:
        dataset = load_dataset(name, data_dir / "eval")
        cells = [
            f"{r.score:.3f} ({r.interval[0]:.2f} to {r.interval[1]:.2f})"
            + (f" p={r.p_value:.3f}" if r.p_value else "")
            for r in (*score([dataset], scorers), *score([shuffled(dataset)], [multilinear]))
        ]
        rows.append([name, *cells])
    click.echo(aligned(rows), nl=False)


if __name__ == "__main__":
    main()
