"""What the ranker knows of a pronoun and one candidate for its antecedent."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import log

from ccgcomp.english.prepositions import COMMONEST
from ccgcomp.english.pronouns import GENDERED, PLURAL
from ccgcomp.reading.references.mentions import Mention
from ccgcomp.syntax.category import S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.phrases import Phrase

Features = dict[str, float]

_REACH = 12  # steps above a phrase, within which its clause is sought


@dataclass(eq=False)
class Entity:
    """Someone or something, with the mentions of it so far."""

    agreement: dict[str, float]
    """How well each of "he", "she", "it" and "they" suits it."""
    name: list[str]
    mentions: list[Mention] = field(default_factory=list)
    described: Mention | None = None
    """Its latest mention that is no pronoun."""


def commands(mention: Mention, other: Mention) -> bool:
    """Tell whether the phrase beside a mention holds the other: whether it c-commands it."""
    scope = mention.whole.parent
    if scope and scope.combinator is Combinator.RAISING:
        scope = _clause(scope)
    if scope is None or mention.sentence != other.sentence or len(scope.children) > 2:
        return False
    return scope.start <= other.head < scope.start + scope.size and not holds(mention, other)


def holds(mention: Mention, other: Mention) -> bool:
    """Tell whether the other is among the words of a mention, or of its modifiers."""
    return mention.whole.start <= other.head < mention.whole.start + mention.whole.size


def _clause(phrase: Phrase) -> Phrase | None:
    for _ in range(_REACH):
        if phrase.category.bare is S or not phrase.parent:
            break
        phrase = phrase.parent
    return phrase


def describe(pronoun: Mention, candidate: Mention, entity: Entity, rank: int) -> Features:
    """Return the features of a candidate that has `rank` others between it and the pronoun."""
    assert pronoun.pronoun
    sentences = min(pronoun.sentence - candidate.sentence, 3)
    where = ("same", "last", "earlier", "earlier")[sentences]
    own = pronoun.function if pronoun.function in ("subject", "possessor") else "object"
    function, agreement = candidate.function, entity.agreement[pronoun.pronoun]
    level = "embedded" if candidate.depth else "main"
    flags = [
        f"sentences={sentences}",
        f"sentences={sentences} pronoun={own}",
        f"function={function}",
        f"function={function} {where}",
        f"function={function} pronoun={own}",
        f"function={function} {level}",
        f"rank={min(rank, 3)}",
    ]
    is_command = commands(candidate, pronoun)
    conditions = {
        "after": candidate.head > pronoun.head,
        f"after pronoun={own}": candidate.head > pronoun.head,
        f"commands pronoun={own}": is_command,
        f"commands function={function}": is_command,
        f"holds pronoun={own}": holds(candidate, pronoun),
        f"rank=0 {where} pronoun={own}": rank == 0,
        f"is agent pronoun={own}": "subject" in candidate.roles.values(),
        "both patients": all("object" in each.roles.values() for each in (pronoun, candidate)),
        f"opens sentence {where}": candidate.whole.start == candidate.sentence_start,
        "same governor": bool(candidate.governor) and candidate.governor == pronoun.governor,
        "was subject": any(each.function == "subject" for each in entity.mentions[-4:]),
        "was pronoun": any(each.pronoun for each in entity.mentions[-4:]),
        f"after function={function} {level}": candidate.head > pronoun.head,
        "conjunct": candidate.is_conjunct and pronoun.pronoun != PLURAL,
        "conjoined": pronoun.is_conjunct and candidate.is_conjunct and rank == 0,
        "and between": 0 < pronoun.start - candidate.end <= 1 and own == "possessor",
        "brackets": candidate.in_brackets and not pronoun.in_brackets,
        "both in brackets": candidate.in_brackets and pronoun.in_brackets and not sentences,
        "is pronoun": bool(candidate.pronoun),
        "is name": bool(entity.name) and pronoun.pronoun in GENDERED,
        "one word": len(candidate.name) == 1 and pronoun.pronoun in GENDERED,
        f"governor={candidate.governor}": candidate.governor in COMMONEST,
        f"pronoun embedded {where} function={function}": pronoun.depth > candidate.depth,
    }
    features = dict.fromkeys([*flags, *filter(conditions.get, conditions)], 1.0)
    return features | {
        "agreement": agreement,
        "log agreement": log(agreement),
        "log words": log(1 + abs(pronoun.head - candidate.head)),
        f"log words {where} pronoun={own}": log(1 + abs(pronoun.head - candidate.head)),
        "log mentions": log(len(entity.mentions) or 1),
    }
