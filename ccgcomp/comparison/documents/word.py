"""Word files, laid out as a line of text for each paragraph and each row of a table.

The text is what Word shows once every tracked change is accepted, with its automatic numbers, and
then its notes, headers and footers. Links, notes and pictures are written as in Markdown.
"""

import re
import zlib
from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml import etree

from ccgcomp.comparison.documents.markup import Block, Kind, Layout, check_size, laid_out
from ccgcomp.comparison.documents.numbering import ROMAN
from ccgcomp.errors import CcgcompError, LimitError

MAX_UNPACKED, MAX_XML, MAX_PARTS = 500_000_000, 100_000_000, 10_000

Element = Any
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_OFF = "0", "false", "off"


def read_word(data: bytes) -> Layout:
    """Lay out the contents of a .docx file."""
    try:
        return _Reader(docx.Document(_repacked(data))).layout()
    except (
        *(BadZipFile, EOFError, zlib.error, RuntimeError),  # the last for a password
        *(OpcError, etree.LxmlError, KeyError, ValueError, AttributeError),
    ) as error:
        raise CcgcompError(f"not a Word document, or a damaged one ({error})") from None


def _repacked(data: bytes) -> BytesIO:
    """Unpack no more than an archive declares, and keep only a digest of each picture."""
    packed = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(packed, "w") as copy:
        sizes = {part.filename: part.file_size for part in source.infolist()}
        xml = {name: size for name, size in sizes.items() if name.endswith((".xml", ".rels"))}
        if (
            sum(sizes.values()) > MAX_UNPACKED
            or sum(xml.values()) > MAX_XML
            or len(sizes) > MAX_PARTS
        ):
            limits = f"{MAX_UNPACKED:,} bytes, {MAX_XML:,} of them XML, in {MAX_PARTS:,} parts"
            raise LimitError(f"a Word file may unpack to at most {limits}")
        for name, size in sizes.items():
            with source.open(name) as part:
                content = part.read(size)
            copy.writestr(name, content if name in xml else sha256(content).digest())
    return packed


def _value(element: Element, path: str) -> str | None:
    """Return the value of a property, which is empty if it is set but has none."""
    found = None if element is None else element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"), "")


def _children(element: Element, *names: str) -> Iterator[Element]:
    """Yield the outermost elements of some names, through content controls and insertions."""
    for child in element.iterchildren("{*}*"):
        if (name := etree.QName(child).localname) in names:
            yield child
        elif name not in _UNREAD:
            yield from _children(child, *names)


def _numeral(count: int, form: str | None) -> str:
    if form in ("lowerLetter", "upperLetter") and 0 < count < 1000:
        numeral = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif form in ("lowerRoman", "upperRoman") and 0 < count < len(ROMAN):
        numeral = ROMAN[count]
    else:
        return f"{count:02}" if form == "decimalZero" else str(count)
    return numeral.upper() if form.startswith("upper") else numeral


class _Reader:
    def __init__(self, document: Any) -> None:
        self.part = self.main = document.part
        self.styles = {each.styleId: each for each in document.styles.element.style_lst}
        self.definitions = {
            (
                etree.QName(each).localname,
                each.get(qn("w:numId")) or each.get(qn("w:abstractNumId")),
            ): each
            for root in self._parts("numbering")
            for each in root
        }
        self.counts: dict[str | None, dict[int, int]] = {}
        self.restarted: set[tuple[str | None, int]] = set()
        self.notes: dict[tuple[str, str], int] = {}
        self.lines: list[str] = []
        self.blocks: list[Block] = []
        self.length = 0

    def layout(self) -> Layout:
        self._read(self.main.element.body)
        for kind in ("footnote", "endnote"):
            for root in self._parts(f"{kind}s"):
                for note in root:
                    if number := self.notes.get((kind, note.get(qn("w:id")))):
                        self._add("paragraph", [f"[^{number}]: {self._text(note)}"])
        for kind in ("header", "footer"):
            texts = {self._text(root) for root in self._parts(kind)}
            for text in sorted(texts):
                self._add("paragraph", [text])
        return laid_out("".join(self.lines), self.blocks)

    def _parts(self, kind: str) -> Iterator[Element]:
        """Yield the root of each part of a kind, and meanwhile follow that part's links."""
        for related in self.main.rels.values():
            if related.reltype.endswith(f"/{kind}"):
                self.part = related.target_part
                yield parse_xml(self.part.blob)
        self.part = self.main

    def _add(self, kind: Kind, cells: list[str], level: int = 0) -> None:
        line, ranges, at = " | ".join(cells), [], self.length
        for cell in cells if kind == "row" else ():
            ranges.append((at, at + len(cell)))
            at += len(cell) + len(" | ")
        if line.strip():
            self.blocks.append(Block(kind, self.length, self.length + len(line), level, (*ranges,)))
            self.lines.append(line + "\n")
            self.length += len(line) + 1
            check_size(self.length, len(self.lines))

    def _read(self, parent: Element) -> None:
        """Add the paragraphs and the tables of a body, or of a cell that holds a page's layout."""
        carried = ""
        for child in _children(parent, "p", "tbl", "altChunk"):
            if child.tag != qn("w:tbl"):
                text, carried = carried + self._inline(child), ""
                if any(
                    _value(child, f"w:pPr/w:rPr/w:{n}") is not None for n in ("del", "moveFrom")
                ):
                    carried = text  # its mark is deleted, so it runs on into the next paragraph
                else:
                    self._paragraph(child, " ".join(text.split()))
                continue
            first = len(self.blocks)
            for row in _children(child, "tr"):
                cells = list(_children(row, "tc"))
                if len(cells) == 1:
                    self._read(cells[0])
                    first = len(self.blocks)
                elif any(texts := [self._text(cell) for cell in cells]):
                    self._add("row", texts, len(self.blocks) - first)
        self._add("paragraph", [carried])

    def _paragraph(self, paragraph: Element, text: str) -> None:
        outline = int(self._property(paragraph, "w:outlineLvl") or 9)
        line = self._label(paragraph) + text
        # Contracts often set whole clauses in the styles of headings.
        if outline < 9 and not re.search(r"[.,:;]$|[;,] \w+$", text):
            self._add("heading", [line], outline + 1)
        else:
            self._add("paragraph", [line])

    def _property(self, paragraph: Element, path: str) -> str | None:
        """Return a paragraph's own value of a property, or else its style's value."""
        element, style = paragraph, _value(paragraph, "w:pPr/w:pStyle")
        for _ in range(20):  # styles may be based on one another in a ring
            if (value := _value(element, f"w:pPr/{path}")) is not None or style not in self.styles:
                break
            element = self.styles[style]
            style = _value(element, "w:basedOn")
        return value

    def _label(self, paragraph: Element) -> str:
        """Count a paragraph in its list, and return its indent and its number or bullet."""
        name = self._property(paragraph, "w:numPr/w:numId")
        if (instance := self.definitions.get(("num", name))) is None:
            return ""
        depth = min(max(int(self._property(paragraph, "w:numPr/w:ilvl") or 0), 0), 8)
        abstract = _value(instance, "w:abstractNumId")

        def setting(level: int, setting: str) -> str | None:
            path = f"w:lvl[@w:ilvl='{level}']/w:{setting}"
            shared = self.definitions.get(("abstractNum", abstract))
            return _value(instance, f"w:lvlOverride/{path}") or _value(shared, path)

        counts = {at: n for at, n in self.counts.get(abstract, {}).items() if at <= depth}
        restart = _value(instance, f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (name, depth) not in self.restarted:
            self.restarted.add((name, depth))
            counts[depth] = int(restart) - 1
        for level in range(depth + 1):
            counts.setdefault(level, int(setting(level, "start") or 0) - (level == depth))
        counts[depth] += 1
        self.counts[abstract] = counts

        def numeral(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            is_legal = setting(depth, "isLgl") not in (None, *_OFF)
            return _numeral(counts.get(level, 0), None if is_legal else setting(level, "numFmt"))

        pattern = "•" if setting(depth, "numFmt") == "bullet" else setting(depth, "lvlText") or ""
        return "  " * depth + re.sub(r"%(\d)", numeral, pattern[:100]) + " "

    def _text(self, element: Element) -> str:
        """Return on one line all the paragraphs within a cell, a note or a header."""
        return " ".join(
            " ".join(self._label(p) + self._inline(p) for p in _children(element, "p")).split()
        )

    def _inline(self, element: Element) -> str:
        name = etree.QName(element).localname
        if name in ("t", "instrText"):  # of a field's code, only a link's target is content
            link = re.match(r'\s*HYPERLINK\s+"([^"]*)"', element.text or "")
            return element.text or "" if name == "t" else f"[]({link[1]})" if link else ""
        if name in _CHARACTERS or name in _UNREAD:
            return _CHARACTERS.get(name, "")
        if name == "sym":
            return chr(int(element.get(qn("w:char"), "fffd"), 16))
        if name in ("footnoteReference", "endnoteReference"):
            note = name.removesuffix("Reference"), element.get(qn("w:id"))
            return f"[^{self.notes.setdefault(note, len(self.notes) + 1)}]"
        if name == "txbxContent":
            return f" {self._text(element)} "
        text = "".join(map(self._inline, element.iterchildren("{*}*"))).replace("~~~~", "")
        if related := self.part.rels.get(element.get(qn("r:id")) or element.get(qn("r:embed"))):
            if related.is_external:
                return f"[{text}]({related.target_ref})"
            return f"![]({sha256(related.target_part.blob).hexdigest()[:12]}){text}"
        if name == "r" and text.strip() and element.find("w:rPr", nsmap) is not None:
            if _value(element, "w:rPr/w:vertAlign") == "superscript" and text[0].isdigit():
                text = f"^{text}"
            effects = (_value(element, f"w:rPr/w:{n}") for n in ("strike", "dstrike", "vanish"))
            return f"~~{text}~~" if any(each not in (None, *_OFF) for each in effects) else text
        return text
