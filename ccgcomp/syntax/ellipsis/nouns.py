"""Noun ellipsis and "one": "and Ben bought two", "Ben's is blue", "a blue one"."""

from collections.abc import Iterator

from ccgcomp.english import elision, inflection, prepositions, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES, COPULA
from ccgcomp.english.determiners import DEFINITE, INDEFINITE
from ccgcomp.english.nouns import TIMES
from ccgcomp.english.numerals import NUMERALS
from ccgcomp.syntax.category import CONJ, DETERMINER, NP, Functor, N, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.ellipsis.copies import Copier, Uncopyable, wording
from ccgcomp.syntax.phrases import Leaves, Phrase, Resolution, applied, called

_WINDOW = 25  # tokens before a site, among which its noun is sought
_LEAST = -1.5  # score of an antecedent
_ADJECTIVE = Functor(N, "/", N)
_NOMINAL = (N, NP, CONJ)


def resolve_noun(resolution: Resolution, index: int) -> None:
    """Copy the noun of an earlier phrase of the same kind, for a word that stands for it."""
    leaves = resolution.leaves
    kind = _kind(leaves, index)
    if kind is None or resolution.words[index].reading:  # as that of "which one" has
        return
    candidates = list(_candidates(leaves, index, kind))
    meaning = None
    if candidates:
        word = resolution.words[index]
        _, noun, first = max(candidates)
        try:
            meaning = _fill(Copier(resolution, word), word, kind, resolution.words[noun], first)
        except Uncopyable:
            meaning = None
    if meaning or kind == "described":
        resolution.report("noun", index, index + 1, meaning)


def _kind(leaves: Leaves, index: int) -> str | None:
    """Return the kind of noun phrase that ends at an index without its noun, if one does."""
    leaf, before = leaves[index], leaves[index - 1]
    lemma, after = leaf.lemma, leaves[min(index + 1, len(leaves) - 1)]
    if not index or bool(leaf.category.arguments) != (lemma == elision.GENITIVE):
        return None
    if lemma == elision.GENITIVE:
        return "owned" if after is leaf or after.category.target.bare not in _NOMINAL else None
    is_name = leaf.word[:1].isupper() and before.word != "."
    if is_name or elision.needs_no_noun(before.lemma, *leaves.pair(index + 1)):
        return None
    is_object = before.category.is_verb and before.lemma not in elision.BEFORE_AGE
    if lemma in elision.PRO_NOUNS:
        is_described = before.category.bare in (DETERMINER, _ADJECTIVE)
        if is_described and before.lemma not in elision.BEFORE_PERSON:
            return "described"
        return "indefinite" if is_object else None
    if lemma in elision.OWNED:
        is_noun = leaf.category is N and before.category.target.bare is not S  # "a coal mine"
        return None if is_noun else "owned"
    if lemma in elision.CONTRASTING:
        return "contrasted" if is_object and leaves.ends_clause(index + 1) else None
    if lemma in elision.RANKS:
        return (
            "ordered"
            if before.lemma == DEFINITE and leaves.lemma(index - 2) != prepositions.GENITIVE
            else None
        )
    is_subject = after.category.is_verb and before.lemma != DEFINITE and before.category is not N
    is_object |= before.lemma == INDEFINITE and leaves[index - 2].category.is_verb  # "ate a few"
    is_object |= before.is_name and before.category is N and leaves.ends_clause(index + 1)  # a gap
    if is_subject or is_object or before.lemma in elision.BEFORE_COUNT:
        return lemma if lemma in elision.QUANTIFIERS else "counted"
    return None


def _candidates(leaves: Leaves, index: int, kind: str) -> Iterator[tuple[float, int, int]]:
    """Yield a score for each earlier noun, with its position and that of its first modifier."""
    verb, stops = _verb_before(leaves, index), 0
    for noun in range(index - 1, max(index - _WINDOW, 0) - 1, -1):
        leaf = leaves[noun]
        stops += leaf.word in ".?!"
        if leaf.category is not N or stops > 1 or noun == index - 1 or not _is_common(leaf):
            continue
        first = noun
        while first > max(0, noun - _WINDOW) and _is_adjective(leaves[first - 1]):
            first -= 1
        lemmas = [each.lemma for each in leaves[max(0, first - 1) : noun]]
        is_plural = inflection.is_plural(leaf.word.lower(), leaf.lemma)
        fit = _fit(kind, lemmas, first < noun, is_plural)
        if fit is not None:
            is_parallel = verb is not None and verb == _verb_before(leaves, noun)
            is_oblique = prepositions.GENITIVE in leaves.pair(first - 2)
            is_subject = verb == COPULA and leaves.lemma(noun + 1) in AUXILIARIES
            if kind == "described":  # "the task was a hard one"
                fit += 2 * is_subject + (
                    is_plural == (leaves[index].word.lower() != pronouns.PRO_NOUN)
                )
            score = fit + 2 * is_parallel - is_oblique - stops / 2 - (index - noun) / 10
            if score > _LEAST and (is_parallel or kind != "contrasted"):
                yield score, noun, first


def _is_adjective(leaf: Leaf) -> bool:
    return leaf.category.target is N and bool(leaf.category.arguments)


def _fit(kind: str, lemmas: list[str], has_adjective: bool, is_plural: bool) -> float | None:
    """Score the words before a noun against a kind of site, or return None if they do not fit."""
    is_counted = any(lemma in NUMERALS or (lemma.isdigit() and len(lemma) < 4) for lemma in lemmas)
    match kind:
        case "described":
            return float(has_adjective)
        case "indefinite":
            return 1 if INDEFINITE in lemmas else 0 if is_counted else -1 if is_plural else None
        case "owned":
            return 0 if elision.OWNERS.intersection(lemmas) else None
        case "ordered":
            return 0 if elision.RANKS.intersection(lemmas) else None
        case "contrasted":
            return 0 if is_plural else None
        case "counted":
            return 0 if is_counted else None
    is_quantified = is_counted or elision.QUANTIFIERS.intersection(lemmas)
    return 1 if kind in lemmas else 0 if is_quantified and kind != elision.DISTRIBUTIVE else None


def _is_common(leaf: Leaf) -> bool:
    is_vague = (
        leaf.lemma in elision.NOUNLESS or leaf.lemma in pronouns.INDEFINITES or leaf.lemma in TIMES
    )
    return leaf.word.isalpha() and not leaf.is_name and not is_vague


def _verb_before(leaves: Leaves, index: int) -> str | None:
    nearby = leaves[max(0, index - 4) : index]
    return next((leaf.lemma for leaf in reversed(nearby) if leaf.category.is_verb), None)


def _fill(copier: Copier, word: Phrase, kind: str, noun: Phrase, first: int) -> str:
    """Give a site a copy of a noun, with such of its modifiers as the site has no rival for."""
    while (
        kind not in ("described", "contrasted") and (parent := noun.parent) and parent.category is N
    ):
        modifier = parent.children[0]
        is_adjective = modifier.category.is_modifier and first <= modifier.start < noun.start
        if not is_adjective:
            break
        if any(
            each.lemma in elision.NOUNLESS or each.lemma[:1].isdigit() for each in modifier.words()
        ):
            break
        noun = parent
    copy = copier.phrase(noun)
    parent = word.parent
    if kind == "indefinite" and noun.parent and noun.parent.children[0].lemma == INDEFINITE:
        is_raised = parent is not None and parent.combinator is Combinator.TYPE_CHANGING
        article = copier.word(noun.parent.children[0], DETERMINER)
        (parent if is_raised and parent else word).graft(applied(article, copy))
    elif kind in ("described", "indefinite"):
        word.graft(copy)
    elif word.category.arguments:
        word.graft(called(word.category, word.recast(Functor(DETERMINER, "\\", NP)), 0, copy))
    else:
        word.graft(applied(word.recast(Functor(word.category, "/", N)), copy))
    return wording(copy)
