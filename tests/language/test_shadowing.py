"""A name that a user's file declares and uses shadows a shipped or built-in one, in that file."""

import shutil

import pytest
from toys import MODELS, assert_close, composer, model_file, random_lexicon, tensor, tree

from ccgcomp import Composer
from ccgcomp.language.loader import load_model
from ccgcomp.language.primitives import BUILT_INS
from ccgcomp.language.source import find_model, read_declarations

CLAUSE = tree(r"{dog|NP {chase|(S\NP)/NP cat|NP}}")
LEFT_TO_THE_MODEL = {"transitive", "intransitive"}  # by verbs.ccg


def shipped_names(model):
    declarations = read_declarations(find_model(model), [])
    kinds = "param", "tensor", "definition"
    names = {str(each.parts[0]) for each in declarations if each.kind in kinds}
    return sorted(names - LEFT_TO_THE_MODEL)


def encoded(folder, text, model):
    """The vector of a user's file, on a lexicon for a shipped model."""
    lexicon = with_every_table(model).lexicon
    return Composer(load_model(model_file(folder, text)), lexicon).encode(CLAUSE)


def with_every_table(name):
    model = load_model(name)
    return Composer(model, random_lexicon(model, optional=True))


def extended(folder, model, declarations, output):
    text = "\n".join([f'import "{model}.ccg"', *declarations, f"output = fun s -> {output}"])
    # This model has an output for S, which one for all atoms would not replace.
    return model_file(
        folder, text.replace("output", "output S") if model == "late-fusion" else text
    )


@pytest.mark.parametrize("model", ["ca", "cas", "late-fusion", "middle-fusion", "default"])
@pytest.mark.parametrize(
    ("declaration", "use"), [("param {} = 2", "{}"), ("def {}(x : Scalar) = x + 1", "{}(1)")]
)
def test_a_shipped_name_is_the_users_in_their_file_and_no_other(tmp_path, model, declaration, use):
    names = shipped_names(model)
    shipped = with_every_table(extended(tmp_path, model, [], "concat(s)"))
    total = " + ".join(map(use.format, names))
    path = extended(tmp_path, model, map(declaration.format, names), f"({total}) * concat(s)")
    own = Composer(load_model(path), shipped.lexicon)
    assert_close(own.encode(CLAUSE), 2 * len(names) * shipped.encode(CLAUSE))


@pytest.mark.parametrize("model", ["cas", "default"])
def test_a_users_tensor_of_a_shipped_name_has_the_table(tmp_path, model):
    names = shipped_names(model)
    if model == "cas":  # its maps have no `else` to take
        names = [name for name in names if name not in ("from_subject", "from_object")]
    declarations = [f"tensor {name} : Scalar" for name in names]
    output = f"({' + '.join(names)}) * unit(concat(s))"
    own = composer(extended(tmp_path, model, declarations, output))
    length = (own.encode(CLAUSE) ** 2).sum() ** 0.5
    assert length == pytest.approx(sum(tensor(own, name, "").item() for name in names), rel=1e-4)


def test_a_parameter_that_the_user_never_reads_sets_the_shipped_one(tmp_path):
    lexicon = with_every_table("cas").lexicon
    path = model_file(tmp_path, 'import "cas.ccg"\nparam verb_length = 3')
    own, expected = load_model(path), load_model("cas", {"verb_length": 3})
    assert_close(Composer(own, lexicon).encode(CLAUSE), Composer(expected, lexicon).encode(CLAUSE))


def test_a_definition_that_the_user_never_reads_replaces_the_shipped_one(tmp_path):
    lexicon = with_every_table("default").lexicon
    text = 'import "default.ccg"\ndef weighted = word\noutput = fun s -> s.topic'
    own = Composer(load_model(model_file(tmp_path, text)), lexicon)
    assert_close(own.encode(tree("dog|N")), tensor(own, "vector", "dog"))


def test_a_built_in_name_is_the_users_in_their_file_and_no_other(tmp_path):
    names = sorted(BUILT_INS - {"concat"})
    plain = with_every_table(extended(tmp_path, "default", [], "concat(s)"))
    declarations = [f"param {name} = 2" for name in names]
    path = extended(tmp_path, "default", declarations, f"({' + '.join(names)}) * concat(s)")
    own = Composer(load_model(path), plain.lexicon)
    assert_close(own.encode(CLAUSE), 2 * len(names) * plain.encode(CLAUSE))


def test_a_category_name_is_the_users_in_their_file_and_no_other(tmp_path):
    text = 'import "cas.ccg"\ncategory TV = PP/PP\nentry TV = fun x -> x'
    assert_close(encoded(tmp_path, text, "cas"), with_every_table("cas").encode(CLAUSE))


@pytest.mark.parametrize(
    "binding",
    [
        "entry PP/PP = fun verb_length -> verb_length",
        "entry PP = let verb_length = word in verb_length",
        "def same(verb_length : V) = verb_length",
    ],
)
def test_a_local_variable_is_no_use_of_a_name(tmp_path, binding):
    text = 'import "cas.ccg"\nparam verb_length = 3\n'
    assert_close(encoded(tmp_path, text + binding, "cas"), encoded(tmp_path, text, "cas"))


def test_a_name_that_a_library_leaves_to_the_model_is_the_users_everywhere(tmp_path):
    text = """
        import "cas.ccg"
        def transitive(subj : NP, obj : NP) = subj - obj
        entry VP/S = fun said subj -> transitive(subj, said)
    """
    cas = with_every_table("cas")
    expected = tensor(cas, "vector", "dog") - tensor(cas, "vector", "cat")
    assert_close(encoded(tmp_path, text, "cas"), expected)


def test_a_definition_of_the_users_own_name_may_replace_a_shipped_one_too(tmp_path):
    text = (
        'import "cas.ccg"\nparam length = 3\ndef verb_length = length\noutput = fun s -> length * s'
    )
    expected = 3 * encoded(tmp_path, 'import "cas.ccg"\nparam verb_length = 3', "cas")
    assert_close(encoded(tmp_path, text, "cas"), expected)


def test_a_tensor_declared_again_as_it_was_stays_one_table(tmp_path):
    text = """
        import "default.ccg"
        tensor as_dobj of N : V else neutral
        entry PP = {topic: as_dobj, ..neutral}
    """
    assert_close(encoded(tmp_path, text, "default"), with_every_table("default").encode(CLAUSE))


@pytest.mark.parametrize("model", MODELS)
def test_a_users_copy_of_a_shipped_model_means_the_same(tmp_path, model):
    shipped = with_every_table(model)
    copy = load_model(shutil.copy(find_model(model), tmp_path))
    negated = tree(r"{dog|NP {{did|AUX not|ADV} {chase|BARE {NP {big|N/N cat|N}}}}}")
    for phrase in (CLAUSE, negated):
        assert_close(Composer(copy, shipped.lexicon).encode(phrase), shipped.encode(phrase))
