"""`ccgcomp neighbours`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.cli._guards import warn_of_unused


@click.command()
@click.argument("query")
@click.option(
    "--among",
    type=_options.choice("regular", "offsets", "both"),
    default="regular",
    show_default=True,
    help="Which of the lexicon's vectors to search.",
)
@click.option("--apt", is_flag=True, help="Search the lexicon's sparse APT space instead.")
@click.option(
    "--merge",
    type=_options.choice("union", "intersection"),
    default="union",
    show_default=True,
    help="How APTs compose.",
)
@click.option("--model", default="code", show_default=True, help="What composes a phrase.")
@_options.count
@_options.lexicon
@_options.text_or_json
def command(
    query: str,
    among: Any,
    apt: bool,
    merge: Any,
    model: str,
    count: int,
    lexicon: Path | None,
    format_: str | None,
) -> None:
    """List the nearest neighbours of a word, an offset or a phrase.

    An offset is a word and a path. write^dobj is what is written; with _ the arc is followed
    backwards, so white^_amod is what is white.

    \b
    Examples:
      ccgcomp neighbours white
      ccgcomp neighbours white^_amod
      ccgcomp neighbours "white clothes" --among both
    """
    import json

    from ccgcomp.analysis import neighbours
    from ccgcomp.composer import Composer
    from ccgcomp.drawing.escaping import printable
    from ccgcomp.lexicon.manifest import shipped_lexicon

    if apt:
        warn_of_unused(["among", "model"], "with --apt")
        nearest = neighbours.apt_neighbours(query, lexicon or shipped_lexicon(), merge, count)
    else:
        warn_of_unused(["merge"], "without --apt")
        composer = Composer.load(model if len(query.split()) > 1 else "additive", lexicon)
        nearest = neighbours.dense_neighbours(query, composer, among, count)
    for word, score in nearest:
        record = json.dumps({"word": word, "score": score}, ensure_ascii=False)
        click.echo(record if format_ == "json" else f"{score:.3f}  {printable(word)}")
