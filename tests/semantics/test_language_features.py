import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import derivations
from toys import DIM, WORDS, assert_close, composer, model_file, random_lexicon, tensor, tree

from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.language.loader import load_model
from ccgcomp.language.source import ModelError
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense

CORE = 'import "core.ccg"\n'


def vectors(model, text):
    return [tensor(model, "vector", word) for word in text.split()]


def test_the_most_specific_entry_wins(tmp_path):
    model = composer(model_file(tmp_path, CORE + r"""
        entry X/X = fun x -> x
        entry N/N = fun n -> 2 * n
        entry "big" : X/X = fun x -> scheme(scheme(x))
        entry S[pss]\NP = fun n -> -n
    """))  # fmt: skip
    dog, big, run = vectors(model, "dog big run")
    assert_close(model.encode(tree("{happy|NP/NP dog|NP}")), dog)
    assert_close(model.encode(tree("{happy|N/N dog|N}")), 2 * dog)
    assert_close(model.encode(tree("{big|N/N dog|N}")), dog + 2 * big)
    assert_close(model.encode(tree("{dog|NP run|PSS}")), -dog)
    assert_close(model.encode(tree("{dog|NP run|IV}")), dog + run)


def test_records_rules_shared_tensors_and_outputs(tmp_path):
    model = composer(model_file(tmp_path, """
        space V = lexicon.dim
        space W = 2
        atom N : V
        atom NP : {plain: V, subject: W}
        atom S : W
        tensor down : V -> W
        tensor up : W -> V
        tensor weight of N : Scalar else 1
        entry N = weight * word
        entry NP = {plain: word, subject: down(word)}
        entry S = down(word)
        entry S\\NP = fun n -> n.subject * down(word)
        rule N => NP = fun n -> {plain: n, subject: tanh(down(n))}
        rule N => S = down
        rule NP => N = fun n -> n.plain
        rule NP => S = fun n -> n.subject
        rule S => N = up
        rule S => NP = fun s -> {subject: s, ..neutral}
        rule conj + N => NP = fun _ n -> {plain: n, subject: -down(n)}
        output S = fun s -> concat(s, dot(s, s))
    """))  # fmt: skip
    down = tensor(model, "down", "")
    dog, run = vectors(model, "dog run")
    dog = dog * tensor(model, "weight", "dog")
    for phrase, subject in (
        ("{NP dog|N}", np.tanh(down @ dog)),
        ("{NP and|conj dog|N}", -down @ dog),
    ):
        sentence = subject * (down @ run)
        assert_close(model.encode(tree(f"{{{phrase} run|IV}}")), [*sentence, sentence @ sentence])
    assert model.encode(tree("dog|N")).shape == (3,)


def test_back_off_is_in_the_declared_order_and_is_reported(tmp_path):
    model = load_model(model_file(tmp_path, CORE + """
        tensor second of N : V else -word
        tensor first of N : V else second
        tensor map of N/N : V -> V
        entry N = first
        entry N/N = map
    """))  # fmt: skip
    tables = dict(random_lexicon(model).tables)
    for name, words in {"first": ["dog"], "second": ["dog", "cat"], "map": ["big"]}.items():
        tables[name] = random_lexicon(model, words).tables[name]
    backing_off = Composer(model, Lexicon(tables))
    assert_close(backing_off.encode(tree("dog|N")), tensor(backing_off, "first", "dog"))
    assert_close(backing_off.encode(tree("cat|N")), tensor(backing_off, "second", "cat"))
    assert_close(
        backing_off.encode(tree("{happy|N/N ball|N}")), -sum(vectors(backing_off, "happy ball"))
    )
    tokens = backing_off.compose(tree("{big|N/N {cat|N/N {zork|N/N dog|N}}}")).tokens
    assert [token.backoff for token in tokens] == [
        None,
        "no map or first in the lexicon",
        "unknown word: its vector is made from its spelling",
        None,
    ]


def test_a_table_of_another_shape_is_refused():
    model = load_model("cas")
    tables = dict(random_lexicon(model).tables)
    tables["from_object"] = Dense(WORDS, dict(tables["vector"].arrays))
    with pytest.raises(CcgcompError, match=rf"from_object.*\({DIM}, {DIM}\).*\({DIM},\)"):
        Composer(model, Lexicon(tables))


def test_numbers_that_are_not_finite_are_an_error(tmp_path):
    with pytest.raises(CcgcompError, match="not finite"):
        composer(model_file(tmp_path, CORE + "entry N = word / 0")).encode(tree("dog|N"))


def test_definitions_cannot_run_for_ever(tmp_path):
    doubling = "".join(f"def d{i + 1}(x : V) = d{i}(d{i}(x))\n" for i in range(30))
    text = f"{CORE}def d0(x : V) = x\n{doubling}entry N = d30(word)"
    with pytest.raises(LimitError, match="evaluation steps"):
        composer(model_file(tmp_path, text)).encode(tree("dog|N"))


_TYPES = ["V", "W", "V + W", "V * W", "Scalar", "{a: V, b: W}", "{a: Scalar, b: V}"]
_FORMS = (
    "(# + #)", "(# - #)", "(# * #)", "(# / 2)", "(-#)", "(# or #)", "unit(#)", "relu(#)", "max(#, #)",
    "mix(0.3, #, #)", "flip(0.5, #)", "concat(#, #)", "outer(#, #)", "transpose(#)", "dot(#, #)",
    "#(#)", "#.a", "#.b", "{a: #, b: #}", "merge(#, #)", "(let x = # in #)", "up(#)", "(# + neutral)",
    "(# / #)", "(1 - #)", "(# @ #)", "(# @ neutral)", "(# + zeros)", "norm(#)", "softmax(#)", "diag(#)",
    "(# @ identity(W))", "trace(diag(#))", "sqrtm(diag(#))", "min(0, #)",
)  # fmt: skip


@st.composite
def _expressions(draw, depth=2):
    if not depth or draw(st.integers(0, 3)) == 0:
        return draw(st.sampled_from(["x", "x", "y", "word", "w", "m", "2"]))
    first, *rest = draw(st.sampled_from(_FORMS)).split("#")
    return first + "".join(draw(_expressions(depth - 1)) + part for part in rest)


@settings(max_examples=300)
@given(st.sampled_from(_TYPES), _expressions(), derivations(depth=2))
def test_a_model_that_checks_never_fails_on_a_shape(tmp_path, type_, expression, derivation):
    """Any expression at all is tried, and the checker alone decides which are run."""
    path = model_file(tmp_path, f"""
        space V = lexicon.dim
        space W = 3
        atom N, NP : V
        atom S : {type_}
        tensor w of N : W else neutral
        tensor m of N : V * W else neutral
        tensor up : W -> V
        tensor any : {"V" if "{" in type_ else type_}
        def s = {type_.replace("V", "any").replace("W", "neutral").replace("Scalar", "1") if "{" in type_ else "any"}
        def tried(x : V, y : S) = let it = concat({expression}) in tanh(dot(it, it))
        entry S = s
        rule N, NP => S = fun n -> dot(n, n) * s
        rule S => N, NP = fun x -> dot(concat(x), concat(x)) * up(neutral)
        entry (N/S)/N, (NP|S)|NP = fun x y -> tried(x, y) * x
    """.replace("b: neutral", "b: shared").replace("tensor up", "tensor shared : W\n tensor up"))  # fmt: skip
    try:
        model = composer(path)
    except ModelError as error:
        assert all(":11:" in message or ":12:" in message for message in error.messages)
        return
    uses = ["{{run|(N/S)/N dog|N} go|S}", "{run|(N/S)/N dog|N}", "{zork|(N/S)/N zork|N}"]
    assert model.encode([*map(tree, uses), derivation]).shape == (4, model.dim)
