"""Which verb phrase an auxiliary stands for, when several could.

A candidate gains by being what the site's clause modifies or compares with, by a like auxiliary,
and by nearness. The weights were not fitted, but chosen on the Hoosier corpus's development rows.
"""

from collections.abc import Iterator
from itertools import islice, takewhile

from ccgcomp.english import elision, inflection, pronouns
from ccgcomp.english.auxiliaries import COPULA, DUMMY, INFINITIVE, MODALS, PERFECT
from ccgcomp.english.connectives import COMPARATIVE, EQUATIVE, STANDARDS
from ccgcomp.english.determiners import AMOUNTS
from ccgcomp.syntax.category import Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.copies import REACH, Copier
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    animacy,
    predicates_before,
    predicates_between,
)
from ccgcomp.syntax.ellipsis.sites import Rest, Site, opener_of
from ccgcomp.syntax.phrases import Phrase

_AHEAD = 40  # tokens after a site, among which a later antecedent is sought
_LEAST, _LEAST_IF_UNSURE, _NEVER = -7.0, -3.0, -20.0  # scores of an antecedent
_FINITE = ("dcl", "em", "qem")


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
