"""`ccgcomp compose`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.support.text_files import format_suffix

_FORMATS = {
    "": "text",
    ".txt": "text",
    ".json": "json",
    ".jsonl": "json",
    ".npy": "npy",
    ".svg": "svg",
    ".tex": "latex",
}


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@_options.inputs
@_options.text_column
@click.option(
    "--derivations",
    multiple=True,
    type=_options.INPUT_FILE,
    help="Trees in AUTO, depccg JSON, C&C XML, Jigg XML or Boxer Prolog.",
)
@_options.root
@_options.composer
@_options.formats("text", "json", "npy", "svg", "latex", "term")
@_options.output
@_options.workers
@_options.cluster
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    derivations: tuple[Path, ...],
    root: str | None,
    format_: str | None,
    output: Path | None,
    workers: int,
    cluster: str | None,
    **choices: Any,
) -> None:
    """Turn texts or derivations into vectors.

    \b
    Examples:
      ccgcomp compose "children play ball"
      ccgcomp compose "dogs chase|(S\\NP)/NP cats" --model cas --set alpha=0.3
      ccgcomp compose --input sentences.txt --output vectors.npy --workers 4
      ccgcomp compose --derivations parses.auto --format json
    """
    from ccgcomp.cli._compositions import rendered_as, write
    from ccgcomp.cli._inputs import read_inputs
    from ccgcomp.cli._outputs import Failures, rendered, terminal_columns
    from ccgcomp.composer import Composer
    from ccgcomp.syntax.category import parse_category

    format_ = format_ or _FORMATS.get(format_suffix(output) if output else "")
    if format_ is None:
        raise click.UsageError(
            f"give --format, or end --output in {', '.join(filter(None, _FORMATS))}"
        )
    inputs, failures = read_inputs(texts, files, derivations, columns), Failures(len(texts))
    category = parse_category(root) if root else None
    composer, render = Composer.load(**choices), partial(rendered_as, format_, terminal_columns())
    results = rendered(composer, render, inputs, workers, cluster, root=category)
    with failures.writing(output, seekable=format_ == "npy") as file:
        write(format_, failures.noted(results), composer.dim, file)
