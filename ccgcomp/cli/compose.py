"""`ccgcomp compose`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options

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
@_options.input_
@click.option(
    "--derivations",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trees in AUTO, depccg JSON, C&C XML, Jigg XML or Boxer Prolog.",
)
@_options.root
@_options.composer
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "npy", "svg", "latex"], case_sensitive=False),
    help="[default: by the name of --output, or else text]",
)
@_options.output
def command(
    texts: tuple[str, ...],
    input_: Path | None,
    derivations: Path | None,
    root: str | None,
    format_: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Turn texts or derivations into vectors.

    \b
    Examples:
      ccgcomp compose "children play ball"
      ccgcomp compose "dogs chase|(S\\NP)/NP cats" --model cas --set alpha=0.3
      ccgcomp compose --input sentences.txt --output vectors.npy
      ccgcomp compose --derivations parses.auto --format json
    """
    from ccgcomp.cli import _compositions
    from ccgcomp.cli._files import check_outputs, writing
    from ccgcomp.cli._inputs import Failures, read_inputs
    from ccgcomp.composer import Composer, Composition
    from ccgcomp.errors import CcgcompError
    from ccgcomp.syntax.category import parse_category

    format_ = format_ or _FORMATS.get(output.suffix.lower() if output else "")
    if format_ is None:
        raise click.UsageError(
            f"give --format, or end --output in {', '.join(filter(None, _FORMATS))}"
        )
    check_outputs([output], [input_, derivations, Path(choices["model"])])
    inputs, failures = read_inputs(texts, input_, derivations), Failures(len(texts))
    category = parse_category(root) if root else None
    composer = Composer.load(**choices)

    def results() -> Iterator[tuple[str, Composition | CcgcompError]]:
        while batch := list(islice(inputs, 1000)):
            items = [given.item for given in batch if not isinstance(given.item, CcgcompError)]
            composed = composer.pipe(items, root=category, return_errors=True)
            for given in batch:
                result = given.item if isinstance(given.item, CcgcompError) else next(composed)
                if isinstance(result, CcgcompError):
                    failures.report(given, result)
                yield given.text, result

    with writing(output, seekable=format_ == "npy") as file:
        _compositions.write(format_, results(), composer.dim, file)
    failures.finish()
