"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from ccgcomp.lexicon.manifest import MANIFEST
from ccgcomp.support.settings import without_clashes
from ccgcomp.support.text_files import format_suffix

PATH = click.Path(path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
"""The type of every file that a command writes, by which `_guards` knows it for an output."""

TRAINED = Path("trained-lexicon")
TABULAR = "json", "csv", "tsv"
"""The formats of a command that gives rows."""

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_FORMATS = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".tex": "latex", ".htm": "html"}
_FORMATS |= {
    f".{name}": name for name in ("csv", "tsv", "npy", "svg", "html", "xlsx", "xls", "pdf")
}


def has_trained_lexicon() -> bool:
    """Tell whether `train-lexicon` has left a whole lexicon here, under its default name."""
    return (TRAINED / MANIFEST).is_file()


def format_of(output: Path | None, *offered: str) -> str:
    """Return the format that an output's name asks for, or else `text`.

    A name is refused if it asks for a format that is not `offered`, as the file would mislead.
    """
    wanted = _FORMATS.get(format_suffix(output), "text") if output else "text"
    if wanted not in ("text", *offered):
        raise click.UsageError(f"{output}: this command writes no {wanted}: choose another name")
    return wanted


def named_values(_ctx: click.Context, _: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    """Read each NAME=VALUE of `--set`, and refuse two different values for one name."""
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE, as in epochs=3")
    split = (pair.partition("=") for pair in pairs)
    return without_clashes((name.strip(), value.strip()) for name, _sign, value in split)


def _settings(
    ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, float]:
    for pair in pairs:
        try:
            float(pair.partition("=")[2])
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not NAME=NUMBER, as in alpha=0.3") from None
    return {name: float(value) for name, value in named_values(ctx, param, pairs).items()}


def choice(*names: str) -> click.Choice[str]:
    """Return the type of an option that takes one of some names, in any letter case."""
    return click.Choice(names, case_sensitive=False)


def formats(*names: str, otherwise: str = "by the name of --output, or else text") -> Decorator:
    """Return a `--format` option. `otherwise` tells the user what its absence means."""
    return click.option("--format", "format_", type=choice(*names), help=f"[default: {otherwise}]")


def columns(metavar: str, of: str) -> Decorator:
    """Return a `--columns` option, which names the columns to read `of` some table."""
    usage = f"The columns of {of} to read, by heading or by number from 1."
    return click.option("--columns", default="", metavar=metavar, help=usage)


cluster = click.option("--cluster", metavar="ADDRESS", help="Use this Dask scheduler's workers.")
corpus = click.option(
    "--corpus",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A text, JSON lines or CoNLL-U file, or a folder of them.",
)
count = click.option("--count", "-n", type=click.IntRange(1), default=10, show_default=True)
glossary = click.option(
    "--glossary",
    type=INPUT_FILE,
    help="A table of your own terms: two in each row, and perhaps same or different.",
)
text_or_json = formats("text", "json", otherwise="text")
text_json_or_csv = formats("text", *TABULAR)
text_column = columns("TEXT", "a table")
workers = click.option(
    "--workers",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Processes that share the inputs.",
)
device = click.option(
    "--device",
    default="cpu",
    show_default=True,
    help="Where tensors live, as torch names it, such as cuda:1; auto takes a GPU if there is one.",
)
inputs = click.option(
    "--input",
    "files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    help="Lines of text, a table, or .conllu trees; - is standard input. May be repeated.",
)
output = click.option("--output", "-o", type=OUTPUT_FILE, help="[default: standard output]")
root = click.option(
    "--root", metavar="CATEGORY", help="The category of the whole, such as S or NP."
)
lexicon = click.option(
    "--lexicon", type=PATH, metavar="DIR", help="A lexicon folder.  [default: the shipped one]"
)
model = click.option(
    "--model",
    default="default",
    show_default=True,
    metavar="NAME|FILE.ccg",
    help="A shipped composition model, or your own file.",
)
params = click.option(
    "--set",
    "params",
    multiple=True,
    callback=_settings,
    metavar="NAME=NUMBER",
    help="Set a parameter of the model.",
)
parser = click.option(
    "--parser",
    default="builtin",
    show_default=True,
    metavar="NAME",
    help="builtin, spacy[:PIPELINE] or depccg[:MODEL].",
)


def composer(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each argument of `Composer.load`."""
    return parser(model(params(lexicon(device(command)))))
