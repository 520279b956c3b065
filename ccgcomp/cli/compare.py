"""`ccgcomp compare`."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.cli._guards import warn_of_unused


@click.command()
@click.argument("texts", nargs=-1, metavar="[FIRST SECOND]")
@click.option(
    "--input",
    "files",
    multiple=True,
    type=_options.INPUT_FILE,
    help="A table (CSV, TSV, JSON Lines or .xlsx) with two texts in each row. Repeatable.",
)
@_options.columns("FIRST,SECOND", "--input")
@_options.glossary
@_options.composer
@_options.text_json_or_csv
@_options.output
@_options.workers
@_options.cluster
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    glossary: Path | None,
    format_: str | None,
    output: Path | None,
    workers: int,
    cluster: str | None,
    **choices: Any,
) -> None:
    """Say whether two texts say the same, where they differ, and what follows from what.

    They are the same only if every edit is shown to be harmless. The score ranks pairs by how
    likely they are to be paraphrases, and the similarity is how alike people would rate them.
    Either text may be a paragraph.

    \b
    Examples:
      ccgcomp compare "The tenant sued the landlord" "The landlord sued the tenant"
      ccgcomp compare "Anna bought a van from Ben" "Ben sold Anna a van" --format json
      ccgcomp compare --input pairs.csv --glossary terms.csv --output verdicts.csv --workers 4
    """
    if len(texts) != (0 if files else 2):
        raise click.UsageError("give two texts, each in quotes, or else --input")
    if texts and all(map(os.path.isfile, texts)):
        raise click.UsageError(f"these are files: try `ccgcomp diff {shlex.join(texts)}`")
    if not files:
        warn_of_unused(["columns"], "without --input")

    from ccgcomp.cli._comparisons import compared, formatted, read_pairs
    from ccgcomp.cli._outputs import Failures, encoded
    from ccgcomp.comparison.glossary import Glossary
    from ccgcomp.composer import Composer

    pairs = read_pairs(files, columns) if files else [(texts[0], texts[1], "")]
    failures = Failures(0 if files else 1)
    terms = Glossary.read(glossary) if glossary else None
    results = compared(
        Composer.load(**choices), pairs, failures, glossary=terms, workers=workers, cluster=cluster
    )
    format_ = format_ or _options.format_of(output, *_options.TABULAR)
    with failures.writing(output) as file:
        file.writelines(map(encoded, formatted(results, format_, is_listed=bool(files))))
