"""`ccgcomp check`."""

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="FILE.ccg...")
@_options.params
def command(names: tuple[str, ...], params: dict[str, float]) -> None:
    """Type-check models, and report every error.

    \b
    Examples:
      ccgcomp check mine.ccg
      ccgcomp check cas
    """
    from ccgcomp.errors import CcgcompError
    from ccgcomp.language.loader import load_model
    from ccgcomp.language.source import ModelError

    count = 0
    for name in names:
        try:
            model = load_model(name, params)
        except ModelError as error:
            click.echo(error, err=True)
            count += len(error.messages)
            continue
        click.echo(f"{name}: well typed, with vectors in {model.output_space}")
        for tensor in model.tensors:
            owners = f" of {tensor.category}" if tensor.category else ""
            click.echo(f"  tensor {tensor.name}{owners} : {tensor.type}")
        for param, value in model.params.items():
            click.echo(f"  param {param} = {value:g}")
    if count:
        raise CcgcompError(f"{count} error{'s' * (count > 1)}")
