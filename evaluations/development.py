"""The default model on the data that chose its settings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from ccgcomp import Composer
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.evaluation.structures import transitive, verb_object
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.derivation import Derivation
from evaluations._harness import data_dir
from evaluations._parsed import parsed_dataset

_LABELLED = Path(__file__).with_name("model-labelled")
_BENCHMARKS = "simverb-dev", "sick-trial", "stsb-dev", "sts3k-dev"


def model_labelled() -> Iterator[Dataset]:
    def structure(text: str) -> Derivation:
        words = text.split()
        return transitive(*words) if words[2:] else verb_object(*words)

    for name in ("senses", "clauses", "phrases"):
        found = load_dataset(str(_LABELLED / f"{name}.tsv"), None)
        pairs = [Pair(structure(p.texts[0]), structure(p.texts[1]), p.ratings) for p in found.pairs]
        yield replace(found, name=name, pairs=pairs)
        apart = [p for p in pairs if set(p.texts[0].split()).isdisjoint(p.texts[1].split())]
        if apart:
            yield Dataset(f"{name}-apart", apart)


@click.command()
@data_dir
@click.option("--lexicon", type=Path)
@click.option("--set", "trials", multiple=True, help="Settings to try, such as maps=0,offsets=0.")
def main(data_dir: Path, lexicon: Path | None, trials: tuple[str, ...]) -> None:
    """Spearman's rho for each trial. A set called -apart has the pairs with no word in common."""
    tables = Lexicon.open(lexicon)
    chosen = [*(parsed_dataset(name, data_dir / "eval") for name in _BENCHMARKS), *model_labelled()]
    rows = [["settings", *(dataset.name for dataset in chosen)]]
    for trial in ("", *trials):
        params = {name: float(value) for name, value in re.findall(r"(\w+)=([^,]+)", trial)}
        scorer = ModelScorer(Composer(load_model("default", params), tables))
        rhos = (statistic("spearman", d, scorer.score(d.pairs).scores).value for d in chosen)
        rows.append([trial or "as shipped", *(f"{rho:.3f}" for rho in rhos)])
    click.echo(aligned(rows), nl=False)


if __name__ == "__main__":
    main()
