import pytest
from hypothesis import given
from strategies import categories
from toys import category

from ccgcomp.errors import LimitError
from ccgcomp.syntax.category import CategoryError, parse_category
from ccgcomp.syntax.combinators import combine, identify


@given(categories)
def test_a_category_prints_as_it_parses(drawn):
    assert parse_category(str(drawn)) is drawn


@pytest.mark.parametrize(
    "text", [r"(S[dcl]\NP)/NP", r"S[dcl]\NP/NP", r"(s:dcl\np)/np", r" ( S[dcl=true] \ NP ) / NP "]
)
def test_spellings(text):
    assert str(parse_category(text)) == r"(S[dcl]\NP)/NP"


def test_feature_variables():
    assert parse_category(r"s:_G12/s:X") is parse_category("S[X]/S[X]")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        (r"(S\NP", "not closed"),
        ("S//NP", "'/' at character 3"),
        ("S?", "'?'"),
    ],
)
def test_a_bad_category_names_its_fault(text, cause):
    with pytest.raises(CategoryError) as error:
        parse_category(text)
    assert cause in str(error.value)


@pytest.mark.parametrize("text", ["/".join("N" * 200), "(" * 5000 + "N" + ")" * 5000])
def test_limits(text):
    with pytest.raises(LimitError):
        parse_category(text)


@pytest.mark.parametrize(
    ("left", "right", "result", "rule"),
    [
        ("TV", "NP", "IV", ">"),
        ("NP", "IV", "S[dcl]", "<"),
        ("UP", "TV", "S[dcl]/NP", ">B"),
        (r"PP\NP", r"S\PP", r"S\NP", "<B"),
        ("TV", "ADV", "TV", "<Bx"),
        ("S/S", "IV", "IV", ">Bx"),
        ("AUX", r"((S[b]\NP)/NP)/NP", "DTV", ">B2"),
        ("TV", "PREP", "TV", "<Sx"),
        ("conj", "TV", r"((S[dcl]\NP)/NP)\((S[dcl]\NP)/NP)", "conj"),
        ("NP", ",", "NP", "punct"),
    ],
)
def test_combinators(left, right, result, rule):
    left, right, result = map(category, (left, right, result))
    assert (result, rule) in [(made, str(how)) for made, how in combine(left, right)]
    assert str(identify(result, left, right)) == rule


def test_features_must_agree():
    assert not combine(category("AUX"), category(r"S[ng]\NP"))
