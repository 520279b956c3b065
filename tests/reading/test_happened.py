"""Whether events happened, by the whole chain above them."""

import csv
from pathlib import Path

import pytest

from ccgcomp import CcgcompError, Composer
from ccgcomp.events import Query
from ccgcomp.reading.knowledge import IMPLICATIONS_FILE, implications, shipped_folder

with (Path(__file__).parents[2] / "evaluations/model-labelled/happened.tsv").open(
    encoding="utf-8"
) as file:
    ROWS = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "dev"]
FAILING = {
    "The minister was convicted of taking a bribe.": "a verdict of a court is not taken for a fact",
    "What Petra found was a leak.": "a free relative has no noun that could be known to exist",
    "The claim that the bridge collapsed is false.": "'false' is not passed down through a noun",
    "Petra has yet to sign the contract.": "it is read as 'has to'",
    "The explosion killed three miners.": "the noun is not taken for an event",
}


@pytest.fixture(scope="module")
def compose():
    return Composer.load("additive").compose


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        pytest.param(
            row["text"],
            row["verdicts"],
            marks=pytest.mark.xfail(
                row["text"] in FAILING, reason=FAILING.get(row["text"], ""), strict=True
            ),
        )
        for row in ROWS
    ],
)
def test_each_event_has_its_verdict(compose, text, verdicts):
    found = {
        text[event.start : event.end]: event.happened for event in reversed(compose(text).events)
    }
    expected = dict(pair.split(":") for pair in verdicts.split())
    assert {word: found.get(word) for word in expected} == expected


def test_every_sentence_of_a_long_text_is_asserted(compose):
    assert [event.happened for event in compose("The pump failed. " * 80).events] == ["yes"] * 80


def test_a_query_can_ask_for_a_verdict(compose):
    composition = compose("Ana sold the van. Ben failed to sell the car.")
    assert [e.arguments[0].text for e in Query("sell", happened="no").find(composition)] == ["Ben"]
    with pytest.raises(CcgcompError, match="yes, no or unknown"):
        Query(happened="maybe")


def test_no_word_has_two_signatures_in_one_frame():
    _, *lines = (shipped_folder() / IMPLICATIONS_FILE).read_text(encoding="utf-8").splitlines()
    assert sum(len(line.split(", ")) for line in lines) == len(implications())
