"""What is done to a dependency tree before it is converted, so that it has a CCG's shape."""

from collections.abc import Iterable

from ccgcomp.parsers.conversion.conventions import standardise
from ccgcomp.parsers.conversion.gaps import mark_gaps, mark_shared_object, share_dependants
from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.words import AUXILIARIES, SUBJECTS, Word
from ccgcomp.parsers.dependency import Scheme

_MODIFIERS = ("prep", "agent", "advmod", "advcl", "relcl", "acl", "parataxis")


def repair(words: list[Word], scheme: Scheme, with_gaps: bool) -> Word:
    """Make the words a projective tree with no punctuation in it, and return its root."""
    root = standardise(_without_marks(words))
    for word in root.descendants():
        _flatten_coordination(word)
        _control_object(word)
    if with_gaps:
        mark_gaps(root)
        for word in root.descendants():
            if scheme == "spacy":
                share_dependants(word)
            mark_shared_object(word)
    _lift_crossing(root)
    spans: dict[Word, tuple[int, int]] = {}
    for word in reversed(root.descendants()):
        left, right = word.children[:1], word.children[-1:]
        start = min([word.index, *(spans[child][0] for child in left)])
        end = max([word.index + 1, *(spans[child][1] for child in right)])
        spans[word] = start, end
        word.before, word.after = _mark_from(reversed(words[:start])), _mark_from(words[end:])
    return root


def _mark_from(words: Iterable[Word]) -> Word | None:
    """Return the first comma among the marks that these words begin with, or the first mark."""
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
    """Hang every conjunct from the first, each with its own conjunction as `joiner`."""
    if first.label == "conj" and first.head and first.index < first.head.index:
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
    """Make "him" the first verb's object in "made him cry" and "wants him to go"."""
    clause = next((child for child in verb.right if child.label == "ccomp"), None)
    if not clause or verb.child("dobj") or clause.child("mark"):
        return
    subject, first = clause.child("nsubj"), clause.child(*AUXILIARIES) or clause
    is_finite = first.tag in ("VBZ", "VBP", "VBD", "MD")
    if subject and not is_finite and clause.children[0] is subject and subject.tag != "WP":
        subject.attach(verb, "dobj")
        clause.label = "xcomp" if clause.pos in ("VERB", "AUX") else "oprd"


def _lift_crossing(root: Word) -> None:
    """Move up to the next head each arc that spans a word from outside its head's phrase."""
    ranks = {
        word: rank for rank, word in enumerate(sorted(root.descendants(), key=lambda w: w.index))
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
                child.attach(head.head, None if child.label in _MODIFIERS else "dep")
