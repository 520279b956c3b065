"""`ccgcomp eval`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.cli._guards import warn_of_unused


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
    help="A model, a tensor similarity such as matsim-late, or sentence-transformers:NAME."
    "  [default: default, additive and verb-only]",
)
@click.option(
    "--columns",
    default="",
    metavar="FIRST,SECOND,SCORE",
    help="The columns of a FILE to read, by heading or by number from 1.",
)
@_options.params
@_options.lexicon
@_options.parser
@click.option("--parse", is_flag=True, help="Parse even the phrases whose structure is known.")
@click.option(
    "--metric",
    type=click.Choice(["spearman", "spearman-single", "pearson", "accuracy", "map"], False),
    help="[default: the dataset's own]",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the bootstrap.")
@_options.device
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "csv", "latex"], case_sensitive=False),
    default="text",
    show_default=True,
)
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
    format_: str,
    output: Path | None,
    items: Path | None,
    plot: Path | None,
    listing: bool,
    **choices: Any,
) -> None:
    """Score models against human ratings.

    A FILE is CSV or TSV with two texts and a score. With no name, what is at hand is run.

    \b
    Examples:
      ccgcomp eval
      ccgcomp eval gs2011 ks2014 --model cas --model additive
      ccgcomp eval ratings.csv --model mine.ccg --items scores.csv
      ccgcomp eval survey.tsv --columns premise,continuation,response
    """
    from ccgcomp.cli._files import writing
    from ccgcomp.evaluation import datasets, evaluate, reports

    if listing:
        warn_of_unused(["names", "models", "items", "plot", *choices], "with --list")
        with writing(output) as file:
            file.write(reports.listing(datasets.catalogue(data_dir), format_).encode())
        return
    scored = evaluate(names, models, data_dir=data_dir, **choices)
    for path, report in (
        (output or Path("-"), reports.FORMATS[format_]),
        (items, reports.items_csv),
        (plot, reports.scatter_svg),
    ):
        if path:
            with writing(path) as file:
                file.write(report(scored).encode())
    if not names and len(datasets.at_hand(data_dir)) == 1:
        click.echo(
            "No benchmark is at hand. Name one to fetch it: see ccgcomp eval --list.", err=True
        )
