"""Near misses: small edits of a sentence, chosen from its derivation, that change what it says."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from ccgcomp.composer import Composer
from ccgcomp.english import inflection, negation, prepositions, pronouns
from ccgcomp.english.auxiliaries import ALSO_MAIN_VERBS, COPULA, MODALS, POSSIBLE
from ccgcomp.english.boundaries import written_out
from ccgcomp.english.connectives import CAUSE, CONDITION
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.numerals import number_spans
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.dependencies import dependencies
from ccgcomp.syntax.category import NP, N
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import Term
from ccgcomp.training.learning.experiment import terms_of
from ccgcomp.training.learning.objectives import Example

_NOT_PARTICIPANTS = pronouns.NOMINAL - pronouns.ANIMATE - pronouns.REFLEXIVES

Edit = Mapping[tuple[int, int], list[str]]
"""For some spans of tokens, the words that take their place."""


class NearMiss(NamedTuple):
    """A sentence that differs from another in one way, named as `compare` names differences."""

    kind: str
    text: str


def near_misses(term: Term, random: Random) -> list[NearMiss]:
    """Return the near misses of a sentence, such as a composition's `term`.

    Most change its meaning, but a rule cannot know that "A met B" is "B met A". `random` chooses
    the numbers that replace the sentence's own.

    >>> from ccgcomp import Composer
    >>> for miss in near_misses(Composer.load().compose("The dog chased a cat.").term, Random(0)):
    ...     print(*miss)
    roles A cat chased the dog.
    negation The dog did not chase a cat.
    modality The dog may have chased a cat.
    """
    sentence = _Sentence(term)
    edits = [
        *(("roles", edit) for edit in sentence.swaps()),
        *sentence.verb_edits(),
        *sentence.contrasts(random),
    ]
    misses = dict.fromkeys(NearMiss(kind, sentence.edited(edit)) for kind, edit in edits)
    return [miss for miss in misses if miss.text.lower() != sentence.edited({}).lower()]


class _Sentence:
    def __init__(self, term: Term) -> None:
        self.leaves = term.leaves
        self.words = [leaf.word for leaf in term.leaves]
        self.is_capitalised = self.words[0][:1].isupper()
        first = self.words[0].lower()
        is_noun = part_of_speech(term.leaves[0].category) in ("NOUN", "ADJ")
        if dictionary_lemmas(first) or first in pronouns.OBJECT_FORMS or not is_noun:
            self.words[0] = _spelt(first)
        self.dependencies = sorted(dependencies(term))
        self.phrases: dict[int, tuple[int, int]] = {}
        """For each token in a noun phrase, the span of the smallest one."""
        end = 0
        for tree in term.derivation.postorder():
            end += isinstance(tree, Leaf)
            if tree.category.bare is NP:
                for token in range(end - tree.size, end):
                    self.phrases.setdefault(token, (end - tree.size, end))

    def edited(self, edit: Edit) -> str:
        words = list(self.words)
        for (start, end), replacement in sorted(edit.items(), reverse=True):
            words[start:end] = replacement
        text = written_out(words)
        return text[:1].upper() + text[1:] if self.is_capitalised else text

    def swaps(self) -> Iterator[Edit]:
        """Trade two arguments of one predicate, two subjects, or the adjectives of two nouns."""
        for one, other in combinations(self.dependencies, 2):
            a, b = one.argument, other.argument
            is_shared = one.predicate == other.predicate
            if "modifier" in (one.role, other.role):
                if one.role == other.role and not is_shared and self._are_adjectives(a, b):
                    yield {(a, a + 1): [self.words[b]], (b, b + 1): [self.words[a]]}
            elif "complement" in (one.role, other.role):  # "A is B" is "B is A"
                continue
            elif one.role != other.role if is_shared else one.role == other.role == "subject":
                yield from self._traded(a, b, one.role, other.role)
        for predicate, role, argument in self.dependencies:
            if (
                role not in ("modifier", prepositions.GENITIVE)
                and self.leaves[predicate].category.bare is N
            ):
                yield from self._traded(predicate, argument, "", role)

    def verb_edits(self) -> Iterator[tuple[str, Edit]]:
        """Deny the first finite verb or undo a denial, and make that verb doubtful."""
        denials = [i for i, leaf in enumerate(self.leaves) if leaf.lemma in negation.ADVERBS]
        for token in denials[:1]:
            before = self.leaves[token - 1]
            is_clipped = before.lemma in MODALS and token > 0  # "ca", "wo"
            kept = [before.lemma] * is_clipped
            yield "negation", {(token - is_clipped, token + 1): kept}
        finite = [i for i, leaf in enumerate(self.leaves[:-1]) if _is_finite(leaf)]
        if denials or not finite:
            return
        token = finite[0]
        leaf, word, span = self.leaves[token], self.words[token], (token, token + 1)
        takes_verb = bool(leaf.category.arguments[0].arguments)
        if leaf.lemma in (*MODALS, COPULA) or (leaf.lemma in ALSO_MAIN_VERBS and takes_verb):
            yield "negation", {span: [word, negation.PLAIN]}
        else:
            yield "negation", {span: inflection.denied(word, leaf.lemma)}
        if leaf.lemma not in MODALS | ALSO_MAIN_VERBS:
            yield "modality", {span: [POSSIBLE, *inflection.infinitive(word, leaf.lemma)]}

    def contrasts(self, random: Random) -> Iterator[tuple[str, Edit]]:
        """Change a number or a function word, or trade a cause with its effect."""
        for start, end, value in number_spans([word.lower() for word in self.words]):
            if self.words[start] != pronouns.PRO_NOUN:
                step = random.choice([1, 2, 3, 5]) * (1 if value < 2100 else int(value) // 10)
                yield "quantity", {(start, end): [f"{value + step:f}"]}
        last = len(self.words) - self.leaves[-1].is_punctuation
        for token, word in enumerate(self.words):
            for kind, contrasts in negation.CONTRASTS.items():
                if word in contrasts:
                    yield kind, {(token, token + 1): [contrasts[word]]}
            is_preposition = (
                tuple(self.words[token : token + 2]) in prepositions.COMPOUND_PREPOSITIONS
            )
            if word in (CAUSE, CONDITION) and token > 1 and not is_preposition:
                effect = self.words[: token - self.leaves[token - 1].is_punctuation]
                yield "link", {(0, last): [*self.words[token + 1 : last], word, *effect]}

    def _are_adjectives(self, *tokens: int) -> bool:
        return all("ADJ" in dictionary_lemmas(self.words[token]) for token in tokens)

    def _traded(self, a: int, b: int, role_of_a: str, role_of_b: str) -> Iterator[Edit]:
        first, second = self.phrases.get(a), self.phrases.get(b)
        if not (first and second) or max(first[0], second[0]) < min(first[1], second[1]):
            return
        if {self.leaves[a].lemma, self.leaves[b].lemma} & _NOT_PARTICIPANTS:
            return
        yield {first: self._cased(second, role_of_a), second: self._cased(first, role_of_b)}

    def _cased(self, span: tuple[int, int], role: str) -> list[str]:
        """Return a phrase's words, with a pronoun in the case of its new role."""
        words = self.words[slice(*span)]
        form = " ".join(words).lower()
        if form not in pronouns.ANIMATE:
            return words
        subject = pronouns.PERSONAL[form]
        return [_spelt(subject if role == "subject" else pronouns.OBJECT_FORMS.get(subject, form))]


def _spelt(form: str) -> str:
    return form.upper() if form == pronouns.SPEAKER else form


def _is_finite(leaf: Leaf) -> bool:
    category = leaf.category
    return category.target.feature == "dcl" and bool(category.arguments) and leaf.word.isalpha()


def with_near_misses(
    composer: Composer, groups: Sequence[Example], kinds: Collection[str], seed: int
) -> list[Example]:
    """Give each group a near miss of its first text, of one of some kinds, if there is one."""
    random, extended = Random(seed), []
    terms = terms_of(composer, [group.texts[0] for group in groups])
    for group, term in zip(groups, terms, strict=True):
        misses = near_misses(term, random) if isinstance(term, Term) else []
        texts = [miss.text for miss in misses if miss.kind in kinds]
        if texts and isinstance(term, Term):
            group = Example((term, *group.texts[1:], random.choice(texts)), group.target + 1)
        extended.append(group)
    return extended
