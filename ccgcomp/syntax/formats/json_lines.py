"""depccg's JSON: a tree on each line, or one document that holds them all."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.syntax.combinators import Combinator, Rule
from ccgcomp.syntax.derivation import Derivation, Leaf, Node, deep_stack
from ccgcomp.syntax.formats.building import Pending, built, failing, leaf, no_parse, step

_MOST_BRACKETS = 2100  # open at once: two for each step of the deepest derivation


def read(text: str) -> Iterator[Pending]:
    """Find each tree: on a line of its own, or in one document."""
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    is_document = lines[0][1].strip() in ("{", "[") or lines[0][1].lstrip().startswith("[")
    for number, line in [(1, text)] if is_document else lines:
        try:
            trees = list(_trees(_loads(line)))
        except CcgcompError as error:
            yield number, failing(error)
            continue
        for tree in trees:
            yield number, no_parse if tree is None else partial(built, tree, _children, _make)


def _loads(text: str) -> Any:
    try:
        with deep_stack(_MOST_BRACKETS + 500):
            return json.loads(text)
    except RecursionError:
        raise LimitError("the JSON nests too deeply for a derivation") from None
    except ValueError as error:
        raise CcgcompError(f"not JSON: {error}") from None


def _trees(value: Any) -> Iterator[Any]:
    """Find the trees: depccg's under each sentence's number, or `compose`'s under "derivation"."""
    is_numbered = isinstance(value, dict) and value and all(key.isdigit() for key in value)
    for item in value.values() if is_numbered else [value]:
        for tree in (item or [None]) if isinstance(item, list) else [item]:
            yield tree.get("derivation", tree) if isinstance(tree, dict) else tree


def _children(tree: Any) -> list[Any]:
    children = tree.get("children", []) if isinstance(tree, dict) else None
    if not isinstance(children, list):
        raise CcgcompError('expected an object with "cat", and "word" or a list of "children"')
    return children


def _make(tree: dict[str, Any], children: list[Derivation]) -> Derivation:
    if children:
        return step(tree.get("cat"), children, tree.get("type"))
    return leaf(tree.get("cat"), tree.get("word"), tree.get("lemma"), tree.get("pos"))


def to_json(derivation: Derivation) -> dict[str, Any]:
    """Return a derivation as the nested objects of depccg's JSON."""

    def word(leaf: Leaf) -> dict[str, Any]:
        return {"word": leaf.word, "lemma": leaf.lemma, "cat": str(leaf.category)}

    def node(node: Node, children: list[dict[str, Any]]) -> dict[str, Any]:
        return {"type": _name(node.rule), "cat": str(node.category), "children": children}

    return derivation.fold(word, node)


def json_line(value: Any) -> str:
    """Write one line of JSON, which may hold the deepest derivation."""
    with deep_stack(_MOST_BRACKETS + 500):
        return json.dumps(value, ensure_ascii=False)


def _name(rule: Rule) -> str:
    """Name a rule as C&C and depccg do."""
    side = "f" if rule.forward else "b"
    match rule.combinator:
        case Combinator.APPLICATION:
            return f"{side}a"
        case Combinator.COMPOSITION:
            return f"{'g' * (rule.degree > 1)}{side}{'x' if rule.crossed else 'c'}"
        case Combinator.SUBSTITUTION:
            return f"{side}{'x' * rule.crossed}s"
        case Combinator.RAISING:
            return "tr"
        case Combinator.PUNCTUATION:
            return "lp" if rule.forward else "rp"
    return str(rule)
