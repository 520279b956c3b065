"""Auxiliaries that lack their verb phrase, and which verb phrase each stands for.

A candidate gains by being what the site's clause modifies or compares with, by a like auxiliary,
and by nearness. The weights were not fitted, but chosen on the Hoosier corpus's development rows.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice, takewhile
from typing import NamedTuple

from ccgcomp.english import connectives, elision, inflection, negation, prepositions, pronouns
from ccgcomp.english.auxiliaries import COPULA, DUMMY, INFINITIVE, MODALS, PERFECT, PROSPECTIVE
from ccgcomp.english.connectives import COMPARATIVE, EQUATIVE, STANDARDS
from ccgcomp.english.determiners import AMOUNTS
from ccgcomp.english.nouns import TIMES
from ccgcomp.english.punctuation import STOPS
from ccgcomp.syntax.category import NP, PP, VP, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.copies import REACH, Copier
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    animacy,
    predicates_before,
    predicates_between,
)
from ccgcomp.syntax.phrases import Leaves, Phrase

_SUBJECT_LENGTH = 12  # words before an auxiliary, among which its clause is taken to start
_CLAUSE_LENGTH = 40  # words before a tag
_AHEAD = 40  # tokens after a site, among which a later antecedent is sought
_LEAST, _LEAST_IF_UNSURE, _NEVER = -7.0, -3.0, -20.0  # scores of an antecedent
_FINITE = ("dcl", "em", "qem")


class Rest(Enum):
    """What the parser made of a noun phrase that an auxiliary takes besides its subject."""

    ADJUNCT = auto()  # "as it did Friday", "the way we do"
    OBJECT = auto()  # "and Ben will pears"
    GAP = auto()  # "every book that Ben did"


class Site(NamedTuple):
    token: int
    subject: int
    """Which of the auxiliary's arguments is its subject."""
    rest: Rest = Rest.ADJUNCT
    is_inverted: bool = False
    proform: range = range(0)
    """The tokens of the "so" in "do so", or of "the same"."""
    governor: int | None = None
    """The verb that a "to" belongs to, where the parser took the "to" for an adjunct."""
    is_certain: bool = True
    """If not, it is a site only where a fitting antecedent is found."""


def site_at(leaves: Leaves, index: int) -> Site | None:
    """Return the site that the auxiliary at an index is, if it is one."""
    leaf = leaves[index]
    lemma, category = leaf.lemma, leaf.category
    if lemma == INFINITIVE:
        return _stranded_infinitive(leaves, index)
    arguments = category.arguments
    if not arguments or category.target.bare is not S or category.target.feature in (None, "adj"):
        return None
    after = index + 1 + (leaves.lemma(index + 1) in negation.ADVERBS)
    if any(map(_is_verb_phrase, arguments)):
        is_marked = leaves.ends_with_marker(after)
        return Site(index, 1) if is_marked and category.is_verb and len(arguments) == 2 else None
    if _is_inverted(leaves, index, after):
        return Site(index, 0, is_inverted=True, is_certain=leaves.lemma(index - 1) != EQUATIVE)
    has_infinitive = leaves.lemma(after) == INFINITIVE and leaves.ends_clause(after + 1)
    if has_infinitive or not category.is_verb or _has_later_verb(leaves, after):
        return None
    if lemma == COPULA:
        if not _lacks_predicate(leaves, index, after):
            return None
        return Site(index, len(arguments) - 1, is_certain=leaves.lemma(after) in elision.MARKERS)
    site = Site(index, len(arguments) - 1)
    length = elision.proform_length(leaves.lemma(index + 1), *leaves.pair(index + 2))
    if lemma == DUMMY and length and not (length > 1 and leaves[index + 2].category.arguments):
        return site._replace(proform=range(index + 1, index + 1 + length))
    if lemma == PERFECT and category.target.feature == "ng":
        return None
    if lemma == DUMMY and after == index + 1 and _is_main_do(leaves, index):
        return None
    if len(arguments) == 1 or lemma in MODALS or (lemma == DUMMY and after > index + 1):
        return site._replace(rest=_rest(leaves, index, after))
    return _transitive(leaves, site, after)


def question_tag(leaves: Leaves, index: int) -> range:
    """Return the tokens of a tag that starts at an auxiliary, as in "You paid, didn't you?".

    A tag or its clause is negative, and that is a main clause, unlike "If he won't, will you?".
    Its pronoun is the clause's subject, unlike that of "I haven't paid, have you?".
    """
    if not index or leaves[index - 1].word != ",":
        return range(0)
    end = next((i for i in (index + 2, index + 3) if leaves.lemma(i) == "?"), index)
    tag = [leaf.lemma for leaf in leaves[index + 1 : end]]
    before = (leaf.lemma for leaf in reversed(leaves[max(0, index - _CLAUSE_LENGTH) : index]))
    clause = list(takewhile(lambda lemma: lemma not in STOPS, before))
    others = [lemma for lemma in tag if lemma not in negation.ADVERBS]
    is_tag = (
        len(others) == 1
        and others[0] in pronouns.SUBJECTS
        and clause[-1] not in connectives.SUBORDINATORS
    )
    is_tag = is_tag and (clause[-1] not in pronouns.NOMINATIVE or others[0] in clause)
    return (
        range(index, end) if is_tag and not negation.ADVERBS.isdisjoint(tag + clause) else range(0)
    )


def opener_of(leaves: Leaves, index: int) -> tuple[str, int]:
    """Return the word that opens an auxiliary's clause, such as "than", and its position."""
    for position in range(index - 1, max(index - _SUBJECT_LENGTH, 0) - 1, -1):
        leaf = leaves[position]
        if leaf.lemma == COMPARATIVE and leaves.lemma(position + 1)[:1].isdigit():
            continue
        if leaf.lemma in elision.CLAUSE_OPENERS and (
            leaf.lemma != connectives.COMPLEMENTISER or position < index - 1
        ):
            return leaf.lemma, position
        if leaf.category.target.feature == "dcl" and leaf.lemma not in MODALS | {PERFECT, COPULA}:
            break
        if leaf.is_punctuation and leaf.word != "-":
            break
    return "", index


def _has_later_verb(leaves: Leaves, after: int) -> bool:
    """Tell whether an auxiliary's verb is only put off: "can and must go", "does, he says, go"."""
    if leaves.lemma(after) in connectives.JUNCTIONS:
        return leaves.lemma(after + 1) in MODALS and not leaves.ends_clause(after + 2)
    if leaves.lemma(after) != ",":
        return False
    commas = (i for i in range(after + 2, min(after + 7, len(leaves) - 1)) if leaves[i].word == ",")
    return any(leaves[i + 1].category.target.feature in ("b", "pt") for i in commas)


def _is_verb_phrase(category: Category) -> bool:
    return category.bare is VP or category.bare is S


def _stranded_infinitive(leaves: Leaves, index: int) -> Site | None:
    category = leaves[index].category
    if category.bare is not VP and not category.is_modifier:
        return None
    is_certain = category.target.feature == "to"
    verb = index - 1 - (leaves.lemma(index - 1) in pronouns.ACCUSATIVE | pronouns.CASELESS)
    if leaves.lemma(verb) in elision.BEFORE_INFINITIVE and leaves[verb].category.is_verb:
        has_slot = any(map(_is_verb_phrase, leaves[verb].category.arguments))
        if not has_slot:
            return Site(index, 0, governor=verb, is_certain=is_certain)
    before = [leaf.lemma for leaf in leaves[max(0, index - 2) : index]]
    is_licensed = (
        not elision.BEFORE_INFINITIVE.isdisjoint(before) or leaves[index - 1].word == PROSPECTIVE
    )
    if category.bare is VP and (is_certain or is_licensed):
        return Site(index, 0, is_certain=is_certain)
    return None


def _is_inverted(leaves: Leaves, index: int, after: int) -> bool:
    """Tell whether an auxiliary is placed as in "so did Ben", or in a tag: "didn't he?"."""
    category, before = leaves[index].category, leaves.lemma(index - 1)
    if not category.looks_right or leaves.ends_clause(after):
        return False
    if category.arguments[0].bare is not NP or len(category.arguments) > 2:
        return False
    if before in elision.INVERTERS:
        is_idiom = any(leaf.lemma in elision.USUAL for leaf in leaves[after + 1 : after + 3])
        return not is_idiom and (len(category.arguments) == 1 or category.is_verb)
    if (
        before not in (",", connectives.ALTERNATIVE, ".")
        or leaves.lemma(after) not in pronouns.SUBJECTS
    ):
        return False
    return leaves.lemma(after + 1 + (leaves.lemma(after + 1) == negation.PLAIN)) == "?"


def _lacks_predicate(leaves: Leaves, index: int, after: int) -> bool:
    """Tell whether "be" is as in "Ben is too", and not "here it is" or "where he was"."""
    category = leaves[index].category
    if category.bare is not VP:
        return category.arguments[0] is PP and (
            leaves.lemma(after) == prepositions.AGENT or opener_of(leaves, index)[0] == COMPARATIVE
        )
    opener, position = opener_of(leaves, index)
    before = {leaves.lemma(index - offset) for offset in (1, 2, 3)}
    if opener in elision.ASKING_AFTER_BE or elision.PRESENTATIVE in before:
        return False
    if leaves.lemma(index - 1) in elision.BEFORE_WHOLE_BE or leaves.lemma(after) == ":":
        return False
    if category.target.feature == "ng":
        return False
    if opener == EQUATIVE and position == index - 2 and leaves.lemma(index - 1) == pronouns.NEUTER:
        return False
    is_marked = leaves.ends_with_marker(after) or leaves.pair(after) == elision.ADDITIVE_PAIR
    return is_marked or opener == COMPARATIVE or leaves.ends_clause(after)


def _is_main_do(leaves: Leaves, index: int) -> bool:
    opener, _ = opener_of(leaves, index)
    if opener in elision.ASKING_AFTER_DO:
        return True
    for following in leaves[index + 1 : index + 3]:
        if following.lemma in elision.AFTER_MAIN_DO and leaves.lemma(index + 1) != EQUATIVE:
            return opener != COMPARATIVE and (opener, following.lemma) != (
                EQUATIVE,
                prepositions.COMITATIVE,
            )
        if not following.category.is_modifier or following.is_punctuation:
            break
    form = leaves[index].category.target.feature
    if form == "pss" or (form != "dcl" and leaves.lemma(index - 1) == INFINITIVE):
        return True
    return form != "dcl" and opener not in STANDARDS


def _rest(leaves: Leaves, index: int, after: int) -> Rest:
    if [each.bare for each in leaves[index].category.arguments] != [NP, NP]:
        return Rest.ADJUNCT
    if opener_of(leaves, index)[0] == elision.MANNER or any(
        w.lemma in TIMES for w in leaves[after : after + 2]
    ):
        return Rest.ADJUNCT
    starts_noun = not leaves.ends_clause(after) and leaves[after].category.target.bare is not S
    return Rest.OBJECT if starts_noun else Rest.GAP


def _transitive(leaves: Leaves, site: Site, after: int) -> Site | None:
    """Return the site that "do" or "have" may be, though the parser gave it an object."""
    leaf = leaves[site.token]
    if [each.bare for each in leaf.category.arguments] != [NP, NP]:
        return None
    rest, (opener, position) = _rest(leaves, site.token, after), opener_of(leaves, site.token)
    site = site._replace(rest=rest, is_certain=False)
    if rest is Rest.ADJUNCT:
        is_time = leaves.ends_clause(after + 1) or leaves.ends_clause(after + 2)
        is_bare = leaves.lemma(after) not in elision.OBJECT_OPENERS
        return (
            site
            if opener == elision.MANNER or (opener in STANDARDS and is_time and is_bare)
            else None
        )
    if leaf.lemma != DUMMY:
        is_compared = rest is Rest.OBJECT and opener == COMPARATIVE  # "than he has novels"
        return site if is_compared or after > site.token + 1 else None
    before = {each.lemma for each in leaves[max(0, position - 4) : position]}
    if rest is Rest.OBJECT:
        is_name = leaves[after].word[:1].isupper() or leaves[after].lemma in pronouns.ACCUSATIVE
        is_name &= leaves.ends_clause(after + 1)
        is_compared = opener == COMPARATIVE or (opener == EQUATIVE and EQUATIVE in before)
        return site if is_compared or (is_name and connectives.ADVERSATIVE in before) else None
    is_comment = opener == pronouns.CLAUSAL_RELATIVE and leaves.lemma(position - 1) == ","
    is_quantified = (before | {opener}) & elision.RELATIVE_QUANTIFIERS and not elision.names_deed(
        before
    )
    return site if opener in STANDARDS or is_comment or is_quantified else None


class Ranker:
    """Scores the predicates near one site."""

    def __init__(self, site: Site, own: Predicate, copier: Copier) -> None:
        self.site, self.own, self.copier, self.path = site, own, copier, copier.path
        self.leaves = leaves = copier.resolution.leaves
        self.opener, self.opener_index = opener_of(leaves, site.token)
        self.auxiliaries = [own.verb.lemma, *own.auxiliaries][bool(site.proform) :]
        after = {leaves.lemma(site.token + offset) for offset in (1, 2, 3)}
        self.is_additive = site.is_inverted or bool(after & elision.ADDITIVES)
        self.degree = self._degree_word()

    def ranked(self) -> list[Predicate]:
        """Return the predicates that could be the antecedent, the likeliest first."""
        resolution, index = self.copier.resolution, self.site.token
        before = enumerate(predicates_before(resolution, index))
        scores = [(self._fit(each) + self._nearness(each, rank), each) for rank, each in before]
        if not self.site.proform:  # "to do so" always looks back
            scores += [(self._fit(each) + bonus, each) for bonus, each in self._later()]
        least = _LEAST if self.site.is_certain else _LEAST_IF_UNSURE
        return [each for score, each in sorted(scores, key=lambda s: -s[0]) if score > least]

    def _later(self) -> Iterator[tuple[float, Predicate]]:
        """Yield the predicates of the clause that the site's own opens: "If Ben does, ..."."""
        steps = islice(self.own.verb.ancestors(), REACH)
        for step in steps:
            if len(step.children) == 2 and step.is_forward and step.children[0] in self.path:
                opening, clause = step.children
                if opening.is_adjunct and opening.category.target.bare is S:
                    is_likened = self.opener == EQUATIVE and self.opener_index <= opening.start + 1
                    end = clause.start + min(clause.size, _AHEAD)
                    for each in predicates_between(self.copier.resolution, clause.start, end):
                        depth = self._embedding(each) + bool(each.governor) / 2
                        yield 3 * is_likened - 2.5 - 2 * depth, each
                    return

    def _degree_word(self) -> int | None:
        """Return the position of the "more", "-er" or first "as" that the site completes."""
        if self.opener not in STANDARDS:
            return None
        for index in range(self.opener_index - 1, max(self.opener_index - 25, 0) - 1, -1):
            leaf = self.leaves[index]
            if self.opener == EQUATIVE and (leaf.lemma == EQUATIVE or leaf.is_punctuation):
                return index if leaf.lemma == EQUATIVE else None
            is_graded = inflection.is_comparative(leaf.word) and bool(leaf.category.arguments)
            if self.opener == COMPARATIVE and (leaf.lemma in AMOUNTS or is_graded):
                return index
        return None

    def _nearness(self, candidate: Predicate, rank: int) -> float:
        """Score how near the site a candidate is, in words and in the derivation."""
        start, index = candidate.verb.start, self.site.token
        if self.own.governor is candidate.verb or self._is_inside(candidate):
            return _NEVER
        sentences = sum(leaf.word in ".?!" for leaf in self.leaves[start:index])
        score = -0.35 * rank - 0.02 * (index - start) - 0.5 * sentences
        score -= 1.5 * self._embedding(candidate)
        holders = [x for x in (*candidate.complements, *candidate.modifiers) if x in self.path]
        score -= 3 * any(x.category.target.feature in _FINITE for x in holders if x)
        if holders and rank <= 2 and not (candidate.takes("to") and not self.is_additive):
            is_question = self.opener in pronouns.QUESTION_WORDS and self.opener_index == start + 1
            is_own = any(self._is_own_clause(holder) for holder in holders if holder)
            is_purpose = self.own.auxiliaries[:1] == [INFINITIVE]  # "pay a price to do so"
            score += -3 if self.site.proform and (is_question or is_purpose) else 1.5 * is_own
        if self.degree is not None and start > self.degree + 1:
            score -= 2
        elif self.degree is not None and self.degree - start < 4:
            score += 2
        return score

    def _is_inside(self, candidate: Predicate) -> bool:
        """Tell whether the site is part of a candidate's very complement: "said that Ben did"."""
        held = (each for each in candidate.complements if each and each in self.path)
        verbal = (each for each in held if each.category.target.bare is S)
        return not all(map(self.copier.can_leave_out_site, verbal))

    def _is_own_clause(self, holder: Phrase) -> bool:
        """Tell whether no verb of a phrase comes before the site's clause."""
        clause = self.own.clause or self.own.top
        return not any(leaf.category.is_verb for leaf in self.leaves[holder.start : clause.start])

    def _embedding(self, candidate: Predicate) -> float:
        """Count the relative clauses and adjuncts that hold a candidate, but not the site."""
        phrases = [candidate.top, *islice(candidate.top.ancestors(), REACH)]
        return sum(map(_asideness, takewhile(lambda phrase: phrase not in self.path, phrases)))

    def _fit(self, candidate: Predicate) -> float:
        """Score how well a candidate suits the site, wherever it stands."""
        parts = self._form_fit, self._auxiliary_fit, self._level_fit, self._subject_fit
        return sum(part(candidate) for part in parts) + self._object_fit(candidate)

    def _auxiliary_fit(self, candidate: Predicate) -> float:
        """Favour a candidate with the site's auxiliary and tense, or the opposite polarity."""
        shared = set(self.auxiliaries) & set(candidate.auxiliaries) - {DUMMY, COPULA}
        is_plain = candidate.form == "dcl" or DUMMY in candidate.auxiliaries
        is_finite_do = self.auxiliaries[:1] == [DUMMY] and self.own.form == "dcl"
        has_modals = MODALS & set(self.auxiliaries) and MODALS & set(candidate.auxiliaries)
        score = 1.5 if shared or (is_finite_do and is_plain) else 0.7 if has_modals else 0
        score += 0.5 * (candidate.is_negated != self.own.is_negated and not self.is_additive)
        if is_finite_do and candidate.form == "dcl":
            score -= 1.5 * _differ_in_tense(self.own.verb, candidate.verb)
        return score

    def _level_fit(self, candidate: Predicate) -> float:
        """Choose between a verb and its complement's verb. Only "too" favours the outer."""
        score = 0.0
        if self.is_additive and candidate.clause and candidate.clause.parent not in self.path:
            score -= _is_complement(candidate.clause)
        if self.own.governor:  # "refused to", "helped others do so"
            score += candidate.form in ("b", "ng") and set(candidate.auxiliaries) <= {INFINITIVE}
        if candidate.takes(*_FINITE):
            score -= 0 if self.is_additive else 2
        elif candidate.takes("to") and not self.is_additive:
            score -= 2.5 if self._has_same_subject(candidate) else 1.5
        return score

    def _object_fit(self, candidate: Predicate) -> float:
        """Score a candidate for a site that has an object of its own, or a gap for one."""
        rest = self.site.rest
        if rest is Rest.OBJECT and self.own.verb.lemma == PERFECT:
            return 0 if PERFECT in candidate.auxiliaries else _NEVER
        if rest is Rest.ADJUNCT or candidate.object_index is not None:
            return 0
        if rest is Rest.GAP and candidate.preposition_over(self.path):
            return 0
        return -2 if self.site.is_certain else _NEVER

    def _form_fit(self, candidate: Predicate) -> float:
        """Score a candidate by whether both it and the site have "be"."""
        lemma = self.own.verb.lemma
        if lemma == COPULA:
            return 1 if candidate.follows_be else -4.5
        if not candidate.follows_be:
            return -3 * (bool(self.site.proform) and candidate.verb.lemma == PERFECT)
        if candidate.form in ("ng", "pss") and candidate.verb.lemma != COPULA:
            return -2
        has_bare_be = len(candidate.auxiliaries) > (candidate.verb.lemma != COPULA)
        return _NEVER if lemma == DUMMY else 0 if has_bare_be else -3

    def _subject_fit(self, candidate: Predicate) -> float:
        """Disfavour an empty subject, or one of another kind, and favour the site's own pronoun."""
        if not candidate.subject or not self.own.subject:
            return 0
        own, other = self.own.subject.head_noun.lemma, candidate.subject.head_noun.lemma
        if other in pronouns.EXPLETIVES and own != other:
            return -1.5
        if {own, other} & (pronouns.SUBJECTS | pronouns.INDEFINITES):
            return 0.5 * (own == other)
        return -2 * abs(animacy(self.own.subject) - animacy(candidate.subject)) * self.is_additive

    def _has_same_subject(self, candidate: Predicate) -> bool:
        subject = self.own.subject
        is_pronoun = subject is not None and subject.head_noun.lemma in pronouns.SUBJECTS
        return is_pronoun or subject is None or subject is candidate.subject


def _differ_in_tense(do: Phrase, verb: Phrase) -> bool:
    """Tell whether one of two finite verbs is plainly present, and the other plainly past."""
    own, other = do.text.lower(), verb.text.lower()
    is_past = own != DUMMY and inflection.is_past(own)
    return other != verb.lemma and is_past != inflection.is_past(other)


def _is_complement(clause: Phrase) -> bool:
    """Tell whether a clause is what a verb or a "that" takes."""
    parent = clause.parent
    if parent is None or parent.combinator is not Combinator.APPLICATION or not parent.is_forward:
        return False
    return parent.children[0].category.target.feature not in (None, "X")


def _asideness(phrase: Phrase) -> float:
    """Return 1 for an adjunct, but no conjunct or run-on clause; and half for an opening one."""
    is_joined = phrase.combinator in (Combinator.COORDINATION, Combinator.PUNCTUATION)
    if is_joined or not phrase.is_adjunct:
        return 0
    if phrase.category.bare is Functor(S, "/", S):
        return 0.5
    mark = phrase.children[0].leaf if phrase.children else None
    return not (mark and mark.is_punctuation and phrase.category.target.bare is S)
