"""The real parser output in ../shared/data/ccg."""

import tarfile
from functools import cache

from ccgcomp.syntax.formats import read_derivations


def files(shared_data, scratch):
    for archive in (shared_data / "ccg").glob("*/*.tar.gz"):
        with tarfile.open(archive) as tar:
            tar.extractall(scratch, filter="data")
    listed = [*(shared_data / "ccg").glob("langpro*/*"), *scratch.rglob("*.xml")]
    return sorted(path for path in listed if not path.name.endswith("_sen.pl"))


@cache
def derivations(shared_data, scratch):
    return [tree for path in files(shared_data, scratch) for tree in read_derivations(path)]
