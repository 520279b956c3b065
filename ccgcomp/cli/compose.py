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
_UNUSED = f"./{_options.TRAINED} is not in use: add --lexicon {_options.TRAINED}"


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
@click.option(
    "--monotonicity",
    is_flag=True,
    help="Show under each word whether a wider word (up) or a narrower (down) keeps the text true.",
)
@_options.composer
@_options.formats(
    "text", "json", "npy", "svg", "latex", "term", "formula", "formula-latex", "diagram"
)
@_options.output
@_options.workers
@_options.cluster
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    derivations: tuple[Path, ...],
    root: str | None,
    monotonicity: bool,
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
      ccgcomp compose "children play ball" --model cube --format formula
      ccgcomp compose "children play ball" --model cube --format diagram --output play.svg
      ccgcomp compose --input sentences.txt --output vectors.npy --workers 4
      ccgcomp compose --derivations parses.auto --format json
    """
    from ccgcomp.cli._compositions import legend, rendered_as, write
    from ccgcomp.cli._inputs import read_inputs
    from ccgcomp.cli._outputs import Failures, encoded, rendered, terminal_columns
    from ccgcomp.composer import Composer
    from ccgcomp.syntax.category import parse_category

    format_ = format_ or _FORMATS.get(format_suffix(output) if output else "")
    if format_ is None:
        raise click.UsageError(
            f"give --format, or end --output in {', '.join(filter(None, _FORMATS))}"
        )
    if format_ == "formula" and output and format_suffix(output) == ".tex":
        format_ = "formula-latex"
    inputs, failures = read_inputs(texts, files, derivations, columns), Failures(len(texts))
    category = parse_category(root) if root else None
    composer = Composer.load(**choices)
    render = partial(rendered_as, format_, terminal_columns(), composer, monotonicity=monotonicity)
    results = rendered(composer, render, inputs, workers, cluster, root=category)
    with failures.writing(output, seekable=format_ == "npy") as file:
        write(format_, failures.noted(results), composer.dim, file)
        is_unused = not choices["lexicon"] and _options.has_trained_lexicon()
        if format_ == "text" and failures.successes:
            lines = [*legend(composer), *[f"{'':<11}{_UNUSED}"] * is_unused]
            file.writelines(encoded(f"{line}\n") for line in lines)
        elif is_unused:
            click.echo(_UNUSED, err=True)
