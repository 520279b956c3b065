"""`ccgcomp events`."""

import csv
import io
import json

import pytest

NEWS = """Chile accused Bolivia. Peru stayed silent.

Bolivia accused Chile.
It rained. Bolivia was not accused by Peru.
"""


@pytest.fixture
def news(tmp_path):
    (tmp_path / "news.txt").write_text(NEWS)
    return tmp_path / "news.txt"


def test_a_search_prints_each_match_with_its_own_sentence(cli, news):
    result = cli("events", "--input", news, "--predicate", "accuse", "--object", "Bolivia")
    assert result.exit_code == 0 and result.stdout.splitlines() == [
        "Chile accused Bolivia.",
        "  [0] accuse  (past, happened: yes)",
        "      subject  Chile",
        "      object   Bolivia",
        "",
        "Bolivia was not accused by Peru.",
        "  [1] not accuse  (past, happened: no)",
        "      subject  Peru",
        "      object   Bolivia",
    ]


def test_a_search_can_ask_whether_an_event_happened(cli):
    texts = "Ana sold the van.", "Ben failed to sell the van.", "Cy plans to sell the van."
    for verdict, seller in (("yes", "Ana"), ("no", "Ben"), ("unknown", "Cy")):
        printed = cli(
            "events", *texts, "--predicate", "sell", "--happened", verdict, "--format", "csv"
        )
        rows = csv.DictReader(io.StringIO(printed.stdout))
        assert [(row["text"], row["happened"]) for row in rows] == [
            (seller, verdict),
            ("the van", verdict),
        ]


def test_json_has_every_input_unless_searching(cli, news):
    def records(*options):
        printed = cli("events", "--input", news, "--format", "json", *options).stdout
        return list(map(json.loads, printed.splitlines()))

    every = records()
    assert [("error" in record) for record in every] == [False, True, False, False]
    composed = json.loads(cli("compose", every[2]["text"], "--format", "json").stdout)
    assert every[2]["events"] == [{"index": 0, **composed["events"][0]}]
    (match,) = records("--role", "subject=Peru", "--predicate", "accuse")
    assert (match["input"], [event["index"] for event in match["events"]]) == (4, [1])


def test_csv_has_a_row_for_each_argument_and_no_formula(cli, tmp_path):
    cli("events", "@anna has paid $5 because she left.", "--output", tmp_path / "events.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "events.csv").read_text())))
    assert [(row["predicate"], row["role"]) for row in rows] == [
        ("pay", "subject"),
        ("pay", "object"),
        ("leave", "subject"),
    ]
    assert (rows[1]["value"], rows[1]["links"]) == ("5 USD", "because 1")
    assert rows[0]["sentence"].startswith("'@")


def test_no_match_is_said_but_is_no_error(cli, news):
    result = cli("events", "--input", news, "--predicate", "forgive")
    assert (result.exit_code, result.stdout) == (0, "") and "No event matches" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--role", "Bolivia"], "NAME=PHRASE"),
        (["--role", "objet=Bolivia"], "'object'"),
        (["--subject", " "], "empty"),
        (["--object", "Peru", "--role", "object=Chile"], "given twice"),
    ],
)
def test_a_bad_query_is_refused(cli, options, message):
    result = cli("events", "Chile accused Bolivia.", *options)
    assert result.exit_code and message in result.stderr and not result.stdout
