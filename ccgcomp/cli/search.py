"""`ccgcomp search`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("query")
@click.option(
    "--in",
    "file",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text on each line.",
)
@_options.count
@_options.composer
@_options.text_or_json
def command(query: str, file: Path, count: int, format_: str, **choices: Any) -> None:
    """Find the lines of a file that are nearest to a query.

    The lines' vectors are kept in the cache, so a second search is quick. The settings of the
    second example make who did what count as much as the topic.

    \b
    Examples:
      ccgcomp search "the tenant sued the landlord" --in cases.txt
      ccgcomp search "Acme sued Globex" --in cases.txt --set objects=1 --set roles=1
      ccgcomp search "dogs chase cats" --in sentences.txt -n 3 --format json
    """
    import json

    from ccgcomp.analysis.search import nearest_lines
    from ccgcomp.cli._inputs import readable_lines
    from ccgcomp.composer import Composer
    from ccgcomp.drawing.escaping import printable

    for hit in nearest_lines(Composer.load(**choices), query, readable_lines(file), count):
        record = json.dumps(hit._asdict(), ensure_ascii=False)
        click.echo(
            record
            if format_ == "json"
            else f"{hit.score:.3f}  {hit.line:>6}  {printable(hit.text)}"
        )
