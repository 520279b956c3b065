"""A model on the data that chose its settings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from ccgcomp import Composer
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.derivation import Derivation
from evaluations._harness import data_dir
from evaluations._parsed import parsed_dataset
from evaluations.structures import modified, noun, subject_verb, transitive, verb_object

_LABELLED = Path(__file__).with_name("model-labelled")
_BENCHMARKS = "simverb-dev", "sick-trial", "stsb-dev", "sts3k-dev"
_STRUCTURES: dict[str, Callable[..., Derivation]] = {
    "senses": transitive,
    "clauses": transitive,
    "phrases": verb_object,
    "intransitives": subject_verb,
    "nouns": lambda *words: modified(*words) if words[1:] else noun(*words),
}


def model_labelled() -> Iterator[Dataset]:
    for name, structure in _STRUCTURES.items():
        dataset = load_dataset(str(_LABELLED / f"{name}.tsv"), None)
        pairs = [
            Pair(structure(*p.texts[0].split()), structure(*p.texts[1].split()), p.ratings)
            for p in dataset.pairs
        ]
        yield replace(dataset, name=name, pairs=pairs)
        apart = [p for p in pairs if set(p.texts[0].split()).isdisjoint(p.texts[1].split())]
        if apart:
            yield Dataset(f"{name}-apart", apart)


@click.command()
@data_dir
@click.option("--model", default="default")
@click.option("--lexicon", type=Path)
@click.option("--set", "trials", multiple=True, help="Settings to try, such as maps=0,offsets=0.")
def main(data_dir: Path, model: str, lexicon: Path | None, trials: tuple[str, ...]) -> None:
    """Print Spearman's rho for each trial. A set called -apart has pairs with no shared word."""
    tables = Lexicon.open(lexicon)
    chosen = [*(parsed_dataset(name, data_dir / "eval") for name in _BENCHMARKS), *model_labelled()]
    rows = [["settings", *(dataset.name for dataset in chosen)]]
    for trial in ("", *trials):
        params = {name: float(value) for name, value in re.findall(r"(\w+)=([^,]+)", trial)}
        scorer = ModelScorer(Composer(load_model(model, params), tables))
        rhos = (statistic("spearman", d, scorer.score(d.pairs).scores).value for d in chosen)
        rows.append([trial or "as shipped", *(f"{rho:.3f}" for rho in rhos)])
    click.echo(aligned(rows), nl=False)


if __name__ == "__main__":
    main()
