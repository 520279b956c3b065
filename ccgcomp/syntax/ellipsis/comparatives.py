"""Comparatives with a noun phrase for a clause: "Anna eats more apples than Ben"."""

from ccgcomp.syntax.category import NP, Functor, S
from ccgcomp.syntax.ellipsis.copies import Copier, Uncopyable, applied, graft, wording
from ccgcomp.syntax.ellipsis.predicates import predicates_before
from ccgcomp.syntax.ellipsis.verb_phrases import copy_predicate
from ccgcomp.syntax.ellipsis.words import QUANTITIES, is_name, is_plural, lemma_at
from ccgcomp.syntax.phrases import Phrase, Resolution


def resolve_standard(resolution: Resolution, index: int) -> None:
    """If "than" is followed by a rival of a verb's subject, give the rival a copy of the verb."""
    leaves = resolution.leaves
    category = leaves[index].category
    if not isinstance(category, Functor) or category.argument.bare is not NP:
        return
    if (
        lemma_at(leaves, index - 1) in ("other", "rather")
        or lemma_at(leaves, index + 1)[:1].isdigit()
    ):
        return
    word = resolution.words[index]
    phrase = word.parent
    if (
        phrase is None
        or phrase.children[0] is not word
        or phrase.combinator
        or not phrase.is_forward
    ):
        return
    rival, copier = phrase.children[-1], Copier(resolution, word)
    antecedent = next(predicates_before(resolution, index), None)
    if (
        not antecedent
        or not antecedent.subject
        or antecedent.follows_be
        or antecedent.form == "pss"
    ):
        return
    objects = [each for each in antecedent.complements if each and each.category.bare is NP]
    if antecedent.top not in copier.path or not _is_rival(rival, antecedent.subject, objects):
        return
    try:
        copy = copy_predicate(copier, antecedent)
    except Uncopyable:
        return
    clause = applied(copy, rival)
    graft(phrase, applied(word.recast(Functor(category.result, "/", S)), clause))
    resolution.report("comparative", index, rival.start + rival.size, wording(clause))


def _is_rival(noun: Phrase, subject: Phrase, objects: list[Phrase]) -> bool:
    """Tell whether a noun phrase is more like the subject than like any object."""
    if any(is_name(each) for each in objects):
        return False
    if is_name(noun):
        return is_name(subject) or not objects or next(objects[0].words()).lemma in QUANTITIES
    first, other = next(noun.words()), next(subject.words(), subject)
    if first.lemma == other.lemma == "the":
        return not objects or next(objects[0].words()).lemma != "the"
    return not objects and noun.size == subject.size == 1 and is_plural(noun) and is_plural(subject)
