"""Conflicts of structure: words that keep their counterparts, but not their roles or places."""

from __future__ import annotations

from collections.abc import Iterator, Set
from math import log1p

from ccgcomp.comparison.agreement import SYMMETRIES, TRAITS
from ccgcomp.comparison.alignment import Alignment, Side
from ccgcomp.comparison.conflicts import Conflict, Features, translated, word_code
from ccgcomp.comparison.order import (
    WordOrder,
    are_listed,
    head_features,
    kind_of,
    marker_features,
)
from ccgcomp.english import auxiliaries, prepositions
from ccgcomp.english.connectives import LINK_SENSES
from ccgcomp.english.prepositions import COMITATIVE, DATIVE, SOURCE
from ccgcomp.reading.graph import CORE_ROLES
from ccgcomp.reading.knowledge import word_classes

_SYMMETRY = [TRAITS.index(name) for name in SYMMETRIES]
_PARTIES = "subject", "object", COMITATIVE, DATIVE, SOURCE


class StructureConflicts:
    """Finds the conflicts of one text's roles and word order. Each says what the other saw."""

    def __init__(self, alignment: Alignment, side: Side, other: Side) -> None:
        self._alignment, self._side, self._other = alignment, side, other
        self._order = WordOrder(alignment, side, other)
        self.symmetric = set(self._symmetric_parties())

    def __iter__(self) -> Iterator[Conflict]:
        side = self._side
        excused = {p for p, word in enumerate(side.words) if word.is_auxiliary}
        excused -= {p for p in excused if self._forbids_in_both(p)}
        excused.update(self.symmetric, side.turned)
        movable = [p for verb in side.turned for p in self._with_dependants([verb])]
        for position, word in enumerate(side.words):
            for role, governor in word.governors if side.partners[position] >= 0 else ():
                is_bound = side.partners[governor] >= 0 and governor not in excused
                if not is_bound or self._holds(governor, role, position):
                    continue
                if role in prepositions.MUTUAL_PLACES and self._holds(position, role, governor):
                    movable += position, governor
                else:
                    self._order.lost.add(position)
                    yield self._role_conflict(governor, role, position)
        if not self._order.lost:
            movable += self._listed()
        yield from self._order.conflicts(excused.union(movable))

    def _forbids_in_both(self, position: int) -> bool:
        """Tell whether both texts have an auxiliary with parties of its own, as "forbid" is."""
        side, partner = self._side, self._side.partners[position]
        words = side.words[position], self._other.words[partner] if partner >= 0 else None
        return all(
            word
            and {"subject", "object"} <= {role for role, _ in word.dependants}
            and any(auxiliaries.FORBIDDEN in each.words[p].modality for _, p in word.dependants)
            for each, word in zip((side, self._other), words, strict=True)
        )

    def _listed(self) -> Iterator[int]:
        """Yield the words that share a role with another, as the items of a list do."""
        for word in self._side.words:
            if len(word.dependants) > 1:
                roles = [role for role, _ in word.dependants if role in CORE_ROLES]
                yield from (p for role, p in word.dependants if roles.count(role) > 1)

    def _symmetric_parties(self) -> Iterator[int]:
        """Yield the words of "A met B" where the other text has "B met A"."""
        side, other = self._side, self._other
        for position, word in enumerate(side.words if self._order.trades else ()):
            if len(word.dependants) < 2 or side.partners[position] < 0:
                continue
            counterpart = other.words[side.partners[position]]
            ours = {r: p for r, p in word.dependants if r in _PARTIES}
            theirs = {r: other.partners[p] for r, p in counterpart.dependants if r in _PARTIES}
            is_swapped = ours != theirs and set(ours.values()) == set(theirs.values())
            if not (is_swapped and len(ours) == 2 and ours.keys() == theirs.keys()):
                continue
            if self._is_symmetric(position, ours.keys()):
                yield from (position, *self._with_dependants(list(ours.values())))

    def _with_dependants(self, heads: list[int]) -> list[int]:
        """Extend some words to their whole phrases."""
        for member in heads:
            heads += [p for _, p in self._side.words[member].dependants if p not in heads]
        return heads

    def _is_symmetric(self, position: int, roles: Set[str]) -> bool:
        """Tell whether a predicate surely says the same with its two parties swapped."""
        classes, key = word_classes(), self._side.words[position].key
        listed = classes.symmetric if "object" in roles else classes.symmetric_with_preposition
        if key in listed and "subject" in roles:
            return True
        traits = self._side.analysis.features[position, _SYMMETRY].tolist()
        bare, accompanied, reciprocal, collective = traits
        if roles == {
            "subject",
            COMITATIVE,
        }:  # the corpus tells of a verb new to the teacher
            return accompanied > 0.3 or (not (bare or accompanied) and reciprocal + collective > 0)
        if roles == {"subject", DATIVE} and self._side.words[position].word_class == "adjective":
            return bare > 0.7
        return bare > 0.55 and collective > 0.25 and collective + reciprocal > 0.45

    def _holds(self, governor: int, role: str, position: int) -> bool:
        """Tell whether the other text has a role too, between these words or their namesakes."""
        side, other = self._side, self._other
        if (role, side.partners[governor]) in other.words[side.partners[position]].governors:
            return True
        keys = translated(side, other, position), *side.analysis.keys_of(position)[1:]
        is_held = other.analysis.has_role(translated(side, other, governor), role, keys)
        return is_held and not self._is_regrouped(governor, role, position)

    def _is_regrouped(self, verb: int, role: str, position: int) -> bool:
        """Tell whether a repeated verb has two of its arguments in the other text, but apart.

        So it is with "sued" in "A sued B and C sued D" and "A sued D and C sued B".
        """
        side, other = self._side, self._other
        namesakes = other.analysis.by_key.get(translated(side, other, verb), ())
        if side.words[verb].word_class != "verb" or len(namesakes) < 2:
            return False

        def givers(own: str, argument: int) -> set[int]:
            key = translated(side, other, argument)
            return {
                namesake
                for namesake in namesakes
                for theirs, filler in other.words[namesake].dependants
                if theirs == own and key in other.analysis.keys_of(filler)
            }

        ours = givers(role, position)
        siblings = (givers(r, p) for r, p in side.words[verb].dependants if r != role)
        return bool(ours) and any(each and ours.isdisjoint(each) for each in siblings)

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
            features |= {"reversed": 1, f"reversed={roles}": 1, **marker_features(role, back_role)}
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
                    features["rival coordinated"] = are_listed(side, position, origin)
                    features["rival same class"] = there.word_class == word.word_class
                    features["rival cosine"] = self._alignment.cosine(side, position, rival)
                    features["rival reworded"] = bool(self._alignment.relation(other, rival))
        for their_role, new_head in counterpart.governors:
            origin = other.partners[new_head]
            if their_role == role and origin >= 0 and (role, origin) not in word.governors:
                features["new head"] = 1
                features["heads coordinated"] = are_listed(side, governor, origin)
                features["heads related"] = any(
                    p == origin for _, p in head.governors + head.dependants
                )
        features |= head_features(self._alignment.relation(side, governor))
        if "mutual" in features and new_role:
            features["mutual with"] = not prepositions.SYMMETRIC.isdisjoint((role, new_role))
        run = self._order.run_of.get(position)
        features |= {
            "reworded": bool(self._alignment.relation(side, position)),
            "same run": run is not None and run == self._order.run_of.get(governor),
            "same order": (position < governor) == (partner < their_governor),
            "same glue": word.glue == counterpart.glue,
            "traded": run in self._order.trades,
            "head traded": self._order.run_of.get(governor) in self._order.trades,
            "distance": log1p(abs(position - governor)) / 2,
            "their distance": log1p(abs(partner - their_governor)) / 2,
            "other roles": log1p(len(word.governors) - 1),
            "repeated": len(side.analysis.by_key[word.key]) + len(side.analysis.by_key[head.key])
            > 2,
        }
        kind = kind_of(word, there) if role not in LINK_SENSES or not word.is_event else "link"
        if back_role and not new_role and there is counterpart:
            there = their_head
        codes = word_code(side, position), word_code(side, governor)
        return Conflict(side.index, kind, word, there, codes, features, is_structural=True)


def _broad(role: str) -> str:
    """Return a role, with all but the commonest prepositions as one."""
    if role in CORE_ROLES or role == "modifier" or role in prepositions.GRAMMATICAL:
        return role
    return "link" if role in LINK_SENSES else "preposition"
