"""`ccgcomp diff`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options

_VERSION = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("old", type=_VERSION)
@click.argument("new", type=_VERSION)
@_options.formats("text", "json", "html")
@_options.output
@_options.glossary
@_options.composer
def command(
    old: Path,
    new: Path,
    format_: str | None,
    output: Path | None,
    glossary: Path | None,
    **choices: Any,
) -> None:
    """Say what changed in meaning between two versions of a document.

    Each is plain text, Markdown or a Word file; - is standard input. The exit status is 0 if text
    was only reworded or moved, 1 if there is any other change, and 2 on an error.

    \b
    Examples:
      ccgcomp diff old.md new.md
      ccgcomp diff draft.docx signed.docx --output changes.html
      git difftool --no-prompt --extcmd "ccgcomp diff" -- "*.md"
    """
    if str(old) == str(new) == "-":
        raise click.UsageError("only one of the versions can be standard input")
    format_ = format_ or _options.format_of(output, "json", "html")

    from ccgcomp.cli._outputs import encoded, writing
    from ccgcomp.comparison.documents import views
    from ccgcomp.comparison.documents.changes import HARMLESS
    from ccgcomp.comparison.documents.files import read_versions
    from ccgcomp.comparison.glossary import Glossary

    versions = read_versions(old, new)  # before the composer, which is slow to import
    terms = Glossary.read(glossary) if glossary else None

    from ccgcomp.composer import Composer

    diff = Composer.load(**choices)._diff(*versions, terms, show_progress_bar=True)
    if format_ == "html":
        pieces = views.as_html(diff, (str(old), str(new)))
    elif format_ == "json":
        pieces = views.as_json(diff)
    else:
        is_coloured = not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        pieces = (piece if is_coloured else click.unstyle(piece) for piece in views.as_text(diff))
    with writing(output) as file:
        file.writelines(map(encoded, pieces))
    click.get_current_context().exit(any(each.status not in HARMLESS for each in diff.changes))
