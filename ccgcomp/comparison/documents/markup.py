r"""Plain text and Markdown, laid out in blocks.

Nothing is cut out of a text. Markup is overwritten in a copy, so offsets hold in every copy.

>>> layout = read_markup("# Fees\n\nPay **now**.")
>>> [(block.kind, visible(layout.plain[block.start : block.end])) for block in layout.blocks]
[('heading', 'Fees'), ('paragraph', 'Pay now.')]
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ccgcomp.comparison.documents.numbering import ITEM
from ccgcomp.comparison.records import Span
from ccgcomp.errors import LimitError
from ccgcomp.support.collector import collector_paused

MAX_CHARACTERS, MAX_LINES = 10_000_000, 300_000
HIDDEN = "\0"
"""Overwrites a character that is not to be read."""

Range = tuple[int, int]
Kind = Literal["paragraph", "heading", "row", "code"]

NEWLINE = re.compile(r"\r\n?|\n")
_CODE = r"(?<!`)(?P<ticks>`{1,3}+)(?:[^`]|(?!(?P=ticks))`){1,500}+(?P=ticks)"
_TARGET = r"\]\((?:[^()]|\([^()]*+\)){0,2000}+\)|\]\[[^\[\]]*+\]"
_TAG = r"</?[a-zA-Z][\w-]*+(?:\s+[\w:-]+=[^<>]*+|\s*/)?>"
LITERAL = re.compile(
    rf"(?P<code>{_CODE})|(?P<target>{_TARGET}|(?<![^\s<(])(?:https?://|www\.)[^\s<>]*[\w/=])"
    rf"|(?P<markup>{_TAG}|~~[^~]*+~~|<!--|-->|!(?=\[)|(?<!\S)\[[ xX]\](?=\s))"
)
"""Stretches of prose that are the same only if they are spelt alike."""
# A look at the first character makes a search quicker.
_UNSPOKEN = re.compile(
    rf"(?=[\[\]!<~`])(?:\[\^[^\[\]\s]+\]|!?\[(?=[^\[\]]*+\][(\[])|{_TARGET}|{_TAG}|~~|`)"
)
_EMPHASIS = re.compile(
    rf"(?=[`\]\\<*_])(?:{_CODE}|{_TARGET}|(?P<escape>\\)[!-/:-@\[-`{{-~\r\n]"
    r"|(?P<tag></?(?:[biu]|em|strong)>)|(?P<run>\*+|_+))"
)
_BROKEN_WORD = re.compile(r"-(?<=\w-)(\s+)(?=\w)")  # lines are often wrapped at a hyphen
_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)\s*\n(?=[\w-]+ ?[:=]).*?\n(?:\1|\.\.\.)(?=\s|$)")
_VERBATIM = re.compile(r"(?i)\s*(?:<(?:pre|script|style)\b|\[[^^\]][^\]]*\]:)")
_QUOTE = re.compile(r"[ \t>]*>")
_BAR = re.compile(r"(?<!\\)\|")


class Block(NamedTuple):
    """A paragraph, a heading, a table's row or a line of code."""

    kind: Kind
    start: int
    end: int
    level: int = 0
    """A heading's depth, or a row's place in its table."""
    cells: tuple[Range, ...] = ()
    listing: str = ""
    """All the code that a line belongs to."""


class Layout(NamedTuple):
    """A document's text, and its blocks in order."""

    text: str
    plain: str
    """The text with its emphasis `HIDDEN`."""
    prose: str
    """The text with all its markup `HIDDEN`: what a person would read aloud."""
    blocks: list[Block]

    def span(self, start: int, end: int) -> Span:
        return Span(self.text[start:end], start, end)


def visible(text: str) -> str:
    """Return a text without its hidden characters, and with single spaces."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.replace(HIDDEN, "").split())


def check_size(characters: int, lines: int) -> None:
    """Refuse a document that is too long."""
    if characters > MAX_CHARACTERS or lines > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise LimitError(f"a document may have at most {limits}")


def laid_out(text: str, blocks: list[Block], emphasis: Iterable[Range] = ()) -> Layout:
    """Return the layout of a text whose blocks and emphasis are known."""
    plain = _hidden(text, [*emphasis, *(each.span(1) for each in _BROKEN_WORD.finditer(text))])
    unspoken = (each for b in blocks for each in _UNSPOKEN.finditer(plain, b.start, b.end))
    return Layout(text, plain, _hidden(plain, [each.span() for each in unspoken]), blocks)


@collector_paused()
def read_markup(text: str, *, markdown: bool = True) -> Layout:
    """Lay out Markdown or else plain text, in which indents, `>` and `_` are no markup."""
    check_size(len(text), max(text.count("\n"), text.count("\r")))
    first = int(text.startswith("\ufeff"))
    breaks = [first, *(at for each in NEWLINE.finditer(text) for at in each.span()), len(text)]
    lines = list(zip(breaks[::2], breaks[1::2], strict=True))
    front = _FRONT_MATTER.match(text, first)
    skipped = len(NEWLINE.findall(front[0])) + 1 if front else 0
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
    parser.disable([] if markdown else ["code", "list", "blockquote", "html_block"])
    tokens = parser.parse("\n" * skipped + "\n".join(text[a:b] for a, b in lines[skipped:]))

    blocks, quoted, unread, table = [], set[int](), set(range(len(lines))), 0
    for token, following in pairwise([*tokens, Token("", "", 0)]):
        numbers = range(*token.map or (0, 0))
        if token.type == "table_open":
            table = numbers.start
        elif token.type == "blockquote_open":
            quoted.update(numbers)
        elif token.type == "tr_open":
            blocks.append(_row(text, *lines[numbers[0]], numbers[0] - table))
            unread -= {numbers[0], table + 1}
        elif token.type in ("paragraph_open", "heading_open", "html_block", "fence", "code_block"):
            content = following.content if token.nesting else token.content
            blocks += _blocks(text, token, content, lines[numbers.start : numbers.stop])
            unread.difference_update(numbers)
    # Front matter, and whatever is nested too deeply for the parser, is compared line by line.
    rest = [lines[n] for n in sorted(unread) if text[slice(*lines[n])].strip(" \t>-*_+")]
    blocks += [Block("code", *line, listing=front[0] if front else "") for line in rest]
    blocks.sort(key=lambda block: block.start)
    hidden = [marks.span() for n in quoted if (marks := _QUOTE.match(text, *lines[n]))]
    hidden += [mark for b in blocks if b.kind != "code" for mark in _emphasis(text, b, markdown)]
    return laid_out(text, blocks, hidden)


def _blocks(text: str, token: Token, content: str, lines: list[Range]) -> Iterator[Block]:
    """Yield a token's one block, or a block for each line of its code."""
    start, end = lines[0][0], lines[-1][1]
    if token.type == "heading_open":
        start = max(start, text.find(content.partition("\n")[0], start, end))
        end = start + len(content) if "#" in token.markup else lines[-2][1]
        yield Block("heading", start, end, int(token.tag[1]))
    elif token.type == "fence" or _VERBATIM.match(content) or _is_indented_code(token):
        code = content.split("\n")
        for (start, end), line in zip(
            lines, [token.info.strip()] * bool(token.markup) + code, strict=False
        ):
            if line.strip():  # a container's indent is no part of the line
                start = max(start, text.rfind(line, start, end))
                yield Block("code", start, end, listing=content)
    else:
        yield Block("paragraph", start, end)


def _is_indented_code(token: Token) -> bool:
    """Tell code from a clause that is merely indented."""
    return token.type == "code_block" and not ITEM.match(token.content)


def _row(text: str, start: int, end: int, place: int) -> Block:
    bars = [start - 1, *(bar.start() for bar in _BAR.finditer(text, start, end)), end]
    cells = [(left + 1, right) for left, right in pairwise(bars)]
    first, last = (not text[slice(*cells[at])].strip(" \t>") for at in (0, -1))
    return Block("row", start, end, place, tuple(cells[first : len(cells) - last]))


def _emphasis(text: str, block: Block, markdown: bool) -> Iterator[Range]:
    """Yield the marks of emphasis. Marks within a word, as in 2*3*4, are text."""
    opened: dict[str, list[int]] = {"*": [], "_": []}
    for found in _EMPHASIS.finditer(text, block.start, block.end):
        start, end = found.span()
        if not (markdown or found[0][0] == "*"):
            continue
        if found["escape"] or found["tag"]:
            yield found.span("escape" if found["escape"] else "tag")
        elif found["run"]:
            before, after, marks = text[start - 1 : start], text[end : end + 1], opened[text[start]]
            if marks and before.strip() and not after.isalnum():
                for at in range(start, min(end, start + len(marks))):
                    yield from ((at, at + 1), (marks[-1], marks.pop() + 1))
            elif after.strip() and not before.isalnum():
                marks += range(start, end)


def _hidden(text: str, ranges: Iterable[Range]) -> str:
    pieces, done = list[str](), 0
    for start, end in sorted(ranges):
        if end > (start := max(start, done)):
            pieces += text[done:start], HIDDEN * (end - start)
            done = end
    return "".join([*pieces, text[done:]])
