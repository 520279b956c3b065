"""Comparatives with a noun phrase for a clause: "Anna eats more apples than Ben"."""

from ccgcomp.syntax.category import NP, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.antecedents import copy_predicate
from ccgcomp.syntax.ellipsis.copies import (
    Copier,
    Uncopyable,
    applied,
    functor_first,
    graft,
    wording,
)
from ccgcomp.syntax.ellipsis.predicates import Predicate, predicates_before
from ccgcomp.syntax.ellipsis.words import QUANTITIES, is_name, is_plural, lemma_at
from ccgcomp.syntax.phrases import Phrase, Resolution


def resolve_standard(resolution: Resolution, index: int) -> None:
    """Copy a verb for a rival of its subject that follows "than"."""
    leaves = resolution.leaves
    category = leaves[index].category
    if not isinstance(category, Functor) or category.argument.bare is not NP:
        return
    is_amount = lemma_at(leaves, index + 1)[:1].isdigit()
    if is_amount or lemma_at(leaves, index - 1) in ("other", "rather"):
        return
    word = resolution.words[index]
    phrase, antecedent = word.parent, next(predicates_before(resolution, index), None)
    if not phrase or phrase.combinator is not Combinator.APPLICATION or not antecedent:
        return
    (functor, rival), copier = functor_first(phrase), Copier(resolution, word)
    if functor is not word or antecedent.top not in copier.path or not _is_rival(rival, antecedent):
        return
    try:
        copy = copy_predicate(copier, antecedent)
    except Uncopyable:
        return
    clause = applied(copy, rival)
    graft(phrase, applied(word.recast(Functor(category.result, "/", S)), clause))
    resolution.report("comparative", index, rival.start + rival.size, wording(clause))


def _is_rival(noun: Phrase, predicate: Predicate) -> bool:
    """Tell whether a noun phrase is more like an active verb's subject than like any object."""
    subject = predicate.subject
    if subject is None or predicate.follows_be:
        return False
    objects = [each for each in predicate.complements if each and each.category.bare is NP]
    if any(is_name(each) for each in objects):
        return False
    if is_name(noun):
        return is_name(subject) or not objects or next(objects[0].words()).lemma in QUANTITIES
    first, other = next(noun.words()), next(subject.words(), subject)
    if first.lemma == other.lemma == "the":
        return not objects or next(objects[0].words()).lemma != "the"
    return not objects and noun.size == subject.size == 1 and is_plural(noun) and is_plural(subject)
