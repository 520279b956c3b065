"""`ccgcomp lexicon`."""

from pathlib import Path

import click

from ccgcomp.cli import _options
from ccgcomp.cli._options import PATH


def _either(argument: Path | None, option: Path | None, what: str) -> Path | None:
    """Return the path that may be given as an argument or by an option, but not as two paths."""
    if argument and option and argument.resolve() != option.resolve():
        raise click.UsageError(f"{what} is given twice, as {argument} and as {option}: keep one")
    return argument or option


@click.group()
def command() -> None:
    """Describe a lexicon, add words to it, or exchange its vectors with other tools.

    \b
    Examples:
      ccgcomp lexicon info
      ccgcomp lexicon add --corpus tickets/ --output ours
      ccgcomp lexicon import glove.6B.100d.txt --output glove
      ccgcomp lexicon export vectors.txt
    """


@command.command()
@click.argument("folder", required=False, type=PATH)
@_options.lexicon
@click.option("--words", type=PATH, metavar="FILE", help="Count these words in each table.")
def info(folder: Path | None, lexicon: Path | None, words: Path | None) -> None:
    """Show each table, with its provenance and coverage.

    \b
    Examples:
      ccgcomp lexicon info
      ccgcomp lexicon info trained-lexicon --words verbs.txt
    """
    import json

    from ccgcomp.corpus.glossaries import read_words
    from ccgcomp.lexicon.files import read_table
    from ccgcomp.lexicon.manifest import read_manifest, shipped_lexicon

    folder = _either(folder, lexicon, "the lexicon") or shipped_lexicon()
    wanted = read_words(words) if words else None
    listings = read_manifest(folder)
    click.echo(f"{folder}: {len(listings)} tables")
    for name, listing in listings.items():
        keys = {key.lower() for key in read_table(folder, listing).keys}
        size = (folder / listing.file).stat().st_size / 1e6
        shape = " x ".join(map(str, listing.shape))
        click.echo(f"\n{name}: {listing.rows:,} lemmas, {shape}, {listing.form}, {size:.1f} MB")
        if wanted:
            click.echo(f"  coverage: {len(wanted & keys):,} of the {len(wanted):,} words")
        for key, value in listing.provenance.items():
            click.echo(f"  {key}: {json.dumps(value, ensure_ascii=False)}")


@command.command()
@click.option(
    "--words",
    type=PATH,
    metavar="FILE",
    help="A word on each line, and after a tab what it means.",
)
@click.option(
    "--corpus", type=PATH, multiple=True, metavar="PATH", help="Text that uses the words."
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="With no --words, add the corpus's unknown words that occur this often.",
)
@_options.lexicon
@click.option("--output", type=PATH, required=True, metavar="DIR", help="The new lexicon.")
def add(
    words: Path | None, corpus: tuple[Path, ...], min_count: int, lexicon: Path | None, output: Path
) -> None:
    """Give your own words vectors, from their descriptions or from the text around them.

    \b
    Examples:
      ccgcomp lexicon add --words glossary.tsv --output ours
      ccgcomp lexicon add --corpus tickets/ --output ours
    """
    if not (words or corpus):
        raise click.UsageError("say which words to add, with --words or --corpus")
    from ccgcomp.lexicon.manifest import read_listings, shipped_lexicon
    from ccgcomp.training.own_words import add_words

    source = lexicon or (output if read_listings(output) else shipped_lexicon())
    new = add_words(source, output, words, corpus, min_count)
    examples = ", ".join(new[:5]) + " ..." * (len(new) > 5)
    click.echo(f"Wrote {output}, with {len(new):,} more word{'s' * (len(new) > 1)}: {examples}")


@command.command("import")
@click.argument("source", metavar="FILE|spacy:PIPELINE")
@click.option("--output", type=PATH, required=True, metavar="DIR", help="The new lexicon.")
@click.option("--limit", type=click.IntRange(1), help="Take only this many words, from the top.")
@click.option("--precision", type=click.Choice(["float32", "float16", "int8"]), default="float32")
def import_(source: str, output: Path, limit: int | None, precision: str) -> None:
    """Start a lexicon from word2vec (text, or binary if named .bin), GloVe or spaCy vectors.

    \b
    Examples:
      ccgcomp lexicon import glove.6B.100d.txt --output glove
      ccgcomp lexicon import spacy:en_core_web_lg --limit 50000 --output spacy
    """
    from typing import cast

    from ccgcomp.lexicon.files import write_tables
    from ccgcomp.lexicon.manifest import VECTORS, check_folder
    from ccgcomp.lexicon.vector_files import read_vectors
    from ccgcomp.support.rows import Precision

    check_folder(output)
    table = read_vectors(source, limit).stored_as(cast(Precision, precision))
    write_tables(output, {VECTORS: table})
    click.echo(f"Wrote {output}: {len(table.keys):,} vectors of {table.shape[0]} dimensions")


@command.command()
@click.argument("file", required=False, type=_options.OUTPUT_FILE)
@_options.output
@_options.lexicon
@click.option("--table", default="vector", show_default=True, help="A table of vectors.")
def export(file: Path | None, output: Path | None, lexicon: Path | None, table: str) -> None:
    """Write vectors in word2vec's format: binary if named .bin, else text; .gz compresses either.

    \b
    Examples:
      ccgcomp lexicon export vectors.txt
      ccgcomp lexicon export vectors.bin --lexicon trained-lexicon
    """
    from ccgcomp.cli._outputs import writing
    from ccgcomp.errors import CcgcompError
    from ccgcomp.lexicon.store import Lexicon
    from ccgcomp.lexicon.vector_files import is_binary, write_word2vec

    file, tables = _either(file, output, "the output"), Lexicon.open(lexicon).tables
    _options.format_of(file)
    if table not in tables or len(tables[table].shape) > 1:
        known = ", ".join(name for name in tables if len(tables[name].shape) == 1)
        raise CcgcompError(f"{table!r} is not a table of vectors: choose from {known}")
    with writing(file) as stream:
        write_word2vec(tables[table], stream, binary=is_binary(file or Path()))
