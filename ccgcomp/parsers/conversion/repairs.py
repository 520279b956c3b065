"""What is done to a dependency tree before it is converted, so that it has a CCG's shape."""

from collections.abc import Iterable

from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.words import AUXILIARIES, SUBJECTS, Word

_QUESTION_TAGS = ("WDT", "WP", "WP$", "WRB")
_OBJECTS = ("dobj", "attr", "dative", "pobj", "oprd")
_CLAUSES = (
    "root",
    "relcl",
    "ccomp",
    "pcomp",
    "advcl",
    "csubj",
    "xcomp",
    "acl",
    "parataxis",
    "conj",
)


def repair(words: list[Word], with_gaps: bool) -> Word:
    """The root of a projective tree with no punctuation in it."""
    root = _without_marks(words)
    for word in root.descendants():
        _flatten_coordination(word)
        _control_object(word)
    if with_gaps:
        for word in root.descendants():
            if word.label in _CLAUSES and (word.pos in ("VERB", "AUX") or word.child(*SUBJECTS)):
                _front(word)
    _lift_crossing(root)
    spans: dict[Word, tuple[int, int]] = {}
    for word in reversed(root.descendants()):
        left, right = word.children[:1], word.children[-1:]
        start = min([word.place, *(spans[child][0] for child in left)])
        end = max([word.place + 1, *(spans[child][1] for child in right)])
        spans[word] = start, end
        word.before, word.after = _mark_from(reversed(words[:start])), _mark_from(words[end:])
    return root


def _mark_from(words: Iterable[Word]) -> Word | None:
    """Of the marks with which these words begin, the first comma, or else the first."""
    first = None
    for word in words:
        if not word.is_mark:
            break
        if word.form in ",;":
            return word
        first = first or word
    return first


def _without_marks(words: list[Word]) -> Word:
    for word in words:
        if word.is_mark:
            for child in list(word.children):
                child.attach(word.head, "dep")
            word.attach(None)
    roots = [word for word in words if not word.head and not word.is_mark]
    if not roots:
        raise NoStep
    roots[0].label = "root"
    for other in roots[1:]:
        other.attach(roots[0], "parataxis")
    return roots[0]


def _flatten_coordination(first: Word) -> None:
    """Every conjunct hangs from the first, and holds its own conjunction as `joiner`."""
    if first.label == "conj" and first.head and first.place < first.head.place:
        first.label = "dep"
    if first.label != "conj":
        conjuncts = [child for child in first.right if child.label == "conj"]
        for conjunct in conjuncts:
            for child in conjunct.right:
                is_clause = conjunct.child(*SUBJECTS) and not child.child(*SUBJECTS)
                if child.label in ("cc", "conj") and not is_clause:
                    child.attach(first)
                    conjuncts += [child] * (child.label == "conj")
    for child, following in zip(first.right, first.right[1:], strict=False):
        if child.label == "cc" and following.label == "conj":
            child.attach(following)
    if first.label == "conj" and first.left and first.left[0].label == "cc":
        first.left[0].label = "joiner"


def _control_object(verb: Word) -> None:
    """In "made him cry" and "wants him to go", "him" is the first verb's object."""
    clause = next((child for child in verb.right if child.label == "ccomp"), None)
    if not clause or verb.child("dobj") or clause.child("mark"):
        return
    subject, first = clause.child("nsubj"), clause.child(*AUXILIARIES) or clause
    is_finite = first.tag in ("VBZ", "VBP", "VBD", "MD")
    if subject and not is_finite and clause.children[0] is subject and subject.tag != "WP":
        subject.attach(verb, "dobj")
        clause.label = "xcomp" if clause.pos in ("VERB", "AUX") else "oprd"


def _front(verb: Word) -> None:
    """Label `fronted` the question word or relative phrase that opens this clause."""
    words = sorted(verb.descendants(), key=lambda word: word.place)
    opening = [word for word in words[:4] if word.place < verb.place and word.label != "joiner"]
    for word in opening:
        is_that = word.lemma == "that" and verb.label == "relcl" and word is opening[0]
        if word.tag in _QUESTION_TAGS or is_that:
            break
    else:
        if verb.label == "relcl" and verb.child(*SUBJECTS):
            _find_gap(verb)
        return
    phrase = word
    while phrase.head and phrase.head.place < verb.place and phrase.head is not verb:
        if phrase.head.pos in ("VERB", "AUX") or phrase.label == "fronted":
            return  # it opens a clause of its own
        phrase = phrase.head
    if phrase.label == "fronted" or not phrase.head or phrase.pos == "VERB":
        return
    is_subject = phrase.label in SUBJECTS and phrase.head is verb
    has_subject = any(child.label in SUBJECTS for child in verb.children if child is not phrase)
    if phrase.label in _OBJECTS and (has_subject or verb.child("aux")):
        phrase.head.gap = True
    elif is_that and not is_subject and has_subject:
        _find_gap(verb)
    phrase.attach(verb, "fronted")


def _find_gap(verb: Word) -> None:
    """In a relative clause with no pronoun: after a stranded preposition, or a verb's object."""
    while inner := verb.child("xcomp"):
        verb = inner
    stranded = [child for child in verb.right if child.label == "prep" and not child.children]
    if stranded:
        stranded[-1].gap = True
    elif not verb.child("dobj", "attr", "acomp", "ccomp", "auxpass"):
        verb.gap = True


def _lift_crossing(root: Word) -> None:
    """An arc that spans a word from outside its head's phrase moves up to the next head."""
    ranks = {
        word: rank for rank, word in enumerate(sorted(root.descendants(), key=lambda w: w.place))
    }
    for head in reversed([word for word in root.descendants()[1:] if word.children]):
        inside = {ranks[word] for word in head.descendants()}
        start = end = ranks[head]
        while start - 1 in inside:
            start -= 1
        while end + 1 in inside:
            end += 1
        for child in list(head.children):
            if not start <= ranks[child] <= end:
                is_modifier = child.label in (
                    "prep",
                    "advmod",
                    "advcl",
                    "relcl",
                    "acl",
                    "parataxis",
                )
                child.attach(head.head, None if is_modifier else "dep")
