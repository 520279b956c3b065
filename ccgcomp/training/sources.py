"""What a job trains against, and on."""

import logging
from collections.abc import Collection
from pathlib import Path

from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_extension, check_writable
from ccgcomp.lexicon.manifest import VECTORS, Listing, read_listings, read_manifest, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.category import Category
from ccgcomp.training.recipes import Job

log = logging.getLogger(__name__)


def base_lexicon(job: Job, trained: Collection[str] = ()) -> Lexicon:
    """Open the lexicon that a job extends with the tables that are `trained`.

    It is an error now, and not after training, if the output could not hold the result. With no
    `--lexicon`, a job adds to the output if that is a lexicon, and else to the shipped one.
    """
    folder = job.lexicon or shipped_lexicon()
    wanted, own = read_manifest(folder)[VECTORS], read_listings(job.output).get(VECTORS)
    if own and not job.lexicon and _lineage(own) & _lineage(wanted):
        log.info("Adding to %s, which keeps its other tables.", folder := job.output)
    else:
        check_writable(job.output, wanted.checksum)
    if kept := check_extension(job.output, folder, trained):
        log.warning("%s also keeps its own %s, which %s lacks", job.output, ", ".join(kept), folder)
    return Lexicon.open(folder)


def _lineage(vectors: Listing) -> set[str]:
    """Return the checksums of some base vectors, and of those that they add words to."""
    return {vectors.checksum, *vectors.provenance.get("extends", ())}


def sources_of(
    job: Job, category: Category, parser: str, *, needs_text: bool = False
) -> list[Path | Counts]:
    """Return the corpus's shard files and tables of counts or, with none, the shipped table."""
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
