"""Conflicts of structure: words that keep their counterparts, but not their roles or places.

A parse can be wrong, so word order is a second witness, and each says what the other saw.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import log1p
from typing import NamedTuple

from ccgcomp.comparison import english
from ccgcomp.comparison.agreement import RELATIONS, TRAITS
from ccgcomp.comparison.alignment import Alignment, Side
from ccgcomp.comparison.analysis import CORE_ROLES
from ccgcomp.comparison.conflicts import Conflict, Features, translated, word_code
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.words import Word

_SYMMETRY = [TRAITS.index(name) for name in ("symmetric", "symmetric with", "reciprocal")]
_OPPOSITE, _CONVERSE = RELATIONS.index("opposite"), RELATIONS.index("converse")
_LIST_GLUE = english.COORDINATORS | {"as", "well"}
_REACH = 12  # words between two that trade places, past which those between are not read


class Run(NamedTuple):
    """Words that follow one another in both texts, with the same function words between."""

    first: int
    last: int


class StructureConflicts:
    """Finds the conflicts of one text's roles and word order with the other's."""

    def __init__(self, alignment: Alignment, side: Side, other: Side) -> None:
        self._alignment, self._side, self._other = alignment, side, other
        self._runs = self._find_runs()
        self._run_of = {p: run for run in self._runs for p in range(run.first, run.last + 1)}
        self._trades = dict(self._find_trades())
        self._lost: set[int] = set()
        """The words that have a role which their counterparts lack."""

    def __iter__(self) -> Iterator[Conflict]:
        side = self._side
        for position, word in enumerate(side.words):
            if side.partners[position] >= 0:
                for role, governor in word.governors:
                    if side.partners[governor] >= 0 and not self._holds(governor, role, position):
                        self._lost.add(position)
                        yield self._role_conflict(governor, role, position)
        for run, (rival, features) in self._trades.items():
            yield self._trade_conflict(run, rival, features)
        for run in self._runs:
            if run.last + 1 in self._run_of:
                yield self._break_conflict(run.last)

    def _holds(self, governor: int, role: str, position: int) -> bool:
        """Tell whether the other text has a role too, between these words or their namesakes."""
        side, other = self._side, self._other
        if (role, side.partners[governor]) in other.words[side.partners[position]].governors:
            return True
        head, triples = translated(side, other, governor), other.analysis.triples
        keys = translated(side, other, position), *side.analysis.keys_of(position)[1:]
        return any((head, role, key) in triples for key in keys)

    def _role_conflict(self, governor: int, role: str, position: int) -> Conflict:
        side, other = self._side, self._other
        word, head = side.words[position], side.words[governor]
        partner, their_governor = side.partners[position], side.partners[governor]
        counterpart, their_head = other.words[partner], other.words[their_governor]
        features: Features = {"role": 1, f"role={_broad(role)}": 1}
        new_role = next((r for r, p in counterpart.governors if p == their_governor), None)
        back_role = next((r for r, p in their_head.governors if p == partner), None)
        if not (new_role or back_role):
            implied = other.analysis.implied
            new_role = next((r for g, r, p in implied if (g, p) == (their_governor, partner)), None)
            back_role = next(
                (r for g, r, p in implied if (p, g) == (their_governor, partner)), None
            )
        if new_role:
            roles = "/".join(sorted(map(_broad, (role, new_role))))
            features |= {"role changed": 1, f"role changed={roles}": 1}
        elif back_role:
            roles = "/".join(sorted(map(_broad, (role, back_role))))
            features |= {"reversed": 1, f"reversed={roles}": 1, **_marker_features(role, back_role)}
        else:
            ties = {p for _, p in counterpart.governors + counterpart.dependants}
            is_near = any(p in ties for _, p in their_head.governors + their_head.dependants)
            features |= {"detached": 1, "still near": is_near}

        # Another word may have taken this one's role, or this one may have it under another head.
        there = counterpart
        for their_role, rival in their_head.dependants:
            origin = other.partners[rival]
            if (
                their_role == role
                and origin >= 0
                and (role, governor) not in side.words[origin].governors
            ):
                old = {(r, side.partners[p]) for r, p in side.words[origin].governors}
                is_mutual = not old.isdisjoint(counterpart.governors)
                if is_mutual or "mutual" not in features:
                    there = other.words[rival]
                    features |= {"role taken": 1, "mutual" if is_mutual else "one way": 1}
                    features["rival coordinated"] = _are_listed(side, position, origin)
                    features["rival same class"] = there.word_class == word.word_class
                    features["rival cosine"] = self._cosine(position, rival)
                    features["rival reworded"] = bool(self._alignment.relation(other, rival))
        for their_role, new_head in counterpart.governors:
            origin = other.partners[new_head]
            if their_role == role and origin >= 0 and (role, origin) not in word.governors:
                features["new head"] = 1
                features["heads coordinated"] = _are_listed(side, governor, origin)
                features["heads related"] = any(
                    p == origin for _, p in head.governors + head.dependants
                )
        if relations := self._alignment.relation(side, governor):
            features |= {"head reworded": 1, "head opposite": relations[_OPPOSITE]}
            features["head converse"] = relations[_CONVERSE]
        if "mutual" in features and new_role:
            features["symmetry"] = self._symmetry(governor, "with" in (role, new_role))
            features["mutual with"] = not english.SYMMETRIC_MARKERS.isdisjoint((role, new_role))
        run = self._run_of.get(position)
        features |= {
            "reworded": bool(self._alignment.relation(side, position)),
            "same run": run is not None and run == self._run_of.get(governor),
            "same order": (position < governor) == (partner < their_governor),
            "same glue": word.glue == counterpart.glue,
            "traded": run in self._trades,
            "head traded": self._run_of.get(governor) in self._trades,
            "distance": log1p(abs(position - governor)) / 2,
            "their distance": log1p(abs(partner - their_governor)) / 2,
            "other roles": log1p(len(word.governors) - 1),
            "repeated": len(side.analysis.by_key[word.key]) + len(side.analysis.by_key[head.key])
            > 2,
        }
        kind = _kind(word, there) if role not in english.LINKS or not word.is_event else "link"
        if back_role and not new_role and there is counterpart:
            there = their_head
        codes = word_code(side, position), word_code(side, governor)
        return Conflict(side.index, kind, word, there, codes, features, is_structural=True)

    def _cosine(self, position: int, theirs: int) -> float:
        pair = (theirs, position) if self._side.index else (position, theirs)
        return self._alignment.cosines[pair]

    def _symmetry(self, position: int, is_with: bool) -> float:
        """Return how surely a predicate says the same with its two parties swapped."""
        bare, accompanied, reciprocal = self._side.analysis.features[position, _SYMMETRY].tolist()
        return (accompanied if is_with else bare) * (1 + reciprocal)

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
        lost = [any(p in self._lost for p in range(r.first, r.last + 1)) for r in (run, rival)]
        features |= {
            "trade": 1,
            f"trade fits={fits}": 1,
            f"trade glue={glue}": 1,
            "trade keeps glue": glue == their_glue,
            "trade adjacent": not between,
            "trade joined": not between and not glue,
            "trade listed": _are_listed(side, left.last, right.first),
            "trade distance": log1p(len(between)) / 2,
            "trade length": log1p(run.last - run.first),
            "trade unequal": log1p(abs(run.last - run.first - rival.last + rival.first)),
            "trade loses roles": sum(lost) / 2,
            "trade same class": word.word_class == there.word_class,
            "trade cosine": self._cosine(run.last, partners[rival.last]),
            "trade reworded": any(self._alignment.relation(side, r.last) for r in (run, rival)),
            "trade takes marker": bool(word.marker)
            and _marker(word) == _marker(other.words[partners[run.last]]) != _marker(there),
            **_marker_features(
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
                features["symmetry"] = self._symmetry(verbs[0], glue.endswith("with"))
                if relations := self._alignment.relation(side, verbs[0]):
                    features["head opposite"] = relations[_OPPOSITE]
                    features["head converse"] = relations[_CONVERSE]
        is_link = _marker(side.words[right.first]) in english.LINKS and any(
            each.tense for each in side.words[run.first : run.last + 1]
        )
        codes = word_code(side, run.last), word_code(side, rival.last)
        return Conflict(
            side.index, "link" if is_link else _kind(word, there), word, there, codes, features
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
            "break listed": _are_listed(side, position, position + 1),
            "break loses roles": position in self._lost,
            "break next loses roles": position + 1 in self._lost,
            "break traded": self._run_of[position] in self._trades,
            "break next traded": self._run_of[position + 1] in self._trades,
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
        if gap == 1 and {following.glue, before} == {"and", "or"}:
            return Conflict(
                side.index, "link", following, other.words[their_following], codes, features
            )
        return Conflict(side.index, _kind(word, word), word, other.words[partner], codes, features)


def _broad(role: str) -> str:
    """Return a role, with all but the commonest prepositions as one."""
    if role in CORE_ROLES or role in ("modifier", "of", "by", "to", "from", "with"):
        return role
    return "link" if role in english.LINKS else "preposition"


def _glue(side: Side, position: int) -> str:
    return side.words[position].glue if position < side.analysis.written else "."


def _marker(word: Word) -> str:
    return word.marker.sense if word.marker else ""


def _marker_features(ours: str, theirs: str) -> Features:
    """Describe the prepositions of "A in front of B" and of "B behind A"."""
    if ours not in english.MARKERS or theirs not in english.MARKERS:
        return {}
    is_symmetric = ours in english.SYMMETRIC_MARKERS and theirs in english.SYMMETRIC_MARKERS
    return {
        "turned by opposite": frozenset((ours, theirs)) in english.OPPOSITE_MARKERS,
        "turned symmetric": is_symmetric,
        "turned the same": ours == theirs and not is_symmetric,
    }


def _are_listed(side: Side, one: int, other: int) -> bool:
    """Tell whether two words are items of one list, by their roles or by the words between them."""
    first, last = sorted((one, other))
    words = side.words
    if not set(words[first].governors).isdisjoint(words[last].governors):
        return True
    glues = {part for word in words[first + 1 : last + 1][:_REACH] for part in word.glue.split()}
    has_verb = any(word.word_class == "verb" for word in words[first + 1 : last][:_REACH])
    return bool(glues) and glues <= _LIST_GLUE and not has_verb


def _kind(word: Word, rival: Word) -> Kind:
    if word.value and rival.value:
        return "circumstance" if word.value.date or word.value.time else "quantity"
    return "roles"
