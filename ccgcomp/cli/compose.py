"""`ccgcomp compose`."""

from collections.abc import Iterator
from functools import partial
from itertools import tee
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
@click.option(
    "--derivations",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trees in AUTO, depccg JSON, C&C XML, Jigg XML or Boxer Prolog.",
)
@_options.root
@_options.composer
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "npy", "svg", "latex", "term"], case_sensitive=False),
    help="[default: by the name of --output, or else text]",
)
@_options.output
@_options.workers
@_options.cluster
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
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
    from ccgcomp.cli import _compositions
    from ccgcomp.cli._files import terminal_columns
    from ccgcomp.cli._inputs import Failures, read_inputs
    from ccgcomp.compiler.batches import batches
    from ccgcomp.composer import Composer
    from ccgcomp.support.workers import spread
    from ccgcomp.syntax.category import parse_category

    format_ = format_ or _FORMATS.get(format_suffix(output) if output else "")
    if format_ is None:
        raise click.UsageError(
            f"give --format, or end --output in {', '.join(filter(None, _FORMATS))}"
        )
    inputs, failures = read_inputs(texts, files, derivations), Failures(len(texts))
    category = parse_category(root) if root else None
    composer = Composer.load(**choices)

    def results() -> Iterator[tuple[str, Any]]:
        to_send, to_report = tee(inputs)
        work = partial(_compositions.rendered, composer, category, format_, terminal_columns())
        items = batches((given.item for given in to_send), composer.dim)
        parts = spread(work, items, workers, cluster)
        for part, given in zip(parts, to_report, strict=True):
            failures.note(given, part)
            yield given.text, part

    with failures.writing(output, seekable=format_ == "npy") as file:
        _compositions.write(format_, results(), composer.dim, file)
