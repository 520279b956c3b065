"""The noun phrases and pronouns of a text, each with its position in its clause."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.connectives import ADDITIVES
from ccgcomp.english.pronouns import ANAPHORS, NO_ANTECEDENTS
from ccgcomp.english.punctuation import BEFORE_APPOSITION
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.syntax.category import CONJ, NP, PP, VP, Functor, N, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.phrases import Phrase

_REACH = 40  # steps above a noun that are looked at, which keeps the cost linear


@dataclass(eq=False)
class Mention:
    """A pronoun, or a noun with the words before it that modify it."""

    head: int
    """The position of its noun."""
    start: int
    end: int
    nodes: list[Node]
    sentence: int
    whole: Phrase
    """The largest phrase that it heads or is a conjunct of."""
    is_group: bool = False
    """Whether it is several noun phrases, joined by "and"."""
    function: str = "other"
    """`subject`, `object`, `predicate`, `possessor`, `oblique`, `nominal` (after a preposition
    that modifies a noun), `apposition` or `other`."""
    governor: str = ""
    """The lemma of the verb or the preposition before it."""
    is_conjunct: bool = False
    depth: int = 0
    """How many clauses hold its own clause."""
    in_brackets: bool = False
    sentence_start: int = 0
    renames: Mention | None = None
    """The mention to which it is in apposition."""

    @property
    def noun(self) -> Node:
        return self.nodes[self.head - self.start]

    @property
    def roles(self) -> dict[int, str]:
        """For each token that governs it, its role there, with passives and control resolved."""
        return {governor.token: role for role, governor in self.noun.governors}

    @property
    def pronoun(self) -> str | None:
        """Its subject form, if it is a third-person or reflexive pronoun."""
        return None if self.is_group else anaphor(self.noun.leaf)

    @property
    def name(self) -> list[str]:
        """The capitalised words with which it ends, unless it is a pronoun or a group."""
        words: list[str] = []
        for leaf in (node.leaf for node in self.nodes[self.head - self.start :: -1]):
            if not leaf.word[:1].isupper() or (words and leaf.category.target.bare is NP):
                break
            words.insert(0, leaf.word)
        return [] if self.is_group or self.pronoun else words


def anaphor(leaf: Leaf) -> str | None:
    """Return the subject form of a third-person or reflexive pronoun, or else None."""
    is_acronym = leaf.word.isupper() and len(leaf.word) == 2 and leaf.category.bare is not NP
    return None if is_acronym else ANAPHORS.get(leaf.word.lower())


def find_mentions(reading: Reading) -> list[Mention]:
    """Return the mentions of a text, in the order of their last words."""
    resolution = reading.phrases
    root = resolution.phrases[-1]
    sentences = root.children if root.combinator is Combinator.SEQUENCE else [root]
    mentions: list[Mention] = []
    for number, sentence in enumerate(sentences):
        by_end: dict[int, Mention] = {}
        brackets = 0
        for word in resolution.words[sentence.start : sentence.start + sentence.size]:
            brackets = max(0, brackets + (word.lemma == "(") - (word.lemma == ")"))
            if not _is_head(word):
                continue
            core = _core(word)
            start, end = core.start, word.start + 1
            mention = Mention(word.start, start, end, reading.tokens[start:end], number, core)
            mention.in_brackets, mention.sentence_start = brackets > 0, sentence.start
            groups = _locate(mention, reading)
            _find_host(mention, by_end)
            by_end[end] = mention
            mentions += mention, *groups
    return sorted(mentions, key=lambda mention: mention.end)


def _is_head(word: Phrase) -> bool:
    assert word.leaf
    if anaphor(word.leaf):
        return True
    if word.lemma in NO_ANTECEDENTS or not word.leaf.word[:1].isalpha():
        return False
    is_late_name = word.category.is_modifier and word.leaf.word[0].isupper()
    return word.category.bare in (N, NP) or (is_late_name and word.category.target.bare is NP)


def _core(word: Phrase) -> Phrase:
    """Return a noun with its determiner and the modifiers before it."""
    assert word.leaf
    phrase = word
    while (parent := phrase.parent) and phrase.category.bare is N and not anaphor(word.leaf):
        if parent.category.bare not in (N, NP) or parent.children[-1] is not phrase:
            break
        phrase = parent
    return phrase


def _locate(mention: Mention, reading: Reading) -> list[Mention]:
    """Fill in a mention's function and depth, and return the group whose first member it is."""
    phrase, groups = mention.whole, []
    for _ in range(_REACH):
        parent = phrase.parent
        if parent is None or phrase.category.bare not in (N, NP):
            break
        if parent.combinator is Combinator.COORDINATION:
            if parent.children[0].category is not CONJ or not parent.parent:
                break
            mention.is_conjunct, parent = True, parent.parent
        elif parent.category.bare not in (N, NP):
            break
        elif (last := parent.children[-1]).combinator is Combinator.COORDINATION:
            if last.children[0].lemma in ADDITIVES and not mention.is_conjunct:
                groups = [parent]
            mention.is_conjunct |= last.children[0].category is CONJ
        phrase = parent
    mention.whole = phrase
    mention.function, mention.governor = _function(phrase, reading.tokens)
    clauses = (step for step in islice(phrase.ancestors(), _REACH) if _embeds_clause(step))
    mention.depth = sum(1 for _ in clauses)
    return [_group(mention, group, reading.tokens) for group in groups]


def _group(first: Mention, phrase: Phrase, tokens: list[Node]) -> Mention:
    start, end = phrase.start, phrase.start + phrase.size
    while end > first.end and tokens[end - 1].leaf.is_punctuation:
        end -= 1
    nodes = tokens[start:end]
    return replace(first, start=start, end=end, nodes=nodes, is_group=True, is_conjunct=False)


def _function(phrase: Phrase, tokens: list[Node]) -> tuple[str, str]:
    category, parent = phrase.category, phrase.parent
    if isinstance(category, Functor):
        return "possessor" if category.slash == "/" else "apposition", ""
    if parent is None or parent.combinator in (Combinator.SEQUENCE, Combinator.FRAGMENTS):
        return "other", ""
    if len(parent.children) == 1:
        is_subject = parent.combinator is Combinator.RAISING and parent.is_forward
        return "subject" if is_subject else "other", ""
    left, right = parent.children
    if phrase is left:
        if right.category.bare is VP:
            return "subject", ""
        return "possessor" if right.category.target.bare is NP else "other", ""
    before = tokens[phrase.start - 1]
    target = left.category.target
    if before.word in BEFORE_APPOSITION and target.bare is NP:
        return "apposition", ""
    if target.bare in (N, NP):
        return "nominal", before.lemma
    if target is PP or target.feature in (None, "X", "adj"):
        return "oblique", before.lemma
    if left.category.arguments[-1:] != (NP,) or parent.category.bare is S:
        return "subject", before.lemma  # after its auxiliary, or "said Anna"
    return "predicate" if before.lemma == COPULA else "object", before.lemma


def _embeds_clause(step: Phrase) -> bool:
    """Tell whether a step makes a clause or a relative clause into part of something else."""
    if len(step.children) != 2 or not step.is_forward or step.combinator:
        return False
    functor, argument = step.children
    if argument.category.target.feature != "dcl" or functor.category.is_modifier:
        return False
    is_run_on = functor.leaf is not None and functor.leaf.is_punctuation
    return not is_run_on and (argument.category.bare is S or step.category.target.bare is not S)


def _find_host(mention: Mention, by_end: dict[int, Mention]) -> None:
    """Link "Anna, the mayor" and "her friend Anna" to one person, in the function of the first."""
    if mention.function != "apposition" or mention.pronoun:
        return
    host = by_end.get(mention.start) or by_end.get(mention.start - 1)
    if host and not host.pronoun and bool(host.name) != bool(mention.name):
        mention.renames = host
        if mention.name:
            mention.function, mention.governor = host.function, host.governor
            mention.whole = host.whole
