"""The phrases that gapping leaves of a clause, and their counterparts in the clause before."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ccgcomp.english import elision, prepositions, pronouns
from ccgcomp.english.connectives import JUNCTIONS
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.nouns import TIMES
from ccgcomp.english.punctuation import BEFORE_APPOSITION
from ccgcomp.syntax.category import ADVERB, DETERMINER, NP, VP, Functor, N, S, taking
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.copies import MOST_WORDS, Copier, Uncopyable
from ccgcomp.syntax.ellipsis.predicates import animacy, head_word, is_name, is_plural
from ccgcomp.syntax.phrases import Phrase, applied, step

_SENTENCE_ADVERB = Functor(S, "\\", S)


class Remnant(NamedTuple):
    """A noun phrase, a predicate with no tense, or an adverb."""

    phrase: Phrase
    word: Phrase | None = None
    """Its preposition, or an article that the parser did not join to its noun."""

    @property
    def preposition(self) -> Phrase | None:
        return None if self.word is None or self.word.lemma in ARTICLES else self.word

    @property
    def is_nominal(self) -> bool:
        is_adverb = self.phrase.head_noun.lemma in pronouns.ADVERBIAL and not self.word
        return self.phrase.category.target.bare in (N, NP) and not is_adverb

    def echoes(self, words: Sequence[Phrase]) -> bool:
        """Tell whether a clause with these words has a phrase of just this kind."""
        if self.preposition:
            noun = _object_of(self.preposition.lemma, words)
            is_alike = noun is not None and is_name(noun) == is_name(self.phrase)
            return is_alike and self.preposition.lemma != prepositions.GENITIVE
        feature = self.phrase.category.target.feature
        return self.is_nominal or any(word.category.target.feature == feature for word in words)

    def noun_phrase(self) -> Phrase:
        phrase = self.phrase
        if phrase.category.arguments:
            phrase = phrase.recast(N)
        if self.word and not self.preposition:
            return applied(self.word.recast(DETERMINER), phrase)
        return step(NP, phrase) if phrase.category.bare is N else phrase


def split_remnants(scope: Phrase, start: int, end: int) -> list[Remnant]:
    """Return the remnants that some tokens of a phrase are, or none if they are anything else."""
    remnants, word = [], None
    for part in _parts(scope, start, end):
        category = part.category
        if part.leaf and part.leaf.is_punctuation:
            continue
        takes_noun = category.looks_right and category.arguments[0].bare in (N, NP)
        if part.leaf and takes_noun and not category.is_verb and word is None:
            word = part
            continue
        is_adverb = category.is_modifier and category.target.bare is S
        is_noun = category.bare in (N, NP) or (category.is_modifier and not is_adverb)
        if not (is_noun or (word is None and (is_adverb or _is_predicate(part)))):
            return []
        remnants.append(Remnant(part, word))
        word = None
    return [] if word else remnants


def split_in_two(remnant: Remnant) -> list[Remnant]:
    """Return "the singer" and "behind the stage", if the parser made one noun phrase of them."""
    phrase = remnant.phrase
    if remnant.word or len(phrase.children) != 2 or phrase.is_forward or phrase.combinator:
        return []
    noun, rest = phrase.children
    others = split_remnants(rest, rest.start, rest.end)
    is_apposition = next(rest.words()).lemma in BEFORE_APPOSITION | JUNCTIONS
    return [Remnant(noun), *others] if others and not is_apposition else []


def _is_predicate(phrase: Phrase) -> bool:
    return phrase.category.bare is VP and phrase.category.target.feature not in (None, "dcl", "b")


def _parts(scope: Phrase, start: int, end: int) -> Iterator[Phrase]:
    """Yield the largest noun phrases and predicates among some tokens, and the other words."""
    waiting = [scope]
    while waiting:
        phrase = waiting.pop()
        if phrase.start >= end or phrase.end <= start:
            continue
        is_inside = start <= phrase.start and phrase.end <= end
        is_whole = phrase.category.bare in (N, NP) or _is_predicate(phrase)
        if phrase.leaf or (is_inside and is_whole):
            yield phrase
        else:
            waiting += reversed(phrase.children)


def _object_of(preposition: str, words: Sequence[Phrase]) -> Phrase | None:
    for word in reversed(words):
        match word.parent.children if word.parent and word.lemma == preposition else ():
            case [first, noun] if (
                first is word and noun.category.bare is NP and word.category.arguments
            ):
                return noun
    return None


def copy_with(copier: Copier, clause: Phrase, remnants: list[Remnant]) -> Phrase:
    """Return a copy of a clause with each remnant in place of its counterpart, or else added."""
    counterparts = _Counterparts(clause, remnants[0].phrase.start - bool(remnants[0].word))
    nouns = [each for each in remnants if each.is_nominal and not each.preposition]
    pairs: list[tuple[Remnant, Phrase | None]] = []
    for remnant in reversed(remnants):
        is_first = bool(nouns) and remnant is nouns[0]
        pairs.append((remnant, counterparts.take(remnant, is_first, is_only=len(nouns) == 1)))
    changes, added, replaced = {}, [], {old for _, old in pairs}
    for remnant, old in pairs:
        new = remnant.noun_phrase() if remnant.is_nominal else remnant.phrase
        word = remnant.preposition
        is_within = word and old and any(each in replaced for each in old.ancestors())
        if old is None or is_within:  # as "Monday" is within "$5 on Monday"
            adverb = word.recast(taking(_SENTENCE_ADVERB, NP)) if word else None
            added.append(applied(adverb, new) if adverb else new.head_noun.recast(_SENTENCE_ADVERB))
            continue
        changes[old] = new
        if word and old.parent:
            changes[old.parent.children[0]] = word.recast(old.parent.children[0].category)
        elif old.is_adjunct:
            changes[old] = new.head_noun.recast(old.category)
    copy = copier.phrase(clause, changes)
    for adverb in added:
        copy = applied(adverb, copy)
    return copy


class _Counterparts:
    """The phrases of a clause, before some token, that a remnant could take the place of."""

    def __init__(self, clause: Phrase, end: int) -> None:
        words = list(islice(clause.words(), 2 * MOST_WORDS))
        self.words = [word for word in words if word.start < end]
        verb = next((word.start for word in self.words if word.category.is_verb), 0)
        nouns = [each for each in _largest_nouns(clause) if each.start < end]
        self.obliques = [each for each in nouns if each.start > verb and _is_oblique(each)]
        bare = [each for each in nouns if not _is_oblique(each)]
        self.subject = next((each for each in reversed(bare) if each.start < verb), None)
        self.objects = [each for each in bare if each.start > verb]

    def take(self, remnant: Remnant, may_be_subject: bool, is_only: bool) -> Phrase | None:
        """Return the counterpart of a remnant, or None for an adjunct that has none."""
        if remnant.preposition:
            noun = _object_of(remnant.preposition.lemma, self.words)
            alike = [x for x in self.obliques if _is_time(x) == _is_time(remnant.phrase)]
            noun = noun or (alike[-1] if alike else None)
            self.obliques = [each for each in self.obliques if each is not noun]
            return noun
        if remnant.is_nominal:
            return self._noun(remnant, may_be_subject, is_only)
        if not _is_predicate(remnant.phrase):
            alike = [
                w
                for w in self.words
                if w.category.bare is ADVERB and w.lemma not in elision.STRIPPING
            ]
            return alike[-1] if alike else None
        return self._predicate(remnant.phrase)

    def _noun(self, remnant: Remnant, may_be_subject: bool, is_only: bool) -> Phrase:
        others = self.objects[::-1] + self.obliques[::-1]
        if may_be_subject and self.subject:
            rivals = [self.subject, *others] if is_only else [self.subject]
            if len(rivals) == 1:
                return self.subject
            return max(rivals, key=lambda old: _likeness(remnant, old, old is self.subject))
        if not others:
            raise Uncopyable
        self.objects, self.obliques = (
            [x for x in xs if x is not others[0]] for xs in (self.objects, self.obliques)
        )
        return others[0]

    def _predicate(self, phrase: Phrase) -> Phrase:
        """Return the predicate of the same form: with the same verb if any is, or the last."""
        alike = []
        for word in self.words:
            above = (p for p in [word, *islice(word.ancestors(), 3)] if _is_predicate(p))
            old = next(above, None)
            if old and old.category.target is word.category.target is phrase.category.target:
                alike.append(old)
        if not alike:
            raise Uncopyable
        lemma = head_word(phrase).lemma
        return next((old for old in alike if head_word(old).lemma == lemma), alike[-1])


def _largest_nouns(clause: Phrase) -> Iterator[Phrase]:
    waiting = [clause]
    for _ in range(8 * MOST_WORDS):
        if not waiting:
            return
        phrase = waiting.pop()
        if phrase.category.bare is NP:
            yield phrase
        else:
            waiting += reversed(phrase.children)


def _is_oblique(noun: Phrase) -> bool:
    parent = noun.parent
    if not parent or parent.combinator is not Combinator.APPLICATION or not parent.is_forward:
        return False
    functor = parent.functor_first[0]
    return functor.leaf is not None and functor.category.target.feature in (None, "X")


def _is_time(noun: Phrase) -> bool:
    lemma = noun.head_noun.lemma
    return lemma in TIMES or lemma.isdigit()


def _likeness(remnant: Remnant, old: Phrase, is_subject: bool) -> float:
    """Score how like an earlier noun phrase a remnant is, in form and in kind."""
    new, lemma = remnant.phrase, remnant.phrase.head_noun.lemma
    first = (remnant.word or next(new.words())).lemma
    score = 2 * (is_name(new) == is_name(old)) + (is_plural(new) == is_plural(old)) / 2
    score += first in ARTICLES and first == next(old.words()).lemma
    score += 3 * (_is_time(new) == _is_time(old)) - _is_oblique(old) / 4
    score += is_subject / 2 - 3 * abs(animacy(new) - animacy(old))
    if lemma in pronouns.ACCUSATIVE and not is_subject:
        score += 1
    return score + 3 * (is_subject and lemma in pronouns.SUBJECTS - pronouns.CASELESS)
