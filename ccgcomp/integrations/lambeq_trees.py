"""Derivations to and from lambeq's `CCGTree`."""

from typing import Any

from ccgcomp.english.determiners import ARTICLES
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.category import NP, Category, Functor, N
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.formats.building import built, leaf, step

__all__ = ["from_lambeq", "to_lambeq"]

_OURS = {"n": "NP", "np": "NP", "s": "S", "p": "PP", "pp": "PP", "conj": "conj", "punc": ","}
_THEIRS = {"S": "s", "PP": "p", "conj": "conj"}  # as in lambeq's parsers, N and NP are both n


def to_lambeq(derivation: Derivation) -> Any:
    """Return a sentence's derivation as a `CCGTree`, whose `to_diagram()` is its string diagram.

    lambeq's types have no features, so each subtree's `metadata` keeps its `category`, and a
    word's its `lemma`. A step that lambeq has no rule for is an error.

    >>> import pytest
    >>> _ = pytest.importorskip("lambeq")
    >>> from ccgcomp import Composer
    >>> tree = to_lambeq(Composer.load().compose("dogs chase cats").derivation)
    >>> [child.text for child in tree.children]
    ['dogs', 'chase cats']
    """
    from lambeq import CCGTree, CCGType

    def type_of(category: Category) -> Any:
        if isinstance(category, Functor):
            return type_of(category.result).slash(category.slash, type_of(category.argument))
        name = "punc" if category.is_punctuation else _THEIRS.get(category.target.name, "n")
        return CCGType(name)

    def word(tree: Leaf) -> Any:
        metadata = {"category": str(tree.category), "lemma": tree.lemma}
        return CCGTree(tree.word, rule="L", biclosed_type=type_of(tree.category), metadata=metadata)

    def node(tree: Node, children: list[Any]) -> Any:
        rule, metadata = _rule_name(tree), {"category": str(tree.category)}
        type_ = type_of(tree.category)
        return CCGTree(rule=rule, biclosed_type=type_, children=children, metadata=metadata)

    return derivation.fold(word, node)


def from_lambeq(tree: Any) -> Derivation:
    """Return the derivation of a `CCGTree`, from `to_lambeq` or from one of lambeq's parsers.

    lambeq has one type for nouns and noun phrases. Where a tree says no more, that is read as NP,
    except that a word of type `n/n` before a noun is an article or else an adjective.

    >>> import pytest
    >>> _ = pytest.importorskip("lambeq")
    >>> from ccgcomp import Composer
    >>> tree = to_lambeq(Composer.load().compose("dogs bark").derivation)
    >>> [leaf.lemma for leaf in from_lambeq(tree).leaves()]
    ['dog', 'bark']
    """
    if not hasattr(tree, "biclosed_type"):
        raise TypeError(f"expected a lambeq CCGTree, found {type(tree).__name__}")

    def make(subtree: Any, children: list[Derivation]) -> Derivation:
        original = subtree.metadata.get("original")  # Bobcat's own tree, with its features
        category = subtree.metadata.get("category") or getattr(original, "cat", None)
        spelt = str(category or _spelt(subtree.biclosed_type, is_verb=True))
        if children:
            return (None if category else _noun_phrase(children)) or step(spelt, children)
        return leaf(spelt, subtree.text, subtree.metadata.get("lemma"))

    return lemmatised(built(tree, lambda subtree: subtree.children, make))


def _noun_phrase(children: list[Derivation]) -> Derivation | None:
    """Return a word and the noun after it with CCGbank's categories, if that is what they are."""
    word, noun = children[0], children[-1]
    if not (
        isinstance(word, Leaf) and word.category is Functor(NP, "/", NP) and noun.category is NP
    ):
        return None
    noun = Leaf(N, noun.word, noun.lemma) if isinstance(noun, Leaf) else noun.children[0]
    if noun.category is not N or noun.size != children[-1].size:
        return None
    result = NP if word.word.lower() in ARTICLES else N
    phrase = Node(result, [Leaf(Functor(result, "/", N), word.word, word.lemma), noun])
    return phrase if result is NP else Node(NP, [phrase])


def _spelt(type_: Any, is_verb: bool = False) -> str:
    """Spell a type. A verb's ends in S[dcl], as an S with no feature would make it a modifier."""
    if type_.is_complex:
        is_verb = is_verb and type_.result != type_.argument
        return f"({_spelt(type_.result, is_verb)}{type_.direction}{_spelt(type_.argument)})"
    return "S[dcl]" if is_verb and type_.name == "s" else _OURS.get(type_.name, type_.name)


def _rule_name(node: Node) -> str:
    combinator, forward, degree, crossed = node.rule
    side = "F" if forward else "B"
    match combinator:
        case Combinator.APPLICATION:
            return f"{side}A"
        case Combinator.COMPOSITION:
            return f"{'G' * (degree > 1)}{side}{'X' if crossed else 'C'}"
        case Combinator.RAISING:
            return f"{side}TR"
        case Combinator.COORDINATION:
            return "CONJ"
        case Combinator.PUNCTUATION:
            return "LP" if forward else "RP"
        case Combinator.TYPE_CHANGING if len(node.children) == 1:
            return "U"
    raise CcgcompError(f"lambeq has no rule for the step {node.rule} over {node.text[:60]!r}")
