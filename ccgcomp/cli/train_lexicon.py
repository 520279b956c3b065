"""`ccgcomp train-lexicon`."""

from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options

_PATH = click.Path(path_type=Path)


@click.command()
@click.option("--category", help="noun, adjective, verb, or a category with atomic arguments.")
@click.option(
    "--predict",
    multiple=True,
    metavar="CONTEXT|INPUTS",
    help="A map to train, such as 'object|subject'.  [default: by the category]",
)
@click.option(
    "--method",
    metavar="NAME",
    help="skipgram (the default), preferences, code, glove, relational or kronecker.",
)
@_options.corpus
@click.option("--words", type=_PATH, metavar="FILE", help="Train only these lemmas, one a line.")
@click.option("--recipe", metavar="NAME|FILE.toml", help="Take the settings from a recipe.")
@click.option(
    "--data-dir",
    type=_PATH,
    default=".",
    metavar="DIR",
    help="The folder that a recipe's paths start from.",
)
@click.option(
    "--set",
    "overrides",
    multiple=True,
    callback=_options.named_values,
    metavar="NAME=VALUE",
    help="Change a setting, such as epochs=3 or form=dense.",
)
@_options.lexicon
@click.option(
    "--output",
    type=_PATH,
    default="trained-lexicon",
    show_default=True,
    metavar="DIR",
    help="The folder to write, or to add to.",
)
@_options.device
@_options.cluster
@click.option("--seed", type=int, help="Seeds every random choice.  [default: 0]")
@click.option("--resume", is_flag=True, help="Go on from an interrupted run's checkpoint.")
def command(
    category: str | None,
    predict: tuple[str, ...],
    method: str | None,
    words: Path | None,
    recipe: str | None,
    overrides: dict[str, str],
    output: Path,
    seed: int | None,
    **job: Any,
) -> None:
    """Learn the tensors of a category's words from a corpus.

    Maps are trained against the vectors of --lexicon, and the result is a copy of it with the
    new tables, which replace any of the same name. With no --corpus, verbs are trained on a
    shipped table of their arguments.

    \b
    Examples:
      ccgcomp train-lexicon --category verb
      ccgcomp train-lexicon --category noun --corpus texts/ --output mine
      ccgcomp train-lexicon --category adjective --corpus texts/ --lexicon mine --output mine
      ccgcomp train-lexicon --category verb --predict 'sentence|subject,object' --words verbs.txt
      ccgcomp train-lexicon --method code --corpus texts/ --output offsets
      ccgcomp train-lexicon --recipe paper --data-dir data/
    """
    from ccgcomp.support.settings import without_clashes
    from ccgcomp.training import recipes, train

    if not (category or recipe or method):
        raise click.UsageError("say what to train, with --category, --method or --recipe")
    flags: dict[str, Any] = {
        "category": category,
        "predict": predict or None,
        "method": method,
        "seed": seed,
    }
    typed = [(name, value) for name, value in flags.items() if value is not None]
    given: dict[str, Any] = without_clashes([*typed, *overrides.items()])
    if clash := given.keys() & {"output", "words", "recipe", *job}:
        raise click.UsageError(f"give {min(clash)} as a flag, and not with --set")
    listed = recipes.read_words(words) if words else None
    usage = train(output, words=listed, recipe=recipe, **job, **given)
    click.echo(f"Wrote {output}. Use it with:\n  {usage}")
