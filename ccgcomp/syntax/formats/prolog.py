r"""Boxer's Prolog: ccg(1, ba(s:dcl, t(np, 'Dogs', ...), t(s:dcl\np, 'bark', ...))).

EasyCCG and depccg leave atoms unquoted, even a comma, so this is not read as Prolog would.
"""

import re
from collections.abc import Iterator
from functools import partial

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats.building import Pending, blocks, check_depth, leaf, step

_QUOTED = r"'(?:[^'\\]|\\.|'')*+'"
_CATEGORY = rf"{_QUOTED}|,|[^,']++"
_ATOM = rf"{_QUOTED}|[^\s,()']++|,"
_HEAD = re.compile(r"\s*ccg\([^,]*,")
_LEAF = re.compile(rf"\s*t\(\s*({_CATEGORY})\s*((?:,\s*(?:{_ATOM})\s*)++)\)")
# The Parallel Meaning Bank gives a word one list of attributes, in any order.
_LISTED_LEAF = re.compile(
    rf"\s*t\(\s*({_CATEGORY})\s*,\s*({_ATOM})\s*,\s*\[((?:{_QUOTED}|[^'()])*?)\]\s*\)"
)
_ATTRIBUTE = re.compile(rf"(\w+)\s*:\s*({_QUOTED}|[^\s,']+)")
_STEP = re.compile(rf"\s*\w+\(\s*({_CATEGORY})\s*,(?:(?!\s*[a-z_]+\()[^,]++,)?")
_NEXT = re.compile(r"\s*([,)])")


def read(text: str) -> Iterator[Pending]:
    """Find each tree, which is a term that starts a line with `ccg(`."""
    for line, block in blocks(text, r"^[ \t]*ccg\("):
        yield line, partial(_tree, block)


def _tree(text: str) -> Derivation:
    stack: list[tuple[str, list[Derivation]]] = [("", [])]
    match = _HEAD.match(text)
    position = 0
    while match and (len(stack) > 1 or not stack[0][1]):
        position = match.end()
        if match := _LISTED_LEAF.match(text, position):
            listed = dict(_ATTRIBUTE.findall(match[3]))
            fields = [match[2], listed.get("lemma", ""), listed.get("pos", "")]
            stack[-1][1].append(leaf(*map(_unquoted, (match[1], *fields))))
        elif match := _LEAF.match(text, position):
            fields = re.findall(rf",\s*({_ATOM})", match[2])[:3]
            stack[-1][1].append(leaf(*map(_unquoted, (match[1], *fields))))
        elif match := _STEP.match(text, position):
            stack.append((_unquoted(match[1]), []))
            check_depth(len(stack) - 1)
        elif (match := _NEXT.match(text, position)) and match[1] == ")":
            if len(stack) == 1:
                raise CcgcompError("the term holds no tree")
            category, children = stack.pop()
            stack[-1][1].append(_step(category, children))
    if not match:
        rest = text[position:].strip()
        raise CcgcompError(
            f"unexpected {rest[:20]!r}" if rest else "the tree ends before its brackets close"
        )
    return stack[0][1][0]


def _step(category: str, children: list[Derivation]) -> Derivation:
    """Build a step. depccg wraps two kinds of binary step in a unary one that changes nothing."""
    node = step(category, children)
    (child, *others) = node.children
    is_wrapper = not others and len(child.children) == 2 and child.category is node.category
    return child if is_wrapper else node


def _unquoted(atom: str) -> str:
    if not atom.startswith("'"):
        return atom.strip()
    return re.sub(r"\\([\\'])|'(')", lambda escape: escape[1] or escape[2], atom[1:-1])
