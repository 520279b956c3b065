"""A user's own terms, and the table that lists them."""

import json

import pytest

from ccgcomp import CcgcompError, Composer, Glossary
from ccgcomp.comparison.terms import read_terms

TERMS = [("MI", "heart attack", True), ("shut", "close", False)]
HAD, SHUT = ("She had an MI.", "She had a heart attack."), ("Shut the valve.", "Close the valve.")


def test_a_glossary_changes_verdicts_only_while_it_is_given():
    composer, glossary = Composer.load("additive"), Glossary.of(TERMS)
    for own, expected in ((glossary, [True, False]), (None, [False, True])):
        results = composer.compare_pairs([HAD, SHUT], glossary=own)
        assert [each.verdict == "same" for each in results] == expected
    assert composer.compare(*SHUT, glossary).verdict == "different"
    assert (
        composer.compare("No MIs occurred.", "No heart attacks occurred.", glossary).verdict
        == "same"
    )
    assert (
        composer.compare("She had an MI.", "She had no heart attack.", glossary).verdict != "same"
    )


@pytest.mark.parametrize(
    "text",
    [
        "MI,heart attack\nshut,close,different\n",
        "Our terms\n\nTerm 1;Term 2;Relation\r\nMI;heart attack;Same\r\n\r\nshut;close;NEVER\r\n",
        "# terms\nsame\tMI\theart attack\nnot the same\tshut\tclose\n",
        "id,term,other,relation\n1,MI,heart attack,same\n2,shut,close,different\n",
        "term,same as,never,notes\nMI,heart attack,,as the ward says\nshut,,close,\n",
        '{"first": "MI", "second": "heart attack", "expected": "same"}\n'
        '{"first": "shut", "second": "close", "expected": "different"}\n',
    ],
)
def test_tables_as_they_are_saved(tmp_path, text):
    (path := tmp_path / "terms.csv").write_text(text)
    assert read_terms(path) == TERMS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no terms"),
        ("MI,heart attack\nangina\n", "csv:2: a row needs two terms"),
        ("MI,angina,unlike\n", "may then say same or different"),
        ("a,b\nb,c\na,c,different\n", "both as the same and as different"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, message):
    (path := tmp_path / "terms.csv").write_text(text)
    with pytest.raises(CcgcompError, match=message):
        Glossary.read(path)


def test_the_commands_take_one(cli, tmp_path):
    terms, pairs, old, new = (tmp_path / name for name in ("t.csv", "p.csv", "old.md", "new.md"))
    terms.write_text("MI,heart attack\n")
    pairs.write_text("first,second\n" + "{},{}\n".format(*HAD) * 2)
    flags = "--glossary", terms, "--model", "additive"
    result = cli("compare", "--input", pairs, "--workers", 2, "--format", "json", *flags)
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["same"] * 2
    old.write_text(HAD[0])
    new.write_text(HAD[1])
    assert [cli("diff", old, new, *own).exit_code for own in (flags, flags[2:])] == [0, 1]
