"""Each pronoun's antecedent: grammar rules candidates out, and a linear model ranks the rest."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple, Self

from ccgcomp.english.nouns import KINDS_FILE, read_kinds, shipped_kinds, write_kinds
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.english.pronouns import ANAPHORS, NEUTER, PLURAL, REFLEXIVES
from ccgcomp.english.punctuation import BEFORE_SENTENCE, OPENERS
from ccgcomp.reading.graph import Reading, Referent
from ccgcomp.reading.references.agreement import Nouns
from ccgcomp.reading.references.expletives import is_expletive
from ccgcomp.reading.references.features import Entity, Features, commands, describe, holds
from ccgcomp.reading.references.mentions import Mention, find_mentions
from ccgcomp.support.resources import is_shipped, shipped

_WEIGHTS_FILE = "weights.json"

_BEFORE, _AFTER = 40, 6  # mentions that are looked at, which keeps the cost linear
_LEAST_AGREEMENT = 0.04
_OBJECTS = ("object", "indirect-object")


def read_references(reading: Reading, resolver: Resolver | None = None) -> None:
    """Set each pronoun's `is_anaphor` and `referent`, by default by the shipped resolver."""
    if any(node.word in ANAPHORS for node in reading.tokens):
        for pronoun, _, own in (resolver or shipped_resolver()).decisions(reading):
            pronoun.noun.is_anaphor = True
            pronoun.noun.referent = Referent(own.noun, range(own.start, own.end)) if own else None


class Candidate(NamedTuple):
    mention: Mention
    entity: Entity
    features: Features


class Decision(NamedTuple):
    pronoun: Mention
    candidates: list[Candidate]
    antecedent: Mention | None
    """Never a third-person pronoun."""


class Resolver:
    """The kinds of nouns, and a weight for each feature."""

    def __init__(self, nouns: Nouns, weights: Mapping[str, float]) -> None:
        self.nouns, self.weights = nouns, weights

    @classmethod
    def open(cls, folder: Path) -> Self:
        kinds = shipped_kinds() if is_shipped(folder) else read_kinds(folder / KINDS_FILE)
        return cls(Nouns(kinds), json.loads((folder / _WEIGHTS_FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_kinds(self.nouns.kinds, folder / KINDS_FILE)
        weights = json.dumps(self.weights, indent=0, sort_keys=True)
        (folder / _WEIGHTS_FILE).write_text(weights + "\n")

    def decisions(self, reading: Reading) -> Iterator[Decision]:
        """Resolve a text's pronouns from left to right, each in the light of those before."""
        text, leaves = _Discourse(reading, self.nouns), reading.phrases.leaves
        for index, mention in enumerate(text.mentions):
            if not mention.pronoun:
                text.note(mention, text.entities[mention])
                continue
            is_empty = mention.noun.lemma == NEUTER and is_expletive(leaves, mention.head)
            candidates = [] if is_empty else text.candidates(index)
            antecedent = None
            if candidates:
                entity = self._likeliest(candidates)
                antecedent = _description(entity, mention, candidates)
                text.note(mention, entity)
            elif not is_empty:
                text.note(mention, Entity({mention.pronoun: 1}, []))
            yield Decision(mention, candidates, antecedent)

    def _likeliest(self, candidates: list[Candidate]) -> Entity:
        """Return the entity whose mentions are likeliest in all."""
        odds: dict[Entity, float] = defaultdict(float)
        for _, entity, features in candidates:
            odds[entity] += exp(sum(self.weights.get(k, 0) * x for k, x in features.items()))
        return max(odds, key=odds.__getitem__)


def _description(entity: Entity, pronoun: Mention, candidates: list[Candidate]) -> Mention | None:
    """Return an entity's latest description, unless the pronoun's sentence has only a later one."""
    latest = entity.described
    if latest and latest.sentence == pronoun.sentence:
        return latest
    later = (m for m, own, _ in candidates if own is entity and m.head > pronoun.head)
    return next(later, latest)


@cache
def shipped_resolver() -> Resolver:
    return Resolver.open(shipped("lexicon") / "pronouns")


class _Discourse:
    """The mentions of a text, and what each is known to stand for."""

    def __init__(self, reading: Reading, nouns: Nouns) -> None:
        self.mentions = find_mentions(reading)
        self.entities: dict[Mention, Entity] = {}
        named: dict[str, Entity] = {}
        for mention in self.mentions:
            if not mention.pronoun:
                before = mention.noun.before.word
                opens = before in BEFORE_SENTENCE or before in OPENERS - {"("}
                name = [] if nouns.is_common(mention, opens) else mention.name
                entity = Entity(nouns.agreement(mention, name), name)
                self.entities[mention] = self._merged(mention, entity, named)

    def _merged(self, mention: Mention, entity: Entity, named: dict[str, Entity]) -> Entity:
        """Return the known entity that a name repeats or that an apposition describes, if any."""
        name = entity.name
        known = named.get(" ".join(name[-2:]))
        if known is None and mention.renames:
            known = self.entities[mention.renames]
            if name:
                both = {
                    k: (x * known.agreement.get(k, 0)) ** 0.5 for k, x in entity.agreement.items()
                }
                if max(both.values()) < 0.3:
                    known = None  # the members of a list
                else:
                    known.name, known.agreement = name, both
        entity = known or entity
        if name:
            named.update(dict.fromkeys([" ".join(name[-2:]), *name[-2:]], entity))
        return entity

    def _is_part_of(self, pronoun: Mention, mention: Mention) -> bool:
        """Tell whether a pronoun is in a mention, or opens its "of" phrase: "half of its staff"."""
        is_after_of = pronoun.head == mention.end + 1 and pronoun.noun.before.lemma == GENITIVE
        return is_after_of or mention.start <= pronoun.head < mention.end

    def note(self, mention: Mention, entity: Entity) -> None:
        """Record that a mention stands for an entity."""
        self.entities[mention] = entity
        entity.mentions.append(mention)
        if not mention.pronoun and (mention.name or not entity.name or not entity.described):
            entity.described = mention

    def candidates(self, index: int) -> list[Candidate]:
        """Return the mentions that the pronoun at an index could stand for, the nearest first."""
        pronoun = self.mentions[index]
        assert pronoun.pronoun
        before = self.mentions[max(0, index - _BEFORE) : index][::-1]
        after = self.mentions[index + 1 : index + 1 + _AFTER]
        mentions = [
            mention
            for mention in [*before, *(each for each in after if _may_follow(each, pronoun))]
            if mention in self.entities
            and self.entities[mention].agreement.get(pronoun.pronoun, 0) >= _LEAST_AGREEMENT
            and not self._is_part_of(pronoun, mention)
        ]
        local = {self.entities[m] for m in mentions if _are_coarguments(m, pronoun)}
        if pronoun.noun.word in REFLEXIVES:
            mentions = [m for m in mentions if self.entities[m] in local] or mentions
        else:
            mentions = [m for m in mentions if self.entities[m] not in local]
        return [
            Candidate(m, self.entities[m], describe(pronoun, m, self.entities[m], rank))
            for rank, m in enumerate(mentions)
        ]


def _are_coarguments(mention: Mention, pronoun: Mention) -> bool:
    """Tell whether a mention is the subject of a verb that governs the pronoun."""
    if mention.is_conjunct and pronoun.pronoun == PLURAL:
        return False
    return any(
        mention.roles.get(verb) == "subject"
        and (role in _OBJECTS or pronoun.noun.word in REFLEXIVES)
        for verb, role in pronoun.roles.items()
    )


def _may_follow(mention: Mention, pronoun: Mention) -> bool:
    """Tell whether a later mention is placed as in "before she left, Anna sang"."""
    if mention.sentence != pronoun.sentence or mention.function not in ("subject", "possessor"):
        return False
    is_below = commands(pronoun, mention) or holds(pronoun, mention)
    return not is_below and (pronoun.depth > mention.depth or pronoun.function != "subject")
