"""Derivations go out to other libraries' trees, and come back."""

import numpy as np
import pytest

from ccgcomp import CcgcompError, Composer
from ccgcomp.integrations.lambeq_trees import from_lambeq, to_lambeq
from ccgcomp.integrations.nltk_trees import from_nltk, to_nltk

SENTENCES = [
    "The big dog chased a cat.",
    "Anna eats apples and Ben sells pears",
    "the book that Anna wrote was sold by Ben",
    "Ben sold the book that Anna wrote",
]


@pytest.fixture(scope="module")
def composer():
    return Composer.load()


@pytest.mark.parametrize("text", [*SENTENCES, "Dogs bark. Cats sleep."])
def test_through_nltk(composer, text):
    nltk = pytest.importorskip("nltk")
    composition = composer.compose(text)
    printed = to_nltk(composition.derivation).pformat(parens="{}")
    back = from_nltk(nltk.Tree.fromstring(printed, brackets="{}"))
    assert repr(back) == repr(composition.derivation)
    np.testing.assert_allclose(composer.encode(back), composition.vector, atol=1e-6)


def test_every_parse_of_nltks_chart_parser_has_one_meaning(composer):
    pytest.importorskip("nltk")
    from nltk.ccg import chart, lexicon

    words = lexicon.fromstring(":- S, NP\ndogs => NP\ncats => NP\nchase => (S\\NP)/NP")
    parses = list(
        chart.CCGChartParser(words, chart.DefaultRuleSet).parse(["dogs", "chase", "cats"])
    )
    assert len(parses) > 1
    for parse in parses:
        relations = composer.compose(from_nltk(parse)).relations
        assert relations == [("chase", "subject", "dog"), ("chase", "object", "cat")]


@pytest.mark.parametrize("text", SENTENCES)
def test_through_lambeq(composer, lambeq, text):
    composition = composer.compose(text)
    tree = to_lambeq(composition.derivation)
    assert str(tree.to_diagram().cod) == "s"
    assert repr(from_lambeq(tree)) == repr(composition.derivation)


def test_a_lambeq_tree_with_only_its_own_types(composer, lambeq):
    composition = composer.compose(SENTENCES[0])
    bare = lambeq.CCGTree.from_json(to_lambeq(composition.derivation).to_json())
    np.testing.assert_allclose(composer.encode(from_lambeq(bare)), composition.vector, atol=1e-6)
    with pytest.raises(CcgcompError, match="lambeq has no rule for the step sequence"):
        to_lambeq(composer.compose("Dogs bark. Cats sleep.").derivation)


@pytest.mark.parametrize("text", ["dogs and cats chase mice", "dogs chase and eat mice"])
def test_nltks_conjunction_coordinates(composer, text):
    pytest.importorskip("nltk")
    from nltk.ccg import chart, lexicon

    nouns = "".join(f"{noun} => NP\n" for noun in ("dogs", "cats", "mice"))
    verbs = "chase => (S\\NP)/NP\neat => (S\\NP)/NP\nand => var\\.,var/.,var"
    words = lexicon.fromstring(f":- S, NP\n{nouns}{verbs}")
    parses = list(chart.CCGChartParser(words, chart.DefaultRuleSet).parse(text.split()))
    found = {frozenset(composer.compose(from_nltk(parse)).relations) for parse in parses}
    assert found == {frozenset(composer.compose(text).relations)}
