"""Formulas, which must compute the text's vector, and string diagrams."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import expit
from toys import WORDS, assert_close, composer, model_file, tensor, tree

from ccgcomp import Composer
from ccgcomp.errors import LimitError

SENTENCE = "{children|NP {play|TV ball|NP}}"
ELLIPTICAL = "{{{big|NP/NP dog|NP} {chase|TV cat|NP}} {and|conj {anna|NP {do|IV too|ADV}}}}"
RELATIVE = r"{{dog|NP {that|(NP\NP)/(S[dcl]\NP) {chase|TV cat|NP}}} {run|IV quickly|ADV}}"
FUNCTIONS = {
    "concat": lambda *parts: np.concatenate(parts),
    "max": np.maximum,
    "min": np.minimum,
    "mix": lambda weight, a, b: weight * a + (1 - weight) * b,
    "norm": np.linalg.norm,
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": expit,
    "unit": lambda x: x / np.linalg.norm(x),
    **{name: getattr(np, name) for name in ("dot", "outer", "tanh", "transpose")},
}


class Tensor(np.ndarray):
    """An array that a formula may apply, to its last axis first."""

    def __call__(self, *arguments):
        value = np.asarray(self)
        for argument in arguments:
            value = value @ argument
        return value


def evaluated(model, text):
    whole, *parts = (line.removeprefix("  where").strip() for line in text.splitlines())
    names = {word: tensor(model, "vector", word) for word in WORDS}
    names |= FUNCTIONS | {"neutral": np.full(model.lexicon.dim, model.lexicon.dim**-0.5)}
    for name, table in model.lexicon.tables.items():
        own = {key: tensor(model, name, key).view(Tensor) for key in table.keys}
        names[name] = own.get("", own)
    for part in [*sorted(parts, key=lambda part: part.startswith("x")), f"whole = {whole}"]:
        exec(re.sub(r"\[(\w+)\]", r"['\1']", part), names)
    return np.ravel(names["whole"])


@pytest.mark.parametrize("text", [SENTENCE, ELLIPTICAL, RELATIVE])
@pytest.mark.parametrize("name", ["ca", "cube", "frobenius", "multilinear", "code", "default"])
def test_a_formula_computes_the_vector(name, text):
    model = composer(name)
    assert_close(evaluated(model, str(model.network(tree(text)))), model.encode(tree(text)), 1e-4)


def test_a_formula_keeps_its_brackets_and_tells_a_word_from_a_parameter(tmp_path):
    source = 'import "core.ccg"\nparam ball = 2\nentry TV = fun o s -> word - (s - o) / (ball * -s)'
    network = Composer.load(model_file(tmp_path, source)).network(tree(SENTENCE))
    assert str(network) == "play - (child - 'ball') / (ball * (-child))\n  where ball = 2"
    assert r"\overrightarrow{\text{play}} - (" in network.latex()


def parts(svg):
    """Return a diagram's texts, and how many wires end at each point."""
    root = ElementTree.fromstring(svg)
    ends = [
        " ".join(path.get("d").split()[-2:])
        for path in root.findall(".//{*}path")
        if "Q" in path.get("d")
    ]
    return [text.text for text in root.findall(".//{*}text")], sorted(map(ends.count, set(ends)))


def test_a_cube_has_three_wires_and_two_cups():
    texts, ends = parts(composer("cube").network(tree(SENTENCE)).svg())
    assert texts == ["children", "V", "play", "cube", "V", "V", "V", "ball", "V", "model cube"]
    assert ends == [2, 2]


def test_a_sum_has_no_cup():
    texts, ends = parts(composer("additive").network(tree(SENTENCE)).svg())
    assert (texts.count("+"), ends) == (2, [2, 2])


def test_a_model_of_many_operations_is_drawn_in_outline():
    texts, ends = parts(composer("default").network(tree(SENTENCE)).svg())
    assert texts.count("6V") == 5 and "whole entry" in texts[-1] and ends == [1, 2, 2]


def test_a_repeated_or_unknown_word_has_its_own_box_and_stays_text():
    network = Composer.load("additive").network(tree("{<b>&|NP {play|TV <b>&|NP}}"))
    texts, _ = parts(network.svg())
    assert texts[:6] == ["<b>&", "V", "play", "V", "<b>&", "V"]
    assert r"\textless{}b\textgreater{}\&" in network.latex()


def test_function_words_alone_are_drawn():
    assert "V" in parts(Composer.load("additive").network("the").svg())[0]


def test_a_long_text_has_a_formula_of_like_length_and_no_diagram():
    network = Composer.load("cas").network("Dogs chase cats. " * 40)
    assert len(str(network)) < 500 * 40
    with pytest.raises(LimitError, match="100 words"):
        network.svg()
