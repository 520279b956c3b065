"""Constructions that are common in contracts, headlines and notes, but that parsers get wrong."""

from collections.abc import Callable
from functools import cached_property
from math import isqrt

from ccgcomp.english.verbs import DATIVE_VERBS, object_control
from ccgcomp_data.trainers.supertagger.recombination import (
    COMMA,
    NoMaterial,
    Recombiner,
    in_form,
    is_plural,
    phrase,
)
from ccgcomp_data.trainers.supertagger.trees import Tree, word

_DATIVES = sorted(DATIVE_VERBS)


class Everyday(Recombiner):
    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {
            lambda: self.draw("with noun"): 12,
            lambda: self.draw("transitive"): 12,
            self._deal: 8,
            self._intransitive: 12,
            self._phrasal: 4,
            self._naming: 4,
            self._change: 4,
            self._deed: 3,
            self._passive: 12,
            self._placed: 5,
            self._circumstance: 7,
            self._coordinated_passives: 6,
            self._ditransitive: 9,
            self._control: 7,
            self._shared_object: 6,
            self._participle: 5,
            self._subordinate: 9,
            self._lettered_list: 2,
        }

    def _clause(self, lemma: str, *right: Tree) -> Tree:
        """Return a clause of a verb, with some actor for its subject."""
        verb = word(lemma, "VB", "root").before(*right)
        if self.chance(0.8):
            return in_form(verb, "VBD").after(self.actor())
        host = self.draw("raising")
        infinitive = verb._replace(label="xcomp", left=(word("to", "TO", "aux"),))
        return host._replace(right=(infinitive,)).replacing("nsubj", self.actor())

    def _object_of(self, lemma: str) -> Tree:
        if not (nouns := self.clauses.objects.get(lemma)):
            raise NoMaterial
        return self.random.choice(nouns).labelled("dobj")

    def _intransitive(self) -> Tree:
        """Return a clause such as "Ann left", whose verb could be taken for a passive."""
        clause = self.draw("intransitive")
        if self.chance(0.3):
            clause = clause._replace(lemma=self.seed("acting"), right=clause.right[-1:])
        subject = self.actor() if self.chance(0.6) else clause.left[0]
        if self.chance(0.3):
            subject = self.draw("title")._replace(label="nsubj", left=(), right=())
        right = clause.right if self.chance(0.55) else ()
        return in_form(clause, "VBD")._replace(left=(subject,), right=right)

    def _deal(self) -> Tree:
        """Return a clause with one object, which the words of its name could make look like two."""
        clause = self.draw("transitive")
        noun = clause.right[0]
        if self.chance(0.5):
            clause, noun = self._clause(self.seed("giving"), noun), self.actor()
        elif noun.pos == "NOUN" and not noun.child("compound", "amod", "nummod"):
            modifier = self.draw("word").labelled("compound")
            noun = noun._replace(left=(*noun.left, modifier))
        return clause.replacing("dobj", noun).before(*[self.when()] * self.chance(0.25))

    def _naming(self) -> Tree:
        if self.chance(0.3):
            return self.draw("naming")
        lemma, noun = self.seed("naming"), self.draw("transitive").right[0]._replace(right=())
        name = self.draw("title")
        if lemma in ("appoint", "elect"):
            noun, name = self.actor().labelled("dobj"), self.draw("role").without("det", "poss")
        clause = in_form(word(lemma, "VB", "root"), "VBD").after(self.actor())
        clause = clause.before(noun, name.labelled("oprd"))
        return self.passivised(clause, 0.15) if self.chance(0.6) else clause

    def _change(self) -> Tree:
        """Return a clause such as "sales fell 3% last year" or "they lifted it from 1% to 2%"."""
        start, end = (phrase(form, self.amount("pobj")) for form in ("from", "to"))
        by = phrase("by", self.amount("pobj"))
        if self.chance(0.4):
            lemma = self.seed("altering")
            size = self.random.choice([(start, end), (by,), (end,)])
            return self._clause(lemma, self._object_of(lemma), *size)
        amount = self.amount("npadvmod")
        size = self.random.choice([(amount,), (amount,), (amount, end), (start, end), (by,), ()])
        when = self.random.choice([self.when(), self.draw("prepositional").right[-1]])
        subject = self._object_of(self.seed("altering")).labelled("nsubj")
        verb = in_form(word(self.seed("changing"), "VB", "root"), "VBD")
        return verb.after(subject).before(*size, *[when] * self.chance(0.6))

    def _deed(self) -> Tree:
        """Return a clause about something such as "the sale of the land by the council"."""
        deed = self.draw("deed").before(phrase("by", self.actor()))
        if self.chance(0.3):  # "the aim of winning", which no verb controls
            deed = self.draw("plan")
            host = self.draw("prepositional")
            return host._replace(right=(host.right[-1].replacing("pobj", deed),))
        clause = self.about(deed, "dobj", "transitive").without("prep")
        return clause.replacing("dobj" if self.chance(0.7) else "nsubj", deed)

    def _passive(self) -> Tree:
        if self.chance(0.5):
            return self.draw("passive")
        return self.passivised(self.draw("transitive"), 0.6)

    def _placed(self) -> Tree:
        """Return a clause whose last phrase is the verb's, though it follows a noun."""
        clause = self.draw("object and phrase")
        if self.chance(0.4):  # "in the waiting room", which looks like a gerund and its object
            place = phrase(self.random.choice(["in", "in", "at", "on"]), self.draw("-ing compound"))
            clause = clause._replace(right=(clause.right[0], place))
        return self.passivised(clause, 0.85) if self.chance(0.5) else clause

    def _circumstance(self) -> Tree:
        """Return a passive with a "by" phrase that is no agent."""
        clause = self.passivised(self.draw("transitive"), 0)
        kept = tuple(c for c in clause.right if c.label != "prep" or self.chance(0.3))
        phrases = [self.no_agent()]
        if self.chance(0.25):  # "by post by the clerk"
            phrases.append(phrase("by", self.actor()).labelled("agent"))
        return clause._replace(right=(*kept, *phrases))

    def _coordinated_passives(self) -> Tree:
        first = self._passive()
        if self.chance(0.55):
            second = self.about(first.left[0], "nsubjpass", "passive")._replace(left=())
            first = first._replace(right=()) if self.chance(0.3) else first
        else:  # "one was sold and another kept"
            second = self.passivised(self.draw("transitive"), 0.05).without("aux", "auxpass")
            second = second.changed(lambda c: c.without("det") if self.chance(0.5) else c)
            if self.chance(0.7):
                first, second = (clause.without("prep") for clause in (first, second))
        return first.before(self.conjunction(), second.labelled("conj"))

    def _ditransitive(self) -> Tree:
        lemma = self.seed("giving") if self.chance(0.8) else self.random.choice(_DATIVES)
        theme = self._object_of(lemma)
        if lemma in ("pay", "owe", "award", "charge", "refund", "cost") and self.chance(0.4):
            theme = self.draw("money").labelled("dobj")
        theme = theme.without("det", "poss") if self.chance(0.3) else theme
        clause = self._clause(lemma, self.actor().labelled("dative"), theme)
        if clause.lemma == lemma and self.chance(0.3):
            clause = clause.replacing("nsubj", self.draw("role"))
            return self.passivised(clause, 0.6)
        return clause.before(*[self.draw("prepositional").right[-1]] * self.chance(0.25))

    def _control(self) -> Tree:
        """Return a clause such as "they stopped him from leaving"."""
        lemma, preposition = self.random.choice(self._controllers)
        gerund = in_form(self.draw("transitive"), "VBG")._replace(label="pcomp", left=())
        if self.chance(0.4):
            gerund = gerund.replacing("dobj", self.draw("plural"))
        deed = word(preposition, "IN", "prep").before(gerund.without("prep"))
        clause = self._clause(lemma, self.actor().labelled("dobj"), deed)
        is_passive = clause.lemma == lemma and self.chance(0.4)
        return self.passivised(clause, 0.7) if is_passive else clause

    @cached_property
    def _controllers(self) -> list[tuple[str, str]]:
        """Each verb with its preposition, repeated by its count, and more so for "of"."""
        return [
            (verb, preposition)
            for verb, counts in object_control().items()
            for preposition, count in counts.items()
            for _ in range(isqrt(count) * (6 if preposition == "of" and count > 3 else 1))
        ]

    def _phrasal(self) -> Tree:
        """Return a clause such as "they gave up the plan", with a new subject and object."""
        clause = self.draw("phrasal")
        noun = self._object_of(clause.lemma) if self.chance(0.5) else clause.right[1]
        return self._clause(clause.lemma, clause.right[0], noun)

    def _shared_object(self) -> Tree:
        last = self.draw("transitive")
        tag = "VB" if last.child("aux") and last.tag != "VBN" and last.tag != "VBG" else last.tag
        first = in_form(self.about(last.right[0], "dobj", "transitive"), tag)
        right = [self.conjunction(), in_form(last, tag)._replace(label="conj", left=())]
        if self.chance(0.08) and last.child("aux"):  # "will help and not harm"
            right[1] = right[1].after(word("not", "RB", "neg"))
        if self.chance(0.15):  # "aims to find and measure"
            to = (word("to", "TO", "aux"),)
            right[1] = in_form(right[1], "VB")
            both = in_form(first, "VB")._replace(label="xcomp", left=to, right=tuple(right))
            return self.draw("raising")._replace(right=(both,))
        if self.chance(0.2):  # "asked for and got"
            clause = self.draw("prepositional")
            if len(clause.right) == 1 and not clause.child("auxpass"):
                first = in_form(clause, tag)
                right.insert(0, clause.right[0]._replace(left=(), right=()))
        return first._replace(left=last.left, right=tuple(right))

    def _participle(self) -> Tree:
        clause = self.draw("with noun")
        participle = in_form(self.draw("transitive"), "VBG")._replace(label="advcl", left=())
        if self.chance(0.2):
            return clause.after(participle, COMMA)
        participle = participle.without("prep")
        if self.chance(0.5):
            participle = participle.replacing("dobj", self.draw("plural"))
        return clause.before(COMMA, participle)

    def _subordinate(self) -> Tree:
        clause = self.draw("transitive") if self.chance(0.75) else self._passive()
        clause = self._intransitive() if self.chance(0.25) else clause
        other = self.draw("intransitive") if self.chance(0.6) else self.draw("with noun")
        opener = self.random.choice(["as", "as", "after", "after", "if", "before", "until"])
        other = other.without("prep") if self.chance(0.7) else other
        if self.chance(0.4):  # "as prices climb", which looks like a compound
            verb = self.draw("intransitive")
            form = word(self.seed("changing"), "VB", "root") if self.chance(0.15) else verb
            noun = (
                self.draw("plural")
                if self.chance(0.6)
                else verb.left[0]._replace(left=(), right=())
            )
            other = in_form(form, "VBP" if is_plural(noun) else "VBZ")._replace(
                left=(noun.labelled("nsubj"),), right=()
            )
        return clause.without("prep").before(
            other.after(word(opener, "IN", "mark")).labelled("advcl")
        )

    def _lettered_list(self) -> Tree:
        clause, count = self.draw("transitive"), self.random.choice([2, 3, 3])
        letters = self.random.choice(["abc", "abc", ["i", "ii", "iii"], "123"])
        clauses = [clause, *(self.draw("transitive") for _ in range(count - 1))]
        of_verbs, separator = self.chance(0.6), word(self.random.choice(",,;"), ",", "punct")
        items = [
            (in_form(c, "VB")._replace(left=()) if of_verbs else c.right[0]).after(
                *(word(form, "LS", "punct") for form in ("(", letter, ")"))
            )
            for c, letter in zip(clauses, letters, strict=False)
        ]
        whole = items[0]
        for item in items[1:]:
            whole = whole.before(separator) if count > 2 or self.chance(0.3) else whole
            whole = whole.before(word("and", "CC", "cc")) if item is items[-1] else whole
            whole = whole.before(item.labelled("conj"))
        if not of_verbs:
            return clause._replace(right=(whole,))
        return whole.after(clause.left[0], word(self.random.choice(["shall", "must"]), "MD", "aux"))
