"""Sentences in the styles that the corpora lack: headlines, notes, contracts and tickets."""

from collections.abc import Callable
from random import Random

from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.verbs import transitivity
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp_data.trainers.supertagger.clauses import NOUNS, SUBJECTS, Clauses
from ccgcomp_data.trainers.supertagger.connectives import Connectives
from ccgcomp_data.trainers.supertagger.constructions import inflected
from ccgcomp_data.trainers.supertagger.ellipses import Ellipses
from ccgcomp_data.trainers.supertagger.everyday import Everyday
from ccgcomp_data.trainers.supertagger.extractions import Extractions
from ccgcomp_data.trainers.supertagger.lookalikes import Lookalikes, Phrases
from ccgcomp_data.trainers.supertagger.recombination import COMMA, NoMaterial, is_plural
from ccgcomp_data.trainers.supertagger.trees import Tree, word

_ARGUMENTS = (*SUBJECTS, "dobj", "dative", "pobj")


class Writer:
    """Writes recombined sentences, each in one style."""

    def __init__(self, clauses: Clauses, random: Random) -> None:
        self.random, self.recombiner = random, Everyday(clauses, random)
        self._extractions, self._ellipses = Extractions(clauses, random), Ellipses(clauses, random)
        self._connectives = Connectives(clauses, random)
        self._lookalikes, self._phrases = Lookalikes(clauses, random), Phrases(clauses, random)
        self._styles: dict[Callable[[Tree], Tree], int] = {
            lambda tree: tree: 26,
            self._headline: 26,
            self._note: 22,
            self._contract: 12,
            self._ticket: 13,
            self._names: 10,
        }

    def tree(self) -> DependencyTree | None:
        """Return a new sentence, or None if the treebank lacked the clauses for the one tried."""
        try:
            if self._chance(0.07):
                return self._phrases.sentence().flat()
            if self._chance(0.33):
                tree = self._lookalikes.sentence()
                if self._chance(0.45):
                    tree = self._headline(tree) if self._chance(0.3) else self._styled(tree)
            elif self._chance(0.18):
                tree = self._extractions.sentence()
            elif self._chance(0.11):
                tree = self._ellipses.sentence()
            elif self._chance(0.07):
                tree = self._connectives.sentence()
                tree = self._names(tree) if self._chance(0.2) else tree
            else:
                tree = self._styled(self.recombiner.sentence())
        except NoMaterial:
            return None
        is_question = bool(tree.right) and tree.right[-1].word == "?"
        return (tree if is_question else tree.before(word(".", ".", "punct"))).flat()

    def _styled(self, tree: Tree) -> Tree:
        return self.random.choices(list(self._styles), list(self._styles.values()))[0](tree)

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _clipped(self, tree: Tree, articles: float = 0.0) -> Tree:
        """Leave out all but a share of the articles, and "be" and "have" before a verb."""

        def clip(child: Tree) -> Tree | None:
            is_article = child.label == "det" and child.lemma.lower() in ARTICLES
            is_helper = child.label.startswith("aux") and child.lemma in ("be", "have")
            if (is_article and not self._chance(articles)) or (is_helper and drops_helpers):
                return None
            return self._clipped(child, articles)

        # "Has left" would come to look like a passive.
        drops_helpers = bool(tree.child("auxpass")) or tree.tag == "VBG"
        drops_helpers &= not any(child.tag in ("MD", "TO") for child in tree.left)
        # "Ann called" is far more often active than "customer called" is.
        has_name = bool(tree.left) and tree.left[0].pos in ("PROPN", "PRON")
        is_plain = not has_name and (tree.tag == "VBG" or transitivity(tree.lemma) > 0.6)
        drops_helpers &= is_plain or bool(tree.child("agent"))
        return tree.changed(clip)

    def _headline(self, tree: Tree) -> Tree:
        def present(verb: Tree, subject: Tree | None = None) -> Tree:
            subject = verb.child("nsubj") or (subject if verb.label == "conj" else None)
            if verb.tag == "VBD" and verb.pos == "VERB" and subject:
                tag = "VBP" if is_plural(subject) else "VBZ"
                verb = verb._replace(word=inflected(verb.lemma, tag), tag=tag)
            return verb.changed(lambda child: present(child, subject))

        return present(self._clipped(tree)) if self._chance(0.85) else self._clipped(tree)

    def _note(self, tree: Tree) -> Tree:
        if (noun := tree.child("dobj")) and noun.pos == "NOUN" and self._chance(0.16):
            measure = self.recombiner.draw("measure").labelled("compound")
            route = word(self.recombiner.draw("word").word[:2].upper(), "RB", "advmod")
            noun = self._coined_noun(noun) if self._chance(0.5) else noun
            dose = noun._replace(left=(measure,), right=(route,) * self._chance(0.5))
            tree = tree.replacing("dobj", dose)
        tree = self._clipped(self._with_nouns(tree, self._coined_noun, 0.12), articles=0.2)
        return tree.without("nsubj") if self._chance(0.06) else tree

    def _contract(self, tree: Tree) -> Tree:
        """Capitalise some nouns as defined terms, and make the verb an obligation."""

        def defined(noun: Tree) -> Tree:
            article = (word("the", "DT", "det"),) * self._chance(0.5)
            noun = noun._replace(left=article) if self._chance(0.6) else noun
            return noun._replace(word=noun.word.title())

        tree = self._with_nouns(tree, defined, 0.55)
        if tree.tag in ("VBN", "VBG") or not tree.left or tree.left[0].label != "nsubj":
            return tree
        modal = word(self.random.choice(["shall", "shall", "shall", "may", "must"]), "MD", "aux")
        aside: tuple[Tree, ...] = ()
        if self._chance(0.2):
            aside = COMMA, self.recombiner.draw("prepositional").right[-1], COMMA

        def bare(verb: Tree) -> Tree:
            is_shared = verb.label == "conj" and not verb.child(*SUBJECTS)
            is_verb = verb.pos == "VERB" and (verb.label == "root" or is_shared)
            return verb._replace(word=verb.lemma, tag="VB") if is_verb else verb

        subject, *rest = tree.without("aux").left
        return (
            bare(tree.labelled("root")).changed(bare)._replace(left=(subject, modal, *aside, *rest))
        )

    def _ticket(self, tree: Tree) -> Tree:
        tree = self._with_nouns(tree, self._identifier, 0.35)
        return self._headline(tree) if self._chance(0.6) else tree

    def _names(self, tree: Tree) -> Tree:
        if self._chance(0.25):
            return self._with_nouns(tree, self._letter, 0.7)
        return self._with_nouns(tree, self._coined_name, 0.5)

    def _letter(self, noun: Tree) -> Tree:
        """Return a name such as "B" or "Company A"."""
        letter = self.recombiner.one_of("A A A A B B C D X Y", "NNP", noun.label)
        kind = self.recombiner.draw("role" if self._chance(0.5) else "word").lemma
        kind = kind.title() if self._chance(0.6) else kind
        return letter.after(*[word(kind, "NNP", "compound")] * self._chance(0.7))

    def _with_nouns(self, tree: Tree, change: Callable[[Tree], Tree], share: float) -> Tree:
        """Change a share of the nouns that are arguments, but not those of a time or a means."""

        def visit(child: Tree) -> Tree:
            if child.label == "prep" and child.lemma == "by":
                return child
            child = child.changed(visit)
            is_argument = child.label in _ARGUMENTS and child.pos in NOUNS
            return change(child) if is_argument and self._chance(share) else child

        return tree.changed(visit)

    def _coined(self) -> str:
        """Return a word that no vocabulary has: the start of one noun and the end of another."""
        first, second = (self.recombiner.draw("word").lemma for _ in range(2))
        return first[:4] + second[-3:]

    def _coined_noun(self, noun: Tree) -> Tree:
        return word(self._coined(), "NN", noun.label)

    def _coined_name(self, noun: Tree) -> Tree:
        name = word(self._coined().title(), "NNP", noun.label)
        if self._chance(0.6):
            return name
        head = self.recombiner.draw("plural name" if self._chance(0.5) else "word")
        return word(head.word.title(), "NNP", noun.label).after(name.labelled("compound"))

    def _identifier(self, noun: Tree) -> Tree:
        first, second = (self.recombiner.draw("word").lemma for _ in range(2))
        numbers = [self.random.randrange(size) for size in (256, 24, 60, 256)]
        forms = [
            *[f"{first}-{second}"] * 3,
            f"{first[:4]}-{second[:3]}",
            f"{first}_{second}",
            f"{first}{second.title()}",
            f"{first}-{numbers[1]:02}",
            f"{first[:3].upper()}-{numbers[0]}",
            f"{first}.{second[:3]}",
        ]
        if noun.label == "pobj":
            forms += [".".join(map(str, numbers)), f"{numbers[1]}:{numbers[2]:02}"] * 2
            forms += [f"https://{first}.example/{second}", f"/{first}/{second}"]
        return word(self.random.choice(forms), "NN", noun.label)
