"""Dependency paths of up to two steps, as numbers.

A step is a relation, from a head down to its dependant, or its inverse, written with _ before it.

>>> path_name(prepended(path_named("amod"), path_named("_amod._dobj")))
'_dobj'
"""

from typing import Any

import numpy as np

from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.corpus.sparse import Entries
from ccgcomp.errors import CcgcompError, suggestion

RELATIONS = (
    *("amod", "dobj", "nsubj", "nmod", "compound", "nsubjpass", "iobj", "poss"),
    *("advmod", "acl", "advcl", "xcomp", "ccomp", "appos", "conj"),
)
_ALIASES = {
    **{"obj": "dobj", "nsubj:pass": "nsubjpass", "dative": "iobj", "nmod:poss": "poss"},
    **{"obl": "nmod", "npadvmod": "nmod", "relcl": "acl", "acomp": "xcomp", "compound:prt": "prt"},
}

# Step 0 is none. A relation's step is odd, and its inverse's is the next number.
_STEPS = ["", *(mark + relation for relation in RELATIONS for mark in ("", "_"))]
_BASE = len(_STEPS)
PATHS = _BASE * _BASE
"""A path is its first step, plus `_BASE` times its second."""
NO_PATH = -1


def relation_named(label: str) -> str:
    """Return the relation that a label of spaCy's or UD's stands for."""
    base = label.partition(":")[0]
    return _ALIASES.get(label) or _ALIASES.get(base, base)


def path_named(text: str) -> int:
    """Return the number of a path that is written as `amod` or `_amod._dobj`."""
    names = [
        "_" * name.startswith("_") + relation_named(name.removeprefix("_"))
        for name in text.lower().split(".")
    ]
    for name in names:
        if name not in _STEPS[1:]:
            hint = suggestion(name, _STEPS[1:]) or f": use {', '.join(RELATIONS)}"
            raise CcgcompError(f"unknown relation {name!r}{hint}")
    if len(names) > 2:
        raise CcgcompError(f"a path has at most two steps, and {text!r} has more")
    return sum(_STEPS.index(name) * _BASE**index for index, name in enumerate(names))


def path_name(path: int) -> str:
    """Spell a path as `path_named` reads it."""
    return ".".join(_STEPS[step] for step in steps(path))


def steps(path: int) -> list[int]:
    return [step for step in (path % _BASE, path // _BASE) if step]


def first_step(paths: Any) -> Any:
    return paths % _BASE


def inverse(step: Any) -> Any:
    """Return the step that follows the same arc the other way."""
    return step + 2 * (step % 2) - 1


def prepended(step: Any, paths: Any) -> Any:
    """Put a step before paths. It cancels its inverse, and three steps give `NO_PATH`."""
    longer = np.where(paths < _BASE, step + paths * _BASE, NO_PATH)
    return np.where(paths % _BASE == inverse(step), paths // _BASE, longer)[()]


def path_entries(shard: Shard, words: Ids, vocabulary: int) -> Entries:
    """Return every word's features, each in column `path * vocabulary + lemma`."""
    heads, down = _arcs(shard)
    linked = np.flatnonzero(down)
    above, step = heads[linked], down[linked]
    triples: list[Entries] = [
        (np.arange(len(words)), np.zeros(len(words), int), np.arange(len(words)))
    ]
    triples += [(above, step, linked), (linked, inverse(step), above)]

    low = linked[down[above] > 0]
    middle, top = heads[low], heads[heads[low]]
    triples.append((top, prepended(down[middle], down[low]), low))
    triples.append((low, prepended(inverse(down[low]), inverse(down[middle])), top))

    family = linked[np.argsort(above, kind="stable")]
    positions = np.arange(len(family))
    for distance in range(1, len(family)):  # between siblings, in the order of their heads
        positions = positions[positions + distance < len(family)]
        positions = positions[heads[family[positions]] == heads[family[positions + distance]]]
        if not len(positions) or distance > 20:
            break
        one, other = family[positions], family[positions + distance]
        triples += [
            (a, prepended(inverse(down[a]), down[b]), b) for a, b in ((one, other), (other, one))
        ]

    starts, paths, ends = map(np.concatenate, zip(*triples, strict=True))
    known = (words[starts] >= 0) & (words[ends] >= 0)
    return (
        words[starts][known],
        paths[known] * vocabulary + words[ends][known],
        np.ones(known.sum()),
    )


def _arcs(shard: Shard) -> tuple[Ids, Ids]:
    """Return each token's head, and the step down to the token, or 0."""
    # A preposition's object becomes an nmod of the preposition's head.
    names = {name: step for step, name in enumerate(_STEPS) if name in RELATIONS}
    down = shard.labels.numbered(lambda label: names.get(relation_named(label), 0))[:-1]
    is_object, is_preposition = shard.labels.among("pobj"), shard.labels.among("prep", "agent")
    down[is_object & is_preposition[shard.heads]] = names["nmod"]
    heads = np.where(is_object, shard.heads[shard.heads], shard.heads)
    down[heads == np.arange(len(heads))] = 0
    return heads, down
