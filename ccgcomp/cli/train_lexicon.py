"""`ccgcomp train-lexicon`."""

import shlex
from pathlib import Path
from typing import Any

import click

from ccgcomp.cli import _options
from ccgcomp.cli._options import PATH
from ccgcomp.lexicon.manifest import MANIFEST

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
# The flags that say where and how a job runs. The rest are settings, which `--set` may give too.
_JOB = "corpus", "data_dir", "lexicon", "device", "cluster", "resume"


@click.command()
@click.option("--category", help="noun, verb, adjective, adverb, or any category.")
@click.option(
    "--predict",
    multiple=True,
    metavar="CONTEXT|INPUTS",
    help="A map to train, such as 'object|subject'.  [default: by the category]",
)
@click.option(
    "--method",
    metavar="NAME",
    help="For a --model: skipgram, code, classify, pairs, distil or regression. For a --category:"
    " skipgram (the default), preferences, centring, code, glove, relational or kronecker.",
)
@click.option("--model", metavar="NAME|FILE.ccg", help="Learn whatever this model declares.")
@click.option(
    "--data",
    multiple=True,
    type=_FILE,
    help="Examples: a text or two with a label or a score, or groups of paraphrases.",
)
@click.option("--dev", type=_FILE, help="Examples to stop by.  [default: a share of --data]")
@click.option("--test", type=_FILE, help="Examples to score once, after training.")
@click.option(
    "--columns",
    metavar="TEXT[,TEXT],TARGET",
    help="The columns of the examples, by heading or by number from 1.",
)
@_options.corpus
@click.option("--words", type=PATH, metavar="FILE", help="Train only these lemmas, one a line.")
@click.option("--recipe", metavar="NAME|FILE.toml", help="Take the settings from a recipe.")
@click.option(
    "--data-dir",
    type=PATH,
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
    help="Change a setting, such as epochs=3, or hold a model's parameter at a value.",
)
@_options.lexicon
@click.option(
    "--output",
    type=PATH,
    default=_options.TRAINED,
    show_default=True,
    metavar="DIR",
    help="The folder to write, or to add to.",
)
@click.option(
    "--device",
    default="auto",
    show_default=True,
    help="Where to train, as torch names it, such as cuda:1; auto takes a GPU if there is one.",
)
@_options.cluster
@click.option("--seed", type=int, help="Seeds every random choice.  [default: 0]")
@click.option("--seeds", type=int, help="Train a model this many times, for a mean and a spread.")
@click.option("--resume", is_flag=True, help="Go on from an interrupted run's checkpoint.")
def command(
    words: Path | None, recipe: str | None, overrides: dict[str, str], output: Path, **flags: Any
) -> None:
    """Learn a model's tensors from examples, or a category's from a corpus.

    The result is a copy of --lexicon with the new tables. A model's are saved for that model
    alone; a category's replace any of the same name. With no --corpus, skipgram and code read
    a shipped table of verbs and their arguments.

    \b
    Examples:
      ccgcomp train-lexicon --model mine.ccg --method skipgram
      ccgcomp train-lexicon --model mine.ccg --method classify --data labelled.csv --output mine
      ccgcomp train-lexicon --model recursive --method pairs --data ratings.csv --seeds 5
      ccgcomp train-lexicon --model full-additive --method distil --corpus texts/
      ccgcomp train-lexicon --category verb
      ccgcomp train-lexicon --category noun --corpus texts/ --output mine
      ccgcomp train-lexicon --category adjective --corpus texts/ --lexicon mine --output mine
      ccgcomp train-lexicon --category verb --predict 'sentence|subject,object' --words verbs.txt
      ccgcomp train-lexicon --method code --corpus texts/ --output offsets
      ccgcomp train-lexicon --recipe paper --data-dir data/
    """
    from ccgcomp.corpus.glossaries import read_words
    from ccgcomp.support.settings import without_clashes
    from ccgcomp.training import recipes, train

    job = {name: flags.pop(name) for name in _JOB}
    typed = [(name, value) for name, value in flags.items() if value not in (None, ())]
    method = flags["method"] or overrides.get("method")
    if flags["model"] and not recipe and str(method) not in recipes.LEARNING_METHODS:
        methods = ", ".join(recipes.LEARNING_METHODS)
        raise click.UsageError(f"say how to train the model, with --method and one of {methods}")
    if not (flags["category"] or recipe or flags["method"] or flags["model"]):
        raise click.UsageError("say what to train, with --category, --method or --recipe")
    given: dict[str, Any] = without_clashes([*typed, *overrides.items()])
    if clash := given.keys() & {"output", "words", "recipe", "report", *job}:
        raise click.UsageError(f"give {min(clash)} as a flag, and not with --set")
    listed = read_words(words) if words else None
    usage = train(output, words=listed, recipe=recipe, report=click.echo, **job, **given)
    click.echo(f"Wrote {output}. Use it with:\n  {usage}")
    if (output / MANIFEST).exists():
        click.echo(f"Score it with:\n  {_scoring(usage, output, flags['test'] or flags['dev'])}")


def _scoring(usage: str, output: Path, examples: Path | None) -> str:
    """Return the command that scores the model which another command uses."""
    words = shlex.split(usage)
    unnamed = "default" if words[1] == "compose" else "additive"
    model = words[words.index("--model") + 1] if "--model" in words else unnamed
    if words[1] == "predict":
        options = [str(examples or "YOUR-TEST-FILE"), "--model", model]
    else:
        options = [f for name in dict.fromkeys(["additive", model]) for f in ("--model", name)]
        options += "--lexicon", "shipped"
    return shlex.join(["ccgcomp", "eval", *options, "--lexicon", str(output)])
