"""A composer as a torch module to fit, and as a classifier once it has learnt a head."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from ccgcomp.compiler.binding import bound_tables
from ccgcomp.composer import Composer, Item, Program
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.tables import Dense, Table

__all__ = ["Classifier", "ComposerModule", "Prediction"]

HEAD, HIDDEN = "(head)", "(hidden)"  # the tables of a classifier's layers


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
        used = list(bound_tables(composer.model, composer.lexicon))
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
        self._names = list(dict.fromkeys([VECTORS, *used, *self.trained]))
        self.tables = nn.ModuleList(known[name].module() for name in self._names)

    def forward(self, texts: Iterable[Item] | Program) -> Tensor:
        """Return a differentiable row for each text. A program, compiled once, is quickest.

        >>> ComposerModule(Composer.load("cas"), ["from_object"])(["owls hunt mice"]).requires_grad
        True
        """
        composer = self.composer
        return composer.run(texts if isinstance(texts, Program) else composer.compile(texts))

    def save(self, folder: str | Path) -> None:
        """Save the whole lexicon or, if the base vectors were trained, the model's tables.

        Args:
            folder: Where to write. It can then be given to `Composer.load` as `lexicon`.

        >>> from tempfile import TemporaryDirectory
        >>> module = ComposerModule(Composer.load("cas"), ["from_object"])
        >>> with TemporaryDirectory() as folder:
        ...     module.save(folder)
        ...     Composer.load("cas", folder).lexicon.tables["from_object"].provenance["fine_tuned"]
        True
        """
        lexicon = self.composer.lexicon
        is_new = VECTORS in self.trained or lexicon.folder is None
        names = [name for name in lexicon.tables if name in self._names] if is_new else self.trained
        for name in self.trained:
            lexicon.tables[name].provenance["fine_tuned"] = True
        stored = str if is_new else lexicon.stored_name
        tables = {stored(name): lexicon.tables[name] for name in names}
        path = Path(folder).resolve()
        afresh = is_new and path in self._saved
        write_tables(path, tables, extends=None if is_new else lexicon.folder, afresh=afresh)
        self._saved.add(path)


class Head(NamedTuple):
    """A classifier's layers, from the vectors of a text or two to a score for each label."""

    labels: Sequence[str]
    texts: int
    """How many texts an example has: 1 or 2."""
    layers: Mapping[str, Tensor]
    """`HEAD`, and perhaps `HIDDEN` before it. Each is a matrix whose last column is the bias."""

    @classmethod
    def read(cls, tables: Mapping[str, Table]) -> Self:
        layers = {HIDDEN: tables[HIDDEN].whole()[0]} if HIDDEN in tables else {}
        last = tables[HEAD]
        return cls(last.keys, last.provenance["texts"], layers | {HEAD: last.whole()})

    @property
    def dim(self) -> int:
        """The size of the vectors that it reads."""
        width = self.layers.get(HIDDEN, self.layers[HEAD]).shape[1] - 1
        return width if self.texts == 1 else width // 4

    def tables(self) -> dict[str, Table]:
        last = self.layers[HEAD].detach().clone()
        tables: dict[str, Table] = {}
        if HIDDEN in self.layers:
            tables[HIDDEN] = Dense([""], {"weights": self.layers[HIDDEN].detach().clone()[None]})
        return tables | {HEAD: Dense(self.labels, {"weights": last}, {"texts": self.texts})}

    def logits(self, vectors: Tensor) -> Tensor:
        """Return a row for each example, given the vectors of all their texts in order."""
        rows = features(vectors, self.texts)
        if HIDDEN in self.layers:
            rows = _affine(self.layers[HIDDEN], rows).relu()
        return _affine(self.layers[HEAD], rows)


def features(vectors: Tensor, texts: int) -> Tensor:
    """Return a text's vector; or a pair's two vectors, their distance and their product."""
    if texts == 1:
        return vectors
    first, second = vectors[::2], vectors[1::2]
    return torch.cat([first, second, (first - second).abs(), first * second], 1)


def _affine(layer: Tensor, rows: Tensor) -> Tensor:
    return nn.functional.linear(rows, layer[:, :-1], layer[:, -1])


class Prediction(NamedTuple):
    """The likeliest label of an example, and the probability of each label."""

    label: str
    probabilities: dict[str, float]


class Classifier:
    """A composer with the head that `--method classify` learnt for its model.

    Args:
        composer: A composer whose lexicon came from that training.

    >>> from ccgcomp.training import learn
    >>> texts = ["cooks bake bread", "chefs boil soup", "hackers write code", "users run software"]
    >>> learnt = learn("additive", texts, ["food", "food", "IT", "IT"], held_out=0)
    >>> Classifier(learnt.composer).predict(["bakers cook soup"])[0].label
    'food'
    """

    def __init__(self, composer: Composer) -> None:
        if HEAD not in composer.lexicon.tables:
            raise CcgcompError(
                f"the lexicon has no classifier for model {composer.model.name}: give the --model"
                " and the --lexicon of a run of `train-lexicon --method classify`"
            )
        self.composer, self.head = composer, Head.read(composer.lexicon.tables)
        self.labels = list(self.head.labels)
        if self.head.dim != composer.dim:
            raise CcgcompError(
                f"the classifier reads vectors of {self.head.dim} dimensions, and model"
                f" {composer.model.name} now gives {composer.dim}: train it again"
            )

    def predict(self, examples: Iterable[Item | Sequence[Item]]) -> list[Prediction]:
        """Return a prediction for each text or, if it was trained on pairs, each pair of texts.

        Args:
            examples: Texts or pairs of texts. Derivations and terms will do.

        Returns:
            For each example its likeliest `label`, and the `probabilities` of all the labels.

        >>> from ccgcomp.training import learn
        >>> learnt = learn("additive", ["bake bread", "write code"], ["food", "IT"], held_out=0)
        >>> (prediction,) = Classifier(learnt.composer).predict(["bake cakes"])
        >>> prediction.label, sorted(prediction.probabilities)
        ('food', ['IT', 'food'])
        """
        listed = [examples] if isinstance(examples, Item) else examples
        rows = [(example,) if isinstance(example, Item) else example for example in listed]
        for count in set(map(len, rows)):
            self.check_texts(count)
        texts = [text for row in rows for text in row]
        return self.from_vectors(self.composer.encode(texts, convert_to_tensor=True))

    @torch.no_grad()
    def from_vectors(self, vectors: Tensor) -> list[Prediction]:
        """Return a prediction for each example, given the vectors of all their texts in order."""
        rows = self.head.logits(vectors.to(self.composer.lexicon.device)).softmax(1).tolist()
        tables = [dict(zip(self.labels, row, strict=True)) for row in rows]
        return [Prediction(max(table, key=table.__getitem__), table) for table in tables]

    def check_texts(self, count: int) -> None:
        """Refuse examples that have another number of texts than the training examples had."""
        if count != self.head.texts:
            kind = "single texts" if self.head.texts == 1 else "pairs of texts"
            name = self.composer.model.name
            raise CcgcompError(f"model {name} was trained on {kind}, and an example has {count}")
