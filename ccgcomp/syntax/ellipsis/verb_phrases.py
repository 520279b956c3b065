"""Verb phrase ellipsis: "and Ben does too", "as did the clerk", "refused to do so"."""

from collections.abc import Sequence
from itertools import islice

from ccgcomp.syntax.category import CONJ, NP, PP, VP, Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator, Rule
from ccgcomp.syntax.ellipsis.copies import (
    Copier,
    Uncopyable,
    applied,
    called,
    graft,
    silent,
    step,
    taking,
    wording,
)
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    hand_to,
    head_word,
    predicate_of,
    preposition_of,
)
from ccgcomp.syntax.ellipsis.ranking import Ranker
from ccgcomp.syntax.ellipsis.sites import Rest, Site, site_at
from ccgcomp.syntax.ellipsis.words import (
    INDEFINITES,
    MARKERS,
    QUANTITIES,
    TIMES,
    ends_clause,
    head_noun,
    is_verb,
    lemma_at,
    looks_right,
)
from ccgcomp.syntax.english import NEGATIONS
from ccgcomp.syntax.phrases import Phrase, Resolution
from ccgcomp.syntax.term import Neutral

_TRIES = 3  # antecedents, of which the first that can be copied is taken
_ADVERB = Functor(VP, "\\", VP)
_PREPOSITION = Functor(PP, "/", NP)
_INFINITIVE = Functor(Atom("S", "to"), "\\", NP)
# These say how a clause bears on others, which a copy does not repeat.
_NOT_COPIED = MARKERS | {"even", "still", "only", "just", "however", "then", "rarely", "seldom"}


def resolve_site(resolution: Resolution, index: int) -> None:
    """If the auxiliary at an index lacks its verb phrase, apply it to a copy of another."""
    site = site_at(resolution.leaves, index)
    if site is None:
        return
    word = resolution.words[index]
    if word.reading is not None:
        return
    own, meaning = _own_predicate(resolution, site), None
    start, end = index, index + 1
    for antecedent in Ranker(site, own, Copier(resolution, word)).ranked()[:_TRIES]:
        if antecedent.verb in resolution.antecedents:  # it is a site itself
            antecedent = predicate_of(resolution.antecedents[antecedent.verb])
        try:
            meaning = _fill(Copier(resolution, word), site, own, antecedent)
        except Uncopyable:
            continue
        resolution.antecedents[word] = antecedent.verb
        start, end = silence_markers(resolution, start, max(end, site.proform.stop))
        break
    if meaning or site.is_certain:
        kind = "pseudogapping" if site.rest is Rest.OBJECT else "verb phrase"
        resolution.report(kind, start, end, meaning)


def silence_markers(resolution: Resolution, start: int, end: int) -> tuple[int, int]:
    """Silence a "so" before a span and a "too" after it, and return the span with them."""
    leaves = resolution.leaves
    if lemma_at(leaves, start - 1) in ("so", "also"):
        start -= 1
        resolution.words[start].silence()
    for index, leaf in enumerate(leaves[end : end + 4], end):
        pairs = ((lemma_at(leaves, i), lemma_at(leaves, i + 1)) for i in (index - 1, index))
        modifies_next = looks_right(leaf.category)
        is_marker = leaf.lemma in MARKERS and (ends_clause(leaves, index + 1) or not modifies_next)
        if is_marker or ("as", "well") in pairs:
            resolution.words[index].silence()
            end = index + 1
        elif leaf.lemma in NEGATIONS:
            end = index + 1
        elif leaf.word != ",":
            break
    return start, end


def _own_predicate(resolution: Resolution, site: Site) -> Predicate:
    word = resolution.words[site.token]
    if site.governor is not None:
        governor = predicate_of(resolution.words[site.governor])
        return Predicate(word, word, [], governor=governor.verb, subject=governor.subject)
    own = predicate_of(word)
    own.modifiers += (each for each in own.complements if each and each.category is PP)
    if site.is_inverted:
        own.subject = own.complements[0] if own.complements else None
    return own


def _fill(copier: Copier, site: Site, own: Predicate, antecedent: Predicate) -> str:
    """Give a site its verb phrase, and return the words of that."""
    word, resolution = own.verb, copier.resolution
    has_gap = site.rest is not Rest.ADJUNCT and antecedent.object_index is not None
    copy = _conjuncts(copier, own, antecedent) if not has_gap else None
    copy = copy or copy_predicate(copier, antecedent, own, has_gap=has_gap)
    target = Functor(Atom("S", "to") if word.lemma == "to" else word.category.target, "\\", NP)
    inner = Functor(copy.category.target, "\\", NP)
    auxiliary = word.recast(Functor(target, "/", inner))
    for index in site.proform:
        resolution.words[index].silence()
    if has_gap:
        graft(word, step(Functor(target, "/", NP), auxiliary, copy))
    elif site.governor is not None:
        hand_to(predicate_of(resolution.words[site.governor]), applied(auxiliary, copy), site.token)
        word.silence()
    else:
        _put(word, site, applied(auxiliary, copy))
    return wording(copy)


def _put(word: Phrase, site: Site, whole: Phrase) -> None:
    """Put a whole verb phrase in place of an auxiliary, whose other complements become adjuncts."""
    arguments, parent = word.category.arguments, word.parent
    if parent and arguments[0] is PP and len(arguments) == 2 and not parent.combinator:
        phrase = parent.children[-1]
        if (
            phrase.category is PP
            and phrase.children
            and phrase.children[0].category is _PREPOSITION
        ):
            preposition, noun = phrase.children
            word.reading = whole
            graft(parent, applied(applied(preposition.recast(taking(_ADVERB, NP)), noun), whole))
            return
    if word.category.bare is not VP:
        others = [i for i, each in enumerate(arguments) if i != site.subject and not each.arguments]
        if others:
            adverb = silent(taking(_ADVERB, *[arguments[i] for i in others]))
            whole = called(word.category, adverb, *others, whole, site.subject)
        else:
            whole = called(word.category, whole, site.subject)
    graft(word, whole)
    if word.lemma == "to":
        _take_infinitive(whole)


def _take_infinitive(phrase: Phrase) -> None:
    """Mend the word before a stranded "to", which the parser may have taken for an adjective."""
    parent = phrase.parent
    if parent and parent.combinator is Combinator.APPLICATION and parent.is_forward:
        word = parent.children[0]
        if word.leaf and isinstance(word.category, Functor) and word.lemma not in NEGATIONS:
            word.category = Functor(word.category.result, "/", _INFINITIVE)


def _conjuncts(copier: Copier, own: Predicate, antecedent: Predicate) -> Phrase | None:
    """Return a copy of "sang and danced", if the antecedent is one of these and the site is not."""
    both = antecedent.coordination
    if both is None or both in copier.path or both.category.bare is not VP:
        return None
    left, right = both.children
    if len(right.children) != 2 or right.children[0].lemma not in ("and", "or"):
        return None
    verbs = [head_word(left), head_word(right)]
    forms = {verb.category.target.feature for verb in verbs if is_verb(verb.category)}
    if (
        antecedent.verb not in verbs
        or forms != {antecedent.form}
        or not all(is_verb(v.category) for v in verbs)
    ):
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
        slots.insert(
            0, (NP, copier.phrase(antecedent.subject)) if antecedent.subject else (NP, Neutral(NP))
        )
        form = "b"
    elif own and own.verb.lemma == "be" and not antecedent.follows_be and slots and form != "ng":
        form, slots = "pss", slots[1:] if slots[0][0].bare is NP else slots
    elif own and form not in ("adj", "pss"):
        form = {"have": "pt", "be": "ng"}.get(own.verb.lemma, "b")
    verb_phrase = Functor(Atom("S", form), "\\", NP)
    copy = copier.word(antecedent.verb, taking(verb_phrase, *[category for category, _ in slots]))
    sources = [source for _, source in slots]
    if all(isinstance(source, Phrase) for source in sources):
        for source in sources:
            assert isinstance(source, Phrase)
            copy = applied(copy, source)
    elif sources != [0]:
        category = Functor(verb_phrase, "/", NP) if has_gap else verb_phrase
        copy = called(category, copy, *sources, int(has_gap))
    for modifier in antecedent.modifiers:
        is_inside = within is None or within in islice(modifier.ancestors(), 20)
        if is_inside and _is_copied(modifier, copier, own):
            copy = _modified(copy, copier.phrase(modifier), has_gap)
    return copy


def _slots(
    copier: Copier, antecedent: Predicate, has_gap: bool
) -> list[tuple[Category, Phrase | Neutral | int]]:
    """Return the complements of a copy. An amount that is compared is not among them."""
    slots: list[tuple[Category, Phrase | Neutral | int]] = []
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
    return phrase.category.bare is NP and any(
        w.lemma in QUANTITIES for w in islice(phrase.words(), 4)
    )


def _is_active(own: Predicate) -> bool:
    """Tell whether a site is as in "it could be fixed, but nobody did"."""
    is_indefinite = own.subject is not None and head_noun(own.subject).lemma in INDEFINITES
    return own.verb.lemma == "do" or (is_indefinite and own.verb.lemma != "be")


def _modified(phrase: Phrase, modifier: Phrase, has_gap: bool) -> Phrase:
    if not has_gap:
        return applied(modifier, phrase)
    is_forward = looks_right(modifier.category)
    children = (modifier, phrase) if is_forward else (phrase, modifier)
    return step(phrase.category, *children, rule=Rule(Combinator.COMPOSITION, is_forward))


def _is_copied(modifier: Phrase, copier: Copier, own: Predicate | None) -> bool:
    """Tell whether an adjunct is part of what is left out, and has no rival at the site."""
    if modifier in copier.path or (
        own and modifier.start > own.verb.start and modifier.parent in copier.path
    ):
        return False
    head, words = head_word(modifier), list(islice(modifier.words(), 2))
    if head.lemma in _NOT_COPIED or any(each.bare is S for each in head.category.arguments[:1]):
        return False
    leaves = copier.resolution.leaves
    if lemma_at(leaves, modifier.start - 1) == "," or (
        words and words[0].lemma in QUANTITIES | {"as", ","}
    ):
        return False
    if lemma_at(leaves, modifier.start + modifier.size) == "than":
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
    lemmas: Sequence[str] = [word.lemma for word in islice(phrase.words(), 3)]
    return any(lemma in TIMES or (lemma.isdigit() and len(lemma) == 4) for lemma in lemmas)
