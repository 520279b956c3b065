"""The steps that the readers of all formats take to build a derivation."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NoReturn, TypeVar

from ccgcomp.english.punctuation import TREEBANK_BRACKETS
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.text_files import check_word
from ccgcomp.syntax.category import Category, Functor, parse_category
from ccgcomp.syntax.derivation import MAX_DEPTH, Derivation, Leaf, Node, fragments, sequence

Pending = tuple[int, Callable[[], Derivation]]
"""The line on which a tree begins, and what builds it."""

T = TypeVar("T")

SERIES = {"fragments": fragments, "sequence": sequence}

_UNSTATED = ("", "XX", "_", "*", "None")
# AUTO cannot hold a bracket, so parsers spell it thus, and the other formats do not.
_FEATURE_LIST = re.compile(r"\[(\w+(?:[=,]\w+)+)\]")


def failing(error: CcgcompError) -> Callable[[], Derivation]:
    """Return a builder for a tree that is already known to be bad."""

    def fail() -> NoReturn:
        raise error

    return fail


def no_parse() -> NoReturn:
    """Raise the error for a sentence that its parser gave up on."""
    raise CcgcompError("the parser found no parse for this sentence")


def category_of(text: object) -> Category:
    """Read a category. CCGbank's X[conj], a conjunction with its second conjunct, is X\\X."""
    if not isinstance(text, str):
        raise CcgcompError("a step or a word has no category")
    text = _FEATURE_LIST.sub(_one_feature, text)
    if text.endswith("[conj]"):
        conjunct = parse_category(text.removesuffix("[conj]"))
        return Functor(conjunct, "\\", conjunct)
    return parse_category(text)


def _one_feature(features: re.Match[str]) -> str:
    """Keep one of an atom's features: its case, as depccg's Prolog does, or its first flag."""
    values = dict(feature.partition("=")[::2] for feature in features[1].split(","))
    flags = (name for name, value in values.items() if value in ("", "true"))
    feature = values.get("case") or next(flags, "")
    return "[X]" if re.fullmatch(r"X\d", feature) else f"[{feature}]" * bool(feature)


def leaf(category: object, word: object, lemma: object = None, pos: object = None) -> Leaf:
    """Build a word from a file's fields, of which the lemma and the tag may be placeholders."""
    if not isinstance(word, str) or not word:
        raise CcgcompError("a leaf has no word")
    lemma, pos = (x if isinstance(x, str) and x not in _UNSTATED else "" for x in (lemma, pos))
    check_word(word)
    check_word(str(lemma))
    return Leaf(category_of(category), _spelt(word), _spelt(str(lemma)).lower(), str(pos))


def _spelt(word: str) -> str:
    return TREEBANK_BRACKETS.get(word.upper()) or word.replace("-LAB-", "<").replace("-RAB-", ">")


def step(category: object, children: Sequence[Derivation], rule: object = None) -> Derivation:
    """Build a step from its category and its children, or a series if `rule` names one."""
    if isinstance(rule, str) and rule in SERIES and children:
        return SERIES[rule](children)
    return Node(category_of(category), children)


def built(
    root: T, children: Callable[[T], Iterable[T]], make: Callable[[T, list[Derivation]], Derivation]
) -> Derivation:
    """Build a derivation from any tree, without recursion."""
    stack: list[tuple[T, Iterator[T], list[Derivation]]] = [(root, iter(children(root)), [])]
    while True:
        item, waiting, done = stack[-1]
        for child in waiting:
            stack.append((child, iter(children(child)), []))
            check_depth(len(stack))
            break
        else:
            stack.pop()
            if not stack:
                return make(item, done)
            stack[-1][2].append(make(item, done))


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH + 1:
        raise LimitError(f"a derivation may be at most {MAX_DEPTH:,} steps deep")


def blocks(text: str, opening: str) -> Iterator[tuple[int, str]]:
    """Cut the text at each match of `opening`, and give each block's line number."""
    starts = [match.start() for match in re.finditer(opening, text, re.MULTILINE)]
    line, done = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, done = line + text.count("\n", done, start), start
        yield line, text[start:end]
