"""The items that one text adds to a list, told by their tokens, since lists are often misparsed."""

from __future__ import annotations

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.edits import Edit
from ccgcomp.comparison.words import Word
from ccgcomp.english.auxiliaries import ABLE, POSSIBLE
from ccgcomp.english.connectives import ADVERSATIVE, ALTERNATIVE, COORDINATING_WORDS
from ccgcomp.english.determiners import ARTICLES, UNIVERSAL
from ccgcomp.english.monotonicity import EXACT, UP
from ccgcomp.english.prepositions import COMITATIVE, GENITIVE
from ccgcomp.english.punctuation import CLAUSE_ENDS
from ccgcomp.reading.graph import Node
from ccgcomp.reading.knowledge import word_classes


def coordinator(side: Side, edit: Edit) -> Node | None:
    """Return the "and", "or" or "but" of a list, if a lone phrase is one whole item of it."""
    run = edit.words[side.index]
    if not run or run[-1] >= side.analysis.written:
        return None
    own = [side.words[position] for position in run]
    joints = [m for m in side.analysis.marks if m.node.word in COORDINATING_WORDS]
    joint = next((mark for mark in joints if mark.next >= run[0]), None)
    if not joint or joint.node.before.lemma == UNIVERSAL:
        return None
    if joint.next == run[0] and joint in edit.marks[side.index]:
        is_closed = own[-1].node.after.word in ("", *CLAUSE_ENDS)
        has_verb = any(word.word_class == "verb" or word.tense for word in own[1:])
        return joint.node if is_closed or not has_verb else None
    if joint.next <= run[-1] or joint.next == side.analysis.written:
        return None
    between = side.words[run[0] + 1 : joint.next]
    is_plain = all(w.glue in ("", ",") and w.word_class != "verb" for w in between)
    is_parted = joint.next == run[-1] + 1 or side.words[run[-1] + 1].glue == ","
    is_dropped = any(m.key == "," or m.node is joint.node for m in edit.marks[side.index])
    is_first = not (own[0].is_joined and own[0].node.before.hosts)
    is_denial = joint.node.word == ADVERSATIVE and own[0].negation
    return (
        joint.node if is_plain and is_first and is_parted and is_dropped and not is_denial else None
    )


def offers_alternative(side: Side, run: list[int], joint: Node) -> bool:
    """Tell a true "or" from that of "the kite, or gled, nests" and of "it can be hot or cold"."""
    last = side.words[run[-1]].node
    earlier = [
        word for word in side.words[: run[0]] if word.sentence == side.words[run[0]].sentence
    ]
    is_aside = joint.before.word == "," == last.after.word and joint.token < last.token
    is_aside &= not any(word.glue == "," or word.word_class == "verb" for word in earlier)
    is_choice = any(not word.modality.keys().isdisjoint((ABLE, POSSIBLE)) for word in earlier)
    return joint.word == ALTERNATIVE and not (joint.monotonicity == UP and (is_aside or is_choice))


def is_collective(side: Side, run: list[int]) -> bool:
    """Tell whether something is said of a list as a whole, and so not of its other items."""
    first, reading = side.words[run[0]], side.analysis.reading
    sentence = [word for word in side.words if word.sentence == first.sentence]
    earlier = [word for word in sentence if word.start < first.start]
    later = [word for word in sentence if word.start > side.words[run[-1]].start]
    tokens = reading.tokens[max(0, sentence[0].node.token - 1) : sentence[-1].node.token + 1]
    if any(
        (node.lemma in word_classes().collective and node.after.word != COMITATIVE)
        or (node.word in EXACT and node.token < first.node.token)
        for node in tokens
    ):
        return True
    amounts = [w for w in sentence if w.value and w.value.amount and not w.is_year]
    if not any(word.word_class == "verb" or word.tense for word in earlier) and not first.tense:
        # "Anna and Ben earned $500", "Anna and Ben met", and "touch it and you die"
        is_joint = any(map(_is_done_jointly, [w for w in later if w.tense][:1]))
        return is_joint or first.node.form == "b" or any(word in amounts for word in later)
    if first.key in word_classes().colors:
        return True
    near = earlier[-3:] + later[:1]
    is_in_name = first.word_class == "name" and any(
        word.glue == GENITIVE and word.node.before.before.is_name for word in (*near, first)
    )
    has_own = first in amounts or first.node.before.lemma in ARTICLES
    is_counted = any(word in amounts for word in earlier[-2:]) and not has_own  # "9 men and women"
    beside = earlier[-1:] if first.joiner else later[:1]
    is_sum = all(
        word.value and word.value.unit for word in (first, *beside)
    )  # "an hour and 9 minutes"
    is_listed = any(word.glue == ":" for word in sentence) and any(w in amounts for w in earlier)
    return is_in_name or is_counted or is_sum or is_listed


def _is_done_jointly(verb: Word) -> bool:
    classes = word_classes()
    is_mutual = verb.key in classes.symmetric | classes.symmetric_with_preposition
    has_partner = any(role in ("object", COMITATIVE) for role, _ in verb.dependants)
    return verb.key in classes.joint or (is_mutual and not has_partner)
