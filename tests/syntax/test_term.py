"""Terms are values."""

import copy
import pickle
import sys

import pytest
from toys import category, tree

from ccgcomp.syntax.derivation import MAX_DEPTH, Leaf, Node, sequence
from ccgcomp.syntax.resolve import resolve

ACTIVE = "{dog|NP {chases|TV cat|NP}}"
ELLIPSIS = sequence([tree("{Anna|NP sleeps|IV}"), tree("{Ben|NP does|IV}")])


def deepest():
    phrase = Leaf(category("N"), "dog", "dog")
    for _ in range(MAX_DEPTH):
        phrase = Node(category("N"), [Leaf(category("N/N"), "big", "big"), phrase])
    return phrase


def test_a_term_prints_as_applications():
    assert str(resolve(tree(ACTIVE))) == "chase@1(cat@2)(dog@0)"


def test_terms_compare_by_value():
    swapped = "{cat|NP {chases|TV dog|NP}}"
    assert len({resolve(tree(text)) for text in (ACTIVE, ACTIVE, swapped)}) == 2


def test_an_elided_word_is_another_copy_of_its_token():
    assert sorted(word.copy for word in resolve(ELLIPSIS).words() if word.token == 1) == [0, 1]


@pytest.mark.parametrize("derivation", [ELLIPSIS, deepest()], ids=["ellipsis", "deepest"])
def test_a_term_is_copied_whole_at_any_depth(derivation, monkeypatch):
    monkeypatch.delattr(sys, "setrecursionlimit")
    term = resolve(derivation)
    for other in (pickle.loads(pickle.dumps(term)), copy.deepcopy(term)):
        assert (other, hash(other), str(other)) == (term, hash(term), str(term))
