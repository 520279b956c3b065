"""Verb phrase ellipsis: "and Ben does too", "as did the clerk", "more apples than Ben".

The copy of a verb phrase takes the site's voice, and keeps the complements and adjuncts for which
the site has no rival.
"""

from functools import reduce
from itertools import islice

from ccgcomp.english import elision, negation, pronouns
from ccgcomp.english.auxiliaries import (
    AUXILIARIES,
    COPULA,
    DUMMY,
    INFINITIVE,
    MODALS,
    SELECTED_FORMS,
)
from ccgcomp.english.connectives import COMPARATIVE, EQUATIVE, JUNCTIONS, STANDARDS
from ccgcomp.english.determiners import AMOUNTS, DEFINITE
from ccgcomp.english.nouns import TIMES
from ccgcomp.syntax.category import (
    ADVERB,
    CONJ,
    NP,
    PP,
    VP,
    Functor,
    S,
    modifier_of,
    taking,
    verb_phrase,
)
from ccgcomp.syntax.combinators import Combinator, Rule
from ccgcomp.syntax.ellipsis.copies import Copier, Uncopyable, wording
from ccgcomp.syntax.ellipsis.gapping import split_remnants
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    hand_to,
    head_word,
    is_name,
    is_plural,
    predicate_of,
    predicates_before,
    preposition_of,
)
from ccgcomp.syntax.ellipsis.sites import Ranker, Rest, Site, question_tag, site_at
from ccgcomp.syntax.phrases import Phrase, Resolution, Slot, applied, called, silent, step
from ccgcomp.syntax.term import Neutral

_TRIES = 3  # antecedents, of which the first that can be copied is taken
_PREPOSITION = Functor(PP, "/", NP)
_INFINITIVE = verb_phrase("to")


def resolve_site(resolution: Resolution, index: int) -> None:
    """Apply the auxiliary at an index to a copy of another verb phrase, if it lacks its own."""
    if tag := question_tag(resolution.leaves, index):  # which asserts and denies nothing
        for token in tag:
            resolution.words[token].silence()
        return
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
        start, end = _silence_markers(resolution, start, max(end, site.proform.stop))
        break
    if meaning or site.is_certain:
        kind = "pseudogapping" if site.rest is Rest.OBJECT else "verb phrase"
        resolution.report(kind, start, end, meaning)


def resolve_marked(resolution: Resolution, index: int) -> None:
    """Resolve "does too" at its "too", which some parsers take for the auxiliary's complement."""
    leaves = resolution.leaves
    before = index - 1 - (leaves.lemma(index - 1) in negation.ADVERBS)
    if leaves.lemma(before) in AUXILIARIES and leaves[index].lemma in elision.MARKERS:
        resolve_site(resolution, before)


def _silence_markers(resolution: Resolution, start: int, end: int) -> tuple[int, int]:
    """Silence a "so" before a span and a "too" after it, and return the span with them."""
    leaves = resolution.leaves
    if leaves.lemma(start - 1) in elision.LEADING:
        start -= 1
        resolution.words[start].silence()
    for index, leaf in enumerate(leaves[end : end + 4], end):
        pairs = leaves.pair(index - 1), leaves.pair(index)
        is_alone = leaves.ends_clause(index + 1) or not leaf.category.looks_right
        if (leaf.lemma in elision.MARKERS and is_alone) or elision.ADDITIVE_PAIR in pairs:
            resolution.words[index].silence()
            end = index + 1
        elif leaf.lemma in negation.ADVERBS:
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
    copy = copy_conjuncts(copier, own, antecedent) if not has_gap else None
    copy = copy or copy_predicate(copier, antecedent, own, has_gap=has_gap)
    if site.rest is Rest.GAP and not has_gap and (link := antecedent.preposition_over(copier.path)):
        transitive = Functor(copy.category, "/", NP)  # "spoke to everyone that Ben did"
        copy, has_gap = called(transitive, copier.word(link, taking(ADVERB, NP)), 0, copy, 1), True
    target = _INFINITIVE if word.lemma == INFINITIVE else verb_phrase(word.category.target.feature)
    auxiliary = word.recast(taking(target, verb_phrase(copy.category.target.feature)))
    for index in site.proform:
        resolution.words[index].silence()
    if has_gap:
        word.graft(step(Functor(target, "/", NP), auxiliary, copy))
    elif site.governor is not None:
        governor = predicate_of(resolution.words[site.governor])
        hand_to(resolution, governor, applied(auxiliary, copy), site.token)
        (word.parent if word.parent and len(word.parent.children) == 1 else word).silence()
    else:
        _put(word, site, applied(auxiliary, copy))
    return wording(copy)


def _put(word: Phrase, site: Site, whole: Phrase) -> None:
    """Put a whole verb phrase in place of an auxiliary, whose other complements become adjuncts."""
    arguments, parent = word.category.arguments, word.parent
    if parent and parent.combinator is Combinator.APPLICATION and arguments[:-1] == (PP,):
        match parent.children[-1].children:
            case [preposition, noun] if preposition.category is _PREPOSITION:
                adverb = applied(preposition.recast(taking(ADVERB, NP)), noun)
                word.reading = whole
                parent.graft(applied(adverb, whole))
                return
    if word.category.bare is not VP:
        others = [i for i, each in enumerate(arguments) if i != site.subject and not each.arguments]
        if others:
            adverb = silent(taking(ADVERB, *[arguments[i] for i in others]))
            whole = called(word.category, adverb, *others, whole, site.subject)
        else:
            whole = called(word.category, whole, site.subject)
    word.graft(whole)
    if word.lemma == INFINITIVE:
        _take_infinitive(whole)


def _take_infinitive(phrase: Phrase) -> None:
    """Mend the word before a stranded "to", which the parser may have taken for an adjective."""
    parent = phrase.parent
    if parent and parent.combinator is Combinator.APPLICATION and parent.is_forward:
        word = parent.children[0]
        if word.leaf and isinstance(word.category, Functor) and word.lemma not in negation.ADVERBS:
            word.category = Functor(word.category.result, "/", _INFINITIVE)


def resolve_standard(resolution: Resolution, index: int) -> None:
    """Copy a verb for a rival of its subject that follows "than"."""
    leaves = resolution.leaves
    category = leaves[index].category
    if not isinstance(category, Functor) or category.argument.bare is not NP:
        return
    is_amount = leaves.lemma(index + 1)[:1].isdigit()
    if is_amount or leaves.lemma(index - 1) in elision.NOT_COMPARING:
        return
    word = resolution.words[index]
    phrase, antecedent = word.parent, next(predicates_before(resolution, index), None)
    if not phrase or phrase.combinator is not Combinator.APPLICATION or not antecedent:
        return
    (functor, rival), copier = phrase.functor_first, Copier(resolution, word)
    if functor is not word or antecedent.top not in copier.path or not _is_rival(rival, antecedent):
        return
    if len(split_remnants(rival, rival.start, rival.end)) > 1:  # "better than Ben the harp"
        return
    try:
        copy = copy_predicate(copier, antecedent)
    except Uncopyable:
        return
    clause = applied(copy, rival)
    phrase.graft(applied(word.recast(Functor(category.result, "/", S)), clause))
    resolution.report("comparative", index, rival.end, wording(clause))


def _is_rival(noun: Phrase, predicate: Predicate) -> bool:
    """Tell whether a noun phrase is more like an active verb's subject than like any object."""
    subject = predicate.subject
    if subject is None or predicate.follows_be:
        return False
    objects = [each for each in predicate.complements if each and each.category.bare is NP]
    if any(is_name(each) for each in objects):
        return False
    if is_name(noun):
        return is_name(subject) or not objects or next(objects[0].words()).lemma in AMOUNTS
    first, other = next(noun.words()), next(subject.words(), subject)
    if first.lemma == other.lemma == DEFINITE:
        return not objects or next(objects[0].words()).lemma != DEFINITE
    return not objects and noun.size == subject.size == 1 and is_plural(noun) and is_plural(subject)


def copy_conjuncts(copier: Copier, own: Predicate, antecedent: Predicate) -> Phrase | None:
    """Return a copy of "sang and danced", if the antecedent is one of these and the site is not."""
    both = antecedent.coordination
    if both is None or both in copier.path or both.category.bare is not VP:
        return None
    left, right = both.children
    if len(right.children) != 2 or right.children[0].lemma not in JUNCTIONS:
        return None
    verbs = [head_word(left), head_word(right)]
    if antecedent.verb not in verbs or not all(verb.category.is_verb for verb in verbs):
        return None
    if {verb.category.target.feature for verb in verbs} != {antecedent.form}:
        return None
    first, second = (copy_predicate(copier, predicate_of(v), own, within=both) for v in verbs)
    joiner = copier.word(right.children[0], CONJ)
    return applied(step(modifier_of(second.category, "\\"), joiner, second), first)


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
    elif own and own.verb.lemma == COPULA and not antecedent.follows_be and slots and form != "ng":
        form, slots = "pss", slots[1:] if slots[0][0].bare is NP else slots
    elif own and form not in ("adj", "pss"):
        form = SELECTED_FORMS.get(own.verb.lemma, "b")
    copy = copier.word(antecedent.verb, verb_phrase(form, *[category for category, _ in slots]))
    sources = [source for _, source in slots]
    phrases = [source for source in sources if isinstance(source, Phrase)]
    if phrases == sources:
        copy = reduce(applied, phrases, copy)
    elif sources != [0]:
        copy = called(verb_phrase(form, *[NP] * has_gap), copy, *sources, int(has_gap))
    for modifier in antecedent.modifiers:
        is_inside = within is None or within in islice(modifier.ancestors(), 20)
        if is_inside and _is_copied(modifier, copier, own):
            copy = _modified(copy, copier.phrase(modifier), has_gap)
    return copy


def _slots(copier: Copier, antecedent: Predicate, has_gap: bool) -> list[Slot]:
    """Return the complements of a copy. An amount that is compared is not among them."""
    slots: list[Slot] = []
    arguments = antecedent.verb.category.arguments
    is_compared = any(p.children and p.children[0].lemma in STANDARDS for p in copier.path)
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
    return phrase.category.bare is NP and not AMOUNTS.isdisjoint(lemmas)


def _is_active(own: Predicate) -> bool:
    """Tell whether a site is as in "it could be fixed, but nobody did" or "if I can"."""
    verb, subject = own.verb.lemma, own.subject.head_noun.lemma if own.subject else ""
    is_agent = subject in pronouns.INDEFINITES or (subject in pronouns.ANIMATE and verb in MODALS)
    return verb in (DUMMY, INFINITIVE) or (is_agent and verb != COPULA)


def _modified(phrase: Phrase, modifier: Phrase, has_gap: bool) -> Phrase:
    if not has_gap:
        return applied(modifier, phrase)
    is_forward = modifier.category.looks_right
    children = (modifier, phrase) if is_forward else (phrase, modifier)
    return step(phrase.category, *children, rule=Rule(Combinator.COMPOSITION, is_forward))


def _is_copied(modifier: Phrase, copier: Copier, own: Predicate | None) -> bool:
    """Tell whether an adjunct is left out with its verb, and has no rival at the site."""
    is_sites_own = own and modifier.start > own.verb.start and modifier.parent in copier.path
    if is_sites_own or modifier in copier.path:
        return False
    head, leaves = head_word(modifier), copier.resolution.leaves
    is_clause = any(each.bare is S for each in head.category.arguments[:1])
    before, first = leaves.lemma(modifier.start - 1), leaves.lemma(modifier.start)
    is_degree = first in AMOUNTS or leaves.lemma(modifier.end) == COMPARATIVE
    if (
        is_clause
        or is_degree
        or head.lemma in elision.NOT_COPIED
        or "," in (before, first)
        or first == EQUATIVE
    ):
        return False
    rivals = own.modifiers if own else ()
    return not any(_contrasts(modifier, rival) for rival in rivals)


def _contrasts(modifier: Phrase, rival: Phrase) -> bool:
    if _is_time(modifier) or _is_time(rival):
        return _is_time(modifier) and _is_time(rival)
    if rival.leaf and modifier.leaf:
        return rival.lemma not in elision.MARKERS and rival.category is modifier.category
    preposition = preposition_of(modifier)
    return preposition is not None and preposition == preposition_of(rival)


def _is_time(phrase: Phrase) -> bool:
    lemmas = [word.lemma for word in islice(phrase.words(), 3)]
    return any(lemma in TIMES or (lemma.isdigit() and len(lemma) == 4) for lemma in lemmas)
