"""A composer as a torch module, so that a lexicon can be fitted through its compositions."""

from collections.abc import Iterable
from pathlib import Path

from torch import Tensor, nn

from ccgcomp.composer import Composer, Item, Program
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import VECTORS

__all__ = ["ComposerModule"]


class ComposerModule(nn.Module):
    """A torch module whose parameters are tables of a composer's lexicon, changed in place.

    Args:
        composer: The composer to fit.
        tables: The names of the tables to train. By default they are all that the model uses,
            but for the base vectors and the frequencies.

    >>> module = ComposerModule(Composer.load("cas"), ["from_object"])
    >>> program = module.composer.compile(["owls hunt mice", "farmers grow wheat"])
    >>> module(program[:1]).sum().backward()
    >>> all(weights.grad.any() for weights in module.parameters())
    True
    """

    def __init__(self, composer: Composer, tables: Iterable[str] | None = None) -> None:
        super().__init__()
        tables = [tables] if isinstance(tables, str) else tables
        self.composer, known = composer, composer.lexicon.tables
        used = [tensor.name for tensor in composer.model.tensors if tensor.name in known]
        self.trained = (
            [name for name in used if name not in (VECTORS, "frequency")]
            if tables is None
            else list(tables)
        )
        for name in self.trained:
            if name not in known:
                raise CcgcompError(f"the lexicon has no table {name!r}{suggestion(name, known)}")
            for array in known[name].arrays.values():
                array.make_trainable()
        self._saved: set[Path] = set()
        self.tables = nn.ModuleList(
            known[name] for name in dict.fromkeys([VECTORS, *used, *self.trained])
        )

    def forward(self, texts: Iterable[Item] | Program) -> Tensor:
        """Return a differentiable row for each text. A program, compiled once, is quickest."""
        composer = self.composer
        return composer.run(texts if isinstance(texts, Program) else composer.compile(texts))

    def save(self, folder: str | Path) -> None:
        """Save the whole lexicon or, if the base vectors were trained, the model's tables."""
        lexicon = self.composer.lexicon
        is_new = VECTORS in self.trained or lexicon.folder is None
        own = set(self.tables)
        names = (
            [name for name in lexicon.tables if lexicon.tables[name] in own]
            if is_new
            else self.trained
        )
        for name in self.trained:
            lexicon.tables[name].provenance["fine_tuned"] = True
        stored = str if is_new else lexicon.stored_name
        tables = {stored(name): lexicon.tables[name] for name in names}
        path = Path(folder).resolve()
        afresh = is_new and path in self._saved
        write_tables(path, tables, extends=None if is_new else lexicon.folder, afresh=afresh)
        self._saved.add(path)
