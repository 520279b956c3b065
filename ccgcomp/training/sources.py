"""What a job trains against, and on."""

from pathlib import Path

from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_writable
from ccgcomp.lexicon.manifest import VECTORS, read_manifest, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.category import Category
from ccgcomp.training.recipes import Job


def base_lexicon(job: Job) -> Lexicon:
    """It is an error now, not after training, if the output could not hold the result."""
    folder = job.lexicon or shipped_lexicon()
    check_writable(job.output, read_manifest(folder)[VECTORS].checksum)
    return Lexicon.open(folder)


def sources_of(
    job: Job, category: Category, parser: str, *, needs_text: bool = False
) -> list[Path | Counts]:
    """The corpus's shard files and tables of counts. With no corpus, the shipped table."""
    paths = job.corpus or (shipped_counts(),)
    tables = [path for path in paths if path.suffix.lower() == ".npz"]
    counts = [Counts.load(path) for path in tables]
    for path, table in zip(tables, counts, strict=True):
        if table.category is not category or needs_text:
            name = path if job.corpus else "the shipped table"
            raise CcgcompError(
                f"{name} counts only the arguments of {table.category}:"
                " to train this, give some text with --corpus"
            )
    texts = [path for path in paths if path not in tables]
    return [*counts, *(extract(texts, parser, cluster=job.cluster) if texts else ())]
