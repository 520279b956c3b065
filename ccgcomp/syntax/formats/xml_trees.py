"""C&C's XML, with nested rules, and Jigg's, with spans that name their children."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from xml.etree.ElementTree import Element, ParseError, fromstring

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats.building import Pending, blocks, built, failing, leaf, no_parse, step


def read(text: str) -> Iterator[Pending]:
    """Parse each sentence as XML of its own, so that damage to one loses no other.

    That also leaves out any document type, and with it any entity that could swell or fetch.
    """
    tag, trees = ("sentence", _jigg) if re.search(r"<sentence[\s>]", text) else ("ccg", _candc)
    if not re.search(opening := rf"<{tag}[\s>/]", text):
        yield 1, no_parse
    for line, block in blocks(text, opening):
        inside, close, _ = block.rpartition(f"</{tag}>")
        try:
            builders = trees(_element(inside + close or block))
        except CcgcompError as error:
            builders = [failing(error)]
        for build in builders or [no_parse]:
            yield line, build


def _element(text: str) -> Element:
    try:
        return fromstring(text)
    except ParseError as error:
        raise CcgcompError(f"not XML: {str(error).partition(':')[0]}") from None
    except UnicodeEncodeError:
        raise CcgcompError("a bad byte, so not UTF-8 text: save the file as UTF-8") from None


def _candc(parse: Element) -> list[Callable[[], Derivation]]:
    def make(element: Element, children: list[Derivation]) -> Derivation:
        get = element.get
        return (
            step(get("cat"), children)
            if children
            else leaf(*map(get, ("cat", "word", "lemma", "pos")))
        )

    trees = [element for element in parse if element.tag in ("rule", "lf")]
    if len(trees) > 1:
        raise CcgcompError(f"expected one tree in a <ccg> element, found {len(trees)}")
    return [partial(built, tree, iter, make) for tree in trees]


def _jigg(sentence: Element) -> list[Callable[[], Derivation]]:
    tokens = {token.get("id"): token for token in sentence.iter("token")}
    return [partial(_jigg_tree, parse, tokens) for parse in sentence.findall("ccg")]


def _jigg_tree(parse: Element, tokens: Mapping[str | None, Element]) -> Derivation:
    spans = {span.get("id"): span for span in parse.iter("span")}
    if not spans:
        no_parse()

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

    root = take(parse.get("root"))
    return built(root, lambda span: map(take, span.get("child", "").split()), make)
