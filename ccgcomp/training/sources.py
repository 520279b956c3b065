"""What a job trains against, and on."""

import logging
from collections import Counter
from collections.abc import Collection, Container
from pathlib import Path

from pydantic import Field

from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_extension, check_writable
from ccgcomp.lexicon.manifest import VECTORS, Listing, read_listings, read_manifest, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.rows import Precision
from ccgcomp.syntax.category import Category
from ccgcomp.training.recipes import Job, Settings

log = logging.getLogger(__name__)


class CorpusSettings(Settings):
    """The settings of every method that trains a table's rows on a corpus."""

    min_count: int = Field(default=5, ge=1)
    max_words: int | None = Field(default=None, ge=1)
    precision: Precision = "float32"
    parser: str = "auto"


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
    """Return the checksums of some base vectors, and of the earlier vectors that they extend."""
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


def commonest_lemmas(
    counts: Counter[str],
    settings: CorpusSettings,
    wanted: frozenset[str] | None,
    known: Container[str] | None = None,
) -> list[str]:
    """Return the `wanted` lemmas or, if none is, the lemmas that are frequent enough to train."""
    lemmas = [
        lemma
        for lemma, count in counts.most_common()
        if (lemma in wanted if wanted else count >= settings.min_count)
        and (known is None or lemma in known)
    ][: settings.max_words]
    if len(lemmas) < 2:
        cause = "are among the listed ones" if wanted else f"occur {settings.min_count} times"
        raise CcgcompError(f"fewer than two words {cause}: give more text, or --set min_count=1")
    return lemmas
