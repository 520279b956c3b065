"""`ccgcomp events`."""

from functools import partial
from pathlib import Path

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@_options.inputs
@_options.text_column
@click.option("--predicate", metavar="VERB", help="Only events of this verb, or of its noun.")
@click.option("--subject", metavar="PHRASE", help="Only events that this did.")
@click.option("--object", "object_", metavar="PHRASE", help="Only events done to this.")
@click.option(
    "--role",
    "roles",
    multiple=True,
    metavar="NAME=PHRASE",
    help="Only events with this in a role, such as indirect-object or a preposition.",
)
@click.option(
    "--happened",
    type=click.Choice(["yes", "no", "unknown"], case_sensitive=False),
    help="Only events that the text says did happen, says did not, or leaves open.",
)
@_options.parser
@_options.text_json_or_csv
@_options.output
@_options.workers
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    predicate: str | None,
    subject: str | None,
    object_: str | None,
    roles: tuple[str, ...],
    happened: str | None,
    parser: str,
    format_: str | None,
    output: Path | None,
    workers: int,
) -> None:
    """Say who did what to whom, or search for it.

    A search sees through passives, relative clauses, ellipsis, pronouns and nouns such as
    "acquisition".

    \b
    Examples:
      ccgcomp events "Norvex did not pay Calder $2 million because the deal failed."
      ccgcomp events --input news.txt --predicate accuse --object Bolivia --happened yes
      ccgcomp events --input news.txt --role in=2016 --output events.csv
    """
    from ccgcomp.cli import _events
    from ccgcomp.cli._inputs import read_inputs
    from ccgcomp.cli._outputs import Failures, rendered
    from ccgcomp.composer import Composer

    format_ = format_ or _options.format_of(output, *_options.TABULAR)
    query = _events.read_query(predicate, subject, object_, roles, happened)
    inputs, failures = read_inputs(texts, files, columns=columns), Failures(len(texts))
    composer = Composer.load("additive", parser=parser)  # no vector is printed
    results = rendered(composer, partial(_events.rendered_as, format_, query), inputs, workers)
    with failures.writing(output) as file:
        writer = _events.Writer(file, format_, keeps_failures=query is None)
        for number, (text, part) in enumerate(failures.noted(results), 1):
            writer.write(number, text, part)
    if not writer.count:
        click.echo("No event matches." if query else "There are no events.", err=True)
