"""Conflicts of word order, which are a second witness to roles where the parse is wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import accumulate
from math import log1p
from typing import NamedTuple

from ccgcomp.comparison.agreement import RELATIONS
from ccgcomp.comparison.alignment import Alignment, Side
from ccgcomp.comparison.conflicts import Conflict, Features, word_code
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.words import Word
from ccgcomp.english import prepositions
from ccgcomp.english.connectives import LINK_SENSES, LIST_WORDS

_OPPOSITE, _CONVERSE = RELATIONS.index("opposite"), RELATIONS.index("converse")
_ENDS = frozenset(".!?;")
_REACH = 12  # words between two that trade places, past which those between are not read


class Run(NamedTuple):
    """Words that follow one another in both texts, with the same function words between."""

    first: int
    last: int


class WordOrder:
    """One text's runs of words, and where they stand in the other text."""

    def __init__(self, alignment: Alignment, side: Side, other: Side) -> None:
        self._alignment, self._side, self._other = alignment, side, other
        self._runs = self._find_runs()
        self.run_of = {p: run for run in self._runs for p in range(run.first, run.last + 1)}
        self.trades = dict(self._find_trades())
        """For each run that has traded places with another, that run and the signs of it."""
        self.lost: set[int] = set()
        """The words that have a role which their counterparts lack, as the parse has it."""

    def conflicts(self, excused: Container[int]) -> Iterator[Conflict]:
        """Yield each trade of places and each break between runs, but those of some words."""
        for run, (rival, features) in self.trades.items():
            is_excused = any(position in excused for position in (*run, *rival))
            if not (is_excused or self._move_with_sentences(run, rival)):
                yield self._trade_conflict(run, rival, features)
        for _, last in self._runs:
            is_inside = last + 1 in self.run_of and "." not in self._side.words[last + 1].glue
            if is_inside and last not in excused and last + 1 not in excused:
                yield self._break_conflict(last)

    def _move_with_sentences(self, run: Run, rival: Run) -> bool:
        """Tell whether two runs trade places only since their sentences do."""
        ours, theirs = self._moves.get(run.last), self._moves.get(rival.last)
        return bool(ours and theirs and ours[0] != theirs[0] and ours[1] != theirs[1])

    @cached_property
    def _moves(self) -> dict[int, tuple[int, int]]:
        """For each word that stays with most of its sentence, that sentence in each text."""
        ours, theirs = (
            list(accumulate(int(not _ENDS.isdisjoint(word.glue)) for word in side.words))
            for side in (self._side, self._other)
        )
        moves = {p: (ours[p], theirs[self._side.partners[p]]) for p in self.run_of}
        counts, sizes = Counter(moves.values()), Counter(ours[p] for p in moves)
        return {p: move for p, move in moves.items() if 2 * counts[move] > sizes[move[0]]}

    def _find_runs(self) -> list[Run]:
        side, other = self._side, self._other
        runs: list[Run] = []
        for position, partner in enumerate(side.partners[: side.analysis.written]):
            if not 0 <= partner < other.analysis.written:
                continue
            goes_on = position and partner and side.partners[position - 1] == partner - 1
            if goes_on and side.words[position].glue == other.words[partner].glue:
                runs[-1] = Run(runs[-1].first, position)
            else:
                runs.append(Run(position, position))
        return runs

    def _find_trades(self) -> Iterator[tuple[Run, tuple[Run, Features]]]:
        """Yield each run whose place in the other text is taken by another run, with that run."""
        runs, partners = self._runs, self._side.partners
        order = sorted(runs, key=lambda run: partners[run.first])
        if order == runs:
            return
        ranks = {run: rank for rank, run in enumerate(order)}
        # For each run, the runs that follow its left neighbour and precede its right one, there.
        takers = {}
        for index, run in enumerate(runs):
            left = ranks[runs[index - 1]] + 1 if index else 0
            right = ranks[runs[index + 1]] - 1 if index + 1 < len(runs) else len(runs) - 1
            takers[run] = [order[rank] for rank in (left, right) if 0 <= rank < len(runs)]
        for run in runs:
            rivals = [each for each in takers[run] if (each < run) != (ranks[each] < ranks[run])]
            if rivals:
                votes = [takers[run].count(each) + takers[each].count(run) for each in rivals]
                rival = rivals[votes.index(max(votes))]
                if max(votes) > 1:
                    yield run, (rival, {f"trade votes={max(votes)}": 1})

    def _trade_conflict(self, run: Run, rival: Run, features: Features) -> Conflict:
        side, other = self._side, self._other
        partners = side.partners
        left, right = sorted((run, rival))
        between = range(left.last + 1, right.first)
        word, there = side.words[run.last], other.words[partners[rival.last]]
        glue = side.words[right.first].glue
        their_glue = other.words[partners[left.first]].glue
        fits = sum(
            _glue(side, ours + step) == _glue(other, partners[theirs] + step)
            for one, two in ((run, rival), (rival, run))
            for ours, theirs, step in ((one.first, two.first, 0), (one.last, two.last, 1))
        )
        lost = [any(p in self.lost for p in range(r.first, r.last + 1)) for r in (run, rival)]
        features |= {
            "trade": 1,
            f"trade fits={fits}": 1,
            f"trade glue={glue}": 1,
            "trade keeps glue": glue == their_glue,
            "trade adjacent": not between,
            "trade joined": not between and not glue,
            "trade listed": are_listed(side, left.last, right.first),
            "trade distance": log1p(len(between)) / 2,
            "trade length": log1p(run.last - run.first),
            "trade unequal": log1p(abs(run.last - run.first - rival.last + rival.first)),
            "trade loses roles": sum(lost) / 2,
            "trade same class": word.word_class == there.word_class,
            "trade cosine": self._alignment.cosine(side, run.last, partners[rival.last]),
            "trade reworded": any(self._alignment.relation(side, r.last) for r in (run, rival)),
            "trade takes marker": bool(word.marker)
            and _marker(word) == _marker(other.words[partners[run.last]]) != _marker(there),
            **marker_features(
                _marker(side.words[right.first]), _marker(other.words[partners[left.first]])
            ),
        }
        if len(between) <= _REACH:
            verbs = [
                p for p in between if side.words[p].is_event or side.words[p].word_class == "verb"
            ]
            features["trade over verbs"] = log1p(len(verbs))
            features["trade over lacking"] = any(partners[p] < 0 for p in between)
            if len(verbs) == 1:
                features |= head_features(self._alignment.relation(side, verbs[0]))
        is_link = _marker(side.words[right.first]) in LINK_SENSES and any(
            each.tense for each in side.words[run.first : run.last + 1]
        )
        codes = word_code(side, run.last), word_code(side, rival.last)
        return Conflict(
            side.index, "link" if is_link else kind_of(word, there), word, there, codes, features
        )

    def _break_conflict(self, position: int) -> Conflict:
        """Describe two neighbours that are parted in the other text, or joined by other words."""
        side, other = self._side, self._other
        word, following = side.words[position : position + 2]
        partner, their_following = side.partners[position : position + 2]
        gap = their_following - partner
        is_padded = 1 < gap <= _REACH and all(
            p < 0 for p in other.partners[partner + 1 : their_following]
        )
        after, before = _glue(other, partner + 1), _glue(other, their_following)
        features: Features = {
            "break": 1,
            f"break glue={following.glue}": 1,
            "break in place": gap == 1,
            "break padded": is_padded,
            "break backwards": gap < 0,
            "break flipped": gap == -1,
            "break joined": following.is_joined,
            "break keeps after": after == following.glue,
            "break keeps before": before == following.glue,
            "break listed": are_listed(side, position, position + 1),
            "break loses roles": position in self.lost,
            "break next loses roles": position + 1 in self.lost,
            "break traded": self.run_of[position] in self.trades,
            "break next traded": self.run_of[position + 1] in self.trades,
        }
        if gap == 1:
            features[f"break glues={'/'.join(sorted([following.glue, before]))}"] = 1
        elif partner + 1 < other.analysis.written and other.partners[partner + 1] >= 0:
            newcomer = other.words[partner + 1]
            features["break same class after"] = newcomer.word_class == following.word_class
            features["break rejoined"] = following.is_joined and newcomer.is_joined
        if gap != 1 and their_following and other.partners[their_following - 1] >= 0:
            features["break same class before"] = (
                other.words[their_following - 1].word_class == word.word_class
            )
        codes = word_code(side, position), word_code(side, position + 1)
        return Conflict(
            side.index, kind_of(word, word), word, other.words[partner], codes, features
        )


def _glue(side: Side, position: int) -> str:
    return side.words[position].glue if position < side.analysis.written else "."


def _marker(word: Word) -> str:
    return word.marker.sense if word.marker else ""


def head_features(relations: list[float] | None) -> Features:
    """Describe a predicate that is put in other words, which may make up for a swap."""
    if not relations:
        return {}
    return {
        "head reworded": 1,
        "head opposite": relations[_OPPOSITE],
        "head converse": relations[_CONVERSE],
    }


def marker_features(ours: str, theirs: str) -> Features:
    """Describe the prepositions of "A in front of B" and of "B behind A"."""
    if ours not in prepositions.SENSES or theirs not in prepositions.SENSES:
        return {}
    is_symmetric = ours in prepositions.SYMMETRIC and theirs in prepositions.SYMMETRIC
    return {
        "turned by opposite": frozenset((ours, theirs)) in prepositions.OPPOSITES,
        "turned symmetric": is_symmetric,
        "turned the same": ours == theirs and not is_symmetric,
    }


def are_listed(side: Side, one: int, other: int) -> bool:
    """Tell whether two words are items of one list, by their roles or by the words between them."""
    first, last = sorted((one, other))
    words = side.words
    if not set(words[first].governors).isdisjoint(words[last].governors):
        return True
    glues = {part for word in words[first + 1 : last + 1][:_REACH] for part in word.glue.split()}
    has_verb = any(word.word_class == "verb" for word in words[first + 1 : last][:_REACH])
    return bool(glues) and glues <= LIST_WORDS and not has_verb


def kind_of(word: Word, rival: Word) -> Kind:
    """Name the difference of two words that trade places."""
    if word.value and rival.value:
        return "circumstance" if word.value.date or word.value.time else "quantity"
    return "roles"
