"""Files of derivations: AUTO, depccg's JSON, C&C's and Jigg's XML, and Boxer's Prolog."""

import re
from collections.abc import Iterator
from pathlib import Path

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import read_text
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats import auto, json_lines, prolog, xml_trees
from ccgcomp.syntax.formats.building import Pending

MAX_FILE_BYTES = 500_000_000

# The first line that begins as one of these does decides, so a file's name does not matter.
_OPENINGS = re.compile(
    r'^[ \t]*(?:(?P<auto>\(\s*<[TL] )|(?P<json>\[?\s*\{\s*")|(?P<xml><[?\w])|(?P<prolog>ccg\())',
    re.MULTILINE,
)
_READERS = {
    "auto": auto.read,
    "json": json_lines.read,
    "xml": xml_trees.read,
    "prolog": prolog.read,
}


def read_derivations(path: Path) -> Iterator[Derivation | CcgcompError]:
    """Each tree of a file or, where one is bad, an error that gives its place."""
    text = read_text(path, MAX_FILE_BYTES)
    opening = _OPENINGS.search(text)
    if opening is None:
        raise CcgcompError(f"{path} holds no derivation in AUTO, JSON, XML or Prolog")
    trees: Iterator[Pending] = _READERS[str(opening.lastgroup)](text)
    for line, build in trees:
        try:
            yield build()
        except CcgcompError as error:
            yield type(error)(f"{path}:{line}: {error}")
