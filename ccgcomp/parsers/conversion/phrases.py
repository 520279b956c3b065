"""The conversion proper. A head takes its complements, and all else modifies it.

The categories are CCGbank's, but for these choices, which keep them few: a prepositional phrase
is a complement only of "be" or where it is stranded; a particle is an adverb; and a mark between
two phrases that no word joins, as in an apposition, has the category that joins them.
"""

from collections.abc import Callable, Sequence

from ccgcomp.english.auxiliaries import COPULA, PASSIVES, PERFECT
from ccgcomp.english.connectives import INTERROGATIVES
from ccgcomp.english.negation import PLAIN
from ccgcomp.english.prepositions import AGENT
from ccgcomp.parsers.conversion.steps import NoStep, backward, conjoined, forward, predicated
from ccgcomp.parsers.conversion.words import HELPERS, SUBJECTS, Word
from ccgcomp.syntax.category import (
    ADVERB,
    CIRCUMSTANCE,
    CONJ,
    DETERMINER,
    NP,
    PP,
    PREDICATIVE,
    VP,
    Atom,
    Category,
    Functor,
    N,
    S,
    modifier_of,
    taking,
    verb_phrase,
)
from ccgcomp.syntax.combinators import unifies
from ccgcomp.syntax.derivation import Derivation, Node

_LARGEST_HOST = 4  # atoms; the modifiers of a larger category are made by a unary rule
_COMPLEMENTS = ("dobj", "dative", "attr", "acomp", "oprd", "xcomp", "ccomp", "free", *SUBJECTS)
_PRONOUNS = ("PRP", "DT", "EX", "WP", "WDT")
_ADJECTIVE = verb_phrase("adj")


def natural_phrase(word: Word) -> Derivation:
    """Build a word's phrase in the category that it has as a complement."""
    if word.label in ("pobj", "free") and word.child("fronted"):
        return _Clause(word, NP).build()
    if _is_clause(word) or (word.pos == "ADJ" and word.label != "pobj" and not word.child("det")):
        return _Clause(word).build()
    return _as(word, PP) if _is_preposition(word) else _noun_phrase(word)


def _is_clause(word: Word) -> bool:
    label = word.head.label if word.label == "conj" and word.head else word.label
    is_verb = word.pos in ("VERB", "AUX") and label not in ("amod", "prep", "compound")
    is_verb &= word.label != "pobj"
    return (is_verb and not word.child("det")) or bool(word.child(*SUBJECTS, "mark", "fronted"))


def _is_preposition(word: Word) -> bool:
    return word.gap or any(child.label in ("pobj", "pcomp") for child in word.right)


def _as(word: Word, category: Category) -> Derivation:
    """Build a word's phrase in any category. If it can, a function word bears the difference."""
    if _is_clause(word):
        return _Clause(word, category).build()
    if category is NP:
        return _noun_phrase(word)
    if _is_preposition(word):
        return _preposition(word, category)
    left = _left(word)
    is_adverbial = word.pos in ("NOUN", "PROPN") and category.target is not N
    if left and (is_adverbial or left[0].label == "det") and not word.child("case"):
        return _determined(word, left[0], category)
    phrase = _premodified(word.leaf(category), left, category)
    return _postmodified(phrase, word.right, category, lambda other: _as(other, category))


def _left(word: Word) -> list[Word]:
    return [child for child in word.left if child.label != "joiner"]


def _preposition(word: Word, category: Category) -> Derivation:
    right = word.right
    if word.gap:
        return _premodified(word.leaf(taking(category, NP)), _left(word), category, right)
    index = next(i for i, child in enumerate(right) if child.label in ("pobj", "pcomp"))
    complement = natural_phrase(right[index])
    argument = _without_gap(right[index], complement)
    is_no_agent = word.lemma == AGENT and word.label == "prep" and category is ADVERB
    own = taking(category, CIRCUMSTANCE if is_no_agent and argument is NP else argument)
    head: Derivation = word.leaf(own)
    if all(inner.label == "conj" for inner in right[:index]):  # "in or near"
        head = _postmodified(head, right[:index], own, lambda other: _as(other, own))
    else:
        for inner in reversed(right[:index]):  # "from under"
            complement = forward(_as(inner, taking(PP, complement.category)), complement)
        head = word.leaf(taking(category, PP))
    phrase = _premodified(forward(head, complement), _left(word), category)
    return _postmodified(phrase, right[index + 1 :], category, lambda other: _as(other, category))


def _determined(noun: Word, determiner: Word, category: Category) -> Derivation:
    rest = [child for child in _left(noun) if child.index > determiner.index]
    right = noun.right
    phrase = _postmodified(_premodified(_noun(noun, right), rest, N), right, N, natural_phrase)
    own = taking(category, N)
    if own.size > _LARGEST_HOST and determiner.children:  # "more than two years later"
        first, *others = sorted(determiner.descendants(), key=lambda word: word.index)
        for word in reversed(others):
            phrase = forward(word.leaf(modifier_of(N, "/")), phrase)
        return forward(first.leaf(own), phrase)
    return forward(_as(determiner, own), phrase)


def _noun(noun: Word, right: list[Word]) -> Derivation:
    """Build a noun with any gapless clause ("the way it works"), and remove that from `right`."""
    if not right or right[0].label != "content":
        return noun.leaf(N)
    clause = natural_phrase(right.pop(0))
    return forward(noun.leaf(taking(N, clause.category)), clause)


def _noun_phrase(noun: Word, without: Word | None = None) -> Derivation:
    left = _left(noun)
    right = [child for child in noun.right if child is not without]
    determiners = [i for i, child in enumerate(left) if child.label in ("det", "poss")]
    if not determiners and noun.tag in _PRONOUNS:
        phrase = _premodified(noun.leaf(NP), left, NP)
    elif not determiners:
        phrase = Node(NP, (_premodified(_noun(noun, right), left, N),))
    else:
        index = determiners[-1]
        phrase = _premodified(_noun(noun, right), left[index + 1 :], N)
        phrase = _premodified(forward(_determiner(left[index]), phrase), left[:index], NP)
    return _postmodified(phrase, right, NP, lambda other: _as(other, NP))


def _determiner(word: Word) -> Derivation:
    last = word.children[-1] if word.right else None
    if last and last.label == "case" and not last.children:
        return backward(_noun_phrase(word, last), last.leaf(Functor(DETERMINER, "\\", NP)))
    return _as(word, DETERMINER)


def _premodified(
    phrase: Derivation, words: Sequence[Word], host: Category, right: Sequence[Word] = ()
) -> Derivation:
    for word in reversed(words):
        phrase = forward(_modifier(word, host, "/"), phrase)
    return _postmodified(phrase, right, host, natural_phrase)


def _postmodified(
    phrase: Derivation, words: Sequence[Word], host: Category, alike: Callable[[Word], Derivation]
) -> Derivation:
    """Add the words that follow a phrase, as modifiers or conjuncts. `alike` builds a conjunct."""
    for word in words:
        if word.label == "conj":
            phrase = _coordinated(phrase, word, host, alike)
        else:
            phrase = backward(phrase, _modifier(word, host, "\\"))
    return phrase


def _modifier(word: Word, host: Category, slash: str) -> Derivation:
    category = modifier_of(host, slash)
    if host.size > _LARGEST_HOST:
        return Node(category, (natural_phrase(word),))
    mark = word.after if slash == "/" else word.before
    is_loose = word.label in ("appos", "parataxis", "ccomp", "dep", "list", "npadvmod", "conj")
    is_loose |= (
        bool(word.child(*SUBJECTS)) and not word.child("mark", "fronted") and word.label == "advcl"
    )
    if mark and is_loose and (word.label != "npadvmod" or host is NP or slash == "/"):
        phrase = natural_phrase(word)
        if slash == "/":
            return backward(phrase, mark.leaf(Functor(category, "\\", phrase.category)))
        return forward(mark.leaf(taking(category, phrase.category)), phrase)
    return _as(word, category)


def _coordinated(
    first: Derivation, word: Word, host: Category, alike: Callable[[Word], Derivation]
) -> Derivation:
    """Join a conjunct. An unlike one, or a remnant of gapping, is the conjunction's argument."""
    joiner = word.child("joiner")
    comma = word.before if word.before and word.before.form in ",;" else None
    if joiner is None and word.before is None:
        return backward(first, _as(word, modifier_of(host, "\\")))
    orphans = [child for child in word.right if child.label == "orphan"]
    for orphan in orphans:
        orphan.attach(None)
    second = alike(word)
    if not orphans and unifies(first.category, second.category):
        if joiner and not joiner.right:
            return conjoined(first, _premodified(joiner.leaf(CONJ), joiner.left, CONJ), second)
        if comma and not joiner:
            return conjoined(first, comma.leaf(comma.mark_category), second)
    parts = [second, *map(natural_phrase, orphans)]
    category = taking(modifier_of(host, "\\"), *(part.category for part in parts))
    rest: Derivation
    if joiner:  # "as well as", "but not"
        rest = _premodified(joiner.leaf(category), joiner.left, category, joiner.right)
    else:
        assert word.before
        rest = word.before.leaf(category)
    for part in parts:
        rest = forward(rest, part)
    return backward(first, rest)


def _has_gap(word: Word) -> bool:
    """Tell whether a word's phrase lacks an object that stands outside it."""
    if word.child("fronted", "shared") or word.label == "relcl":
        return False
    return word.gap or any(_has_gap(child) for child in word.right)


def _without_gap(word: Word, phrase: Derivation) -> Category:
    category = phrase.category
    return category.result if isinstance(category, Functor) and _has_gap(word) else category


class _Clause:
    """A verb or an adjective, from its complements out through its auxiliaries to its subject."""

    def __init__(
        self, verb: Word, wanted: Category | None = None, feature: str | None = None
    ) -> None:
        self.verb, self.wanted = verb, wanted
        self.left = _left(verb)
        subjects = [child for child in self.left if child.label in SUBJECTS]
        self.subject = subjects[-1] if subjects else None
        self.helpers = [child for child in self.left if child.label in HELPERS]
        self.top = feature
        conjuncts = [i for i, child in enumerate(verb.right) if self._stands_outside(child)]
        split = conjuncts[0] if conjuncts else len(verb.right)
        self.right, self.later = verb.right[:split], verb.right[split:]

    def _stands_outside(self, child: Word) -> bool:
        """Tell whether a dependant, and so all after it, joins the clause above the auxiliaries."""
        if child.label == "parataxis":
            return True
        if child.label != "conj":
            return False
        is_alike = child.pos == self.verb.pos and (child.tag == self.verb.tag or not self.helpers)
        return not is_alike or bool(child.child(*SUBJECTS, *HELPERS, "fronted"))

    def build(self) -> Derivation:
        phrase = self._verb_phrase()
        left = self.left
        while left and (self.helpers or self.subject) and left[-1] is not self.subject:
            if not self.subject and not any(word in self.helpers for word in left):
                break
            phrase = self._take_left(phrase, left)
        while self.later and self._joins_verb_phrase(self.later[0]):
            phrase = self._extend(phrase, self.later[:1], VP)
            self.later.pop(0)
        if self.subject:
            phrase = self._with_subject(phrase, left)
        host = VP if phrase.category.arguments[-1:] == (NP,) and not self._has_subject() else S
        while left and left[-1].label not in ("mark", "fronted"):
            phrase = forward(_modifier(left.pop(), host, "/"), phrase)
        if not left:
            return self._changed(self._extend(phrase, self.later, host))
        return self._introduced(phrase, host)

    def _has_subject(self) -> bool:
        return bool(self.subject or self._inverted_subject())

    def _inverted_subject(self) -> Word | None:
        is_fronted = self.verb.child("fronted") and self.verb.lemma != COPULA
        subjects = [child for child in self.right if child.label in SUBJECTS]
        is_inverted = subjects and not (self.subject or is_fronted or self.helpers)
        return subjects[0] if is_inverted else None

    def _joins_verb_phrase(self, word: Word) -> bool:
        is_verb = word.label == "conj" and word.pos in ("VERB", "AUX")
        return is_verb and not word.child(*SUBJECTS, "fronted") and not self._inverted_subject()

    def _feature(self, word: Word) -> str:
        """Return a verb's feature, to which its auxiliary is a better guide than its tag."""
        before = [helper for helper in self.helpers if helper.index < word.index]
        if word.tag == "TO":
            return "to"
        if word is self.verb and word.pos not in ("VERB", "AUX"):
            return "adj"
        if before:
            helper = before[-1].lemma
            if helper in PASSIVES or before[-1].label == "auxpass":
                return "ng" if word.tag == "VBG" else "pt" if word.lemma == COPULA else "pss"
            return "pt" if helper == PERFECT else "b"
        if word is self.verb and word.tag != "VBG" and word.child("nsubjpass", "agent"):
            return "pss"
        if self.top:
            return self.top
        if word.tag == "VBG":
            return "ng"
        is_finite = self.subject and self.verb.label not in ("advcl", "acl", "pcomp")
        return "dcl" if is_finite else {"VBN": "pss", "VB": "b"}.get(word.tag, "dcl")

    def _verb_phrase(self) -> Derivation:
        verb = self.verb
        complements = {c: self._complement(c) for c in self.right if self._is_complement(c)}
        categories = [self._argument(word, phrase) for word, phrase in complements.items()]
        categories += [NP] * verb.gap
        feature = self._feature(verb)
        host: Category = VP
        if self._inverted_subject():
            is_question = verb.lemma == COPULA and all(w.label == "fronted" for w in self.left[-1:])
            category = taking(Atom("S", "q" if is_question else feature), *categories)
            host = S
        else:
            category = verb_phrase(feature, *categories)
        phrase: Derivation = verb.leaf(category)
        for word in self.right:
            if word in complements:
                phrase = forward(phrase, complements.pop(word))
            elif word.label == "shared":  # "cooks and eats the fish"
                phrase = forward(phrase, _noun_phrase(word))
            else:
                phrase = self._extend(phrase, [word], host)
        return phrase

    def _argument(self, word: Word, phrase: Derivation) -> Category:
        """Return the category by which the verb asks for a complement."""
        verb, category = self.verb, _without_gap(word, phrase)
        has_object = verb.gap or verb.child("dobj") or self._feature(verb) == "pss"
        return PREDICATIVE if word.label == "oprd" and category is NP and has_object else category

    def _is_complement(self, word: Word) -> bool:
        if word.label in ("prep", "agent") and _has_gap(word):
            return True  # a modifier could not pass its gap up
        if word.label == "prep":
            others = [
                w for w in self.right if w.label in ("attr", "acomp", "ccomp", "xcomp", "prep")
            ]
            is_copula = (
                self.verb.lemma == COPULA and not self.verb.gap and not self.verb.child("expl")
            )
            return is_copula and others[0] is word and all(w.label == "prep" for w in others)
        return word.label in _COMPLEMENTS and not (word.label == "dative" and _is_preposition(word))

    def _complement(self, word: Word) -> Derivation:
        if word.label in ("prep", "agent"):
            return _as(word, PP)
        is_name = word.label == "oprd" and word.pos in ("NOUN", "PROPN", "NUM", "PRON")
        if word.label in ("acomp", "oprd", "xcomp") and not is_name and not _is_clause(word):
            return natural_phrase(word) if word.pos == "ADJ" else _as(word, _ADJECTIVE)
        is_nominal = word.label in ("dobj", "dative", *SUBJECTS) and not _is_clause(word)
        return _noun_phrase(word) if is_nominal else natural_phrase(word)

    def _extend(self, phrase: Derivation, words: Sequence[Word], host: Category) -> Derivation:
        def alike(word: Word) -> Derivation:
            if word.pos in ("VERB", "AUX") and not word.child(*SUBJECTS):
                feature = phrase.category.target.feature
                return _Clause(word, feature=None if feature in ("q", "adj") else feature).build()
            return natural_phrase(word)

        return _postmodified(phrase, words, host, alike)

    def _take_left(self, phrase: Derivation, left: list[Word]) -> Derivation:
        """Add the word before the verb phrase: an adverb, or an auxiliary with its "not"."""
        word = left.pop()
        negation = None
        if word.label == "neg" and word.lemma == PLAIN and left and left[-1] in self.helpers:
            negation, word = word, left.pop()
        if word not in self.helpers:
            return forward(_modifier(word, VP, "/"), phrase)
        complement = verb_phrase(phrase.category.target.feature)
        helper: Derivation = word.leaf(verb_phrase(self._feature(word), complement))
        return forward(self._helper(helper, word, negation, VP), phrase)

    def _helper(
        self, helper: Derivation, word: Word, negation: Word | None, host: Category
    ) -> Derivation:
        return _premodified(helper, word.left, host, [*word.right, *filter(None, [negation])])

    def _with_subject(self, phrase: Derivation, left: list[Word]) -> Derivation:
        subject = _as(left.pop(), NP)
        negation = (
            left.pop()
            if left[1:] and left[-1].label == "neg" and left[-2] in self.helpers
            else None
        )
        if not (left and left[-1] in self.helpers):
            return predicated(subject, phrase)
        word = left.pop()
        category = taking(Atom("S", "q"), NP, verb_phrase(phrase.category.target.feature))
        return forward(
            forward(self._helper(word.leaf(category), word, negation, S), subject), phrase
        )

    def _changed(self, phrase: Derivation) -> Derivation:
        if self.wanted is None or self.wanted is phrase.category:
            return phrase
        if _has_gap(self.verb) and self.verb.label != "relcl":
            raise NoStep
        return Node(self.wanted, (phrase,))

    def _introduced(self, phrase: Derivation, host: Category) -> Derivation:
        """Add the complementiser, conjunction or question word that opens the clause."""
        opener = self.left.pop()
        while self.later and opener.label == "mark" and not self.later[0].child("mark"):
            phrase = self._extend(phrase, [self.later.pop(0)], host)
        if opener.label == "fronted":
            feature = (
                "wq"
                if self.verb.label == "root" or phrase.category.target.feature == "q"
                else "qem"
            )
        else:
            feature = "qem" if opener.lemma in INTERROGATIVES else "em"
        category = self.wanted or Atom("S", feature)
        phrase = forward(_as(opener, taking(category, phrase.category)), phrase)
        host = category if self.wanted else S
        phrase = _premodified(phrase, self.left, host)
        return _postmodified(phrase, self.later, host, lambda word: _as(word, category))
