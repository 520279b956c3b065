"""Constructions in which a noun phrase stands far from its verb."""

from collections.abc import Callable

from ccgcomp_data.trainers.supertagger.clauses import NOUNS, SUBJECTS
from ccgcomp_data.trainers.supertagger.recombination import COMMA, NoMaterial, Recombiner, in_form
from ccgcomp_data.trainers.supertagger.trees import Tree, word

_QUOTE = word('"', "``", "punct")


class Extractions(Recombiner):
    def constructions(self) -> dict[Callable[[], Tree], int]:
        return {
            self._object_relative: 14,
            self._embedded_relative: 9,
            self._question: 9,
            self._quotation: 2,
        }

    def _with_relative(self, noun: Tree, relative: Tree, bare: float) -> Tree:
        """Return a sentence that holds this noun, with a clause from which it is missing."""
        if noun.pos not in NOUNS:
            raise NoMaterial
        if self.chance(0.3):
            relative = relative.replacing("nsubj", self.actor())
        if not self.chance(bare):
            pronoun = self.random.choice(["that", "that", "which", "which", "who"])
            is_set_off = pronoun != "that" and self.chance(0.5)
            relative = relative.after(*[COMMA] * is_set_off, word(pronoun, "WDT", "dep"))
        noun = noun.before(relative.labelled("relcl"))
        chance = self.random.random()
        if self.chance(0.45) and (hosts := self.clauses.sentences.get(noun.lemma)):
            return _with_noun(self.random.choice(hosts), noun)
        if chance < 0.35:
            host = self.about(noun, self.random.choice(SUBJECTS), "any")
            if relative.left[0] is COMMA:
                noun = noun.before(COMMA)
            return host.replacing(host.left[0].label, noun)
        if chance < 0.7:
            return self.about(noun, "dobj", "transitive").replacing("dobj", noun)
        host = self.draw("prepositional")
        return host._replace(right=(*host.right[:-1], host.right[-1].replacing("pobj", noun)))

    def _extracted(self, stranding: float) -> tuple[Tree, Tree]:
        """Return the object of a verb or of its preposition, and the clause without it."""
        if self.chance(stranding):
            clause = self.draw("prepositional")
            *rest, phrase = clause.right
            noun = phrase.child("pobj")
            assert noun
            return noun, clause._replace(right=(*rest, phrase._replace(right=())))
        clause = self.draw("transitive")
        noun = clause.right[0]
        if self.chance(0.15) and not clause.child("aux"):  # "tried to sell"
            host = self.draw("raising")
            inner = in_form(clause, "VB")._replace(label="xcomp", left=(word("to", "TO", "aux"),))
            return noun, host._replace(right=(inner.without("dobj"),))
        return noun, clause.without("dobj")

    def _object_relative(self) -> Tree:
        return self._with_relative(*self._extracted(0.12), bare=0.5)

    def _embedded_relative(self) -> Tree:
        """Return a sentence with a clause such as "which she said had failed"."""
        if self.chance(0.2):
            noun, inner = self._extracted(0.05)
        else:
            clause = self.draw("with noun")
            noun, inner = clause.left[0], clause._replace(left=clause.left[1:])
        return self._with_relative(noun, self.draw("report").before(inner.labelled("ccomp")), 0.3)

    def _question(self) -> Tree:
        noun, clause = self._extracted(0.3)
        subject, *rest = clause.left
        if not (rest and rest[0].label.startswith("aux")):
            form = {"VBD": "did", "VBZ": "does"}.get(clause.tag, "do")
            rest, clause = [word(form, clause.tag, "aux", "do"), *rest], in_form(clause, "VB")
        fronted = word(self.random.choice(["what", "what", "what", "who"]), "WP", "dep")
        if noun.pos == "NOUN" and self.chance(0.65):
            determiner = word(self.random.choice(["what", "what", "which"]), "WDT", "det")
            if noun.tag == "NNS" and self.chance(0.6):
                determiner = word("many", "JJ", "amod").after(word("how", "WRB", "advmod"))
            noun = noun.without("det", "poss", "predet", "nummod")
            noun = noun if self.chance(0.3) else noun._replace(right=())
            fronted = noun.after(determiner).labelled("dep")
        question = clause._replace(left=(fronted, rest[0], subject, *rest[1:]))
        return question.before(word("?", ".", "punct"))

    def _quotation(self) -> Tree:
        """Return a quotation that its verb interrupts."""
        clause, report = self.draw("any"), self.draw("report").labelled("parataxis")
        quotes = (_QUOTE,) * self.chance(0.6)
        subject, *rest = clause.left
        aside = COMMA, *quotes, report, COMMA, *quotes
        return clause._replace(left=(*quotes, subject, *aside, *rest)).before(*quotes)


def _with_noun(tree: Tree, noun: Tree) -> Tree:
    """Return a real sentence with the noun's relative clause after its own use of that noun."""
    waiting = [noun.right[-1]]

    def visit(child: Tree) -> Tree:
        is_argument = child.label in ("nsubj", "nsubjpass", "dobj", "pobj", "attr")
        if waiting and is_argument and child.lemma == noun.lemma and not child.right:
            return child.before(waiting.pop())
        return child.changed(visit)

    tree = tree.changed(visit)
    return tree._replace(right=tree.right[:-1])
