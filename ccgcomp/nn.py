"""A composer as a torch module, so that a lexicon can be fitted through its compositions."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from torch import Tensor, nn

from ccgcomp.composer import Composer, Item
from ccgcomp.errors import CcgcompError, suggestion, unless_error
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import VECTORS

__all__ = ["ComposerModule"]


class ComposerModule(nn.Module):
    """Its parameters are the named tables of the composer's lexicon, which they change in place.

    By default they are all that the model uses, but for the base vectors and frequencies.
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

    def forward(self, texts: Sequence[Item]) -> Tensor:
        """A row for each text. Derivations, parsed once, make each epoch quicker."""
        return self.composer._tensors(list(map(unless_error, self.composer._resolve(texts))))

    def save(self, folder: str | Path) -> None:
        """As a lexicon. Other tables come too, or if the base vectors changed, only the model's."""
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
        tables = {name: lexicon.tables[name] for name in names}
        path = Path(folder).resolve()
        afresh = is_new and path in self._saved
        write_tables(path, tables, extends=None if is_new else lexicon.folder, afresh=afresh)
        self._saved.add(path)
