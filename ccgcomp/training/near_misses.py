"""Near misses: small edits of a sentence, chosen from its derivation, that change what it says."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from random import Random
from typing import NamedTuple

from ccgcomp.english import negation
from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.numerals import number_spans
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.semantics.relations import dependencies
from ccgcomp.syntax.category import NP, N
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import Term


def _both_ways(text: str) -> dict[str, str]:
    pairs = [pair.split("/") for pair in text.split()]
    return {b: a for a, b in pairs} | dict(pairs)


_CONTRASTS = {
    "circumstance": _both_ways("before/after above/below inside/outside over/under since/until"),
    "opposite": _both_ways("with/without more/less up/down for/against"),
    "quantity": _both_ways("all/some many/few every/one always/sometimes most/few"),
    "modality": _both_ways("must/may will/might should/can would/could"),
    "link": _both_ways("because/although if/unless and/or"),
}
_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {form: subject for subject, form in _OBJECT_FORMS.items()}
_NOT_PARTICIPANTS = frozenset("it there that this which who whom what".split())  # noqa: SIM905
_SPACE_BEFORE_CLITIC = re.compile(
    r" (?=[.,;:!?%)\]”]|n['’]t\b|['’](?:s|re|ve|ll|d|m)?\b)|(?<=[(\[“$]) "
)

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
        if dictionary_lemmas(first) or first in _OBJECT_FORMS or not is_noun:
            self.words[0] = "I" if first == "i" else first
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
        for index, word in enumerate(words[:-1] if edit else ()):
            if word in ("a", "an"):
                words[index] = "an" if words[index + 1][0].lower() in "aeio" else "a"
        text = _SPACE_BEFORE_CLITIC.sub("", " ".join(words))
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
            if role not in ("modifier", "of") and self.leaves[predicate].category.bare is N:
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
        is_past = word in ("was", "were") or (leaf.lemma not in (word, "be") and word[-1] != "s")
        if leaf.lemma in (*MODALS, "be") or (leaf.lemma in ("have", "do") and takes_verb):
            yield "negation", {span: [word, "not"]}
        else:
            support = "did" if is_past else "do" if word == leaf.lemma else "does"
            yield "negation", {span: [support, "not", leaf.lemma]}
        if leaf.lemma not in (*MODALS, "do", "have"):
            verb = ["have", _inflected(leaf.lemma, "VBN")] if is_past else [leaf.lemma]
            yield "modality", {span: ["may", *verb]}

    def contrasts(self, random: Random) -> Iterator[tuple[str, Edit]]:
        """Change a number or a function word, or trade a cause with its effect."""
        for start, end, value in number_spans([word.lower() for word in self.words]):
            if self.words[start] != "one":
                step = random.choice([1, 2, 3, 5]) * (1 if value < 2100 else int(value) // 10)
                yield "quantity", {(start, end): [f"{value + step:f}"]}
        last = len(self.words) - self.leaves[-1].is_punctuation
        for token, word in enumerate(self.words):
            for kind, contrasts in _CONTRASTS.items():
                if word in contrasts:
                    yield kind, {(token, token + 1): [contrasts[word]]}
            if word in ("because", "if") and token > 1 and self.words[token + 1 :][:1] != ["of"]:
                effect = self.words[: token - self.leaves[token - 1].is_punctuation]
                yield "link", {(0, last): [*self.words[token + 1 : last], word, *effect]}

    def _are_adjectives(self, *tokens: int) -> bool:
        return all("ADJ" in dictionary_lemmas(self.words[token]) for token in tokens)

    def _traded(self, a: int, b: int, role_of_a: str, role_of_b: str) -> Iterator[Edit]:
        first, second = self.phrases.get(a), self.phrases.get(b)
        if not (first and second) or max(first[0], second[0]) < min(first[1], second[1]):
            return
        if not _NOT_PARTICIPANTS.isdisjoint(self.leaves[token].lemma for token in (a, b)):
            return
        yield {first: self._cased(second, role_of_a), second: self._cased(first, role_of_b)}

    def _cased(self, span: tuple[int, int], role: str) -> list[str]:
        """Return a phrase's words, with a pronoun in the case of its new role."""
        words = self.words[slice(*span)]
        form = (_SUBJECT_FORMS if role == "subject" else _OBJECT_FORMS).get(" ".join(words).lower())
        return words if form is None else ["I" if form == "i" else form]


def _is_finite(leaf: Leaf) -> bool:
    category = leaf.category
    return category.target.feature == "dcl" and bool(category.arguments) and leaf.word.isalpha()


def _inflected(lemma: str, tag: str) -> str:
    import lemminflect

    return str(next(iter(lemminflect.getInflection(lemma, tag)), lemma))
