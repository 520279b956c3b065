"""The edits of content words that only one text has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import is_said_elsewhere
from ccgcomp.comparison.edits import EQUIVALENT, OTHER, Edit, Finding, Texts, hull
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.replacements import indefinite_relation
from ccgcomp.comparison.words import Word
from ccgcomp.english import pronouns
from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.connectives import ADDITIVE, CORRELATIVE, JUNCTIONS
from ccgcomp.english.determiners import INDEFINITE
from ccgcomp.english.monotonicity import DOWN, EXISTENTIAL, FOCUSING, NEGATIVE_POLARITY, UP
from ccgcomp.english.prepositions import SENSES
from ccgcomp.english.set_phrases import MATERIAL
from ccgcomp.reading.knowledge import word_classes

_MOST_JUDGED = 3  # words of a phrase
_KINDS: tuple[Kind, Kind] = "omitted", "added"


def lone_edits(texts: Texts) -> Iterator[Edit]:
    """Yield each run of words that only one text has. Two in the same place are one edit."""
    first, second = texts.sides
    runs: tuple[list[list[int]], ...] = [], []
    for side, own in zip(texts.sides, runs, strict=True):
        for position, word in enumerate(side.words):
            if side.partners[position] >= 0 or position in side.covered:
                continue
            is_next = own and own[-1][-1] + 1 == position < side.analysis.written
            if _says_nothing_new(texts, side, position):
                yield _edit(side, [position], EQUIVALENT)
            elif is_next and "." not in word.glue:
                own[-1].append(position)
            else:
                own.append([position])
    places = {_place(second, run, range(len(second.words))): run for run in runs[1]}
    for run in runs[0]:
        theirs = places.pop(_place(first, run, first.partners), None)
        yield _replaced_phrase(texts, run, theirs) if theirs else _lone_phrase(texts, first, run)
    yield from (_lone_phrase(texts, second, run) for run in places.values())


def _place(side: Side, run: list[int], positions: Sequence[int]) -> tuple[int, ...]:
    """Return the positions, in the second text, of the words on either side of a run."""
    written = range(side.analysis.written)
    beside = [positions[p] if p in written else -2 for p in (run[0] - 1, run[-1] + 1)]
    return tuple(beside) if run[0] in written else (side.index, run[0], 0)


def _says_nothing_new(texts: Texts, side: Side, position: int) -> bool:
    """Tell whether a word's meaning is all in other words, which the other text has."""
    other, word = texts.sides[1 - side.index], side.words[position]
    node, opener = word.node, side.words[0].key
    if _is_gapped(texts, side, position):
        return True
    if word.folded:
        ties = [side.partners[p] if side.index else p for _, p in word.dependants]
        return word.folded != "light" or not texts.lost(*ties)
    if word.negation:
        return False
    heads = [side.partners[p] for _, p in word.governors if side.words[p].word_class == "noun"]
    nouns = [other.words[head] for head in heads if head >= 0]
    if word.value:  # "one tablet" is "a tablet"
        is_article = any(each.lemma == INDEFINITE for noun in nouns for each in noun.node.markers)
        return node.word == pronouns.PRO_NOUN and is_article and node.monotonicity == UP
    if node.word == EXISTENTIAL:
        return bool(heads) and (node.monotonicity == UP or opener in pronouns.QUESTION_WORDS)
    if side.analysis.is_asker(word) and node.word in pronouns.POSSESSIVES:
        owners = (other.words[p].word_class for noun in nouns for _, p in noun.dependants)
        is_any = any(each.lemma == INDEFINITE for noun in nouns for each in noun.node.markers)
        return bool(nouns) and "pronoun" not in owners and not is_any
    if word.joiner and _repeats_owner(side, other, position):
        return True
    if node.word in NEGATIVE_POLARITY:
        return node.monotonicity == DOWN or bool(
            side.analysis.negations and node.after.monotonicity == DOWN
        )
    if node.word == CORRELATIVE:
        later = side.words[position + 1 : position + 2 + _MOST_JUDGED]
        is_paired = any(each.joiner and each.joiner.sense == ADDITIVE for each in later)
        return (
            is_paired
            and not (side.analysis.negations or later[0].is_plural)
            and node.monotonicity == UP
        )
    if node.word in word_classes().fillers:
        return not (node.after.quantity or side.analysis.negations)
    is_material = (node.word, node.after.word) == MATERIAL and node.before.lemma != COPULA
    return is_material or (word.key[0].isalpha() and is_said_elsewhere(side, other, position))


def _is_gapped(texts: Texts, side: Side, position: int) -> bool:
    """Tell the second "went" of "Anna went to Rome and Ben went to Oslo", or a parse's own copy."""
    words, word = side.words, side.words[position]
    if position >= side.analysis.written:
        return texts.is_in_order
    verbs = [p for p in range(position) if words[p].word_class == "verb" and side.partners[p] >= 0]
    if not verbs or position + 1 == side.analysis.written or word.word_class != "verb":
        return False
    ours, earlier = (
        (words[p].form, words[p].sentence, words[p + 1].glue, words[p].negation, words[p].modality)
        for p in (position, verbs[-1])
    )
    is_joined = any(each.joiner for each in words[verbs[-1] : position + 1])
    return ours == earlier and is_joined and words[position + 1].glue in SENSES


def _repeats_owner(side: Side, other: Side, position: int) -> bool:
    """Tell the second "his" of "his son and his wife", against "his son and wife"."""
    word, partner = side.words[position], side.partners[position + 1 :][:1]
    owners = [w.node.word for w in side.words[:position] if w.node.word in pronouns.POSSESSIVES]
    is_bare = partner and partner[0] >= 0 and other.words[partner[0]].node.before.word in JUNCTIONS
    return bool(is_bare) and owners[-1:] == [word.node.word]


def _edit(side: Side, run: list[int], finding: Finding) -> Edit:
    edit = Edit("lone", _KINDS[side.index], [None, None], ([], []), finding)
    edit.extents[side.index] = hull(side.words[position] for position in run)
    edit.words[side.index].extend(run)
    return edit


def _lone_phrase(texts: Texts, side: Side, run: list[int]) -> Edit:
    word, conflict = side.words[run[0]], texts.conflict_of(run[0], "lacking", side.index)
    edit = _edit(side, run, Finding())
    if conflict and conflict.there:  # "hopes to sell", against "sold"
        edit.kind, edit.finding, edit.extents[1 - side.index] = (
            "modality",
            OTHER,
            hull([conflict.there]),
        )
    elif (
        conflict
        and len(run) == 1
        and (
            (_may_be_judged([word]) and word.word_class != "verb" and not word.tense)
            or _is_repeated(side, run[0])
        )
    ):
        edit.finding = Finding(features=conflict.features | {f"lacking class={word.word_class}": 1})
    return edit


def _is_repeated(side: Side, position: int) -> bool:
    """Tell whether a word only repeats its neighbour, or is a pronoun that repeats a subject."""
    word, near = side.words[position], pairwise(side.words[max(0, position - 1) : position + 2])
    is_doubled = word.key.isalpha() and any(a.key == b.key and b.is_joined for a, b in near)
    return is_doubled or (word.node.word in pronouns.NOMINATIVE and word.node.is_anaphor)


def _replaced_phrase(texts: Texts, *runs: list[int]) -> Edit:
    phrases = [[side.words[p] for p in run] for side, run in zip(texts.sides, runs, strict=True)]
    is_predicate = any(word.word_class == "verb" for words in phrases for word in words)
    keys = sorted(" ".join(word.key for word in words) for words in phrases)
    finding = Finding()
    if texts.glossary and texts.glossary.keeps_apart(*keys):
        finding = OTHER
    elif _have_one_role(texts, *phrases) and (
        relation := indefinite_relation(phrases[0][0], phrases[1][0])
    ):
        finding = Finding(relation)
    elif all(map(_may_be_judged, phrases)):
        is_listed = frozenset(keys) in word_classes().synonyms
        features = {"phrase": 1.0, f"pair={'/'.join(keys)}": 1}
        finding = EQUIVALENT if is_listed else Finding(features=features)
    kind: Kind = "opposite" if is_predicate else "participant"
    return Edit("word", kind, [*map(hull, phrases)], (runs[0], runs[1]), finding)


def _have_one_role(texts: Texts, ours: list[Word], theirs: list[Word]) -> bool:
    """Tell whether two phrases are single words with the same roles under the same words."""
    partners = texts.sides[0].partners
    roles = [(role, partners[position]) for role, position in ours[0].governors]
    return len(ours) == len(theirs) == 1 and roles == theirs[0].governors != []


def _may_be_judged(words: list[Word]) -> bool:
    barred = word_classes().non_subsective
    return len(words) <= _MOST_JUDGED and all(
        word.is_ordinary and not (word.negation or word.key in barred or word.key in FOCUSING)
        for word in words
    )
