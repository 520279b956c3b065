"""`ccgcomp parse`."""

from itertools import islice
from pathlib import Path

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@_options.inputs
@_options.text_column
@_options.parser
@_options.root
@click.option("--nbest", type=click.IntRange(1, 100), default=1, help="Parses for each text.")
@_options.formats("text", "auto", "json", otherwise="text at a terminal, and otherwise auto")
@_options.output
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    parser: str,
    root: str | None,
    nbest: int,
    format_: str | None,
    output: Path | None,
) -> None:
    """Parse texts into CCG derivations.

    To correct a parse, put a category on a word after a bar, or name the root's. The format
    auto is what compose --derivations reads.

    \b
    Examples:
      ccgcomp parse "dogs chase cats"
      ccgcomp parse "time|N flies like an arrow" --root S
      ccgcomp parse "I saw her duck" --nbest 3 --output parses.auto
    """
    from ccgcomp.cli._inputs import read_inputs
    from ccgcomp.cli._outputs import Failures, encoded, terminal_columns
    from ccgcomp.drawing.figure import Figure
    from ccgcomp.drawing.text import draw_text
    from ccgcomp.errors import CcgcompError
    from ccgcomp.parsers import load_parser
    from ccgcomp.parsers.base import Parse
    from ccgcomp.syntax.category import parse_category
    from ccgcomp.syntax.formats.auto import to_auto
    from ccgcomp.syntax.formats.json_lines import json_line, to_json

    def written(number: int, parse: Parse, format_: str) -> str:
        score = None if parse.derivation.fallback else round(parse.score, 4) + 0.0
        title = f"ID={number}, " + ("fallback" if score is None else f"log probability={score}")
        if format_ == "json":
            extras = {"id": number, "log_prob": score, "fallback": score is None}
            return json_line({**to_json(parse.derivation), **extras})
        if format_ == "auto":
            return f"{title}\n{to_auto(parse.derivation)}"
        return f"{title}\n{draw_text(Figure(parse.derivation), terminal_columns())}\n"

    inputs = enumerate(read_inputs(texts, files, columns=columns), 1)
    failures = Failures(len(texts))
    category = parse_category(root) if root else None
    is_json = not format_ and _options.format_of(output, "json") == "json"
    with failures.writing(output) as file:
        format_ = format_ or ("json" if is_json else "text" if file.isatty() else "auto")
        while batch := list(islice(inputs, 1000)):
            lines = [given.item for _, given in batch if isinstance(given.item, str)]
            parsed = iter(load_parser(parser).nbest(lines, nbest, category) if lines else ())
            for number, given in batch:
                item = given.item
                parses = next(parsed) if isinstance(item, str) else item
                failures.note(given, parses)
                if isinstance(parses, CcgcompError):
                    continue
                for parse in parses if isinstance(parses, list) else [Parse(parses, 0.0)]:
                    file.write(encoded(written(number, parse, format_) + "\n"))
