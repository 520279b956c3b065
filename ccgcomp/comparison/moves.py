"""The edits of order: the stretches of text within which words have changed places."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, permutations, starmap
from math import log1p

from ccgcomp.comparison.agreement import hypernyms
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Conflict, Features
from ccgcomp.comparison.edits import (
    EQUIVALENT,
    OTHER,
    UNKNOWN,
    Edit,
    Texts,
    hull,
    is_core,
    whole_name,
)
from ccgcomp.comparison.order import kind_of
from ccgcomp.comparison.words import Word
from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.connectives import JUNCTIONS, LIGHT, LIST_WORDS, RESULTS, SUBORDINATORS
from ccgcomp.english.determiners import (
    ARTICLES,
    DEFINITE,
    GENITIVE_ENDINGS,
    NAME_JOINERS,
)
from ccgcomp.english.inflection import PAST
from ccgcomp.english.monotonicity import FOCUSING, PAIRING, POINTING, SCOPAL
from ccgcomp.english.negation import NEGATORS
from ccgcomp.english.prepositions import (
    AMONG_TWO,
    BENEFICIARY,
    DESCRIBING,
    GENITIVE,
    SETTINGS,
    SOURCE,
    SYMMETRIC,
    TIMES,
)
from ccgcomp.english.pronouns import DEMONSTRATIVES, RELATIVES, THIRD_PERSON
from ccgcomp.english.punctuation import CLAUSE_ENDS, STOPS
from ccgcomp.reading.knowledge import word_classes

_LOOKING_BACK = DEMONSTRATIVES.union(THIRD_PERSON, RESULTS, LIGHT, POINTING)
_BETWEEN_ITEMS = (LIST_WORDS - {"/"}) | STOPS
_OPENING_CLAUSES = SUBORDINATORS | RELATIVES
_BEFORE_LIST = ",", ":", AMONG_TWO
_NOMINAL = "noun", "name", "adjective"


def move_edits(texts: Texts) -> Iterator[Edit]:
    """Yield an edit for each least stretch of the first text whose words are in another order."""
    first, second = texts.sides
    written = range(second.analysis.written)
    kept = [p for p in range(first.analysis.written) if first.partners[p] in written]
    order = sorted(kept, key=first.partners.__getitem__)
    ranks, start = {position: rank for rank, position in enumerate(order)}, 0
    for index, highest in enumerate(accumulate(map(ranks.__getitem__, kept), max)):
        if highest == index:
            runs = [[kept[start]]]
            for before, position in pairwise(kept[start : index + 1]):
                runs += [[]] * (ranks[position] != ranks[before] + 1)
                runs[-1].append(position)
            if len(runs) > 1:
                yield _Move(texts, runs).edit()
            start = index + 1


class _Move:
    """Runs of words, each of which keeps its own order, in another order in the second text."""

    def __init__(self, texts: Texts, runs: list[list[int]]) -> None:
        first, second = texts.sides
        self._texts, self._side, self._runs = texts, first, runs
        self._phrases = [[first.words[position] for position in run] for run in runs]
        self._ours = [position for run in runs for position in run]
        self._theirs = sorted(first.partners[position] for position in self._ours)
        self._orders = [first.words[p] for p in self._ours], [second.words[p] for p in self._theirs]
        self._lost = texts.lost(*self._ours)
        codes = [2 * p for p in self._ours] + [2 * p + 1 for p in self._theirs]
        own = (each for code in codes for each in texts.evidence.by_word.get(code, ()))
        self._breaks = [each for each in own if each.features.keys() & {"trade", "break"}]
        self._is_bare = _joints(first, runs) == _joints(
            second, sorted([first.partners[run[0]]] for run in runs)
        )
        """Whether the function words are as they were, so that no construction can explain it."""
        self._is_list = self._are_items()

    def edit(self) -> Edit:
        first, second = self._texts.sides
        edit = Edit("move", "roles", [*map(hull, self._orders)], (self._ours, self._theirs))
        is_fixed = self._is_fixed() or self._unpacks()
        is_parsed_alike = not self._lost and self._is_connected()
        is_kept = (is_parsed_alike or self._is_whole_list()) and self._is_explained()
        if (is_kept and not is_fixed) or self._is_harmless_form():
            edit.finding = EQUIVALENT
            return edit
        swap, matters = self._swap(), self._is_bare and is_fixed and self._is_list
        if swap and swap.there:
            edit.kind = swap.kind
            edit.extents = [whole_name(first, swap.here), whole_name(second, swap.there)]
            is_clear = not self._is_list and (len(self._runs) > 2 or self._texts.is_short)
            matters |= ("mutual" in swap.features or is_clear) and not self._is_undone(swap)
        elif self._is_bare:
            edit.kind = kind_of(self._phrases[0][0], self._phrases[-1][-1])
        has_swapped_parties = swap and "mutual" in swap.features and is_core(swap)
        is_plain_swap = self._is_bare and (has_swapped_parties or self._texts.is_short)
        edit.finding = OTHER if matters else UNKNOWN
        if not (is_fixed or is_plain_swap or self._texts.is_regrouped(self._lost)):
            edit.finding = edit.finding._replace(features=self._features())
        return edit

    def _is_whole_list(self) -> bool:
        """Tell whether the runs are plain items that marks part from the rest of the sentence."""
        is_plain = all(
            w.word_class in _NOMINAL and not w.glue for p in self._phrases for w in p[1:]
        )
        is_nominal = all(phrase[0].word_class in _NOMINAL for phrase in self._phrases)
        is_closed = all(
            own[-1].node.after.word in ("", *CLAUSE_ENDS)
            and (own[0].glue in _BEFORE_LIST or (len(self._runs) > 2 and not own[0].is_joined))
            for own in self._orders
        )
        return self._is_list and self._is_bare and is_plain and is_nominal and is_closed

    def _unpacks(self) -> bool:
        """Tell "a glass of wine" from "a wine glass", and "fear of him" from "his fear"."""
        nouns = word_classes().containers | word_classes().two_way
        ours, theirs = (
            {w.key for w in own[:-1] if w.key in nouns and w.node.after.word == GENITIVE}
            for own in self._orders
        )
        return len(self._runs) == 2 and ours != theirs

    def _is_harmless_form(self) -> bool:
        """Tell whether the words alone show a move to be harmless, however they were parsed."""
        if self._is_bare and self._trades_synonyms():
            return True
        if len(self._runs) != 2 or self._unpacks():
            return False
        if self._is_bare and (self._names_one_thing() or self._has_classifier()):
            ours, theirs = (
                sorted(m.key for m in side.analysis.marks if m.node.function in ("role", "tense"))
                for side in self._texts.sides
            )
            self._texts.forgive(self._lost if ours == theirs else ())
            return True
        return self._is_compound_turned() or any(
            starmap(self._stays_in_clause, permutations(self._runs))
        )

    def _trades_synonyms(self) -> bool:
        first, *middle, last = self._phrases
        if len(middle) > 1 or len(first + last) > 2 or not (middle or last[0].glue):
            return False
        is_listed = frozenset((first[0].key, last[0].key)) in word_classes().synonyms
        is_alike = (first[0].is_plural, first[0].tense) == (last[0].is_plural, last[0].tense)
        return is_listed and is_alike and "noun" not in (first[0].word_class, last[0].word_class)

    def _names_one_thing(self) -> bool:
        """Tell "Anna, the mayor" and "Anna is the mayor", each of which holds either way round."""
        names, other = sorted(self._phrases, key=lambda own: not _is_name(own))
        glue, ends = self._phrases[1][0].glue, [own[-1].node.after for own in self._orders]
        is_definite = other[0].node.before.lemma == DEFINITE
        is_plain = not any(w.joiner or w.word_class == "verb" for w in names + other)
        is_listed = any(w.joiner for w in self._side.words[self._ours[-1] : self._ours[-1] + 4])
        is_whole = all(own[0].node.before.lemma not in NAME_JOINERS for own in self._orders)
        is_closed = all(node.word in ("", *CLAUSE_ENDS) for node in ends) and not is_listed
        is_pair = glue in (",", COPULA) and _is_name(names) and is_definite
        return is_pair and is_plain and is_whole and is_closed

    def _has_classifier(self) -> bool:
        """Tell "the river Olt" and "the Olt river"."""
        return not self._phrases[1][0].glue and any(
            len(noun) == 1
            and noun[0].key in word_classes().classifiers
            and all(word.node.spelling != word.node.word or word.value for word in name)
            for noun, name in (self._phrases, self._phrases[::-1])
        )

    def _is_compound_turned(self) -> bool:
        """Tell "the mayor of Lyon" from "Lyon's mayor" and "the Lyon mayor", and spend the mark."""
        for index, words in enumerate(self._orders):
            size = len(self._runs[index])
            head, owner, turned = words[:size], words[size:], self._orders[1 - index]
            joint, after = turned[len(owner)], owner[-1].node.after
            is_dated = owner[0].glue == SOURCE and len(owner) == 1 and owner[0].is_year
            # "Boxing gloves" are for boxing, but "union support" need not be for the union.
            is_made = not word_classes().wares.isdisjoint(hypernyms(head[-1].key, "n"))
            is_purpose = owner[0].glue == BENEFICIARY and joint.is_joined and is_made
            is_whole = not (head[0].is_joined and head[0].node.before.hosts) and (
                after.function or not after.word or after.form
            )
            if (
                (owner[0].glue == GENITIVE or is_dated or is_purpose)
                and (joint.is_joined or joint.glue in GENITIVE_ENDINGS)
                and all(w.word_class in _NOMINAL or w.is_year for w in words)
                and not any(w.glue for w in head[1:] + owner[1:])
                and is_whole
                and after.word not in GENITIVE_ENDINGS
            ):
                for side, word in ((index, owner[0]), (1 - index, joint)):
                    between = (word.node.before, word.node.before.before)
                    self._texts.spent.update(
                        (side, node.token) for node in between if node.function == "role"
                    )
                return True
        return False

    def _stays_in_clause(self, run: list[int], rest: list[int]) -> bool:
        """Tell a phrase that is fronted past its clause's one verb, or a date that passes none."""
        phrase, passed = ([self._side.words[p] for p in own] for own in (run, rest))
        openers = phrase[0], self._texts.sides[1].words[self._side.partners[run[0]]]
        markers = [word.marker for word in openers if word.marker]
        words, verbs = phrase + passed, [w for w in phrase + passed if w.node.form or w.tense]
        if (
            len(markers) < 2
            or markers[0].sense != markers[1].sense
            or markers[0].sense not in openers[0].glue
            or len({word.sentence for word in words}) > 1
            or any(w.negation or w.key in FOCUSING or w.key in SCOPAL for w in words)
            or any(_OPENING_CLAUSES.intersection(word.glue.split()) for word in passed)
            or any(own[-1].node.after.word in JUNCTIONS for own in self._orders)
        ):
            return False
        is_date = all(map(_is_date, phrase)) and not any(map(_is_date, passed))
        if not verbs:
            return is_date and not passed[0].joiner
        is_fronted = any(
            marker.start == side.analysis.reading.tokens[0].start
            for marker, side in zip(markers, self._texts.sides, strict=True)
        )
        is_time = markers[0].sense in TIMES and not any(
            word.marker and word.marker.sense in TIMES for word in passed
        )
        is_plain = len(verbs) == 1 and verbs[0] in passed and bool(verbs[0].tense)
        return is_fronted and is_plain and (is_date or is_time)

    def _are_items(self) -> bool:
        """Tell whether the runs are the items of a list, or sentences, by what parts them."""
        glues = [set(phrase[0].glue.split()) for phrase in self._phrases[1:]]
        return all(glue & _BETWEEN_ITEMS and not glue & NEGATORS for glue in glues)

    def _is_explained(self) -> bool:
        """Tell whether a construction, a list, an adverb or a symmetric verb explains it."""
        if self._is_list and self._is_bare:
            last = self._phrases[-1][0]
            later = (
                word
                for word in self._side.words[self._runs[1][0] :]
                if word.sentence == last.sentence
            )
            is_narrative = any(word.tense == PAST for word in self._phrases[0]) and last.joiner
            has_conjunction = any(word.joiner for word in later) or last.glue in (*STOPS, ";")
            return has_conjunction and not (is_narrative and last.is_event)
        is_adverb = len(self._runs) == 2 and any(
            all(_is_adverb(w) or (w.value and w.value.amount is None) for w in phrase)
            for phrase in self._phrases
        )
        is_symmetric = not self._texts.evidence.symmetric[0].isdisjoint(self._ours)
        has_trade = any("trade" in conflict.features for conflict in self._breaks)
        return not self._is_bare or is_adverb or (is_symmetric and not has_trade)

    def _is_fixed(self) -> bool:
        """Tell whether the order itself says something: scope, a pairing, or steps to take."""
        quantified = sum(any(w.key in SCOPAL or w.negation for w in own) for own in self._phrases)
        counted = sum(
            any(w.key in SCOPAL or (w.value and w.value.amount and not w.value.unit) for w in own)
            for own in self._phrases
        )
        has_focus = any(own[-1].key in FOCUSING for own in self._phrases)
        if self._is_looked_back_on():
            return True
        if self._is_list and self._is_bare:
            tokens = (node for side in self._texts.sides for node in side.analysis.reading.tokens)
            is_paired = any(node.word in PAIRING for node in tokens) or self._has_twin_list()
            are_steps = all(own[0].node.form == "b" for own in self._phrases)
            is_ranked = any(
                w.key in word_classes().ordering for w in self._side.words[: self._ours[0]]
            )
            is_told = are_steps or is_ranked or self._is_story()
            return has_focus or is_paired or is_told or self._may_share_modifier()
        return (
            has_focus
            or quantified > 1
            or (quantified > 0 and counted > 1)
            or self._changes_clause()
            or self._leaves_noun()
        )

    def _is_story(self) -> bool:
        """Tell whether clauses give unlike events, which only their order dates."""
        verbs = {frozenset(_narrated(own)) for own in self._phrases} - {frozenset()}
        is_dated = all(any(map(_is_date, own)) for own in self._phrases)
        return len(verbs) > 1 and not is_dated

    def _is_looked_back_on(self) -> bool:
        """Tell whether "the latter" or, after a moved sentence, "she" or "so" needs the order."""
        if any(word.node.word in POINTING and not word.node.hosts for word in self._side.words):
            return True
        start, last = self._phrases[0][0].sentence, self._phrases[-1][-1].sentence
        later = [word.node for word in self._side.words if start <= word.sentence <= last + 1]
        nodes = (each for node in later for each in (node, node.before, node.before.before))
        return start < last and any(node.word in _LOOKING_BACK for node in nodes)

    def _has_twin_list(self) -> bool:
        """Tell whether another list of names or values may pair off with this one."""
        words = (w for w in self._side.words if w.sentence == self._phrases[0][0].sentence)
        lists = [word for word in words if word.joiner and word.word_class != "verb"]
        return len(lists) > 1 and any(word.word_class in ("name", "value") for word in lists)

    def _may_share_modifier(self) -> bool:
        """Tell "raw fish and eggs", in which the eggs may be raw too."""
        openers = [own[0] for own in self._phrases]
        is_described = any(
            own[0].word_class == "adjective" and own[-1].word_class == "noun"
            for own in self._phrases
        )
        return is_described and any(
            w.word_class == "noun" and not any(n.function == "determiner" for n in w.node.markers)
            for w in openers
        )

    def _leaves_noun(self) -> bool:
        """Tell "treated patients with cancer" from "with cancer, treated patients"."""
        return any(
            own[0].glue in DESCRIBING
            and any(
                before.word_class == "noun" and word.glue == own[0].glue and not word.value
                for before, word in pairwise(others)
            )
            for own, others in (self._orders, self._orders[::-1])
        )

    def _changes_clause(self) -> bool:
        """Tell whether a time, a place or an adverb has passed a verb of another clause."""
        partners = self._side.partners
        for run in self._runs:
            opener = self._side.words[run[0]]
            is_setting = opener.marker and opener.marker.sense in SETTINGS
            is_date = opener.value and opener.value.amount is None
            is_adverb = _is_adverb(opener) and len(run) == 1
            if (is_setting or is_date or is_adverb) and not any(map(self._is_verb, run)):
                verbs = filter(self._is_verb, self._ours)
                passed = {p for p in verbs if (p < run[0]) != (partners[p] < partners[run[0]])}
                own = {p for position in run for _, p in self._side.words[position].governors}
                words = (self._texts.sides[1].words[partners[position]] for position in run)
                theirs = {p for word in words for _, p in word.governors}
                is_kept = all(p in own and partners[p] in theirs for p in passed)
                if len(passed) > 1 or (not is_kept and any(map(self._is_verb, own))):
                    return True
        return False

    def _is_verb(self, position: int) -> bool:
        word = self._side.words[position]
        return word.word_class == "verb" and word.is_event and not word.is_auxiliary

    def _is_connected(self) -> bool:
        """Tell whether the parse ties each run to the rest, or makes it a clause of its own."""
        return all(
            any(
                word.is_event or any(p not in run for _, p in word.governors + word.dependants)
                for word in phrase
            )
            for run, phrase in zip(map(set, self._runs), self._phrases, strict=True)
        )

    def _swap(self) -> Conflict | None:
        """Return the conflict that best shows two phrases in one another's places, if any does."""
        turned = ("mutual", "reversed", "trade") if self._is_bare else ("mutual",)
        for feature in turned:
            own = [c for c in self._lost + self._breaks if c.features.get(feature) and not c.side]
            if own:
                return min(own, key=lambda conflict: conflict.here.start)
        return None

    def _is_undone(self, swap: Conflict) -> bool:
        """Tell whether another predicate or a symmetric link may make up for a swap."""
        events = (p for p in (swap.words[1] // 2, *self._ours) if self._side.words[p].is_event)
        markers = (own[0].marker.sense for own in self._phrases[1:] if own[0].marker)
        is_mutual = swap.kind == "link" and not SYMMETRIC.isdisjoint(markers)
        return is_mutual or any(self._texts.strength(p, "synonym") < 0.5 for p in events)

    def _features(self) -> Features:
        totals: Counter[str] = Counter()
        for conflict in self._breaks + self._lost:
            totals.update(conflict.features)
        features = {name: log1p(max(0, value) / 2) for name, value in totals.items()}
        names = ["move", f"shortest run={min(3, *map(len, self._runs))}"]
        names.append(f"runs={min(len(self._runs), 5)} bare={self._is_bare} list={self._is_list}")
        features |= dict.fromkeys([*names, *self._crossings()], 1)
        return features | {"confidence": self._texts.evidence.confidence}

    def _crossings(self) -> Iterator[str]:
        """Say, for each class of word in the sentence, whether its words keep their order.

        Dates that keep their order while names lose theirs have changed partners.
        """
        side, orders = self._side, defaultdict(list)
        for word, partner in zip(side.words[: side.analysis.written], side.partners, strict=False):
            if (
                word.sentence == self._phrases[0][0].sentence
                and partner >= 0
                and not word.node.hosts
            ):
                orders[word.word_class].append(partner)
        states = {name: own == sorted(own) for name, own in orders.items() if len(own) > 1}
        yield from (f"{name} in order={state}" for name, state in states.items())
        yield f"values={states.get('value')} names={states.get('name')}"


def _is_name(words: list[Word]) -> bool:
    return all(word.word_class == "name" for word in words)


def _is_date(word: Word) -> bool:
    return word.is_year or bool(word.value and word.value.date)


def _narrated(clause: list[Word]) -> Iterator[str]:
    """Yield the events of a story. In the present tense, a state, a rule or a scene is none."""
    opener = clause[0]
    is_generic = opener.is_plural and not opener.node.markers  # "owls hunt mice"
    for word in clause:
        is_simple = word.word_class == "verb" and word.node.form != "ng" and word.tense
        is_lasting = is_generic or word.modality or word.key in word_classes().stative
        if word.tense == PAST or (is_simple and not (is_lasting or word.negation)):
            yield word.key


def _is_adverb(word: Word) -> bool:
    is_frequency = word.word_class == "quantifier" and any(host.form for host in word.node.hosts)
    return word.word_class == "adverb" or is_frequency


def _joints(side: Side, runs: Sequence[list[int]]) -> list[list[str]]:
    """Return the function words before each of some runs, but for articles and marks."""
    joints: dict[int, list[str]] = {run[0]: [] for run in runs}
    for mark in side.analysis.marks:
        following = mark.next
        while following < runs[-1][0] and side.partners[following] < 0:
            following += 1
        if following in joints and mark.key[0].isalpha() and mark.key not in ARTICLES:
            joints[following].append(mark.key)
    return list(joints.values())
