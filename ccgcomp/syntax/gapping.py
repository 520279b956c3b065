"""Gapping and stripping: "Anna eats apples and Ben pears", "Anna sings, and Ben too".

What remains of the second clause is found by its words, whatever categories join them, and the
clause is read as a copy of the first with those remnants in place of their counterparts.
"""

from typing import NamedTuple

from ccgcomp.syntax.category import CONJ, NP, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.ellipsis import silence_markers
from ccgcomp.syntax.english import CONJUNCTIONS, ELLIPSIS_MARKERS, NEGATIONS
from ccgcomp.syntax.readings import Recast, Resolution, ResolvedEllipsis

_LONGEST = 100  # words in a clause that is copied, which keeps the cost linear
_VERB_FEATURES = ("dcl", "b", "ng", "pt", "pss", "q", "inv")
_STRIPPING_MARKERS = ELLIPSIS_MARKERS - {"so"} | NEGATIONS | {"well"}
_FILLERS = CONJUNCTIONS | ELLIPSIS_MARKERS | NEGATIONS | {"as", "well"}


class _Constituent(NamedTuple):
    noun: Derivation
    preposition: Leaf | None


def resolve_gaps(resolution: Resolution) -> None:
    clauses: dict[int, Derivation] = {}
    for phrase in resolution.phrases:
        if phrase.category.bare is not S or len(phrase.children) != 2:
            continue
        left, right = phrase.children
        if left.category.bare is not S or right.size > _LONGEST:
            continue
        start = resolution.start(right)
        words = resolution.leaves[start : start + right.size]
        if words[0].lemma not in CONJUNCTIONS or any(map(_is_verb, _parts(right))):
            continue
        remnants, others = _remnants(right)
        joiners = [leaf for leaf in others if leaf.lemma in CONJUNCTIONS]
        if not remnants or len(remnants) > 3 or any(leaf.lemma not in _FILLERS for leaf in others):
            continue
        nearby = resolution.leaves[start : start + right.size + 2]
        if len(remnants) == 1 and not any(leaf.lemma in _STRIPPING_MARKERS for leaf in nearby):
            continue  # "and so on", or an apposition
        model = _last_clause(left, clauses)
        clause = _copy(resolution, model, remnants) if model.size <= _LONGEST else None
        end = start + right.size
        if clause and joiners:
            clauses[id(phrase)] = model
            if words[-1].lemma in ELLIPSIS_MARKERS:  # which may be inside the remnant
                resolution.read(words[-1], None)
            _, end = silence_markers(resolution, start, end)
            for negation in (leaf for leaf in others if leaf.lemma in NEGATIONS):
                clause = Node(S, (_recast(resolution, negation, Functor(S, "/", S)), clause))
            conjunct = Node(Functor(S, "\\", S), (_recast(resolution, joiners[-1], CONJ), clause))
            resolution.read(phrase, Node(phrase.category, (left, conjunct)))
        first = next(i for i, leaf in enumerate(words, start) if leaf.lemma not in CONJUNCTIONS)
        site = " ".join(leaf.word for leaf in resolution.leaves[first:end])
        kind = "stripping" if len(remnants) == 1 else "gapping"
        meaning = clause.text if clause else None
        resolution.ellipses.append(ResolvedEllipsis(kind, site, meaning, first))


def _parts(phrase: Derivation) -> list[Derivation]:
    """The largest noun phrases, and the words outside them, from left to right."""
    parts, waiting = [], [phrase]
    while waiting:
        phrase = waiting.pop()
        if isinstance(phrase, Leaf) or phrase.category.bare is NP:
            parts.append(phrase)
        else:
            waiting += reversed(phrase.children)
    return parts


def _is_verb(part: Derivation) -> bool:
    is_word = isinstance(part, Leaf) and part.lemma not in _FILLERS
    return is_word and part.category.target.feature in _VERB_FEATURES


def _is_preposition(part: Derivation) -> bool:
    takes_noun = [argument.bare for argument in part.category.arguments[:1]] == [NP]
    return (
        isinstance(part, Leaf) and takes_noun and part.lemma not in _FILLERS and not _is_verb(part)
    )


def _constituents(parts: list[Derivation]) -> list[_Constituent]:
    return [
        _Constituent(part, before if isinstance(before, Leaf) and _is_preposition(before) else None)
        for before, part in zip([None, *parts], parts, strict=False)
        if part.category.bare is NP
    ]


def _remnants(phrase: Derivation) -> tuple[list[_Constituent], list[Leaf]]:
    parts = _parts(phrase)
    remnants = _constituents(parts)
    used = {id(part) for remnant in remnants for part in remnant}
    return remnants, [part for part in parts if isinstance(part, Leaf) and id(part) not in used]


def _last_clause(phrase: Derivation, copied: dict[int, Derivation]) -> Derivation:
    while isinstance(phrase, Node) and id(phrase) not in copied:
        last = phrase.children[-1]
        if phrase.rule.combinator is Combinator.PUNCTUATION:
            phrase = phrase.children[phrase.rule.forward]
        elif isinstance(last, Node) and last.rule.combinator is Combinator.COORDINATION:
            if last.children[1].category.bare is not S:
                break
            phrase = last.children[1]
        else:
            break
    return copied.get(id(phrase), phrase)


def _copy(
    resolution: Resolution, clause: Derivation, remnants: list[_Constituent]
) -> Derivation | None:
    """A first remnant replaces the subject; the others, the clause's last constituents."""
    parts = _parts(clause)
    verb = next((index for index, part in enumerate(parts) if _is_verb(part)), 0)
    subjects, rest = _constituents(parts[:verb]), _constituents(parts[verb:])
    pairs = []
    if subjects and not remnants[0].preposition:
        pairs, remnants = [(subjects[-1], remnants[0])], remnants[1:]
    for remnant in reversed(remnants):
        alike = [
            i for i, old in enumerate(rest) if bool(old.preposition) == bool(remnant.preposition)
        ]
        if not alike:
            return None
        pairs.append((rest.pop(alike[-1]), remnant))
    changes: dict[int, Derivation] = {}
    for old, new in pairs:
        changes[id(old.noun)] = new.noun
        if old.preposition and new.preposition:
            changes[id(old.preposition)] = _recast(
                resolution, new.preposition, old.preposition.category
            )
    for phrase in clause.postorder():
        if id(phrase) not in changes and any(id(child) in changes for child in phrase.children):
            assert isinstance(phrase, Node)
            children = [changes.get(id(child), child) for child in phrase.children]
            changes[id(phrase)] = phrase.with_children(children)
    return changes.get(id(clause))


def _recast(resolution: Resolution, leaf: Leaf, category: Category) -> Leaf:
    twin = Leaf(category, leaf.word, leaf.lemma)
    resolution.read(twin, Recast(leaf, category))
    return twin
