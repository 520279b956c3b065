"""The paper's models on its seven sets, with the shipped lexicon, and what each change adds."""

from collections.abc import Iterator
from pathlib import Path

import click

from ccgcomp import Composer
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from evaluations._harness import data_dir
from evaluations._parsed import parsed_dataset
from evaluations.development import model_labelled

SEVEN = "ml2008", "ml2010-vo", "gs2011", "ks2013", "ks2014", "elldis", "ellsim"
MODELS = "cas", "ca", "cata", "middle-fusion", "late-fusion", "cube", "relational", "frobenius"
_MAPS = ["vector", "from_subject", "from_object"]
# Each row gives `cas` a lexicon of these tables alone.
STAGES = {
    "cas, the paper's formula": _MAPS,
    "cas, with centring": [*_MAPS, "centring"],
    "cas, with centring and the verb": [*_MAPS, "centring", "verb_senses"],
}


@click.command()
@data_dir
@click.option("--lexicon", "folder", type=Path)
@click.option("--development", is_flag=True, help="Score the sets that chose the settings.")
def main(data_dir: Path, folder: Path | None, development: bool) -> None:
    """Print Spearman's rho for each model, at one setting for every set."""
    test_sets = (parsed_dataset(name, data_dir / "eval") for name in SEVEN)
    datasets = list(model_labelled() if development else test_sets)
    rows = [["", *(dataset.name for dataset in datasets)]]
    for scorer in _scorers(Lexicon.open(folder)):
        rhos = (statistic("spearman", d, scorer.score(d.pairs).scores).value for d in datasets)
        rows.append([scorer.name, *(f"{rho:.3f}" for rho in rhos)])
    click.echo(aligned(rows), nl=False)


def _scorers(lexicon: Lexicon) -> Iterator[ModelScorer]:
    yield ModelScorer(Composer(load_model("additive"), lexicon))
    unweighted = load_model("cas", {"verb_length": 0.8, "verb_surprise": 0})
    for label, tables in STAGES.items():
        part = Lexicon({name: lexicon.tables[name] for name in tables})
        yield ModelScorer(Composer(unweighted, part), label)
    mapless = load_model("cas", {"prediction_length": 0})
    yield ModelScorer(Composer(mapless, lexicon), "cas, without the maps' outputs")
    for name in MODELS:
        yield ModelScorer(Composer(load_model(name), lexicon))


if __name__ == "__main__":
    main()
