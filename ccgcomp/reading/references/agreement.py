"""Which of "he", "she", "it" and "they" can stand for a noun phrase."""

from ccgcomp.english.determiners import DEFINITE
from ccgcomp.english.inflection import is_plural
from ccgcomp.english.nouns import Kind, Kinds
from ccgcomp.english.pronouns import (
    FEMALE_TITLES,
    FEMININE,
    INDEFINITE_PERSONS,
    MALE_TITLES,
    MASCULINE,
    NEUTER,
    PARTICIPANTS,
    PLURAL,
)
from ccgcomp.reading.references.mentions import Mention
from ccgcomp.syntax.category import NP

_TITLES = dict.fromkeys(MALE_TITLES, 0.0) | dict.fromkeys(FEMALE_TITLES, 1.0)
_ONE_PERSON_AS_THEY = 0.05
_UNKNOWN_NAME = Kind(0.6, 0.5, 0.5, 0.1)
_UNKNOWN_NOUN = Kind(0.02, 0.5, 0.8, 0.0)


class Nouns:
    """Judges mentions by the kinds of their words."""

    def __init__(self, kinds: Kinds) -> None:
        self.kinds = kinds

    def is_common(self, mention: Mention, opens_sentence: bool) -> bool:
        """Tell whether a mention is no name, though it may have a capital to start a sentence."""
        name, lemma = mention.name, mention.noun.lemma
        if not name or lemma in INDEFINITE_PERSONS:
            return True
        is_noun = lemma in self.kinds or is_plural(lemma, lemma)
        is_inflected = lemma != name[-1].lower()
        own, common = self.kinds.get(name[-1]), self.kinds.get(lemma)
        is_title = own and common and len(name) == 1 and common.person > max(own.person, 0.5)
        return opens_sentence and is_noun and bool(is_inflected or not own or is_title)

    def agreement(self, mention: Mention, name: list[str]) -> dict[str, float]:
        """Return how well each pronoun suits a mention with this name, from 0 to 1."""
        noun = mention.noun
        if mention.is_group or (not name and noun.is_plural):
            return {PLURAL: 1}
        if noun.lemma in PARTICIPANTS and len(mention.nodes) == 1:
            return {noun.lemma: 1}
        if noun.lemma in INDEFINITE_PERSONS:
            return {MASCULINE: 0.5, FEMININE: 0.5, PLURAL: 1}
        if name:
            first = mention.nodes[0]
            has_article = first.category.target.bare is NP and first.lemma == DEFINITE
            kind = self._of_name(name, has_article and len(mention.nodes) == len(name) + 1)
        else:
            kind = self.kinds.get(noun.lemma.rpartition("-")[2], _UNKNOWN_NOUN)
        return {
            MASCULINE: kind.person * min(1, 2 * (1 - kind.female)),
            FEMININE: kind.person * min(1, 2 * kind.female),
            NEUTER: kind.thing,
            PLURAL: max(kind.collective, _ONE_PERSON_AS_THEY * kind.person),
        }

    def _of_name(self, name: list[str], has_article: bool) -> Kind:
        """Judge a name's kind by its last word, and a person's gender by its first."""
        last = self.kinds.get(name[-1]) or _UNKNOWN_NAME
        common = self.kinds.get(name[-1].lower())
        if has_article:
            return common or last._replace(person=last.person / 5, thing=max(last.thing, 0.8))
        if (female := _TITLES.get(name[0].lower().rstrip("."))) is not None:
            return Kind(1, female, 0, 0)
        if len(name) == 1:
            return last
        first = self.kinds.get(name[0]) or _UNKNOWN_NAME
        given = self.kinds.get(name[-2]) or first  # after a title
        person = (max(first.person, given.person) + last.person) / 2
        female = max(first.female, given.female, key=lambda share: abs(share - 0.5))
        female = max(first.female, given.female) if len(name) > 2 else female
        return Kind(person, female, (first.thing + last.thing) / 2, last.collective)
