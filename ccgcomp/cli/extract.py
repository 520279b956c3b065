"""`ccgcomp extract`."""

from pathlib import Path

import click

from ccgcomp.cli import _options


@click.command()
@click.argument(
    "paths", nargs=-1, metavar="CORPUS...", type=click.Path(exists=True, path_type=Path)
)
@_options.corpus
@click.option("--category", default="verb", show_default=True, help="Whose arguments to count.")
@click.option(
    "--output",
    type=_options.OUTPUT_FILE,
    metavar="FILE.npz",
    help="Save the counts, which train-lexicon takes as a --corpus.",
)
@click.option(
    "--lexicon",
    type=_options.PATH,
    metavar="DIR",
    help="Keep only complete frames of words that this lexicon knows.",
)
@click.option(
    "--parser",
    default="auto",
    show_default=True,
    metavar="NAME",
    help="spacy[:PIPELINE] or builtin; auto is spaCy's small pipeline if it is installed.",
)
@click.option("--workers", type=click.IntRange(1), help="Processes.  [default: one for each core]")
@_options.cluster
def command(
    paths: tuple[Path, ...],
    corpus: tuple[Path, ...],
    category: str,
    output: Path | None,
    lexicon: Path | None,
    parser: str,
    workers: int | None,
    cluster: str | None,
) -> None:
    """Parse a corpus into cached trees, and count its words' arguments.

    A corpus is text, JSON lines or CoNLL-U, compressed or not, in files or folders. A second
    run, or one after a kill, parses only what is missing.

    \b
    Examples:
      ccgcomp extract texts/
      ccgcomp extract wiki.jsonl.gz --output counts.npz
      ccgcomp extract texts/ --cluster tcp://scheduler:8786
    """
    from ccgcomp.corpus.counts import Counts
    from ccgcomp.corpus.extraction import extract
    from ccgcomp.corpus.frames import category_named

    if not paths + corpus:
        raise click.UsageError("give a corpus: a file, or a folder")
    if output and output.suffix.lower() != ".npz":
        raise click.UsageError(f"--output must end in .npz, and {output} does not")
    wanted = category_named(category)
    if not wanted.arguments:
        raise click.UsageError("nouns have no arguments to count")
    known = None
    if lexicon:
        from ccgcomp.lexicon.store import Lexicon

        known = Lexicon.open(lexicon).vectors.index
    shards = extract(paths + corpus, parser, workers=workers, cluster=cluster)
    counts = Counts.of(shards, wanted)
    counts = counts.within(known) if known else counts
    complete = counts.counts[(counts.rows >= 0).all(1)].sum()
    click.echo(f"{counts.words:,} tokens in {len(shards):,} shards, cached in {shards[0].parent}")
    words = len(set(counts.rows[:, 0].tolist()))
    uses = f"{counts.counts.sum():,} uses of {words:,} words as {wanted}"
    click.echo(f"{uses}, {complete:,} with every argument")
    if output:
        counts.save(output)
        click.echo(f"Wrote {output}")
