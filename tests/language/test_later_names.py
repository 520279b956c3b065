"""A model file for version 0.1 keeps its meaning, whatever names the shipped files have gained."""

import pytest
from toys import assert_close, composer, model_file, random_lexicon, tensor, tree

from ccgcomp import Composer
from ccgcomp.language.loader import load_model
from ccgcomp.language.source import find_model, read_declarations

TWO_MAPS = (
    "alpha from_object from_subject intransitive negated_share negation restricted transitive"
)
CLAUSE = tree(r"{dog|NP {chase|(S\NP)/NP cat|NP}}")


def declared(model):
    declarations = read_declarations(find_model(model), [])
    kinds = "param", "tensor", "definition"
    return {str(each.parts[0]) for each in declarations if each.kind in kinds}


OLD_NAMES = {model: set(TWO_MAPS.split()) for model in ["ca", "cas", "cata", "late-fusion"]} | {
    "middle-fusion": {*TWO_MAPS.split(), "fused"},
    "default": declared("default-0.1"),
}


def later_names(model):
    return sorted(declared(model) - OLD_NAMES[model])


def with_every_table(name):
    model = load_model(name)
    return Composer(model, random_lexicon(model, optional=True))


def extended(folder, model, declarations, output):
    text = "\n".join([f'import "{model}.ccg"', *declarations, f"output = fun s -> {output}"])
    # This model has an output for S, which one for all atoms would not replace.
    return model_file(
        folder, text.replace("output", "output S") if model == "late-fusion" else text
    )


@pytest.mark.parametrize("model", OLD_NAMES)
@pytest.mark.parametrize(
    ("declaration", "use"), [("param {} = 2", "{}"), ("def {}(x : Scalar) = x + 1", "{}(1)")]
)
def test_a_later_name_is_the_users_in_their_file_and_no_other(tmp_path, model, declaration, use):
    names = later_names(model)
    shipped = with_every_table(extended(tmp_path, model, [], "concat(s)"))
    total = " + ".join(map(use.format, names))
    path = extended(tmp_path, model, map(declaration.format, names), f"({total}) * concat(s)")
    own = Composer(load_model(path), shipped.lexicon)
    assert_close(own.encode(CLAUSE), 2 * len(names) * shipped.encode(CLAUSE))


@pytest.mark.parametrize("model", ["cas", "default"])
def test_a_users_tensor_of_a_later_name_has_the_table(tmp_path, model):
    names = later_names(model)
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


def test_a_name_of_version_0_1_is_still_replaced_though_it_has_moved(tmp_path):
    lexicon = with_every_table("default").lexicon
    text = 'import "default.ccg"\ndef weighted = word\noutput = fun s -> s.topic'
    own = Composer(load_model(model_file(tmp_path, text)), lexicon)
    assert_close(own.encode(tree("dog|N")), tensor(own, "vector", "dog"))
