"""`ccgcomp type`."""

from pathlib import Path

import click

from ccgcomp.cli import _options


@click.command()
@click.argument("text", metavar="CATEGORY")
@click.option("--model", metavar="NAME|FILE.ccg", help="[default: one space, V, for every atom]")
@click.option("--dim", type=click.IntRange(1, 10**9), help="[default: the lexicon's dimensions]")
@_options.lexicon
def command(text: str, model: str | None, dim: int | None, lexicon: Path | None) -> None:
    """Show the map and the tensor space that a category stands for.

    \b
    Examples:
      ccgcomp type '(S\\NP)/NP'
      ccgcomp type 's:dcl\\np' --model relational --dim 100
    """
    from ccgcomp.errors import CcgcompError, suggestion
    from ccgcomp.language import types
    from ccgcomp.language.loader import load_model
    from ccgcomp.language.scope import STANDARD_ATOMS
    from ccgcomp.lexicon.manifest import VECTORS, read_manifest, shipped_lexicon
    from ccgcomp.syntax.category import Atom, parse_category

    category, checked = parse_category(text), load_model(model or "additive")
    known = STANDARD_ATOMS | {atom.name for atom in checked.atoms}

    def check(atom: Atom) -> Atom:
        if atom.name not in known:
            hint = suggestion(atom.name, known) or ": the atoms are S, N, NP and PP"
            raise CcgcompError(f"'{text}' has the unknown atom {atom.name}{hint}")
        return atom

    type_ = checked.atoms.type_of(category.map_atoms(check))
    dim = dim or read_manifest(lexicon or shipped_lexicon())[VECTORS].shape[0]
    sizes = [str(types.size(factor, dim)) for factor in types.tensor_space(type_)]
    click.echo(f"category  {category}")
    click.echo(f"map       {type_}")
    click.echo(f"space     {' ⊗ '.join(map(types.short_name, types.tensor_space(type_)))}")
    click.echo(
        f"size      {' x '.join(sizes) + ' = ' if sizes[1:] else ''}{types.size(type_, dim):,}"
    )
