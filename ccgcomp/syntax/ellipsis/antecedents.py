"""The copy of a verb phrase: its voice, and which of its complements and adjuncts it keeps."""

from functools import reduce
from itertools import islice

from ccgcomp.syntax.category import CONJ, NP, VP, Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator, Rule
from ccgcomp.syntax.ellipsis.copies import (
    Copier,
    applied,
    called,
    step,
    taking,
)
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    head_word,
    predicate_of,
    preposition_of,
)
from ccgcomp.syntax.ellipsis.words import (
    INDEFINITES,
    MARKERS,
    QUANTITIES,
    TIMES,
    head_noun,
    is_verb,
    lemma_at,
    looks_right,
)
from ccgcomp.syntax.phrases import Phrase
from ccgcomp.syntax.term import Neutral

# These say how a clause bears on others, which a copy does not repeat.
_NOT_COPIED = MARKERS | {"even", "still", "only", "just", "however", "then", "rarely", "seldom"}

Slot = tuple[Category, Phrase | Neutral | int]
"""A complement's category, and its phrase or the number of the site's own argument."""


def copy_conjuncts(copier: Copier, own: Predicate, antecedent: Predicate) -> Phrase | None:
    """Return a copy of "sang and danced", if the antecedent is one of these and the site is not."""
    both = antecedent.coordination
    if both is None or both in copier.path or both.category.bare is not VP:
        return None
    left, right = both.children
    if len(right.children) != 2 or right.children[0].lemma not in ("and", "or"):
        return None
    verbs = [head_word(left), head_word(right)]
    if antecedent.verb not in verbs or not all(is_verb(verb.category) for verb in verbs):
        return None
    if {verb.category.target.feature for verb in verbs} != {antecedent.form}:
        return None
    first, second = (copy_predicate(copier, predicate_of(v), own, within=both) for v in verbs)
    joiner = copier.word(right.children[0], CONJ)
    return applied(step(Functor(second.category, "\\", second.category), joiner, second), first)


def copy_predicate(
    copier: Copier,
    antecedent: Predicate,
    own: Predicate | None = None,
    *,
    has_gap: bool = False,
    within: Phrase | None = None,
) -> Phrase:
    """Return a copy of a verb phrase, without its auxiliaries or its polarity.

    Args:
        copier: The copier of the site.
        antecedent: The predicate to copy.
        own: The site's auxiliary, whose voice the copy takes, and whose adjuncts replace others.
        has_gap: Whether the copy still takes its object.
        within: A phrase outside which no modifier is copied.
    """
    form, slots = antecedent.form, _slots(copier, antecedent, has_gap)
    if own and form == "pss" and _is_active(own):
        patient = copier.phrase(antecedent.subject) if antecedent.subject else Neutral(NP)
        slots.insert(0, (NP, patient))
        form = "b"
    elif own and own.verb.lemma == "be" and not antecedent.follows_be and slots and form != "ng":
        form, slots = "pss", slots[1:] if slots[0][0].bare is NP else slots
    elif own and form not in ("adj", "pss"):
        form = {"have": "pt", "be": "ng"}.get(own.verb.lemma, "b")
    verb_phrase = Functor(Atom("S", form), "\\", NP)
    copy = copier.word(antecedent.verb, taking(verb_phrase, *[category for category, _ in slots]))
    sources = [source for _, source in slots]
    phrases = [source for source in sources if isinstance(source, Phrase)]
    if phrases == sources:
        copy = reduce(applied, phrases, copy)
    elif sources != [0]:
        category = Functor(verb_phrase, "/", NP) if has_gap else verb_phrase
        copy = called(category, copy, *sources, int(has_gap))
    for modifier in antecedent.modifiers:
        is_inside = within is None or within in islice(modifier.ancestors(), 20)
        if is_inside and _is_copied(modifier, copier, own):
            copy = _modified(copy, copier.phrase(modifier), has_gap)
    return copy


def _slots(copier: Copier, antecedent: Predicate, has_gap: bool) -> list[Slot]:
    """Return the complements of a copy. An amount that is compared is not among them."""
    slots: list[Slot] = []
    arguments = antecedent.verb.category.arguments
    is_compared = any(p.children and p.children[0].lemma in ("as", "than") for p in copier.path)
    for index, complement in enumerate(antecedent.complements):
        if has_gap and index == antecedent.object_index:
            slots.append((NP, 0))
        elif complement is None or not copier.can_leave_out_site(complement):
            continue
        elif not (is_compared and _is_amount(complement)):
            slots.append((arguments[index], copier.phrase(complement)))
    return slots


def _is_amount(phrase: Phrase) -> bool:
    lemmas = (word.lemma for word in islice(phrase.words(), 4))
    return phrase.category.bare is NP and not QUANTITIES.isdisjoint(lemmas)


def _is_active(own: Predicate) -> bool:
    """Tell whether a site is as in "it could be fixed, but nobody did"."""
    is_indefinite = own.subject is not None and head_noun(own.subject).lemma in INDEFINITES
    return own.verb.lemma in ("do", "to") or (is_indefinite and own.verb.lemma != "be")


def _modified(phrase: Phrase, modifier: Phrase, has_gap: bool) -> Phrase:
    if not has_gap:
        return applied(modifier, phrase)
    is_forward = looks_right(modifier.category)
    children = (modifier, phrase) if is_forward else (phrase, modifier)
    return step(phrase.category, *children, rule=Rule(Combinator.COMPOSITION, is_forward))


def _is_copied(modifier: Phrase, copier: Copier, own: Predicate | None) -> bool:
    """Tell whether an adjunct is left out with its verb, and has no rival at the site."""
    is_sites_own = own and modifier.start > own.verb.start and modifier.parent in copier.path
    if is_sites_own or modifier in copier.path:
        return False
    head, leaves = head_word(modifier), copier.resolution.leaves
    is_clause = any(each.bare is S for each in head.category.arguments[:1])
    before, first = lemma_at(leaves, modifier.start - 1), lemma_at(leaves, modifier.start)
    is_degree = first in QUANTITIES or lemma_at(leaves, modifier.start + modifier.size) == "than"
    if (
        is_clause
        or is_degree
        or head.lemma in _NOT_COPIED
        or "," in (before, first)
        or first == "as"
    ):
        return False
    rivals = own.modifiers if own else ()
    return not any(_contrasts(modifier, rival) for rival in rivals)


def _contrasts(modifier: Phrase, rival: Phrase) -> bool:
    if _is_time(modifier) or _is_time(rival):
        return _is_time(modifier) and _is_time(rival)
    if rival.leaf and modifier.leaf:
        return rival.lemma not in MARKERS and rival.category is modifier.category
    preposition = preposition_of(modifier)
    return preposition is not None and preposition == preposition_of(rival)


def _is_time(phrase: Phrase) -> bool:
    lemmas = [word.lemma for word in islice(phrase.words(), 3)]
    return any(lemma in TIMES or (lemma.isdigit() and len(lemma) == 4) for lemma in lemmas)
