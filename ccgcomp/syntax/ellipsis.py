"""Verb phrase ellipsis: "and Ben does too", "so did the clerk", "but cats won't"."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from ccgcomp.syntax.category import NP, VP, Atom, Functor, S
from ccgcomp.syntax.combinators import Combinator, combine
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.english import AUXILIARIES, ELLIPSIS_MARKERS, INVERTERS, NEGATIONS
from ccgcomp.syntax.phrases import Call, Phrase, Resolution, joined
from ccgcomp.syntax.term import ResolvedEllipsis

_REACH = 300  # phrases looked at for one antecedent, which keeps the cost linear
_AUXILIARY = Functor(Functor(Atom("S", "dcl"), "\\", NP), "/", Functor(Atom("S", "b"), "\\", NP))
_DROPPED = AUXILIARIES - {"to"} | NEGATIONS | ELLIPSIS_MARKERS


def resolve_verb_phrases(resolution: Resolution) -> None:
    """Read each auxiliary that lacks its verb phrase as applied to an earlier verb phrase."""
    antecedents: dict[Phrase, Phrase] = {}
    leaves = resolution.leaves
    for index, leaf in enumerate(leaves):
        if leaf.lemma not in AUXILIARIES or (subject := _subject(leaves, index)) is None:
            continue
        site = resolution.words[index]
        antecedent = _antecedent(site, antecedents)
        start, end = index, index + 1
        if antecedent:
            antecedents[site] = antecedent
            site.reading = Call(site.recast(_AUXILIARY), (antecedent, subject))
            start, end = silence_markers(resolution, start, end)
        meaning = antecedent.text.rstrip(" ,;.") if antecedent else None
        ellipsis = ResolvedEllipsis("verb phrase", resolution.text(start, end), meaning, start)
        resolution.ellipses.append(ellipsis)


def silence_markers(resolution: Resolution, start: int, end: int) -> tuple[int, int]:
    """Silence a "so" before a span and a "too" after it, and return the span with them."""
    leaves = resolution.leaves
    if start and leaves[start - 1].lemma in ("so", "also"):
        start -= 1
        resolution.words[start].silence()
    for index, leaf in enumerate(leaves[end : end + 4], end):
        pairs = ([word.lemma for word in leaves[i : i + 2]] for i in (index - 1, index))
        is_marker = leaf.lemma in ELLIPSIS_MARKERS and not _modifies_next_word(leaf)
        if is_marker or ["as", "well"] in pairs:
            resolution.words[index].silence()
            end = index + 1
        elif leaf.lemma in NEGATIONS:
            end = index + 1
        elif leaf.word != ",":
            break
    return start, end


def _modifies_next_word(leaf: Leaf) -> bool:
    return isinstance(leaf.category, Functor) and leaf.category.slash == "/"


def _subject(leaves: Sequence[Leaf], index: int) -> int | None:
    """If an auxiliary lacks its verb phrase, return which of its arguments is the subject."""
    category = leaves[index].category
    if category.target.bare is not S or category.target.feature in (None, "adj", "ng", "pss"):
        return None
    if category.bare is VP:
        return 0
    if not isinstance(category, Functor) or category.slash != "/":
        return None
    complement = category.argument.bare
    if index and leaves[index - 1].lemma in INVERTERS and complement is NP:
        # In "so did the clerk" a further argument can only be "so" itself.
        has_verb = isinstance(category.result, Functor) and category.result.slash == "/"
        return None if has_verb else 0
    # Some parsers take the "too" of "does too" for a complement.
    for following in leaves[index + 1 : index + 2]:
        if following.lemma in ELLIPSIS_MARKERS and following.category.bare is complement:
            return 1 if category.result.bare is VP else None
    return None


def _antecedent(site: Phrase, known: dict[Phrase, Phrase]) -> Phrase | None:
    """Return the nearest whole verb phrase before the site, less its auxiliaries and negation."""
    for phrase in islice(_phrases_before(site), _REACH):
        candidate = phrase if phrase.category.bare is VP else _without_subject(phrase)
        if candidate is None or candidate.category.target.feature is None:
            continue
        if site.lemma == "be" and all(w.lemma != "be" for w in islice(candidate.words(), 4)):
            continue
        bare = _without_auxiliaries(candidate)
        return known.get(bare) if bare.lemma in AUXILIARIES else bare  # it may be a site itself
    return None


def _phrases_before(site: Phrase) -> Iterator[Phrase]:
    """Yield phrases from right to left and from the top down, but none inside a noun phrase."""
    while parent := site.parent:
        siblings = parent.children
        own = bisect_left(siblings, site.start, key=lambda sibling: sibling.start)
        for position in range(own - 1, -1, -1):
            waiting = [siblings[position]]
            while waiting:
                phrase = waiting.pop()
                yield phrase
                if phrase.category.target.bare is S and phrase.category.bare is not VP:
                    waiting += phrase.children
        site = parent


def _without_subject(clause: Phrase) -> Phrase | None:
    """Return the verb phrase of a clause whose subject was raised and composed with the verb."""
    if clause.category.bare is not S:
        return None
    rest: list[Phrase] = []
    while len(clause.children) == 2 and clause.is_forward:
        clause, right = clause.children
        rest.append(right)
    if clause.combinator is not Combinator.RAISING or len(rest) < 2:
        return None
    phrase = rest.pop()
    for right in reversed(rest):
        if not (made := combine(phrase.category, right.category)):
            return None
        phrase = joined(made[0][0], (phrase, right))
    return phrase if phrase.category.bare is VP else None


def _without_auxiliaries(phrase: Phrase, reach: int = 20) -> Phrase:
    """Drop tense and polarity, which are the site's own: "Anna won't go but Ben will"."""
    if len(phrase.children) != 2 or not reach:
        return phrase
    combinator, order = phrase.combinator, 1 if phrase.is_forward else -1
    functor, argument = phrase.children[::order]
    if argument.category.bare is not phrase.category.bare or combinator not in (
        Combinator.APPLICATION,
        Combinator.COMPOSITION,
        Combinator.PUNCTUATION,
    ):
        if combinator is Combinator.APPLICATION and not functor.category.is_modifier:
            functor = _without_auxiliaries(functor, reach - 1)
    elif functor.size <= 3 and all(word.lemma in _DROPPED for word in functor.words()):
        return _without_auxiliaries(argument, reach - 1)
    elif functor.category.is_modifier or combinator is Combinator.PUNCTUATION:
        argument = _without_auxiliaries(argument, reach - 1)
    children = [functor, argument][::order]
    return phrase if children == list(phrase.children) else phrase.with_children(children)
