"""The real parser output in ../shared/data/ccg."""

import tarfile

from ccgcomp.errors import unless_error
from ccgcomp.syntax.formats import read_derivations


def read(shared_data, scratch):
    for archive in (shared_data / "ccg").glob("*/*.tar.gz"):
        with tarfile.open(archive) as tar:
            tar.extractall(scratch, filter="data")
    files = [*(shared_data / "ccg").glob("langpro*/*"), *scratch.rglob("*.xml")]
    # The first kind holds sentences, and in the second the parser found nothing.
    files = [f for f in sorted(files) if not f.name.endswith("_sen.pl") and "_158_" not in f.name]
    return [unless_error(tree) for file in files for tree in read_derivations(file)]
