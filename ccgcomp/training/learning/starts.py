"""The values that a tensor starts from, for the words that the lexicon has none for."""

import logging
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import torch
from torch import Tensor

from ccgcomp.compiler.binding import shape_of
from ccgcomp.composer import Composer
from ccgcomp.english.punctuation import is_punctuation
from ccgcomp.language import terms
from ccgcomp.language.model import AtomTypes, Model
from ccgcomp.language.types import Space, uncurried
from ccgcomp.lexicon.owners import OwnersView
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, LowRank, NearIdentity, SharedFactor, Table
from ccgcomp.syntax.category import Atom
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.training.fitting import check_memory, seeded
from ccgcomp.training.learning.settings import Learning, Predict

log = logging.getLogger(__name__)

_SPREAD = 0.1  # the length of a new vector, and of the noise in each row of a square map
# The numbers in a word's tensor, a shared tensor or a whole table, past which it is factored.
_MOST_DENSE = {"word": 1 << 17, "shared": 1 << 22, "table": 1 << 25}
_RANK = 16
_PROBE = Atom("Probe")
_CPU = torch.device("cpu")


def with_tables(
    lexicon: Lexicon, tables: Mapping[str, Table], hidden: Sequence[str] = ()
) -> Lexicon:
    """Return a lexicon with some tables added, replaced or hidden. The others are not read.

    Tables that are stored for particular models are hidden too, or a composer would prefer them.
    """
    others: Any = OwnersView(lexicon.tables, None)
    for name in hidden:
        others.stored_names.pop(name, None)
    return Lexicon(ChainMap(dict(tables), others))


def blank(keys: Sequence[str], shape: Sequence[int], device: torch.device) -> Table:
    """Return a table of zeros that takes no memory, which will do for compiling."""
    return Dense(keys, {"weights": torch.zeros((), device=device).expand(len(keys), *shape)})


def new_table(
    tensor: terms.Tensor,
    words: Mapping[str, str],
    model: Model,
    lexicon: Lexicon,
    settings: Learning,
    seed: int,
) -> Table:
    """Return a tensor's table, with a new row for each lemma after any that the lexicon has.

    `words` has a form of each lemma. A row is the value of the tensor's `else`, or else random.
    """
    shape, old = shape_of(tensor, lexicon.dim), lexicon.tables.get(tensor.name)
    old = old if old and old.keys and tensor.category else None
    random = seeded(_CPU, seed, *tensor.name.encode())
    is_large = prod(shape) > _MOST_DENSE["word" if tensor.category else "shared"]
    is_large |= len(words) * prod(shape) > _MOST_DENSE["table"]
    fallback = _Fallback(tensor, words, model, lexicon) if tensor.backoff else None
    rank = settings.rank
    if old is None and len(shape) > 1 and isinstance(settings, Predict):
        if is_large or (tensor.category and not fallback):
            vectors = lexicon.word_vectors(list(words)).cpu() if tensor.category else None
            table = _shared_factors(list(words), vectors, shape, rank or lexicon.dim, random)
            return table.to(lexicon.device)
    elif old is None and len(shape) > 1 and (is_large or (rank and tensor.category)):
        log.info("%s is held as factors of rank %d.", tensor.name, rank or _RANK)
        is_zero = fallback is not None and fallback.is_zero(random)
        return _factored(list(words), shape, rank or _RANK, is_zero, random).to(lexicon.device)
    remedies = ["--set rank=8", "--set min_count=5", "declare a smaller space"]
    check_memory(2 * len(words) * prod(shape), lexicon.device, f"table {tensor.name}", remedies)
    weights = _random(len(words), shape, random).to(lexicon.device)
    if fallback:
        values = fallback.values(random).reshape(weights.shape)
        has_value = values.isfinite().flatten(1).all(1).reshape(-1, *[1] * len(shape))
        weights = torch.where(has_value, values, weights)
    if old is None:
        return Dense(list(words), {"weights": weights})
    weights = torch.cat([old.whole(), weights.reshape(-1, *old.shape)])
    return Dense([*old.keys, *words], {"weights": weights}, old.provenance)


def _random(count: int, shape: tuple[int, ...], random: torch.Generator) -> Tensor:
    """Return small vectors, square maps near the identity, or other maps that keep a scale."""
    noise = torch.randn(count, *shape, generator=random) / prod(shape[1:] or shape) ** 0.5
    if len(shape) == 2 and shape[0] == shape[1]:
        return torch.eye(shape[0]) + _SPREAD * noise
    return _SPREAD * noise if len(shape) == 1 else noise


def _factored(
    keys: list[str], shape: tuple[int, ...], rank: int, is_zero: bool, random: torch.Generator
) -> Table:
    """Return factors of zero maps; or else of square maps near the identity, or of random ones."""
    factors = [torch.randn(len(keys), rank, size, generator=random) / size**0.5 for size in shape]
    is_square = not is_zero and shape == shape[:1] * 2
    factors[0] *= 0 if is_zero else _SPREAD if is_square else 1
    form = NearIdentity if is_square else LowRank
    return form(keys, {f"axis{axis}": factor for axis, factor in enumerate(factors)})


def _shared_factors(
    keys: list[str],
    vectors: Tensor | None,
    shape: Sequence[int],
    rank: int,
    random: torch.Generator,
) -> Table:
    """Return small random maps with shared factors, which words weigh by their base vectors.

    So like words start with like maps, and a rare word keeps much of what the others teach.
    """
    factors = [torch.randn(rank, size, generator=random) / size**0.5 for size in shape]
    factors[0] *= _SPREAD
    weights = torch.ones(len(keys), rank)
    if vectors is not None:
        projection = torch.nn.init.orthogonal_(
            torch.empty(vectors.shape[1], rank), generator=random
        )
        weights = rank**0.5 * torch.nn.functional.normalize(vectors @ projection)
    arrays = {f"axis{axis}": factor for axis, factor in enumerate(factors)}
    return SharedFactor(keys, {**arrays, "weights": weights * (prod(shape[1:]) / rank) ** 0.5})


class _Fallback:
    """A tensor's `else`, run by the executor as the entry of an atom that is made up for it."""

    def __init__(
        self, tensor: terms.Tensor, words: Mapping[str, str], model: Model, lexicon: Lexicon
    ) -> None:
        assert tensor.backoff
        *inputs, result = uncurried(tensor.type)
        assert isinstance(result, Space)
        absent = terms.Tensor("(absent)", result, None)
        arguments = [terms.Tensor(f"({index})", space, None) for index, space in enumerate(inputs)]
        applied: terms.Term = tensor.backoff
        for argument in arguments:
            applied = terms.Apply(applied, argument)
        value = terms.Primitive("first", (applied, absent), (result, result), result)
        meanings = terms.Closed(value, result, tensor.backoff.tensors), terms.Closed(absent, result)
        identity = terms.Closed(terms.Lambda(terms.Variable(0)), result)
        entry = replace(model.entries[None][0], pattern=_PROBE)
        probe = replace(
            model,
            atoms=AtomTypes({**model.atoms, _PROBE: result}),
            tensors=(*model.tensors, absent, *arguments),
            entries={None: [replace(entry, meaning=meaning) for meaning in meanings]},
            output={**model.output, _PROBE: identity},
            output_space=result,
        )
        rows = {
            each.name: torch.full(
                (1, *shape_of(each, lexicon.dim)), torch.nan, device=lexicon.device
            )
            for each in (absent, *arguments)
        }
        self.arguments = [rows[argument.name].view(-1) for argument in arguments]
        tables = {name: Dense([""], {"weights": row}) for name, row in rows.items()}
        self.composer = Composer(probe, with_tables(lexicon, tables))
        # A mark has no entry, so it goes by its lemma alone.
        forms = {lemma: "(mark)" if is_punctuation(form) else form for lemma, form in words.items()}
        leaves = [Leaf(_PROBE, form, lemma or form) for lemma, form in forms.items()]
        self.program = self.composer.compile(leaves).to(lexicon.device)

    @torch.no_grad()
    def values(self, random: torch.Generator) -> Tensor:
        """Return each word's tensor, with NaN where the `else` is neutral or not multilinear."""
        device = self.composer.lexicon.device
        trial = self._trial(random)
        expected = self._applied(trial)
        if not trial:
            return expected
        sizes = [len(argument) for argument in trial]
        if not expected.nan_to_num().any():
            return expected[:, :, None].expand(-1, -1, prod(sizes))
        bases = [torch.eye(count, device=device) for count in reversed(sizes)]
        values = torch.stack([self._applied(units[::-1]) for units in product(*bases)], 2)
        actual = values
        for argument in trial:
            actual = actual.unflatten(2, (-1, len(argument))) @ argument
        is_linear = (actual[:, :, 0] - expected).norm(dim=1) <= 1e-3 * expected.norm(dim=1)
        return values.masked_fill_(~is_linear[:, None, None], torch.nan)

    def is_zero(self, random: torch.Generator) -> bool:
        return bool((self._applied(self._trial(random)) == 0).all())

    def _trial(self, random: torch.Generator) -> list[Tensor]:
        return [torch.randn(len(each), generator=random).to(each.device) for each in self.arguments]

    def _applied(self, arguments: Sequence[Tensor]) -> Tensor:
        for row, argument in zip(self.arguments, arguments, strict=True):
            row.copy_(argument)
        return self.composer.run(self.program)
