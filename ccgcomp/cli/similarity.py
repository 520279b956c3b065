"""`ccgcomp similarity`."""

from typing import Any

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--explain", is_flag=True, help="Show which words, in which roles, make the score.")
@_options.composer
@_options.text_or_json
def command(first: str, second: str, explain: bool, format_: str | None, **choices: Any) -> None:
    """Print the cosine of two texts' vectors.

    A word's effect is how much lower the score would be without it. To learn whether two
    texts say the same, use `ccgcomp compare`.

    \b
    Examples:
      ccgcomp similarity "dogs chase cats" "cats chase dogs"
      ccgcomp similarity "Anna sued Ben" "Ben was sued by Anna" --explain
    """
    import json

    from ccgcomp.analysis.explanation import effects
    from ccgcomp.composer import Composer
    from ccgcomp.drawing.escaping import printable

    composer = Composer.load(**choices)
    score = composer.similarity(first, second)
    sides = effects(composer, first, second) if explain else []
    if format_ == "json":
        record = {"first": first, "second": second, "similarity": score}
        words = [[effect._asdict() for effect in side] for side in sides]
        click.echo(json.dumps(record | {"effects": words} if explain else record))
        return
    click.echo(f"{score:.4f}")
    for text, side in zip((first, second), sides, strict=False):
        click.echo(f"\n{printable(text)}")
        width = max(len(effect.word) for effect in side)
        for word, roles, effect in side:
            click.echo(printable(f"  {effect:+.3f}  {word:<{width}}  {', '.join(roles)}".rstrip()))
