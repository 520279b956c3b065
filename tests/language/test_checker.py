import pytest
from hypothesis import given
from strategies import categories
from toys import MODELS, model_file

from ccgcomp.errors import CcgcompError
from ccgcomp.language.loader import load_model
from ccgcomp.language.patterns import matches, overlap
from ccgcomp.language.source import ModelError
from ccgcomp.syntax.category import Atom, Functor

CORE = 'import "core.ccg"\nspace W = 3\ntensor w of N : W\ntensor m of TV : V -> V\n'


def messages(folder, text):
    with pytest.raises(ModelError) as error:
        load_model(model_file(folder, text))
    return error.value.messages


@pytest.mark.parametrize("name", MODELS)
def test_shipped_models_check(name):
    assert load_model(name).name == name


def test_a_fault_has_its_line_caret_and_types(tmp_path):
    (message,) = messages(tmp_path, CORE + "entry TV = fun obj subj -> m(w) + obj")
    assert message.splitlines() == [
        f"{tmp_path / 'mine.ccg'}:5:30: expected V, found W",
        "    entry TV = fun obj subj -> m(w) + obj",
        "                                 ^",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("entry TV = fun obj -> obj", "expected V -> V, found V"),
        ("entry VP = fun a b -> a", "expected V -> V, found a function of 2 arguments"),
        ("entry N = word(word)", "expected a function, found V"),
        ("entry N = wrod", "unknown name 'wrod'; did you mean 'word'?"),
        ("entry N = word.plain", "expected a record with a field 'plain', found V"),
        ("entry N = mix(word, word, word)", "expected Scalar, found V"),
        ("entry N = unit(word, word)", "expected 1 arguments for 'unit', found 2"),
        ("entry N = concat(word, word)", "expected V, found V + V"),
        ("entry N = word +", "found the end of the declaration"),
        ("entry NPP = word", "unknown atom or category 'NPP'"),
        ("entry X/X = fun x -> x + word", "expected a vector or a record, found X"),
        ("entry N/X = fun x -> word\nentry X/N = scheme", "ties with"),
        ("entry N = word\nentry N = word", "already declared on line 5"),
        ("def a = b\ndef b = a", "defined in terms of itself"),
        ("rule N => NP = fun n -> n + word", "only an entry has a word"),
        ("default = fun a -> a", "expected V -> V, found V"),
        ("output NP = fun n -> concat(n, n)", "expected V, found V + V"),
        ("atom PP : W", "expected an entry that makes any word a value of PP"),
        ("tensor t : ({a: V} -> V) -> V", "expected a space or a map between spaces"),
        ("space U = 0", "expected a whole number"),
        ('import "nothing.ccg"', "no file to import"),
        ('import "mine.ccg"', "imports form a circle"),
        ("entry N = __import__(os)", "unknown name '__import__'"),
        ("entry N = " + "(" * 3000 + "word" + " + word)" * 3000, "nest at most"),
        ("".join(f"def d{i} = d{i + 1}\n" for i in range(2000)), "nest at most"),
        (
            "def d0 = word\n" + "".join(f"def d{i + 1} = concat(d{i}, d{i})\n" for i in range(40)),
            "at most",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_faults(tmp_path, line, message):
    assert message in "\n".join(messages(tmp_path, CORE + line))


@pytest.mark.parametrize("stray", ["\x1b", "@", "“", "$"])
@pytest.mark.parametrize("line", ['import "core.ccg"', "param a = 1", "space U = 3"])
def test_a_stray_character_after_a_declaration(tmp_path, line, stray):
    (message,) = messages(tmp_path, f"{CORE}{line} {stray}")
    assert f"found {stray!r}" in message and "\x1b" not in message


def test_every_fault_is_reported_once(tmp_path):
    text = CORE + "def bad = w + word\nentry N = = \nentry VP = fun s -> bad + nope\nentry PP = bad"
    assert [m.split(":")[1] for m in messages(tmp_path, text)] == ["5", "6", "7"]


def test_a_record_takes_its_type_from_its_rest(tmp_path):
    text = "space V = lexicon.dim\natom N, S : {a: V, b: V}\nentry N, S = {a: word, b: word}\n"
    load_model(model_file(tmp_path, text + "def f(n : N) = {a: 2 * n.b, ..n}"))
    load_model(
        model_file(tmp_path, text + "def f = {a: word, b: neutral}\ndef g = {b: word, ..neutral}")
    )
    assert "expected a record, found V" in messages(tmp_path, text + "def f = {a: word, ..word}")[0]


def test_record_fields(tmp_path):
    records = "space V = lexicon.dim\natom N, S : {a: V, b: V}\nentry N, S = "
    assert "found no field 'b'" in messages(tmp_path, records + "{a: word}")[0]
    assert "found 'c'" in messages(tmp_path, records + "{a: word, c: word}")[0]
    assert (
        str(load_model(model_file(tmp_path, records + "{b: word, ..neutral}")).output_space)
        == "V + V"
    )


def test_spaces_that_differ_need_rules(tmp_path):
    text = 'import "function-words.ccg"\natom S : V + V\nentry S = concat(word, word)\n'
    assert "expected a rule that takes" in messages(tmp_path, text)[0]


def test_a_third_entry_settles_a_tie(tmp_path):
    text = CORE + "entry N/X = fun x -> word\nentry X/N = scheme\nentry N/N = fun n -> n"
    ranked = load_model(model_file(tmp_path, text)).entries_for(
        None, Functor(Atom("N"), "/", Atom("N"))
    )
    assert [entry.span.line for entry in ranked] == [7, 5, 6]


def test_a_file_replaces_what_it_imports_and_may_share_its_name(tmp_path):
    path = model_file(tmp_path, 'import "cas.ccg"\nparam alpha = 0.25', "cas")
    assert load_model(path).params["alpha"] == 0.25
    assert load_model(path, {"alpha": 1}).params["alpha"] == 1
    with pytest.raises(CcgcompError, match="did you mean 'alpha'"):
        load_model(path, {"alhpa": 1})


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "mine.ccg"
    path.write_text('  import "cas.ccg" # é\n\n\tparam alpha = .1\n', "utf-8-sig", newline="\r\n")
    assert load_model(path).params["alpha"] == 0.1


def _with_variables(category, variable):
    return category.map_atoms(lambda atom: Atom(variable) if atom.name in ("PP", "N") else atom)


@given(categories, categories, categories)
def test_patterns_overlap_if_anything_matches_both(one, other, instance):
    one, other = _with_variables(one, "X"), _with_variables(other, "Y")
    both = overlap(one, other)
    if both:
        assert matches(one.bare, both.bare) and matches(other.bare, both.bare)
    if matches(one, instance) and matches(other, instance):
        assert both and matches(both, instance)
