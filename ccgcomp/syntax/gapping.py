"""Gapping and stripping: "Anna eats apples and Ben pears", "Anna sings, and Ben too".

What remains of the second clause is found by its words, whatever categories join them, and the
clause is read as a copy of the first with those remnants in place of their counterparts.
"""

from typing import NamedTuple

from ccgcomp.syntax.category import CONJ, NP, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf
from ccgcomp.syntax.ellipsis import silence_markers
from ccgcomp.syntax.english import CONJUNCTIONS, ELLIPSIS_MARKERS, NEGATIONS
from ccgcomp.syntax.phrases import Phrase, Resolution, joined
from ccgcomp.syntax.term import ResolvedEllipsis

_LONGEST = 100  # words in a clause that is copied, which keeps the cost linear
_VERB_FEATURES = ("dcl", "b", "ng", "pt", "pss", "q", "inv")
_STRIPPING_MARKERS = ELLIPSIS_MARKERS - {"so"} | NEGATIONS | {"well"}
_FILLERS = CONJUNCTIONS | ELLIPSIS_MARKERS | NEGATIONS | {"as", "well"}


class _Constituent(NamedTuple):
    noun: Phrase
    preposition: Phrase | None


def resolve_gaps(resolution: Resolution) -> None:
    """Read each conjunct that has no verb as a copy of the clause before it."""
    models: dict[Phrase, Phrase] = {}
    for index, tree in enumerate(resolution.trees):
        if tree.category.bare is S and _joins_clause(tree):
            _resolve_gap(resolution, resolution.phrases[index], models)


def _joins_clause(tree: Derivation) -> bool:
    """Tell whether a step joins a clause to a short phrase that starts with a conjunction."""
    if len(tree.children) != 2:
        return False
    left, right = tree.children
    if left.category.bare is not S or right.size > _LONGEST:
        return False
    while not isinstance(right, Leaf):
        right = right.children[0]
    return right.lemma in CONJUNCTIONS


def _resolve_gap(resolution: Resolution, phrase: Phrase, models: dict[Phrase, Phrase]) -> None:
    left, right = phrase.children
    parts = _parts(right)
    remnants = _constituents(parts)
    if any(map(_is_verb, parts)) or not 1 <= len(remnants) <= 3:
        return
    used = {part for remnant in remnants for part in remnant}
    others = [part for part in parts if part not in used]
    if any(word.lemma not in _FILLERS for word in others):
        return
    start, end = right.start, right.start + right.size
    words, nearby = resolution.words[start:end], resolution.words[start : end + 2]
    if len(remnants) == 1 and not any(word.lemma in _STRIPPING_MARKERS for word in nearby):
        return  # "and so on", or an apposition
    model = _last_clause(left, models)
    clause = _copy(model, remnants) if model.size <= _LONGEST else None
    joiners = [word for word in others if word.lemma in CONJUNCTIONS]
    if clause and joiners:
        models[phrase] = model
        if words[-1].lemma in ELLIPSIS_MARKERS:  # which may be inside the remnant
            words[-1].silence()
        _, end = silence_markers(resolution, start, end)
        for negation in (word for word in others if word.lemma in NEGATIONS):
            clause = joined(S, (negation.recast(Functor(S, "/", S)), clause))
        conjunct = joined(Functor(S, "\\", S), (joiners[-1].recast(CONJ), clause))
        phrase.reading = joined(phrase.category, (left, conjunct))
    first = next((word.start for word in words if word.lemma not in CONJUNCTIONS), start)
    kind = "stripping" if len(remnants) == 1 else "gapping"
    meaning = clause.text if clause else None
    resolution.ellipses.append(ResolvedEllipsis(kind, resolution.text(first, end), meaning, first))


def _parts(phrase: Phrase) -> list[Phrase]:
    """Return the largest noun phrases, and the words outside them, from left to right."""
    parts, waiting = [], [phrase]
    while waiting:
        phrase = waiting.pop()
        if phrase.leaf or phrase.category.bare is NP:
            parts.append(phrase)
        else:
            waiting += reversed(phrase.children)
    return parts


def _is_content_word(part: Phrase) -> bool:
    return part.leaf is not None and part.lemma not in _FILLERS


def _is_verb(part: Phrase) -> bool:
    return _is_content_word(part) and part.category.target.feature in _VERB_FEATURES


def _is_preposition(part: Phrase) -> bool:
    takes_noun = [argument.bare for argument in part.category.arguments[:1]] == [NP]
    return takes_noun and _is_content_word(part) and not _is_verb(part)


def _constituents(parts: list[Phrase]) -> list[_Constituent]:
    return [
        _Constituent(part, before if before and _is_preposition(before) else None)
        for before, part in zip([None, *parts], parts, strict=False)
        if part.category.bare is NP
    ]


def _last_clause(phrase: Phrase, models: dict[Phrase, Phrase]) -> Phrase:
    """Return a phrase's last conjunct or, if that has a gap, the clause that filled the gap."""
    while phrase.children and phrase not in models:
        last = phrase.children[-1]
        if phrase.combinator is Combinator.PUNCTUATION:
            phrase = phrase.children[phrase.is_forward]
        elif last.combinator is Combinator.COORDINATION and last.children[1].category.bare is S:
            phrase = last.children[1]
        else:
            break
    return models.get(phrase, phrase)


def _copy(clause: Phrase, remnants: list[_Constituent]) -> Phrase | None:
    """Put a first remnant in place of the subject, and the others of the last constituents."""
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
    changes: dict[Phrase, Phrase] = {}
    for old, new in pairs:
        changes[old.noun] = new.noun
        if old.preposition and new.preposition:
            changes[old.preposition] = new.preposition.recast(old.preposition.category)
    for phrase in list(changes):
        while phrase is not clause and phrase.parent:
            phrase = phrase.parent
            changes[phrase] = phrase.with_children([changes.get(c, c) for c in phrase.children])
    return changes.get(clause)
