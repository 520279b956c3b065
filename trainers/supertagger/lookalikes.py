"""Ordinary sentences that resemble a rare construction, which a tagger would else see everywhere.

Each method names the construction that its sentences must not be taken for.
"""

from collections.abc import Callable
from functools import cached_property

from ccgcomp.english.verbs import is_intransitive, transitivity
from ccgcomp_data.trainers.supertagger.clauses import ACTOR_ENDINGS, NOUNS
from ccgcomp_data.trainers.supertagger.recombination import (
    COMMA,
    NoMaterial,
    Recombiner,
    in_form,
    is_plural,
    phrase,
)
from ccgcomp_data.trainers.supertagger.trees import Tree, word

_COUNTS = "one two three four five seven eight nine twelve 3 14 40 some many several most both none"
_MONTHS = "January February March April May June July August September October November December"


class Lookalikes(Recombiner):
    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {
            self._two_clauses: 36,
            self._two_verbs: 22,
            self._one_object: 10,
            self._after_a_passive: 7,
            self._intransitive_with_phrase: 14,
            self._verb_after_a_clause: 10,
            self._commands: 6,
            self._two_recipients: 3,
            self._indirect_question: 2,
            self._count_after_a_month: 1,
        }

    def _tense(self) -> str:
        return "VBD" if self.chance(0.65) else "VBZ"

    def _subject(self, own: Tree | None = None) -> Tree:
        """Return a short subject: the verb's own, if it has one, or any that does things."""
        if own and own.pos in NOUNS and self.chance(0.6):
            return own._replace(right=(), label="nsubj")
        if self.chance(0.15):
            return self.one_of("he she they we it", "PRP", "nsubj")
        if self.chance(0.2):
            return self.draw("people").labelled("nsubj")
        return self.draw("name").labelled("nsubj") if self.chance(0.2) else self.actor()

    def _finite(self, verb: Tree, subject: Tree, tense: str) -> Tree:
        tag = "VBP" if tense == "VBZ" and is_plural(subject) else tense
        return in_form(verb, tag)._replace(left=(subject,))

    def _intransitive(self, tense: str) -> Tree:
        if self.chance(0.45):  # every verb alike, so that the rare ones are learnt too
            verb = self.intransitive_verb()
            nouns = self.clauses.subjects.get(verb.lemma)
            own = self.random.choice(nouns) if nouns else None
            return self._finite(verb, self._subject(own), tense)
        clause = self.draw("objectless")
        if self.chance(0.15):
            return self._happening(tense)
        if transitivity(clause.lemma) > 0.85:
            raise NoMaterial
        right = clause.right[:1] if self.chance(0.15) else ()
        return self._finite(clause._replace(right=right), self._subject(clause.left[0]), tense)

    def _happening(self, tense: str) -> Tree:
        """Return a clause such as "the glass broke", whose subject could be its verb's object."""
        lemma = (
            self.random.choice(self._verbs) if self.chance(0.5) else self.draw("objectless").lemma
        )
        things = self.clauses.objects.get(lemma)
        if not things or transitivity(lemma) > 0.9:
            raise NoMaterial
        if (thing := self.random.choice(things)).lemma.endswith(ACTOR_ENDINGS):
            raise NoMaterial
        return self._finite(word(lemma, "VB", "root"), thing.labelled("nsubj"), tense)

    def _transitive(self, tense: str) -> Tree:
        clause = self.draw("transitive")
        noun = clause.right[0]
        if self.chance(0.3) and (nouns := self.clauses.objects.get(clause.lemma)):
            noun = self.random.choice(nouns).labelled("dobj")
        right = clause.right if self.chance(0.2) else (noun._replace(right=()),)
        return self._finite(clause._replace(right=right), self._subject(clause.left[0]), tense)

    def _either(self, tense: str, intransitive: float) -> Tree:
        return self._intransitive(tense) if self.chance(intransitive) else self._transitive(tense)

    def _joined(self, first: Tree, second: Tree) -> Tree:
        joiner = self.one_of("and and and and and but but or", "CC", "cc")
        return first.before(*[COMMA] * self.chance(0.2), joiner, second.labelled("conj"))

    def _two_clauses(self) -> Tree:
        """Two whole clauses, and no object that they share."""
        tense = self._tense()
        first = self._happening(tense) if self.chance(0.25) else self._either(tense, 0.8)
        second = self.draw("with noun") if self.chance(0.15) else self._either(tense, 0.25)
        if second.child("dobj") and self.chance(0.08):
            first = self.passivised(self._transitive(tense), 0)
        return self._joined(first, second)

    def _two_verbs(self) -> Tree:
        """Verb phrases of one subject, and no shared object, gapping or compound."""
        tense = self._tense()
        first = self._either(tense, 0.5)

        def another(intransitive: float) -> Tree:
            verb = self._finite(self._either(tense, intransitive), first.left[0], tense)
            return verb._replace(left=(), label="conj")

        last = another(0.3 if first.right else 0.1)
        if not first.right and last.right and not is_intransitive(first.lemma):
            raise NoMaterial  # the verbs might well share the object
        if first.right and self.chance(0.15):
            return self._joined(first.before(COMMA, another(0)), last)
        if first.right and self.chance(0.1):
            return first.before(COMMA, last)
        if self.chance(0.12):
            last = last.after(word("then", "RB", "advmod"))
        return self._joined(first, last)

    def _one_object(self) -> Tree:
        """Verbs that do share an object, and differ from the last kind only in the first verb."""
        last = self._transitive(tense := self._tense())
        verb = self.about(last.right[0], "dobj", "transitive")
        if self.chance(0.5):
            verb = word(self.random.choice(self._verbs), "VB", "root")
        if transitivity(verb.lemma) < 0.55:
            raise NoMaterial
        first = self._finite(verb._replace(right=()), last.left[0], tense)
        return self._joined(first, last._replace(left=(), right=last.right[:1]))

    @cached_property
    def _verbs(self) -> list[str]:
        return [verb for verb, nouns in self.clauses.objects.items() if nouns]

    def _after_a_passive(self) -> Tree:
        """A past tense, as in "ten were tested and two failed", and no second passive."""
        first = self._transitive("VBD")
        first = self.passivised(first, 0.1) if self.chance(0.6) else first
        second = self._finite(self.intransitive_verb(by_use=True), self._subject(), "VBD")
        if self.chance(0.6):
            second = second._replace(left=(self.one_of(_COUNTS, "CD", "nsubj"),))
        return self._joined(first, second)

    def _intransitive_with_phrase(self) -> Tree:
        """A time that is no object, or a "by" that follows no passive."""
        clause = self._intransitive(self._tense())._replace(right=())
        if self.chance(0.45):
            return clause.before(self.draw("time") if self.chance(0.6) else self.when())
        if self.chance(0.6):
            return clause.before(self.no_agent())
        return clause.before(self.draw("prepositional").right[-1])

    def _verb_after_a_clause(self) -> Tree:
        """A bare past tense at the end of a sentence, and no reduced relative."""
        tense = self._tense()
        main, inner = self._intransitive(tense), self._transitive(tense)
        if self.chance(0.3):
            return self.draw("report").before(main.labelled("ccomp"))
        noun = self.draw("role").labelled("nsubj")
        pronoun = self.one_of("who who that", "WP", "nsubj")
        relative = self._finite(inner, noun, tense)._replace(left=(pronoun,), label="relcl")
        if self.chance(0.3):  # one that is a reduced relative
            passive = self.passivised(inner._replace(right=inner.right[:1]), 1)
            noun = passive.left[0].labelled("nsubj")
            relative = passive._replace(left=(), label="acl")
        main = main if self.chance(0.6) else self._transitive(tense)
        return self._finite(main, noun.before(relative), tense)

    def _two_recipients(self) -> Tree:
        """Return "she sent tea to Tom and Ben in May", which is no cluster."""
        first, second = (self.draw(self.random.choice(["name", "role"])) for _ in range(2))
        both = first.before(word("and", "CC", "cc"), second.labelled("conj"))
        if (last := self.draw("prepositional").right[-1]).word == "to":
            raise NoMaterial
        clause = self._transitive("VBD")
        verb = in_form(clause._replace(lemma=self.seed("sending")), "VBD")
        return verb._replace(right=(clause.right[0], phrase("to", both), last))

    def _indirect_question(self) -> Tree:
        """Return "she wonders if he paid", which is no condition."""
        opener = self.one_of("if if whether", "IN", "mark")
        question = self._either("VBD", 0.3).after(opener).labelled("ccomp")
        verb = self.one_of("ask wonder check doubt inquire", "VB", "root").before(question)
        return self._finite(verb, self._subject(), self._tense())

    def _commands(self) -> Tree:
        """Verbs with no subject, as in instructions and logs, and no compounds."""
        tag = "VB" if self.chance(0.75) else "VBD"
        first, second = (in_form(self._transitive("VBD"), tag)._replace(left=()) for _ in range(2))
        if self.chance(0.3):
            return first
        return (
            first.before(COMMA, second.labelled("conj"))
            if self.chance(0.2)
            else self._joined(first, second)
        )

    def _count_after_a_month(self) -> Tree:
        """A number that counts the subject, as in "in June 39 people left", and is no day."""
        count = word(str(self.random.randrange(2, 120)), "CD", "nummod")
        subject = self.draw("people").labelled("nsubj").after(count)
        month = word("in", "IN", "prep").before(self.one_of(_MONTHS, "NNP", "pobj"))
        return self._finite(self._either("VBD", 0.5), subject, "VBD").after(month)


class Phrases(Recombiner):
    """Texts of a few words, which have no full stop to tell a clause from a noun phrase."""

    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {self._compound: 6, self._bare_clause: 5}

    def _compound(self) -> Tree:
        """Return a noun phrase such as "parts list"."""
        if self.chance(0.3):
            return self.draw("plural compound")
        modifier = self.draw("plural compound").left[0] if self.chance(0.5) else self.draw("things")
        heads = [self.draw("compound head") for _ in range(2)]  # the one that is more like a verb
        return max(heads, key=lambda head: head.lemma in self.clauses.subjects).after(
            modifier.labelled("compound")
        )

    def _bare_clause(self) -> Tree:
        """Return a clause such as "dogs bark"."""
        if self.chance(0.3) and is_plural((clause := self.draw("objectless")).left[0]):
            return in_form(clause, "VBP")._replace(
                left=(clause.left[0]._replace(left=(), right=()),), right=()
            )
        verb = self.intransitive_verb() if self.chance(0.7) else self.draw("intransitive")
        return in_form(verb, "VBP")._replace(
            left=(self.draw("people").labelled("nsubj"),), right=()
        )
