"""Model files: finding them, parsing their declarations, and pointing at their errors."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from ccgcomp.errors import CcgcompError, LimitError, suggestion
from ccgcomp.support.resources import is_shipped, shipped
from ccgcomp.support.text_files import read_text

MAX_FILE_BYTES = 200_000
MAX_FILES = 50
MAX_NESTING = 100

KEYWORDS = [
    "import",
    "spelling",
    "space",
    "atom",
    "category",
    "param",
    "tensor",
    "def",
    "entry",
    "rule",
    "default",
    "coordinate",
    "output",
]
_DECLARATION = re.compile(rf"^[ \t]*(?=(?:{'|'.join(KEYWORDS)})\b(?!\s*[:(]\s*$|:))", re.MULTILINE)
_TERMINALS = {
    "NAME": "a name",
    "ATOM": "a category",
    "STRING": "a word in double quotes",
    "NUMBER": "a number",
    "SIGNED_NUMBER": "a number",
    "SLASH": "a slash",
    "$END": "the next declaration",
    "<END-OF-FILE>": "the next declaration",
}

Syntax = Tree[Any]


@dataclass(frozen=True)
class Span:
    """A stretch of a file."""

    path: Path
    text: str
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    def show(self, message: str) -> str:
        first = self.text.rfind("\n", 0, self.start) + 1
        column = self.start - first
        shown = max(first, self.start - 100)
        line = self.text[shown : self.start + 100].partition("\n")[0].replace("\t", " ")
        line = "".join(c if c.isprintable() else "\ufffd" for c in line)
        indent = self.start - shown
        caret = " " * indent + "^" * max(1, min(self.end - self.start, len(line) - indent))
        return f"{self}:{column + 1}: {message}\n    {line}\n    {caret}"


class Diagnostic(Exception):
    """One error in a model file. Without a span, it only follows from an earlier one."""

    def __init__(self, span: Span | None = None, message: str = "") -> None:
        super().__init__(span.show(message) if span else "")
        self.span = span
        self.declares = ""
        """The name of a declaration that could not be parsed, whose uses are then no errors."""


class ModelError(CcgcompError):
    """Every fault of a model."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        distinct = {(str(f.span.path), f.span.start, str(f)) for f in diagnostics if f.span}
        self.messages = [message for *_, message in sorted(distinct)]
        super().__init__("\n".join(self.messages))

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, pickle would take the message for the diagnostics.
        return type(self), ((),), {"args": self.args, **vars(self)}


@dataclass(frozen=True, eq=False)
class Declaration:
    syntax: Syntax
    span: Span

    @property
    def kind(self) -> str:
        return str(self.syntax.data)

    @property
    def parts(self) -> list[Any]:
        return self.syntax.children

    @cached_property
    def is_shipped(self) -> bool:
        return is_shipped(self.span.path)

    def at(self, part: Syntax | Token) -> Span:
        extent: Any = part if isinstance(part, Token) else part.meta
        start = self.span.start
        return Span(
            self.span.path, self.span.text, start + extent.start_pos, start + extent.end_pos
        )

    def error(self, part: Syntax | Token, message: str) -> Diagnostic:
        return Diagnostic(self.at(part), message)


def shipped_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped("grammar") / "models").glob("*.ccg"))}


def find_model(name: str | Path) -> Path:
    """Return the path of the shipped model of this name, or else of the file."""
    models = shipped_models()
    if isinstance(name, str) and name.lower() in models:
        return models[name.lower()]
    if Path(name).is_file():
        return Path(name)
    if Path(name).suffix:
        raise CcgcompError(f"{name}: no such model file")
    hint = suggestion(str(name), models) or f": choose from {', '.join(models)}, or give a file"
    raise CcgcompError(f"unknown model {str(name)!r}{hint}")


def read_declarations(path: Path, diagnostics: list[Diagnostic]) -> list[Declaration]:
    """Return a file's declarations, after its imports' declarations. Each file is read once."""
    declarations: list[Declaration] = []
    seen: set[Path] = set()

    def read(file: Path, importers: tuple[Path, ...], refusal: Diagnostic | None = None) -> None:
        seen.add(file.resolve())
        if len(seen) > MAX_FILES:
            raise LimitError(f"a model may import at most {MAX_FILES} files")
        importers = (*importers, file.resolve())
        faults: list[Diagnostic] = []
        own = list(_parse(file, faults))
        # An error quotes its line, so an import could otherwise show any file of the reader's.
        if refusal and faults and not (own and file.resolve().suffix.lower() == ".ccg"):
            diagnostics.append(refusal)
            return
        diagnostics.extend(faults)
        for declaration in (d for d in own if d.kind == "import_"):
            (name,) = declaration.parts
            folders = file.parent, shipped("grammar") / "library", shipped("grammar") / "models"
            files = [folder / name[1:-1] for folder in folders if (folder / name[1:-1]).is_file()]
            # A user's cas.ccg may import the shipped one.
            usable = [path for path in files if path.resolve() not in importers]
            if not usable:
                cause = "imports form a circle at" if files else "no file to import is called"
                diagnostics.append(declaration.error(name, f"{cause} {name}"))
            elif usable[0].resolve() not in seen:
                message = f"{name} is no model: if it is meant as one, check it alone"
                read(usable[0], importers, declaration.error(name, message))
        declarations.extend(d for d in own if d.kind != "import_")

    read(path, ())
    return declarations


def _parse(path: Path, diagnostics: list[Diagnostic]) -> Iterator[Declaration]:
    """Parse a file's declarations one by one, so that an error in one hides no other."""
    text = read_text(path, MAX_FILE_BYTES)
    starts = [0, *(match.end() for match in _DECLARATION.finditer(text)), len(text)]
    for start, end in pairwise(starts):
        if not re.sub("#.*", "", text[start:end]).strip():
            continue
        try:
            syntax = _parser().parse(text[start:end])
        except (UnexpectedCharacters, UnexpectedToken) as error:
            diagnostics.append(_syntax_error(error, Span(path, text, start, end)))
            diagnostics[-1].declares = "".join(re.findall(r"\w+", text[start:end])[1:2])
            continue
        declaration = Declaration(syntax, Span(path, text, start, end))
        if _nesting(syntax) > MAX_NESTING:
            message = f"a declaration may nest at most {MAX_NESTING} deep"
            diagnostics.append(declaration.error(syntax, message))
        else:
            yield declaration


def _syntax_error(error: UnexpectedCharacters | UnexpectedToken, within: Span) -> Diagnostic:
    start = within.start + (error.pos_in_stream or 0)
    if isinstance(error, UnexpectedCharacters):
        actual, length, wanted = repr(error.char), 1, error.allowed
    elif error.token.type == "$END":
        start = within.start + (error.token.end_pos or 0)
        actual, length, wanted = "the end of the declaration", 1, error.accepts or error.expected
    else:
        actual, length = repr(str(error.token)), len(error.token)
        wanted = error.accepts or error.expected
    names = sorted(
        {
            _TERMINALS.get(name) or f"'{_parser().get_terminal(name).pattern.value}'"
            for name in wanted
        }
    )
    hint = suggestion(actual.strip("'"), KEYWORDS) if length > 2 else ""
    span = Span(within.path, within.text, start, start + length)
    return Diagnostic(span, f"expected {' or '.join(names)}, found {actual}{hint}")


def _nesting(syntax: Syntax) -> int:
    depths: dict[int, int] = {}
    for tree in syntax.iter_subtrees():
        below = max((depths.get(id(child), 0) for child in tree.children), default=0)
        # `fun a b c` and `f(a, b, c)` are curried, so each name or argument is a level.
        curried = tree.data in ("function", "call", "parameters")
        depths[id(tree)] = below + (len(tree.children) - 1 if curried else 1)
    return depths[id(syntax)]


@cache
def _parser() -> Lark:
    grammar = str(shipped("grammar") / "ccg.lark")
    return Lark.open(grammar, start="declaration", parser="lalr", propagate_positions=True)
