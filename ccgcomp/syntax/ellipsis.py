"""Verb phrase ellipsis: "and Ben does too", "so did the clerk", "but cats won't"."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from ccgcomp.syntax.category import NP, VP, Atom, Functor, S
from ccgcomp.syntax.combinators import Combinator, combine
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.english import AUXILIARIES, ELLIPSIS_MARKERS, INVERTERS, NEGATIONS
from ccgcomp.syntax.readings import Call, Recast, Resolution, ResolvedEllipsis

_REACH = 300  # phrases looked at for one antecedent, which keeps the cost linear
_AUXILIARY = Functor(Functor(Atom("S", "dcl"), "\\", NP), "/", Functor(Atom("S", "b"), "\\", NP))
_DROPPED = AUXILIARIES - {"to"} | NEGATIONS | ELLIPSIS_MARKERS


def resolve_verb_phrases(resolution: Resolution) -> None:
    antecedents: dict[int, Derivation] = {}
    for index, leaf in enumerate(resolution.leaves):
        if leaf.lemma not in AUXILIARIES or (subject := _subject(resolution, index)) is None:
            continue
        antecedent = _antecedent(resolution, leaf, antecedents)
        start, end = index, index + 1
        if antecedent:
            antecedents[id(leaf)] = antecedent
            resolution.read(leaf, Call(Recast(leaf, _AUXILIARY), (antecedent, subject)))
            start, end = silence_markers(resolution, start, end)
        site = " ".join(word.word for word in resolution.leaves[start:end])
        meaning = antecedent.text.rstrip(" ,;.") if antecedent else None
        resolution.ellipses.append(ResolvedEllipsis("verb phrase", site, meaning, start))


def silence_markers(resolution: Resolution, start: int, end: int) -> tuple[int, int]:
    """Make neutral the "so" before these words and the "too" after; give the span with them."""
    leaves = resolution.leaves
    if start and leaves[start - 1].lemma in ("so", "also"):
        start -= 1
        resolution.read(leaves[start], None)
    for index, leaf in enumerate(leaves[end : end + 4], end):
        pairs = ([word.lemma for word in leaves[i : i + 2]] for i in (index - 1, index))
        is_marker = leaf.lemma in ELLIPSIS_MARKERS and not _modifies_next_word(leaf)
        if is_marker or ["as", "well"] in pairs:
            resolution.read(leaf, None)
            end = index + 1
        elif leaf.lemma in NEGATIONS:
            end = index + 1
        elif leaf.word != ",":
            break
    return start, end


def _modifies_next_word(leaf: Leaf) -> bool:
    return isinstance(leaf.category, Functor) and leaf.category.slash == "/"


def _subject(resolution: Resolution, index: int) -> int | None:
    """If this auxiliary lacks its verb phrase, which of its arguments is the subject."""
    leaves = resolution.leaves
    category = leaves[index].category
    arguments = [argument.bare for argument in category.arguments]
    if category.target.bare is not S or category.target.feature in (None, "adj", "ng", "pss"):
        return None
    if category.bare is VP:
        return 0
    if not isinstance(category, Functor) or category.slash != "/":
        return None
    if index and leaves[index - 1].lemma in INVERTERS and arguments[0] is NP:
        # In "so did the clerk" a further argument can only be "so" itself.
        has_verb = isinstance(category.result, Functor) and category.result.slash == "/"
        return None if has_verb else 0
    # Some parsers take the "too" of "does too" for a complement.
    following = leaves[index + 1 : index + 2]
    is_marker = any(
        w.lemma in ELLIPSIS_MARKERS and w.category.bare is arguments[0] for w in following
    )
    return 1 if is_marker and category.result.bare is VP else None


def _antecedent(
    resolution: Resolution, site: Leaf, known: dict[int, Derivation]
) -> Derivation | None:
    """The nearest whole verb phrase before the site, without its auxiliaries and negation."""
    for phrase in islice(_phrases_before(resolution, site), _REACH):
        found = phrase if phrase.category.bare is VP else _without_subject(phrase)
        if found is None or found.category.target.feature is None:
            continue
        first = list(islice(_leaves(found), 4))
        if site.lemma == "be" and not any(leaf.lemma == "be" for leaf in first):
            continue
        bare = _without_auxiliaries(found)
        if isinstance(bare, Leaf) and bare.lemma in AUXILIARIES:  # an ellipsis itself
            return known.get(id(bare))
        return bare
    return None


def _phrases_before(resolution: Resolution, site: Derivation) -> Iterator[Derivation]:
    """From right to left and from the top down, passing over what is inside noun phrases."""
    while parent := resolution.parent(site):
        siblings = parent.children
        place = _place(resolution, siblings, site)
        for position in range(place - 1, -1, -1):
            waiting = [siblings[position]]
            while waiting:
                phrase = waiting.pop()
                yield phrase
                if phrase.category.target.bare is S and phrase.category.bare is not VP:
                    waiting += phrase.children
        site = parent


def _place(resolution: Resolution, siblings: tuple[Derivation, ...], child: Derivation) -> int:
    return bisect_left(siblings, resolution.start(child), key=resolution.start)


def _leaves(phrase: Derivation) -> Iterator[Leaf]:
    waiting = [phrase]
    while waiting:
        phrase = waiting.pop()
        if isinstance(phrase, Leaf):
            yield phrase
        waiting += reversed(phrase.children)


def _without_subject(clause: Derivation) -> Derivation | None:
    """The verb phrase of a clause whose subject was raised and composed with the verb."""
    if clause.category.bare is not S:
        return None
    rest: list[Derivation] = []
    while isinstance(clause, Node) and len(clause.children) == 2 and clause.rule.forward:
        clause, right = clause.children
        rest.append(right)
    if not (isinstance(clause, Node) and clause.rule.combinator is Combinator.RAISING and rest[1:]):
        return None
    phrase = rest.pop()
    for right in reversed(rest):
        if not (made := combine(phrase.category, right.category)):
            return None
        phrase = Node(made[0][0], (phrase, right))
    return phrase if phrase.category.bare is VP else None


def _without_auxiliaries(phrase: Derivation, reach: int = 20) -> Derivation:
    """Tense and polarity are the ellipsis's own: "Anna won't go but Ben will"."""
    if not isinstance(phrase, Node) or len(phrase.children) != 2 or not reach:
        return phrase
    rule = phrase.rule
    functor, argument = phrase.children[:: 1 if rule.forward else -1]
    if argument.category.bare is not phrase.category.bare or rule.combinator not in (
        Combinator.APPLICATION,
        Combinator.COMPOSITION,
        Combinator.PUNCTUATION,
    ):
        is_head = rule.combinator is Combinator.APPLICATION and not functor.category.is_modifier
        head = _without_auxiliaries(functor, reach - 1) if is_head else functor
        children: tuple[Derivation, ...] = (head, argument)
    elif functor.size <= 3 and all(leaf.lemma in _DROPPED for leaf in functor.leaves()):
        return _without_auxiliaries(argument, reach - 1)
    elif functor.category.is_modifier or rule.combinator is Combinator.PUNCTUATION:
        children = functor, _without_auxiliaries(argument, reach - 1)
    else:
        return phrase
    children = children[:: 1 if rule.forward else -1]
    is_same = all(new is old for new, old in zip(children, phrase.children, strict=True))
    return phrase if is_same else phrase.with_children(children)
