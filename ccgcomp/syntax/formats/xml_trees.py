"""C&C's XML, with nested rules, and Jigg's, with spans that name their children."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, ParseError, fromstring

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats.building import Pending, built, leaf, step


def read(text: str) -> Iterator[Pending]:
    """Each sentence is parsed as XML alone, so that damage to one loses no other.

    That also leaves out any document type, and with it any entity that could swell or fetch.
    """
    tag, build = ("sentence", _jigg) if re.search(r"<sentence[\s>]", text) else ("ccg", _candc)
    starts = [match.start() for match in re.finditer(rf"<{tag}[\s>/]", text)]
    if not starts:
        yield 1, partial(_candc, "<ccg/>")
    line, done = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, done = line + text.count("\n", done, start), start
        inside, close, _ = text[start:end].rpartition(f"</{tag}>")
        yield line, partial(build, inside + close or text[start:end])


def _element(text: str) -> Element:
    try:
        return fromstring(text)
    except ParseError as error:
        raise CcgcompError(f"not XML: {str(error).partition(':')[0]}") from None


def _candc(text: str) -> Derivation:
    def make(element: Element, children: list[Derivation]) -> Derivation:
        get = element.get
        return (
            step(get("cat"), children)
            if children
            else leaf(*map(get, ("cat", "word", "lemma", "pos")))
        )

    trees = [element for element in _element(text) if element.tag in ("rule", "lf")]
    if len(trees) != 1:
        raise CcgcompError(f"expected one tree in a <ccg> element, found {len(trees)}")
    return built(trees[0], iter, make)


def _jigg(text: str) -> Derivation:
    """The sentence's first parse."""
    sentence = _element(text)
    tree = sentence.find("ccg")
    if tree is None:
        raise CcgcompError("the sentence has no parse")
    tokens = {token.get("id"): token for token in sentence.iter("token")}
    spans = {span.get("id"): span for span in tree.iter("span")}

    def take(name: str | None) -> Element:
        if name not in spans:
            raise CcgcompError(f"the span {name!r} is missing, or is used twice")
        return spans.pop(name)

    def make(span: Element, children: list[Derivation]) -> Derivation:
        category = span.get("category", "").replace("=true", "")  # even a comma is "=true,"
        if children:
            return step(category, children)
        token = tokens.get(span.get("terminal"), span)
        return leaf(category, *map(token.get, ("surf", "base", "pos")))

    return built(
        take(tree.get("root")), lambda span: map(take, span.get("child", "").split()), make
    )
