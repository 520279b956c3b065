"""Nearest neighbours of a word, an offset such as `white^_amod`, or a phrase."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from ccgcomp.composer import Composer
from ccgcomp.corpus import paths
from ccgcomp.corpus.apt import Apts, Merge, offset_table
from ccgcomp.english.lemmas import normalised
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.lemmas import lemma, part_of_speech
from ccgcomp.reading.dependencies import dependencies
from ccgcomp.syntax.category import N, parse_category
from ccgcomp.syntax.resolve import resolve

Among = Literal["regular", "offsets", "both"]
Neighbours = list[tuple[str, float]]

_PATHS = {"subject": "_nsubj", "object": "_dobj"}


def dense_neighbours(query: str, composer: Composer, among: Among, count: int) -> Neighbours:
    """Return what is nearest a word, an offset or a phrase, without the query's own words."""
    lexicon = composer.lexicon
    if len(query.split()) == 1:
        word, path = _offset(query)
        name = offset_table(path) if path else VECTORS
        suffix = f"^{paths.path_name(path)}" if path else ""
        keys = [form + suffix * (name == "paths") for form in _forms(word)]
        if (row := lexicon.find(name, *keys)) is None:
            raise CcgcompError(f"the lexicon has no {'offset' if path else 'vector'} for {query!r}")
        vector = lexicon.tables[name].dense(torch.tensor([row], device=lexicon.device))[0]
        own = {lexicon.tables[name].keys[row].removesuffix(suffix) + suffix}
    else:
        composition = composer.compose(query)
        if composer.dim != lexicon.dim:
            raise CcgcompError(f"model {composer.model.name} does not compose in the words' space")
        vector = torch.from_numpy(composition.vector).to(lexicon.device)
        own = {token.lemma for token in composition.tokens}
    nearest: Neighbours = []
    for names, vectors in _candidates(lexicon, among):
        nearest += _nearest(
            names, torch.cosine_similarity(vectors, vector).cpu().numpy(), own, count
        )
    if not nearest:
        raise CcgcompError("the lexicon has no offsets: train them with --method code")
    return sorted(nearest, key=lambda pair: -pair[1])[:count]


def apt_neighbours(query: str, folder: Path, merge: Merge, count: int) -> Neighbours:
    """Return the nearest words in an APT space. A phrase must be a head and one dependant."""
    apts = Apts.load(folder)
    if len(query.split()) == 1:
        word, path = _offset(query)
        words = [next((form for form in _forms(word) if form in apts.index), word)]
        vector = apts.vector(words[0], path)
    else:
        term = resolve(unless_error(load_parser().parse([query])[0]))
        arcs = list(dependencies(term))
        if len(arcs) != 1:
            raise CcgcompError("in the APT space, a phrase is a head and one dependant")
        head, dependant = (term.leaves[i] for i in (arcs[0].predicate, arcs[0].argument))
        is_adjective = part_of_speech(dependant.category) == "ADJ" and _is_adjective(
            apts, dependant.lemma
        )
        modifier = "_amod" if is_adjective else "_compound"
        path = paths.path_named(
            modifier if arcs[0].role == "modifier" else _PATHS.get(arcs[0].role, "_nmod")
        )
        words = [head.lemma, dependant.lemma]
        vector = apts.compose(head.lemma, dependant.lemma, path, merge)
    if not vector.nnz or not apts.index.keys() >= set(words):
        raise CcgcompError(f"the APT space has no features for {query!r}")
    return _nearest(apts.lemmas, apts.cosines(vector), set(words), count)


def _is_adjective(apts: Apts, word: str) -> bool:
    features = apts.vector(word).indices // len(apts.lemmas)
    as_adjective, as_noun = (
        (features == paths.path_named(name)).sum() for name in ("_amod", "_compound")
    )
    return bool(as_adjective >= as_noun)


def _offset(query: str) -> tuple[str, int]:
    word, mark, path = query.strip().partition("^")
    return word, paths.path_named(path) if mark else 0


def _forms(word: str) -> list[str]:
    return [normalised(word), lemma(word, N), lemma(word, parse_category(r"S[dcl]\NP"))]


def _candidates(lexicon: Lexicon, among: Among) -> Iterator[tuple[list[str], Tensor]]:
    suffixes = {VECTORS: ""} if among != "offsets" else {}
    if among != "regular":
        steps = [mark + relation for relation in paths.RELATIONS for mark in ("", "_")]
        suffixes |= {offset_table(paths.path_named(step)): f"^{step}" for step in steps}
        suffixes["paths"] = ""
    for name, suffix in suffixes.items():
        if name in lexicon.tables:
            table = lexicon.tables[name]
            yield [key + suffix for key in table.keys], table.whole()


def _nearest(names: list[str], cosines: np.ndarray, own: set[str], count: int) -> Neighbours:
    best = np.argsort(-cosines, kind="stable")[: count + len(own)].tolist()
    return [(names[row], float(cosines[row])) for row in best if names[row] not in own][:count]
