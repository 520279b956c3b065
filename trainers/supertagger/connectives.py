"""Pairs of clauses, joined in ways that running text seldom has."""

from collections.abc import Callable

from ccgcomp_data.trainers.supertagger.recombination import (
    COMMA,
    NoMaterial,
    Recombiner,
    in_form,
    is_plural,
)
from ccgcomp_data.trainers.supertagger.trees import Tree, word


class Connectives(Recombiner):
    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {
            self._proviso: 3,
            self._inverted_condition: 3,
            self._alternatives: 2,
            self._correlative: 3,
            self._short_clauses: 6,
        }

    def _clause(self, tag: str) -> Tree:
        """Return a short active clause, with no auxiliary and an actor for its subject."""
        clause = self.draw(self.random.choice(["transitive", "intransitive"]))
        clause = clause.without("prep", "advmod") if self.chance(0.6) else clause
        subject = self.actor()
        tag = "VBP" if tag == "VBZ" and is_plural(subject) else tag
        return in_form(clause, tag)._replace(left=(subject,))

    def _with_modal(self, *modals: str) -> Tree:
        clause, modal = self._clause("VB"), word(self.random.choice(modals), "MD", "aux")
        return clause._replace(left=(*clause.left, modal))

    def _conditioned(self, clause: Tree, condition: Tree, first: float) -> Tree:
        if self.chance(first):
            return clause.after(condition, COMMA)
        return clause.before(*[COMMA] * self.chance(0.5), condition)

    def _proviso(self) -> Tree:
        """Return a sentence such as "provided that it rains, we shall stay"."""
        condition = self._clause("VBZ") if self.chance(0.7) else self.draw("with noun")
        condition = condition.after(*[word("that", "IN", "mark")] * self.chance(0.8))
        opener = word(self.random.choice(["provided"] * 4 + ["providing"]), "VBN", "prep")
        clause = self._with_modal("shall", "may", "will") if self.chance(0.6) else self.draw("any")
        return self._conditioned(clause, opener.before(condition.labelled("ccomp")), 0.5)

    def _inverted_condition(self) -> Tree:
        """Return a sentence such as "had it rained, we would stay"."""
        if self.chance(0.5):
            condition = self._clause("VBN").after(word("had", "VBD", "aux", "have"))
            clause = self._with_modal("would", "would", "could", "might")
            if self.chance(0.7):
                left = *clause.left, word("have", "VB", "aux")
                clause = in_form(clause, "VBN")._replace(left=left)
        else:
            condition = self._clause("VB").after(word("should", "MD", "aux"))
            clause = self._with_modal("shall", "may", "will", "must")
        return clause.after(condition.labelled("advcl"), COMMA)

    def _alternatives(self) -> Tree:
        """Return a sentence such as "either Ann pays or Ben leaves"."""
        tag = self.random.choice(["VBZ", "VBD"])
        first, second = self._clause(tag), self._clause(tag).labelled("conj")
        joiner = *[COMMA] * self.chance(0.3), word("or", "CC", "cc")
        return first.after(word("either", "CC", "preconj")).before(*joiner, second)

    def _correlative(self) -> Tree:
        """Return a clause such as "she not only sings but also dances"."""
        tag = self.random.choice(["VBZ", "VBD"])
        first, second = self._clause(tag), self._clause(tag)
        also = in_form(second, first.tag)._replace(
            label="conj", left=(word("also", "RB", "advmod"),)
        )
        opener = word("not", "RB", "preconj").before(word("only", "RB", "advmod"))
        return first._replace(left=(*first.left, opener)).before(word("but", "CC", "cc"), also)

    def _short_clauses(self) -> Tree:
        """Return a sentence such as "Ann called and the clerk answered", which has no passive."""
        first, second = self._clause("VBD"), in_form(self.draw("intransitive"), "VBD")
        if second.left[0].right:
            raise NoMaterial
        second = second._replace(left=(self.actor() if self.chance(0.6) else second.left[0],))
        second = second._replace(right=()) if self.chance(0.7) else second
        if self.chance(0.5):
            return first.before(self.conjunction(), second.labelled("conj"))
        opener = word(
            self.random.choice(["because", "after", "before", "when", "if"]), "IN", "mark"
        )
        return self._conditioned(first, second.after(opener).labelled("advcl"), 0.4)
