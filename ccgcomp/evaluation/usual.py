"""What `eval` scores when no dataset is named."""

import logging
from pathlib import Path

from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.datasets import at_hand, benchmark_file, registry
from ccgcomp.language.loader import readers_of
from ccgcomp.language.source import shipped_models
from ccgcomp.lexicon.manifest import read_manifest, shipped_lexicon
from ccgcomp.lexicon.owners import split_name

log = logging.getLogger(__name__)

MODELS = ("default", "additive", "verb-only")


def usual_datasets(data_dir: Path | None) -> list[str]:
    """Fetch the two papers' benchmarks, unless there is a folder, and name all that are at hand."""
    try:
        for name in () if data_dir else registry()["papers"]:
            for file in registry()["datasets"][name]["files"]:
                benchmark_file(file, None)
    except CcgcompError as error:  # at the first, as each may wait long for a network
        log.warning("only the sets at hand are scored, and not all the papers': %s", error)
    return at_hand(data_dir)


def trained_models(folder: Path) -> list[str]:
    """Name the models that read what a lexicon has and the shipped one lacks.

    A model of the user's own is found if its file is in the current folder.
    """
    shipped = {(name, each.checksum) for name, each in read_manifest(shipped_lexicon()).items()}
    new = [
        name for name, each in read_manifest(folder).items() if (name, each.checksum) not in shipped
    ]
    owners = dict.fromkeys(split_name(name)[0].rpartition("@")[0] for name in new)
    files = (f"{owner}.ccg" if Path(f"{owner}.ccg").is_file() else owner for owner in owners)
    return [*(f for f in files if f.endswith(".ccg") or f in shipped_models()), *readers_of(new)]
