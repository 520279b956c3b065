"""`ccgcomp search`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("query")
@click.option("--in", "file", required=True, type=_options.INPUT_FILE, help="Lines, or a table.")
@_options.text_column
@_options.count
@click.option("--by-vector", is_flag=True, help="Order by cosine alone, and compare nothing.")
@_options.composer
@_options.text_or_json
def command(
    query: str,
    file: Path,
    columns: str,
    count: int,
    by_vector: bool,
    format_: str | None,
    **choices: Any,
) -> None:
    """Find the lines of a file that best match a query.

    The nearest lines are found by their vectors, and then ordered as `compare` judges them. Each
    is printed with its cosine, its number and its verdict. The lines' vectors are kept in the
    cache, so a second search is quick.

    \b
    Examples:
      ccgcomp search "the tenant sued the landlord" --in cases.txt
      ccgcomp search "rent arrears" --in cases.txt --by-vector
      ccgcomp search "dogs chase cats" --in sentences.txt -n 3 --format json
    """
    import json
    from dataclasses import asdict

    from ccgcomp.analysis.search import best_lines, nearest_lines
    from ccgcomp.cli._inputs import readable_lines
    from ccgcomp.composer import Composer
    from ccgcomp.drawing.escaping import printable

    search = Composer.load(**choices), query, readable_lines(file, columns), count
    results = [(hit, None) for hit in nearest_lines(*search)] if by_vector else best_lines(*search)
    for hit, comparison in results:
        if format_ == "json":
            record = hit._asdict() | {"comparison": comparison and asdict(comparison)}
            click.echo(json.dumps(record, ensure_ascii=False))
        else:
            verdict = "" if by_vector else f"{comparison.verdict if comparison else '':<11}"
            click.echo(f"{hit.score:.3f}  {hit.line:>6}  {verdict}{printable(hit.text)}")
