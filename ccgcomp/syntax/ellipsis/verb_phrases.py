"""Verb phrase ellipsis: "and Ben does too", "as did the clerk", "refused to do so"."""

from ccgcomp.syntax.category import NP, PP, VP, Atom, Functor
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.antecedents import copy_conjuncts, copy_predicate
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
    predicate_of,
)
from ccgcomp.syntax.ellipsis.ranking import Ranker
from ccgcomp.syntax.ellipsis.sites import Rest, Site, question_tag, site_at
from ccgcomp.syntax.ellipsis.words import (
    MARKERS,
    ends_clause,
    lemma_at,
    looks_right,
)
from ccgcomp.syntax.english import AUXILIARIES, NEGATIONS
from ccgcomp.syntax.phrases import Phrase, Resolution

_TRIES = 3  # antecedents, of which the first that can be copied is taken
_ADVERB = Functor(VP, "\\", VP)
_PREPOSITION = Functor(PP, "/", NP)
_INFINITIVE = Functor(Atom("S", "to"), "\\", NP)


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
    before = index - 1 - (lemma_at(leaves, index - 1) in NEGATIONS)
    if lemma_at(leaves, before) in AUXILIARIES and leaves[index].lemma in MARKERS:
        resolve_site(resolution, before)


def _silence_markers(resolution: Resolution, start: int, end: int) -> tuple[int, int]:
    """Silence a "so" before a span and a "too" after it, and return the span with them."""
    leaves = resolution.leaves
    if lemma_at(leaves, start - 1) in ("so", "also"):
        start -= 1
        resolution.words[start].silence()
    for index, leaf in enumerate(leaves[end : end + 4], end):
        pairs = ((lemma_at(leaves, i), lemma_at(leaves, i + 1)) for i in (index - 1, index))
        is_alone = ends_clause(leaves, index + 1) or not looks_right(leaf.category)
        if (leaf.lemma in MARKERS and is_alone) or ("as", "well") in pairs:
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
    copy = copy_conjuncts(copier, own, antecedent) if not has_gap else None
    copy = copy or copy_predicate(copier, antecedent, own, has_gap=has_gap)
    if site.rest is Rest.GAP and not has_gap and (link := antecedent.preposition_over(copier.path)):
        transitive = Functor(copy.category, "/", NP)  # "spoke to everyone that Ben did"
        copy, has_gap = called(transitive, copier.word(link, taking(_ADVERB, NP)), 0, copy, 1), True
    target = Functor(Atom("S", "to") if word.lemma == "to" else word.category.target, "\\", NP)
    inner = Functor(copy.category.target, "\\", NP)
    auxiliary = word.recast(Functor(target, "/", inner))
    for index in site.proform:
        resolution.words[index].silence()
    if has_gap:
        graft(word, step(Functor(target, "/", NP), auxiliary, copy))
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
                adverb = applied(preposition.recast(taking(_ADVERB, NP)), noun)
                word.reading = whole
                graft(parent, applied(adverb, whole))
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
