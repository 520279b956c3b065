"""The shipped models against their formulas, worked out in numpy."""

import numpy as np
import pytest
from scipy.special import expit
from toys import assert_close, composer, model_file, random_lexicon, tensor, tree

from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.language.loader import load_model

SENTENCE = "{children|NP {play|TV ball|NP}}"
ELLIPTICAL = f"{{{SENTENCE} {{and|conj {{adults|NP {{do|IV too|ADV}}}}}}}}"
ALPHA = 0.3


def mix(a, b):
    return ALPHA * a + (1 - ALPHA) * b


def unit(vector):
    return vector / np.linalg.norm(vector)


def fused(matrix, s, o):
    return matrix @ s + o + matrix @ o + s


FORMULAS = {
    "additive": lambda t, s, o: s + t("vector") + o,
    "verb-only": lambda t, s, o: t("vector"),
    "ca": lambda t, s, o: mix((t("from_subject") @ s) * o, (t("from_object") @ o) * s),
    "cas": lambda t, s, o: mix(t("from_subject") @ s + o, t("from_object") @ o + s),
    "cata": lambda t, s, o: mix(t("from_subject") @ s, t("from_object") @ o),
    "middle-fusion": lambda t, s, o: fused(mix(t("from_subject"), t("from_object")), s, o),
    "cube": lambda t, s, o: np.einsum("ijk,k,j->i", t("cube"), o, s),
    "kronecker": lambda t, s, o: np.einsum("i,j,i,j->ij", t("vector"), t("vector"), s, o).ravel(),
    "relational": lambda t, s, o: np.einsum("ij,i,j->ij", t("relational"), s, o).ravel(),
    "copy-subject": lambda t, s, o: np.einsum("ij,i,j->i", t("relational"), s, o),
    "copy-object": lambda t, s, o: np.einsum("ij,i,j->j", t("relational"), s, o),
    "frobenius": lambda t, s, o: s * (t("relational") @ o) + o * (s @ t("relational")),
}


def loaded(name):
    has_alpha = name in ("ca", "cas", "cata", "middle-fusion", "late-fusion")
    return composer(name, **{"alpha": ALPHA} if has_alpha else {})


def transitive(model, name, subject):
    s, o = (tensor(model, "vector", word) for word in (subject, "ball"))
    return FORMULAS[name](lambda table: tensor(model, table, "play"), s, o)


@pytest.mark.parametrize("name", FORMULAS)
def test_a_transitive_sentence(name):
    model = loaded(name)
    assert_close(model.encode(tree(SENTENCE)), transitive(model, name, "child"))


@pytest.mark.parametrize("name", FORMULAS)
def test_an_ellipsis_is_the_sum_of_two_sentences(name):
    model = loaded(name)
    expected = transitive(model, name, "child") + transitive(model, name, "adult")
    assert_close(model.encode(tree(ELLIPTICAL)), expected)


def test_multiplicative():
    model = loaded("multiplicative")
    words = [tensor(model, "vector", word) for word in ("child", "play", "ball")]
    assert_close(model.encode(tree(SENTENCE)), unit(np.prod(words, 0)))


def test_late_fusion_mixes_cosines():
    model = loaded("late-fusion")

    def side(table, subject, verb, obj):
        s, o = (tensor(model, "vector", word) for word in (subject, obj))
        return unit(fused(tensor(model, table, verb), s, o))

    cosines = [
        side(table, "child", "play", "ball") @ side(table, "dog", "chase", "cat")
        for table in ("from_subject", "from_object")
    ]
    cosine = model.similarity(tree(SENTENCE), tree("{dogs|NP {chase|TV cats|NP}}"))
    assert cosine == pytest.approx(mix(*cosines), abs=1e-6)


@pytest.mark.parametrize("name", ["ca", "cas", "cata", "middle-fusion"])
def test_with_the_optional_tables_outputs_are_centred_and_the_verb_is_added(name):
    declared = load_model(name, {"alpha": ALPHA})
    model = Composer(declared, random_lexicon(load_model("cas"), optional=True))
    s, o = (tensor(model, "vector", word) for word in ("child", "ball"))
    a, b, senses = (
        tensor(model, t, "play") for t in ("from_subject", "from_object", "verb_senses")
    )

    def centred(output):
        return 0.8 * unit(tensor(model, "centring", "") @ output)

    def odds(role, noun):
        features = np.maximum(tensor(model, f"{role}_features", "") @ unit(noun), 0)
        return tensor(model, f"wants_{role}", "play") @ features

    verb = (0.5 + 1.4 * expit(-odds("object", o) - odds("subject", s) / 2)) * senses
    expected = {
        "ca": mix(centred(a @ s) * o, centred(b @ o) * s),
        "cas": mix(centred(a @ s) + o, centred(b @ o) + s) + verb / 2,
        "cata": mix(centred(a @ s), centred(b @ o)) + verb / 2,
        "middle-fusion": centred(mix(a, b) @ s) + o + centred(mix(a, b) @ o) + s + verb,
    }
    assert_close(model.encode(tree(SENTENCE)), expected[name])


def test_an_optional_table_is_not_missed(caplog):
    tokens = loaded("cas").compose(tree(SENTENCE)).tokens
    assert not caplog.records and [token.backoff for token in tokens] == [None] * 3


@pytest.mark.parametrize("name", ["cas", "late-fusion", "cube", "relational", "frobenius"])
def test_the_shipped_lexicon_has_a_models_tensors(name, caplog):
    model = Composer.load(name)
    assert [token.backoff for token in model.compose(tree(SENTENCE)).tokens] == [None] * 3
    assert {t.name for t in model.model.tensors} <= set(model.lexicon.tables)
    assert not caplog.records
    near, far = (
        tree(f"{{{s}|NP {{{v}|TV {o}|NP}}}}")
        for s, v, o in (("kids", "play", "football"), ("banks", "raise", "rates"))
    )
    assert model.similarity(tree(SENTENCE), near) > model.similarity(tree(SENTENCE), far) + 0.1


@pytest.mark.parametrize("name", ["cas", "cube", "relational", "frobenius"])
def test_the_shipped_tensors_do_not_overflow_in_nested_clauses(name):
    phrase = r"{teams|NP {that|(NP\NP)/(S[dcl]\NP) {have|TV " * 25 + "balls|NP" + "}}}" * 25
    assert Composer.load(name).encode(tree(phrase)).any()


@pytest.mark.parametrize("table", ["cube", "relational", "from_object"])
def test_a_models_own_tensor_shadows_a_shipped_table_of_another_shape(tmp_path, caplog, table):
    text = f'import "core.ccg"\ntensor {table} of TV : V else word\n'
    model = Composer.load(model_file(tmp_path, f"{text}entry TV = fun o s -> s + {table} + o"))
    assert_close(model.encode(tree(SENTENCE)), Composer.load("additive").encode(tree(SENTENCE)))
    assert f"the lexicon has no {table} of shape (256,)" in caplog.text


def test_a_users_table_is_refused_in_another_shape(tmp_path):
    text = 'import "core.ccg"\ntensor from_object of N : V else word\nentry N = from_object'
    with pytest.raises(CcgcompError, match=r"has shape \(5, 5\)"):
        Composer(load_model(model_file(tmp_path, text)), composer("cas").lexicon)


def test_a_map_takes_the_one_argument_of_a_phrase():
    model = loaded("cata")
    ball = tensor(model, "vector", "ball")
    assert_close(
        model.encode(tree("{play|TV ball|NP}")), tensor(model, "from_object", "play") @ ball
    )
    assert_close(model.encode(tree("play|TV")), tensor(model, "vector", "play"))


def test_the_lazy_result_is_the_dense_contraction(tmp_path):
    """Each word's whole tensor is built here, the adverb's of order 4 too."""
    model = composer(model_file(tmp_path, """
        import "function-words.ccg"
        tensor cube of TV : V -> V -> V
        tensor matrix of X/X : V -> V
        entry TV = cube
        entry N/N = matrix
        entry VP\\VP = fun vp subj -> matrix(vp(subj))
    """))  # fmt: skip
    big, quickly = (tensor(model, "matrix", word) for word in ("big", "quickly"))
    dog, cat = (tensor(model, "vector", word) for word in ("dog", "cat"))
    adverb = np.einsum("ac,bd->abcd", quickly, np.eye(len(dog)))
    expected = np.einsum(
        "abcd,cde,e,bf,f->a", adverb, tensor(model, "cube", "chase"), cat, big, dog
    )
    sentence = tree("{{NP {big|N/N dogs|N}} {{chase|TV cats|NP} quickly|ADV}}")
    assert_close(model.encode(sentence), expected)
