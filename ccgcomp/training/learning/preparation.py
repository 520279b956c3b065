"""What comes before training: choosing what is learnt, and making the tables that are missing."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import NamedTuple

from ccgcomp.compiler.binding import bound_tables, shape_of
from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.language.model import Model
from ccgcomp.language.terms import Tensor
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.spelling import standard_keys
from ccgcomp.lexicon.store import Lexicon, variants
from ccgcomp.lexicon.tables import Dense
from ccgcomp.syntax.term import Term
from ccgcomp.training.learning.settings import Learning
from ccgcomp.training.learning.starts import blank, new_table, with_tables
from ccgcomp.training.learning.weights import names_read, narrow

log = logging.getLogger(__name__)

DECLARED = "declared"
_FACTS = (VECTORS, "frequency")  # trained only if they are named
_SHARED = {"": "(shared)"}  # the one key of a shared tensor, and a word to stand for it


class Prepared(NamedTuple):
    lexicon: Lexicon
    """It has a table for each of the model's tensors, though some may have no rows."""
    tensors: list[str]
    params: list[str]
    """The tensors and the parameters that will be trained."""
    made: list[str]
    """The tables that were made or given more rows, trained or not."""


def chosen_names(
    model: Model, lexicon: Lexicon, settings: Learning, fixed: Collection[str]
) -> list[str]:
    """Return the tensors and parameters to train. The `fixed` parameters train only if named."""
    known = [tensor.name for tensor in model.tensors] + list(model.params)
    names = [VECTORS if name == "word" else name for name in settings.train or [DECLARED]]
    if DECLARED in names and DECLARED not in known:
        absent = [t.name for t in model.tensors if t.is_optional and not _has(lexicon, t)]
        names.remove(DECLARED)
        names += [name for name in known if name not in (*_FACTS, *fixed, *absent)]
    if settings.for_all_models:
        bound_tables(model, lexicon)  # which refuses to replace a table by one of another shape
    names = [name for name in names if name]
    for name in [*names, *settings.rates]:
        if name not in known and name != "head":
            hint = suggestion(name, known) or f": it has {', '.join(known)}"
            raise CcgcompError(f"model {model.name} uses no tensor or parameter {name!r}{hint}")
    if VECTORS in names and settings.for_all_models:
        raise CcgcompError(
            "the other tables rest on the base vectors, so trained ones are saved for one model:"
            " drop for_all_models, or train a `tensor own of N : V else word`"
        )
    return list(dict.fromkeys(name for name in names if name in known))


def with_blanks(model: Model, lexicon: Lexicon) -> Lexicon:
    """Return a lexicon that fits a model, with a blank for each table that it lacks."""
    tables = {
        tensor.name: blank([""] * _is_needed(tensor), shape_of(tensor, lexicon.dim), lexicon.device)
        for tensor in model.tensors
        if not _has(lexicon, tensor)
    }
    return with_tables(lexicon, tables)


def prepare(
    model: Model,
    lexicon: Lexicon,
    terms: Sequence[Term],
    names: Sequence[str],
    settings: Learning,
    seed: int,
) -> Prepared:
    """Give the named tensors a row for each word that needs one in the training texts."""
    words = _frequent_words(terms, model, lexicon, settings.min_count)
    missing = [tensor for tensor in model.tensors if not _has(lexicon, tensor)]
    needed = [tensor.name for tensor in missing if _is_needed(tensor)]
    # Even an empty table is saved if it must hide a namesake of another shape.
    made = {
        t.name: None for t in missing if t.name in lexicon.tables and not settings.for_all_models
    }
    lexicon = with_blanks(model, lexicon)
    # A tensor may start from a shared one, so those come first; and first of all, with no `else`.
    tensors = [tensor for tensor in model.tensors if tensor.name in (*names, *needed)]
    tensors.sort(key=lambda tensor: (tensor.category is not None, tensor.backoff is not None))
    lacking = {tensor.name: _lacking(tensor, lexicon, words) for tensor in tensors}
    blanks = {
        name: blank([*lexicon.tables[name].keys, *new], lexicon.tables[name].shape, lexicon.device)
        for name, new in lacking.items()
        if new
    }
    graph = Composer(model, with_tables(lexicon, blanks)).compile(terms).graph
    rows = narrow(graph, lacking)
    reached = names_read(graph)
    _report_unreached(model, [name for name in names if name not in reached], settings)
    for tensor in tensors:
        name = tensor.name
        keys = [blanks[name].keys[row] for row in rows.get(name, ())] if name in blanks else []
        new = (
            _SHARED if name in needed else {k: lacking[name][k] for k in keys if k in lacking[name]}
        )
        if new:
            table = new_table(tensor, new, model, lexicon, settings, seed)
            lexicon, made[name] = with_tables(lexicon, {name: table}), None
    params = [name for name in names if name in reached and name in model.params]
    return Prepared(lexicon, [name for name in names if name in rows], params, list(made))


def _is_needed(tensor: Tensor) -> bool:
    """Tell whether a model cannot run without a tensor."""
    return not (tensor.category or tensor.backoff)


def _has(lexicon: Lexicon, tensor: Tensor) -> bool:
    """Tell whether a lexicon has a tensor's table. A namesake of another shape does not count."""
    table, shape = lexicon.tables.get(tensor.name), shape_of(tensor, lexicon.dim)
    return table is not None and shape in (table.shape, (prod(table.shape),))


def _frequent_words(
    terms: Iterable[Term], model: Model, lexicon: Lexicon, min_count: int
) -> dict[str, str]:
    """Return a form of each lemma that is frequent enough, the lemmas in order."""
    counts = Counter((leaf.lemma, leaf.word) for term in terms for leaf in term.leaves)
    totals: Counter[str] = Counter()
    forms: dict[str, str] = {}
    for (lemma, form), count in counts.most_common():
        key = standard_keys([lemma], lexicon.vectors.index)[0] if model.respells else lemma
        totals[key] += count
        forms.setdefault(key, form)
    return {lemma: forms[lemma] for lemma in sorted(forms) if lemma and totals[lemma] >= min_count}


def _lacking(tensor: Tensor, lexicon: Lexicon, words: dict[str, str]) -> dict[str, str]:
    """Return the words that a tensor's table has no row for, if it can be given more rows."""
    table = lexicon.tables[tensor.name]
    if tensor.category is None:
        return {} if table.keys else _SHARED
    if not isinstance(table, Dense):
        return {}
    return {
        lemma: form for lemma, form in words.items() if table.find(variants(lemma, form)) is None
    }


def _report_unreached(model: Model, names: list[str], settings: Learning) -> None:
    if named := [name for name in names if name in (settings.train or ())]:
        raise CcgcompError(
            f"no training text reaches {', '.join(named)} of model {model.name}, so nothing could"
            " be learnt for it: give texts that use it, or leave it out of `train`"
        )
    if tensors := ", ".join(name for name in names if name not in model.params):
        log.warning("no training text reaches %s, so nothing is learnt for that", tensors)
