r"""Dependency trees to CCG derivations, in the built-in parser's categories.

`convert` takes a `DependencyTree` under spaCy's labels or Universal Dependencies'. It repairs the
tree until it has a CCG's shape, builds its phrases from the root down, and puts the marks back.

>>> from ccgcomp.parsers.dependency import read_conllu
>>> (tree,) = read_conllu(["1 Dogs dog NOUN NNS _ 2 nsubj", "2 bark bark VERB VBP _ 0 root"])
>>> convert(tree)
{S[dcl] {NP Dogs|N} bark|S[dcl]\NP}
"""

from collections.abc import Iterable

from ccgcomp.errors import LimitError
from ccgcomp.parsers.conversion.conventions import from_universal, standardise
from ccgcomp.parsers.conversion.gaps import mark_gaps, mark_shared_object, share_dependants
from ccgcomp.parsers.conversion.phrases import natural_phrase
from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.words import HELPERS, SUBJECTS, IndexedLeaf, Word, words_of
from ccgcomp.parsers.dependency import DependencyTree, Scheme
from ccgcomp.syntax.category import N
from ccgcomp.syntax.derivation import Derivation, Leaf, Node, fragments

MAX_WORDS = 250
_MODIFIERS = ("prep", "agent", "advmod", "advcl", "relcl", "acl", "parataxis")
_Span = tuple[Derivation, int, int]


def convert(tree: DependencyTree) -> Derivation:
    """Return a tree's derivation or, if it cannot be converted whole, its words as fragments."""
    if len(tree) <= MAX_WORDS:
        for with_gaps in (True, False):
            words = words_of(tree)
            if tree.scheme == "ud":
                from_universal(words)
            try:
                return _with_marks(natural_phrase(_repaired(words, tree.scheme, with_gaps)), words)
            except (NoStep, LimitError, RecursionError):
                continue
    return fragments([w.leaf(w.mark_category if w.is_mark else N) for w in words_of(tree)])


def _repaired(words: list[Word], scheme: Scheme, with_gaps: bool) -> Word:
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
    subject, first = clause.child("nsubj"), clause.child(*HELPERS) or clause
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


def _with_marks(derivation: Derivation, words: list[Word]) -> Derivation:
    """Put each punctuation mark back, after the largest phrase that ends just before it."""

    def marks(start: int, end: int) -> list[Leaf]:
        if start > end or not all(word.is_mark for word in words[start:end]):
            raise NoStep
        return [word.leaf(word.mark_category) for word in words[start:end]]

    def followed(phrase: Derivation, start: int, end: int) -> Derivation:
        for mark in marks(start, end):
            phrase = Node(phrase.category, (phrase, mark))
        return phrase

    def preceded(phrase: Derivation, start: int, end: int) -> Derivation:
        for mark in reversed(marks(start, end)):
            phrase = Node(phrase.category, (mark, phrase))
        return phrase

    def leaf(leaf: Leaf) -> _Span:
        assert isinstance(leaf, IndexedLeaf)
        return leaf, leaf.index, leaf.index + 1

    def node(node: Node, spans: list[_Span]) -> _Span:
        children = [child for child, _, _ in spans]
        if len(spans) == 2 and children[0].category.is_punctuation:  # a comma that coordinates
            children[1] = preceded(children[1], spans[0][2], spans[1][1])
        elif len(spans) == 2:
            children[0] = followed(children[0], spans[0][2], spans[1][1])
        is_same = all(new is old for new, old in zip(children, node.children, strict=True))
        return node if is_same else node.with_children(children), spans[0][1], spans[-1][2]

    phrase, start, end = derivation.fold(leaf, node)
    return followed(preceded(phrase, 0, start), end, len(words))
