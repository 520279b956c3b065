"""Constructions that leave words out, after real clauses."""

from collections.abc import Callable

from ccgcomp_data.trainers.supertagger.constructions import inflected
from ccgcomp_data.trainers.supertagger.recombination import (
    COMMA,
    NoMaterial,
    Recombiner,
    in_form,
    is_plural,
    phrase,
)
from ccgcomp_data.trainers.supertagger.trees import Tree, word

_NOT = word("not", "RB", "neg")
_SHORT_NOT = word("n't", "RB", "neg", "not")
_TO = word("to", "TO", "aux")


class Ellipses(Recombiner):
    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {
            self._stranded_auxiliary: 10,
            self._stranded_infinitive: 2,
            self._do_so: 2,
            self._inversion: 3,
            self._gapping: 8,
            self._stripping: 3,
            self._sluice: 2,
            self._cluster: 4,
            self._comparison: 3,
        }

    def _subject(self) -> Tree:
        return (
            self.one_of("he she they we I it", "PRP", "nsubj") if self.chance(0.4) else self.actor()
        )

    def _auxiliary(self, clause: Tree, subject: Tree) -> Tree:
        """Return the auxiliary that would stand for a clause's verb phrase."""
        helper = clause.child("aux", "auxpass") or word("do", clause.tag, "aux")
        form = helper.word
        if helper.lemma == "be":
            form = (("is", "are"), ("was", "were"))[helper.tag == "VBD"][is_plural(subject)]
        elif helper.tag != "MD":
            present = "VB" if is_plural(subject) else "VBZ"
            form = inflected(helper.lemma, "VBD" if helper.tag == "VBD" else present)
        if not form.isalpha() or form in ("wo", "ca") or (subject.word, form) == ("I", "are"):
            raise NoMaterial
        return helper._replace(word=form, left=(), right=())

    def _joined(self, first: Tree, second: Tree, conjunctions: str = "but but and") -> Tree:
        joiner = self.one_of(conjunctions, "CC", "cc")
        return first.before(*[COMMA] * self.chance(0.5), joiner, second.labelled("conj"))

    def _subordinated(self, first: Tree, second: Tree, openers: str) -> Tree:
        clause = second.after(self.one_of(openers, "IN", "mark")).labelled("advcl")
        return first.before(*[COMMA] * self.chance(0.4), clause)

    def _stranded_auxiliary(self) -> Tree:
        clause, subject = self.draw("any"), self._subject()
        site = self._auxiliary(clause, subject)
        if not clause.child("aux", "auxpass") and self.chance(0.15):  # "sang and danced"
            other = in_form(self.draw("intransitive"), clause.tag)._replace(left=(), right=())
            clause = clause.before(word("and", "CC", "cc"), other.labelled("conj"))
        if self.chance(0.15):  # "would have", "has been"
            first, last = self.random.choice([("would", "have"), ("could", "be"), ("had", "been")])
            lemma = "be" if last == "been" else last
            helper = word(first, "MD", "aux", "have" if first == "had" else "")
            site = word(last, "VB", "aux", lemma).after(helper)
        elif self.chance(0.3):
            site = site.before(_NOT if site.tag == "MD" or self.chance(0.4) else _SHORT_NOT)
        site = site.after(*[self.one_of("often never usually", "RB", "advmod")] * self.chance(0.1))
        site = site.after(subject)
        if self.chance(0.35):
            site = site.before(self.draw("prepositional").right[-1])
        if self.chance(0.4):
            if not site.right and self.chance(0.6):
                return self._joined(clause, site.before(word("too", "RB", "advmod")), "and")
            return self._joined(clause, site)
        return self._subordinated(clause, site, "as as as because if when before although")

    def _stranded_infinitive(self) -> Tree:
        to = _TO._replace(label="xcomp").after(*[_NOT] * self.chance(0.15))
        second = self.draw("raising")._replace(right=(to,))
        if self.chance(0.5):
            return self._joined(self.draw("any"), second)
        return self._subordinated(self.draw("any"), second, "because if when although")

    def _do_so(self) -> Tree:
        verb = word("do", "VB", "xcomp").before(word("so", "RB", "advmod"))
        if self.chance(0.5):
            second = self.draw("raising")._replace(right=(verb.after(_TO),))
        else:
            second = in_form(verb, "VBD").after(self._subject())
            second = second.before(*[self.draw("prepositional").right[-1]] * self.chance(0.6))
        return self._joined(self.draw("any"), second)

    def _inversion(self) -> Tree:
        clause, subject = self.draw("any"), self.actor()
        site = self._auxiliary(clause, subject).before(subject)
        if site.lemma == "be":
            raise NoMaterial  # the converter reads it as a question
        if self.chance(0.5):
            return self._subordinated(clause, site, "as")
        return self._joined(clause, site.after(self.one_of("so so neither", "RB", "advmod")), "and")

    def _gapping(self) -> Tree:
        """Return a sentence such as "Anna went to Paris and Ben to Rome"."""
        kind = self.random.choice(["prepositional"] * 3 + ["transitive", "raising"])
        clause, other = self.draw(kind), self.draw(kind)
        if len(clause.right) != 1 or clause.child("auxpass"):
            raise NoMaterial
        remnant = other.right[0 if kind == "transitive" else -1]
        if kind == "prepositional":
            first = clause.right[0]
            alike = [c.right[-1] for c in (self.draw(kind) for _ in range(12))]
            remnant = next((phrase for phrase in alike if phrase.word == first.word), remnant)
            remnant = remnant.changed(lambda noun: noun._replace(right=()))
            clause = clause._replace(right=(first.changed(lambda noun: noun._replace(right=())),))
        elif kind == "transitive":
            remnant = self.about(clause.right[0], "dobj", kind).child("dobj") or remnant
        pool = "actor" if self.chance(0.7) else "role"
        first, second = (self.draw(pool) for _ in range(2))
        remnants = second.before(*[COMMA] * self.chance(0.1), remnant.labelled("orphan"))
        clause = clause.replacing("nsubj", first)
        if self.chance(0.1):  # with no conjunction
            return clause.before(COMMA, remnants.labelled("conj"))
        if self.chance(0.25):  # "Anna plays chess, Sue tennis and Ben golf"
            clause = clause.before(COMMA, remnants.labelled("conj"))
            last = self.about(clause.right[0], "dobj", kind).right[-1]
            last = last if last.label == other.right[-1].label else remnant
            remnants = self.draw(pool).before(last.labelled("orphan"))
        return self._joined(clause, remnants, "and and and and and but")

    def _cluster(self) -> Tree:
        """Return a sentence such as "Anna lent a pen to Tom and a book to Ben"."""
        clause = self.draw("object and phrase")
        if self.chance(0.25):  # "met Ann in Rome and Ben in Oslo"
            things = [self.draw("name") for _ in range(2)]
            form = self.random.choice(["in", "in", "at", "on"])
            ends = [phrase(form, self.draw("title")) for _ in range(2)]
        elif self.chance(0.5):
            lemma = self.seed("sending")
            clause = in_form(word(lemma, "VB", "root"), "VBD").after(self.actor())
            nouns = self.clauses.objects.get(lemma, []) if self.chance(0.5) else []
            things = [self.random.choice(nouns) if nouns else self.draw("word") for _ in range(2)]
            ends = [phrase("to", self.draw(self.random.choice(["name", "role"]))) for _ in range(2)]
        else:
            form = clause.right[1].word
            others = (self.draw("prepositional").right[-1] for _ in range(30))
            if form not in ("to", "for") or not (
                end := next((p for p in others if p.word == form), None)
            ):
                raise NoMaterial
            things = [
                clause.right[0],
                self.random.choice(self.clauses.objects[clause.lemma] or clause.right[:1]),
            ]
            ends = [clause.right[1], end]
        first, second = (thing._replace(right=(), label="dobj") for thing in things)
        ends = [end.changed(lambda noun: noun._replace(right=())) for end in ends]
        remnants = second.before(ends[1].labelled("orphan"))
        return self._joined(clause._replace(right=(first, ends[0])), remnants, "and")

    def _comparison(self) -> Tree:
        """Return a sentence such as "Anna helps Tom more than she does Ben"."""
        clause, subject = self.draw("transitive"), self._subject()
        if clause.child("aux"):
            raise NoMaterial
        noun = self.actor() if self.chance(0.6) else clause.right[0]._replace(right=())
        site = self._auxiliary(clause, subject).after(word("than", "IN", "mark"), subject)
        site = site.before(*[self.actor().labelled("dobj")] * self.chance(0.5))
        degree = self.one_of("more more less better", "RBR", "advmod")
        return clause._replace(right=(noun.labelled("dobj"), degree, site.labelled("advcl")))

    def _stripping(self) -> Tree:
        if self.chance(0.25):  # as a sentence of its own
            return self.actor().before(word("too", "RB", "advmod"))
        clause = self.draw("transitive").without("prep").replacing("nsubj", self.actor())
        joined = clause.before(COMMA, word("and", "CC", "cc"), self.actor().labelled("conj"))
        well = word("well", "RB", "advmod").after(word("as", "RB", "advmod"))
        return joined.before(well if self.chance(0.4) else word("too", "RB", "advmod"))

    def _sluice(self) -> Tree:
        is_noun = self.chance(0.5)
        forms = (
            ("who what which", "WP", "dobj") if is_noun else ("why how where when", "WRB", "advmod")
        )
        verb = self.one_of("know know say remember explain", "VB", "conj")
        helper = word("did", "VBD", "aux", "do")
        negation = self.random.choice([_NOT, _SHORT_NOT])
        remnant = self.one_of(*forms)
        if is_noun and self.chance(0.4):
            remnant = (
                self.draw("word").labelled("dobj").after(self.one_of("which what", "WDT", "det"))
            )
        second = verb.after(self._subject(), helper, negation).before(remnant)
        return self._joined(self.draw("any"), second, "but")
