"""From two aligned texts to their comparison: its edits, its verdict and what a reader is shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.edits import Edit, Texts
from ccgcomp.comparison.entailment import entailment, lone_relation
from ccgcomp.comparison.judge import Judge, is_of_words
from ccgcomp.comparison.lone import lone_edits
from ccgcomp.comparison.marks import mark_edits
from ccgcomp.comparison.moves import move_edits
from ccgcomp.comparison.records import Comparison, Difference, Span, Verdict
from ccgcomp.comparison.replacements import replacement_edits
from ccgcomp.comparison.scopes import scope_edits
from ccgcomp.comparison.surface import excuse_by_tokens
from ccgcomp.comparison.weights import Weights
from ccgcomp.comparison.words import Word
from ccgcomp.english.pronouns import PARTICIPANTS

_UNRELATED = 0.45  # the similarity, below which texts are about different things
_RIGID = "name", "value"


def find_edits(texts: Texts) -> list[Edit]:
    """Return every edit of a pair of texts, as the rules and the tables have judged it."""
    first, second = (side.analysis for side in texts.sides)
    if first.spellings == second.spellings:
        return []
    moves = list(move_edits(texts))
    edits = [*replacement_edits(texts), *lone_edits(texts)]
    edits += [*mark_edits(texts, edits), *moves]
    if not (first.words or second.words):  # whatever they say, they say it by their marks alone
        return [
            Edit("word", "participant", [(0, len(first.text)), (0, len(second.text))], ([], []))
        ]
    excuse_by_tokens(texts, edits)
    return edits


def compared(texts: Texts, model: Weights, judge: Judge) -> Comparison:
    """Compare two texts. They are the same only if every edit is equivalent."""
    evidence, sides = texts.evidence, texts.sides
    edits = _unexcused(texts, [edit for edit in find_edits(texts) if not edit.is_equivalent], judge)
    edits = edits or list(scope_edits(texts))
    _weigh_lone_words(texts, edits)
    _doubt_rewordings(texts, edits)
    weights = model.weigh(evidence)
    similarity = model.similarity(evidence, weights)
    totals: dict[int, float] = defaultdict(float)
    for conflict, weight in zip(evidence.conflicts, weights.tolist(), strict=True):
        totals[conflict.words[0]] += weight

    def rank(edit: Edit) -> tuple[bool, bool, float]:
        own = (totals[2 * position + index] for index in (0, 1) for position in edit.words[index])
        is_preposition = (edit.source, edit.kind) == ("mark", "circumstance")
        return not edit.finding.matters, is_preposition, -sum(own)

    verdict: Verdict = "unsure" if edits else "same"
    if any(edit.finding.matters or similarity < _UNRELATED for edit in edits):
        verdict = "different"
    return Comparison(
        verdict,
        1.0 if evidence.is_identical and not edits else model.score(weights),
        similarity,
        list(dict.fromkeys(_difference(sides, edit) for edit in sorted(edits, key=rank))),
        _aligned_spans(*sides),
        entailment(texts, edits),
    )


def _unexcused(texts: Texts, edits: list[Edit], judge: Judge) -> list[Edit]:
    """Return the edits that the judge does not excuse. Its doubts of one sentence add up."""
    doubtful = [edit for edit in edits if edit.finding.features]
    beliefs = judge.probabilities([edit.finding.features or {} for edit in doubtful])
    left: dict[tuple[int, int], float] = defaultdict(lambda: 1.0)
    excused = set()
    for edit, belief in sorted(zip(doubtful, beliefs, strict=True), key=lambda pair: -pair[1]):
        own = zip(texts.sides, edit.words, strict=True)
        sentences = [(side.index, side.words[p].sentence) for side, words in own for p in words[:1]]
        features = edit.finding.features or {}
        is_sure = belief >= judge.word_threshold or not is_of_words(features)
        # It cannot tell a word's senses apart, so only the tables let one word stand for another.
        is_sure &= features.keys().isdisjoint(("replaced", "phrase"))
        if is_sure and all(left[each] * belief >= judge.threshold for each in sentences):
            left |= {each: left[each] * belief for each in sentences}
            excused.add(edit)
        elif belief > 0.5:
            edit.finding, edit.is_plausible = edit.finding._replace(matters=False), True
    return [edit for edit in edits if edit not in excused]


def _weigh_lone_words(texts: Texts, edits: Sequence[Edit]) -> None:
    """Say of the words that one text lacks how they bear on the other, and whether they matter.

    They may be a rewording, if the other text has words of its own. A name or a value is none.
    """
    unsettled = [e for e in edits if e.source in ("word", "lone") and not e.finding.matters]
    loose = [sum(len(edit.words[index]) for edit in unsettled) for index in (0, 1)]
    for edit in unsettled:
        for side, other in (texts.sides, texts.sides[::-1]):
            own = [side.words[p] for p in edit.words[side.index] if side.partners[p] < 0]
            new = [word for word in own if word.key not in other.analysis.by_key]
            is_surplus = len(new) >= 3 and loose[side.index] >= 2 * loose[other.index] + 2
            new = [word for word in new if not _may_be_implied(texts, side, word)]
            is_rigid = any(word.word_class in _RIGID for word in new)
            is_alone = new and not (loose[other.index] or edit.is_plausible)
            if is_surplus or is_rigid or is_alone:
                edit.finding = edit.finding._replace(matters=True)
            if own and edit.source == "lone":
                edit.finding = edit.finding._replace(relation=lone_relation(side, other, edit))


def _may_be_implied(texts: Texts, side: Side, word: Word) -> bool:
    """Tell a pronoun, a first name beside a kept one, and the "less" of a replaced "expensive"."""
    if word.word_class == "name":
        kept = (w for w, partner in zip(side.words, side.partners, strict=True) if partner >= 0)
        return any(word.node.token in (each.node.name or ()) for each in kept)
    if word.word_class == "pronoun":
        return word.key not in PARTICIPANTS
    heads = (position for _, position in word.governors if side.partners[position] >= 0)
    return word.word_class == "adverb" and any(
        texts.conflict_of(p, "replaced", side.index) for p in heads
    )


def _doubt_rewordings(texts: Texts, edits: Sequence[Edit]) -> None:
    """Take back the finding that a word's replacement matters, where its neighbours change too.

    Together they may be a phrase for a word, as "less expensive" is for "cheaper".
    """
    unsettled = [edit for edit in edits if edit.source != "mark" and not edit.finding.matters]
    for side in texts.sides:
        loose = {position for edit in unsettled for position in edit.words[side.index]}
        for edit in edits:
            for position in edit.words[side.index][:1] if edit.source == "word" else ():
                word = side.words[position]
                near = {position - 1, position + 1}
                near.update(p for _, p in word.dependants if word.is_event)
                is_open = word.word_class not in (*_RIGID, "pronoun")
                if near & loose and is_open and side.partners[position] >= 0:
                    edit.finding = edit.finding._replace(matters=False)


def _difference(sides: Sequence[Side], edit: Edit) -> Difference:
    extents = zip(sides, edit.extents, strict=True)
    first, second = (_span(side, *extent) if extent else None for side, extent in extents)
    assert edit.finding.relation != "equivalent"
    return Difference(edit.kind, first, second, edit.finding.relation)


def _aligned_spans(first: Side, second: Side) -> list[tuple[Span, Span]]:
    """Return each pair of aligned words, in the order of the first text."""
    pairs = {
        (_with_covered(first, position), _with_covered(second, partner))
        for position, partner in enumerate(first.partners)
        if partner >= 0
    }
    return [(_span(first, *ours), _span(second, *theirs)) for ours, theirs in sorted(pairs)]


def _with_covered(side: Side, position: int) -> tuple[int, int]:
    first = position
    while first - 1 in side.covered:
        first -= 1
    return side.words[first].start, side.words[position].end


def _span(side: Side, start: int, end: int) -> Span:
    return Span(side.analysis.text[start:end], start, end)
