"""`ccgcomp eval`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.cli._guards import warn_of_unused

_METRICS = ["spearman", "spearman-single", "pearson", "accuracy", "map", "macro-f1"]
_METRICS += ["auc", "triples", "verdicts"]


def _grid(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    lists = _options.named_values(ctx, param, pairs)
    try:
        return {name: list(map(float, values.split(","))) for name, values in lists.items()}
    except ValueError:
        raise click.BadParameter("give numbers parted by commas, as in alpha=0,0.5,1") from None


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME|FILE]...")
@click.option(
    "--data-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of benchmarks.  [default: the cache, which they are fetched into]",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME|FILE.ccg",
    help="A model, compare[:MODEL], a tensor similarity such as matsim-late, or"
    " sentence-transformers:NAME.  [default: default, additive and verb-only]",
)
@_options.columns("FIRST,SECOND,SCORE", "a FILE")
@_options.params
@click.option(
    "--sweep",
    multiple=True,
    callback=_grid,
    metavar="NAME=A,B,C",
    help="Score a model at each of these values of a parameter.",
)
@click.option("--dev", metavar="NAME|FILE", help="Run the sweep on this, and keep only its best.")
@click.option(
    "--lexicon",
    multiple=True,
    type=_options.PATH,
    metavar="DIR",
    help="A lexicon folder, or `shipped`. May be repeated.  [default: the shipped one]",
)
@_options.parser
@click.option("--parse", is_flag=True, help="Parse even the phrases whose structure is known.")
@click.option("--metric", type=_options.choice(*_METRICS), help="[default: the dataset's own]")
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the bootstrap.")
@_options.device
@_options.formats("text", *_options.TABULAR, "latex")
@_options.output
@click.option(
    "--items", type=_options.OUTPUT_FILE, metavar="FILE.csv", help="Write each pair's score."
)
@click.option(
    "--plot", type=_options.OUTPUT_FILE, metavar="FILE.svg", help="Plot scores against ratings."
)
@click.option("--list", "listing", is_flag=True, help="List the benchmarks.")
def command(
    names: tuple[str, ...],
    data_dir: Path | None,
    models: tuple[str, ...],
    format_: str | None,
    output: Path | None,
    items: Path | None,
    plot: Path | None,
    listing: bool,
    **choices: Any,
) -> None:
    """Score models against human ratings, or classifiers against labels.

    A FILE is a table with two texts and a score, or with a text or two and a label. With no
    name, the two papers' benchmarks are fetched and scored, and ./trained-lexicon, if there is one,
    is scored beside the shipped lexicon.

    \b
    Examples:
      ccgcomp eval
      ccgcomp eval gs2011 ks2014 --model cas --model additive
      ccgcomp eval paws-dev triples.tsv --model compare --model default
      ccgcomp eval ratings.csv --model mine.ccg --items scores.csv
      ccgcomp eval survey.tsv --columns premise,continuation,response
      ccgcomp eval labelled.csv --model mine.ccg --lexicon mine
      ccgcomp eval ks2014 --model cas --sweep alpha=0,0.5,1 --dev gs2011
    """
    from ccgcomp.cli._outputs import encoded, writing
    from ccgcomp.evaluation import datasets, evaluate, reports, results

    format_ = format_ or _options.format_of(output, *_options.TABULAR, "latex")
    items_format = _options.format_of(items, "csv", "tsv")
    _options.format_of(plot, "svg")
    if listing:
        warn_of_unused(["names", "models", "items", "plot", *choices], "with --list")
        with writing(output) as file:
            file.write(encoded(reports.listing(datasets.catalogue(data_dir), format_)))
        return
    if not (names or choices["lexicon"]) and _options.has_trained_lexicon():
        choices["lexicon"] = results.SHIPPED, _options.TRAINED
        models = models or (*results.USUAL_MODELS, *results.trained_models(_options.TRAINED))
    scored = evaluate(names, models, data_dir=data_dir, **choices)
    rated = [result for result in scored if not result.is_labelled]
    if not rated:
        warn_of_unused(["plot"], "on labels")
    with writing(output) as file:
        file.write(encoded(reports.report(scored, format_)))
    if items:
        with writing(items) as file:
            file.write(encoded(reports.items_table(scored, items_format)))
    if plot and rated:
        with writing(plot) as file:
            file.write(encoded(reports.scatter_svg(rated)))
