r"""Files of derivations: AUTO, depccg's JSON, C&C's and Jigg's XML, and Boxer's Prolog.

A file or a text in any of them goes in, and a derivation or an error comes out for each tree.

>>> list(derivations_in(r"ccg(1, ba(s, t(np, 'Dogs'), t(s\np, 'bark'))).", "example"))
[{S Dogs|NP bark|S\NP}]
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import checked, read_unchecked
from ccgcomp.syntax.category import NP
from ccgcomp.syntax.derivation import Derivation, Leaf
from ccgcomp.syntax.formats import auto, json_lines, prolog, xml_trees
from ccgcomp.syntax.formats.building import Pending, no_parse

MAX_FILE_BYTES = 500_000_000

# The first line that begins as one of these does decides, so a file's name does not matter.
_OPENINGS = re.compile(
    rf"^[ \t]*(?:(?P<auto>[({{]\s*<[TL] |{auto.CONLL_ROW})"
    r'|(?P<json>\[?\s*\{\s*")|(?P<xml><[?\w])|(?P<prolog>ccg\())',
    re.MULTILINE,
)
_READERS = {
    "auto": auto.read,
    "json": json_lines.read,
    "xml": xml_trees.read,
    "prolog": prolog.read,
}


def read_derivations(path: Path) -> Iterator[Derivation | CcgcompError]:
    """Yield each tree of a file or, for a bad tree, an error that names its line."""
    return derivations_in(read_unchecked(path, MAX_FILE_BYTES), path)


def holds_derivations(text: str) -> bool:
    """Say whether a text has a line that starts a tree in any of the formats."""
    return _OPENINGS.search(text) is not None


def derivations_in(text: str, source: object) -> Iterator[Derivation | CcgcompError]:
    """Yield each tree of a text, as `read_derivations` does for a file."""
    opening = _OPENINGS.search(text)
    if opening is None:
        checked(text, source)
        raise CcgcompError(f"{source} holds no derivation in AUTO, JSON, XML or Prolog")
    trees: Iterator[Pending] = _READERS[str(opening.lastgroup)](text)
    for line, build in trees:
        try:
            yield _unless_failed(build())
        except CcgcompError as error:
            yield type(error)(f"{source}:{line}: {error}")


def _unless_failed(tree: Derivation) -> Derivation:
    """Return the tree, unless it is the one word that depccg writes where it found no parse."""
    if isinstance(tree, Leaf) and (tree.word, tree.category) == ("FAILED", NP):
        no_parse()
    return tree
