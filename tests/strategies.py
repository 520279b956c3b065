"""Random categories and derivations."""

from hypothesis import strategies as st
from toys import WORDS

from ccgcomp.syntax.category import CONJ, NP, PP, Atom, Functor, N, S
from ccgcomp.syntax.derivation import Leaf, Node

atoms = st.sampled_from([NP, NP, N, PP, S, Atom("S", "dcl"), Atom("S", "pss"), Atom("S", "to")])
slashes = st.sampled_from("/\\")
categories = st.recursive(atoms, lambda c: st.builds(Functor, c, slashes, c), max_leaves=4)
_words = st.sampled_from([*WORDS, "be", "do", "by", "to", "too", "so", "that", "the", ",", "zork"])


@st.composite
def derivations(draw, wanted=None, depth=4):
    """By every kind of step, grammatical or not."""
    wanted = wanted or draw(categories)
    kinds = ["word"] + ["apply", "apply", "compose", "conjoin", "mark", "change", "join"] * bool(
        depth
    )
    kind = draw(st.sampled_from(kinds)) if wanted.size < 9 else "word"
    other = draw(categories)

    def below(*children):
        return Node(wanted, [draw(derivations(child, depth - 1)) for child in children])

    if kind == "apply" or (kind == "compose" and isinstance(wanted, Functor)):
        result, argument = wanted, other
        if kind == "compose":
            result, argument = wanted.result, Functor(other, wanted.slash, wanted.argument)
        slash = draw(slashes)
        return below(*[Functor(result, slash, other), argument][:: 1 if slash == "/" else -1])
    if kind == "conjoin":
        second = [draw(derivations(c, depth - 1)) for c in (CONJ, wanted)]
        first = draw(derivations(wanted, depth - 1))
        return Node(wanted, [first, Node(Functor(wanted, "\\", wanted), second)])
    if kind in ("mark", "change", "join"):
        return below(*{"mark": [wanted, Atom(",")], "change": [other], "join": [other, NP]}[kind])
    word = draw(_words)
    return Leaf(wanted, word, word)
