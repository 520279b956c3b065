"""Gapping and stripping: "Anna eats apples and Ben pears", "Anna sings, and Ben too".

What remains of the second clause is found by its words, whatever categories join them, and the
clause is read as a copy of the first with those remnants in place of their counterparts.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ccgcomp.english import elision, negation, prepositions, pronouns
from ccgcomp.english.connectives import ALTERNATIVE, CONJUNCTIONS, JUNCTIONS
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.nouns import TIMES, names_person
from ccgcomp.english.prepositions import PREPOSITIONS
from ccgcomp.english.punctuation import BEFORE_APPOSITION, STOPS
from ccgcomp.syntax.category import ADVERB, CONJ, DETERMINER, NP, VP, Functor, N, S, taking
from ccgcomp.syntax.combinators import SERIES, Combinator
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.ellipsis.copies import MOST_WORDS, REACH, Copier, Uncopyable, wording
from ccgcomp.syntax.ellipsis.predicates import (
    animacy,
    head_word,
    is_name,
    is_plural,
    preposition_of,
)
from ccgcomp.syntax.phrases import Leaves, Phrase, Resolution, applied, step

_LONGEST = 10  # words of remnants that the parser did not take for such
_NOUN_STARTS = (N, NP, DETERMINER)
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


def resolve_conjunct(resolution: Resolution, index: int) -> None:
    """Copy a clause for the phrases with no verb that a conjunction joins to it."""
    leaves = resolution.leaves
    category = leaves[index].category
    if (
        category.target is S
        and category.arguments[-1:] == (S,)
        and not _takes_clause(leaves[index])
    ):
        conjunct = _conjunct(resolution.words[index])
        if conjunct and conjunct.size <= 2 * _LONGEST:
            _resolve(resolution, index, _with_marker(leaves, index + conjunct.size))
    elif category.is_punctuation:
        if _is_name_and_noun(leaves, index + 1) and leaves.ends_clause(index + 3):
            _resolve(resolution, index, index + 3, is_hidden=True)
    elif category is CONJ and (end := _hidden_end(leaves, index)):
        _resolve(resolution, index, end, is_hidden=True)


def resolve_fragment(resolution: Resolution, index: int) -> None:
    """Copy the sentence before for a sentence that is only a phrase and "too"."""
    leaves = resolution.leaves
    is_marker = (
        leaves[index].lemma in elision.TRAILING or leaves.pair(index - 1) == elision.ADDITIVE_PAIR
    )
    if not is_marker or leaves.lemma(index + 1) not in (".", "!"):
        return
    nearby = range(index - 1, max(index - _LONGEST, 0), -1)
    stop = next((i for i in nearby if leaves[i].word in ".!?" or _is_finite(leaves[i])), None)
    if stop is None or _is_finite(leaves[stop]):
        return
    sentence, start, end = resolution.sentence_at(index), stop + 1, index + 1
    remnants = split_remnants(sentence, *_trimmed(leaves, start, end))
    if sentence.start != start or sentence.reading or len(remnants) != 1:
        return
    model = _last_clause(resolution.sentence_at(stop), resolution, start)
    if clause := _clause(resolution, model, remnants, start, {}):
        sentence.graft(clause)
        resolution.antecedents[sentence] = model
    resolution.report("stripping", start, end, wording(clause) if clause else None)


def _trimmed(leaves: Leaves, start: int, end: int) -> tuple[int, int]:
    """Return a span without the conjunctions, markers and negation at its ends."""
    while start < end and leaves[start].lemma in elision.BEFORE_REMNANT:
        start += 1
    while start < end and (
        leaves[end - 1].lemma in elision.TRAILING or leaves[end - 1].is_punctuation
    ):
        end -= 1
    if end - start > 2 and leaves.pair(end - 2) == elision.ADDITIVE_PAIR:
        end -= 2 + (leaves[end - 3].word == ",")
    return start, end


def _takes_clause(leaf: Leaf) -> bool:
    taken = leaf.category.arguments[0]
    return (taken.bare is S and taken.target.feature != "adj") or not leaf.category.looks_right


def _is_finite(leaf: Leaf) -> bool:
    return leaf.category.target.feature in ("dcl", "q", "inv")


def _conjunct(word: Phrase) -> Phrase | None:
    """Return a conjunction with all the remnants that it takes."""
    phrases = islice(word.ancestors(), 6)
    return next((p for p in phrases if p.start == word.start and p.is_adjunct), None)


def _with_marker(leaves: Leaves, end: int) -> int:
    """Return the end of a conjunct, with any adverb, "too" or "as well" that follows it."""
    end += (
        end < len(leaves)
        and leaves[end].category is _SENTENCE_ADVERB
        and leaves.ends_clause(end + 1)
    )
    after = end + (leaves.lemma(end) == ",")
    if leaves.pair(after) == elision.ADDITIVE_PAIR:
        return after + 2
    is_marker = leaves.lemma(after) in elision.TRAILING and leaves.ends_clause(after + 1)
    return after + 1 if is_marker else end


def _hidden_end(leaves: Leaves, index: int) -> int | None:
    """Return the end of the sentence, if the words up to it could be remnants."""
    end = index + 1
    while end < len(leaves) and leaves[end].word not in ".!?;":
        if _is_finite(leaves[end]) or leaves[end].category is CONJ or end - index > _LONGEST:
            return None
        end += 1
    is_added = (
        leaves[index].lemma == negation.CONJUNCTION or leaves.lemma(index + 1) in elision.ADDITIVES
    )
    if (
        is_added and end <= index + 3 and names_person(leaves[end - 1].word)
    ):  # "nor Ben", "and also Ben"
        return end if not leaves[index - 2].is_name else None
    if end < index + 3:
        return end if _is_alternative(leaves, index) else None
    first, *rest = leaves[index + 1 : end]
    if (
        rest[-1].lemma in elision.TRAILING
        or leaves.pair(end - 2) == elision.ADDITIVE_PAIR
        or first.lemma == negation.PLAIN
    ):
        return end
    if len(rest) == 1 and _is_name_and_noun(leaves, index + 1):
        return end
    pairs = pairwise([first, *rest])
    if any(a.category.bare in (N, NP) and b.category.bare in _NOUN_STARTS for a, b in pairs):
        return end
    before = {leaf.lemma for leaf in leaves[max(0, index - _LONGEST) : index]}
    if first.category.bare is not NP and not first.word[:1].isupper():
        before &= PREPOSITIONS - {prepositions.GENITIVE}
        rest = [each for each in rest if each.category.arguments[:1] == (NP,)]
    return end if any(each.lemma in before and each.category.arguments for each in rest) else None


def _is_name_and_noun(leaves: Leaves, index: int) -> bool:
    """Tell whether two words that the parser made a compound are as in "and Sue tennis"."""
    if index + 1 >= len(leaves) or not (leaves[index].is_name and leaves[index].category.arguments):
        return False
    name, noun = leaves[index : index + 2]
    earlier = [leaf.word for leaf in leaves[max(0, index - _LONGEST) : index]]
    if noun.category is not N or not names_person(name.word):
        return False
    if noun.word.islower():
        return noun.word not in earlier and not leaves[index - 2].is_name
    # A comma seldom parts a list of two, as it would in "Tom invited Ann, and Peter Mary".
    marks = [word if word == "," else word.istitle() for word in earlier]
    is_pair = marks[-4:-1] == [False, True, ","] and marks[0] is True and marks.count(",") == 1
    return {name.word, noun.word} <= set(earlier) or (is_pair and names_person(noun.word))


def _is_alternative(leaves: Leaves, index: int) -> bool:
    """Tell whether a name is offered in place of a question's subject: "Did you pay, or Ben?"."""
    if leaves.pair(index - 1) != (",", ALTERNATIVE) or leaves.lemma(index + 2) != "?":
        return False
    name, before = leaves[index + 1], leaves[index - 2]
    return name.category.bare in (N, NP) and names_person(name.word) and not before.word.istitle()


def _resolve(resolution: Resolution, index: int, end: int, *, is_hidden: bool = False) -> None:
    """Resolve the conjunct from a conjunction to an end, which the parser may not have seen."""
    leaves, joiner = resolution.leaves, resolution.words[index]
    clauses = (each for each in islice(joiner.ancestors(), REACH) if each.category.bare is S)
    scope = next((p for p in clauses if p.start < index and p.end >= end), None)
    if scope is None or scope.combinator in SERIES or joiner.reading is not None:
        return
    first, last = _trimmed(leaves, index, end)
    trimmed = {leaf.lemma for leaf in (*leaves[index:first], *leaves[last:end])}
    is_marked = not trimmed.isdisjoint(elision.STRIPPING) or _is_alternative(leaves, index)
    is_hidden &= scope.children[-1].start != index
    if is_hidden and is_marked and leaves[index - 1].word != ",":
        return  # "tea and coffee too" is a coordination like any other
    remnants = split_remnants(scope, first, last)
    if len(remnants) == 1 and not is_hidden and leaves[index - 1].word == ",":  # "left, and Ben."
        is_marked |= (
            last == first + 1 and is_name(remnants[0].phrase) and leaves.lemma(end) in STOPS
        )
    if len(remnants) == 1 and not is_marked and last - first <= _LONGEST:
        is_compound = last == first + 2 and _is_name_and_noun(leaves, first)
        halves = [Remnant(word) for word in resolution.words[first:last]]
        remnants, is_hidden = halves if is_compound else split_in_two(remnants[0]), True
    cuts = _cuts(scope, index, end)
    is_contrast = trimmed <= negation.ADVERBS | {","} and len(remnants) == 1  # "apples, not pears"
    if not (2 - is_marked) <= len(remnants) <= 3 or cuts is None or is_contrast:
        return
    model = _last_clause(scope, resolution, index)
    is_likely = is_marked or _is_parallel(model, remnants, joiner)
    if is_hidden and not (is_likely and index - model.start <= 2 * _LONGEST):
        return
    if clause := _clause(resolution, model, remnants, index, cuts):
        _join(scope, joiner, clause, cuts)
        resolution.antecedents[scope] = model
    if clause or not is_hidden:
        start = next(i for i in range(index, end) if leaves[i].lemma not in CONJUNCTIONS)
        kind = "stripping" if len(remnants) == 1 else "gapping"
        resolution.report(kind, start, end, wording(clause) if clause else None)


def _cuts(scope: Phrase, start: int, end: int) -> dict[Phrase, int] | None:
    """Return the steps that add a span's words, from the top down, and the child that each keeps.

    Return None if the phrase would not be whole without those words.
    """
    cuts, waiting = {}, [scope]
    while waiting:
        phrase = waiting.pop()
        for position, child in enumerate(phrase.children):
            if child.start >= start and child.end <= end:
                if phrase.children[1 - position].category.bare is not phrase.category.bare:
                    return None
                cuts[phrase] = 1 - position
            elif child.start < end and child.end > start:
                waiting.append(child)
    return cuts


def _is_parallel(model: Phrase, remnants: list[Remnant], joiner: Phrase) -> bool:
    """Tell whether phrases that the parser joined otherwise are what is left of a clause."""
    subject, *rest = remnants
    if subject.preposition or not subject.is_nominal:
        return False
    has_obliques = rest and all(
        r.preposition and r.preposition.lemma != prepositions.GENITIVE for r in rest
    )
    if has_obliques and joiner.category is not CONJ and joiner.lemma in JUNCTIONS:
        return True  # "gave aspirin to Tom and insulin to Ben", where no nouns were joined
    if has_obliques and len(rest) == 1 and _is_cluster(subject, rest[0], joiner):
        return True
    if is_name(subject.phrase) != is_name(model):
        return False
    if joiner.category is CONJ and not (is_name(model) and _joins_nouns(joiner)):
        return False
    before = [word for word in islice(model.words(), MOST_WORDS) if word.start < joiner.start]
    if not rest or not all(remnant.echoes(before) for remnant in rest):
        return False
    return abs(animacy(subject.phrase) - animacy(model)) < 0.6  # not "in Paris and Lyon in France"


def _is_cluster(thing: Remnant, oblique: Remnant, joiner: Phrase) -> bool:
    """Tell whether "milk" is more like "tea" than "Tom" in "sent tea to Tom and milk to Ben"."""
    for phrase in islice(joiner.ancestors(), 5):
        if oblique.preposition and preposition_of(phrase) == oblique.preposition.lemma:
            host = phrase.parent.children[0] if phrase.parent else phrase
            if phrase.start > joiner.start or host.end != phrase.start:
                return False
            direct, indirect = ([*_largest_nouns(each), None][0] for each in (host, phrase))
            if direct is None or indirect is None or host.category.bare is not VP:
                return False
            lead = _likeness(thing, direct, False) - _likeness(thing, indirect, False)
            return lead > 1 and oblique.echoes(list(phrase.words())[:1])
    return False


def _joins_nouns(joiner: Phrase) -> bool:
    """Tell whether a conjunction joins nouns, and not clusters: "Ben a book and Sue a pen"."""
    return joiner.parent is not None and joiner.parent.category.target.bare in (N, NP)


def _last_clause(phrase: Phrase, resolution: Resolution, end: int) -> Phrase:
    """Return the last conjunct before a token or, if it has a gap, the clause that filled that."""
    while len(phrase.children) == 2 and phrase not in resolution.antecedents:
        left, last = phrase.children
        if last.start >= end and left.category.bare is S:
            phrase = left
        elif phrase.combinator is Combinator.PUNCTUATION:
            phrase = phrase.functor_first[1]
        elif last.combinator is Combinator.COORDINATION and last.children[1].category.bare is S:
            phrase = last.children[1]
        else:
            break
    return resolution.antecedents.get(phrase, phrase)


def _clause(
    resolution: Resolution,
    model: Phrase,
    remnants: list[Remnant],
    start: int,
    cuts: dict[Phrase, int],
) -> Phrase | None:
    """Return a copy of a clause with remnants in place of its own phrases, and their negation."""
    if model.category.bare is not S or model.size > MOST_WORDS:
        return None
    try:
        clause = copy_with(Copier(resolution, None, cuts), model, remnants)
    except Uncopyable:
        return None
    for word in resolution.words[start : start + 3]:
        if word.lemma in elision.SENTENCE_ADVERBS:
            clause = applied(word.recast(Functor(S, "/", S)), clause)
    return clause


def _join(scope: Phrase, joiner: Phrase, clause: Phrase, cuts: dict[Phrase, int]) -> None:
    """Take the remnants out of a clause, and conjoin their own clause to it."""
    for old, kept in reversed(cuts.items()):
        if old is not scope and old.parent:
            new, siblings = old.children[kept], old.parent.children
            old.parent.children = [new if each is old else each for each in siblings]
            new.parent = old.parent
    first = scope.children[cuts[scope]] if scope in cuts else None
    first = first or step(scope.category, *scope.children, rule=scope.rule)
    conjunct = step(Functor(S, "\\", S), joiner.recast(CONJ), clause)
    conjunct.size = scope.end - joiner.start
    both = applied(conjunct, first)
    scope.children, scope.rule = both.children, both.rule
    first.parent = conjunct.parent = scope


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
        if is_whole and phrase.combinator is Combinator.APPLICATION and phrase.category.bare is NP:
            functor = phrase.functor_first[0]  # of "Ben a pen", or of "on Friday a pen"
            openers = PREPOSITIONS if phrase.is_forward else ARTICLES
            is_whole = (
                functor.size < 2
                or not functor.is_adjunct
                or next(functor.words(), phrase).lemma not in openers
            )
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
    start = remnants[0].phrase.start - bool(remnants[0].word)
    # With no comma, "met Ann in Rome and Sue in Oslo" is about meeting Sue.
    is_set_off = "," in copier.resolution.leaves.pair(start - 2)
    counterparts = _Counterparts(clause, start, is_set_off or len(remnants) == 1)
    halves = split_in_two(remnants[-1])
    if len(remnants) > 1 and halves[1:] and halves[1].preposition:  # "Ben the plate on the shelf"
        noun = _object_of(halves[1].preposition.lemma, counterparts.words)
        remnants = [*remnants[:-1], *halves] if noun in counterparts.obliques else remnants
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

    def __init__(self, clause: Phrase, end: int, favours_subject: bool) -> None:
        self.favours_subject = favours_subject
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
            bias = {self.subject: 0.5 if self.favours_subject else -0.5}
            return max(
                rivals, key=lambda x: _likeness(remnant, x, x is self.subject) + bias.get(x, 0)
            )
        if not others:
            raise Uncopyable
        old = max(
            self.objects[::-1] or others[:1], key=lambda x: is_name(x) == is_name(remnant.phrase)
        )
        (self.objects or self.obliques).remove(old)
        return old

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
    score -= 3 * abs(animacy(new) - animacy(old))
    if lemma in pronouns.ACCUSATIVE and not is_subject:
        score += 1
    return score + 3 * (is_subject and lemma in pronouns.SUBJECTS - pronouns.CASELESS)
