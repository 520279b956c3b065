"""Amounts, dates and times, in their many spellings."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccgcomp.english.numbers import find_values
from ccgcomp.events import Value

SPELLINGS = {
    Value(0.5): "50% | half | 50 per cent | fifty percent | 1/2 | ½ | one half",
    Value(0.75): "three quarters | three-quarters | 75 %",
    Value(7000): "7,000 | 7000 | seven thousand | 7 thousand | 7k",
    Value(24): "24 | twenty-four | two dozen",
    Value(0.1, detail="number"): "0.1 | 0.10 | .1 | zero point one",
    Value(12, "month"): "12 months | 1 year | a year",
    Value(2, detail="times"): "twice | two times",
    Value(2.5e6, "USD"): "$2.5 million | $2,500,000 | $2.5m | USD 2500000 | 2.5 million dollars",
    Value(500, "GBP"): "£500 | 500 GBP | five hundred pounds sterling",
    Value(5e-6, "kilogram"): "5 mg | 5mg | 0.005 g | five milligrams | 5 MG | 5000 mcg | 5\u00a0mg | 5\r\n  mg | ﬁve milli-\ngram",
    Value(2592000, "second"): "30 days | thirty (30) days | thirty -LRB- 30 -RRB- days",
    Value(10, "USD"): "ten dollars ($10) | Ten Dollars ($10.00)",
    Value(70, bound="less than"): "<70 | < 70",
    Value(5400, "second"): "90 minutes | 1 hour 30 minutes | an hour and a half | one and a half hours | 1.5 hrs",
    Value(1800, "second"): "half an hour | 30 min",
    Value(268.15, "kelvin"): "-5 °C | 23 degrees Fahrenheit",
    Value(30, bound="more than"): "over 30 | more than thirty | >30",
    Value(18, bound="at least"): "at least 18 | 18 or over | no fewer than 18 | >=18 | ≥ 18",
    Value(600, bound="about"): "about 600 | roughly six hundred | ~600",
    Value(3000, "meter", "between", 5000): "3-5 km | between 3 and 5 kilometres | 3 km to 5 km",
    Value(time="16:00"): "4 pm | 4 p.m. | 4PM | 16:00 | four o'clock in the afternoon",
    Value(time="09:15"): "09:15 | 9:15 am | a quarter past nine in the morning",
    Value(time="12:00"): "noon | 12 noon | 12 pm",
    Value(date="2029-11-05"): "5 November 2029 | Nov. 5, 2029 | fifth of November, 2029 | 2029-11-05 | 5\nNovember  2029",
    Value(date="XXXX-03-03"): "March 3 | 3rd March | March the third",
    Value(date="2016-XX-XX"): "2016",
    Value(date="Monday"): "Monday | monday",
}  # fmt: skip


@pytest.mark.parametrize(("value", "spellings"), SPELLINGS.items(), ids=str)
def test_every_spelling_of_a_value_gives_it(value, spellings):
    for text in spellings.split(" | "):
        assert find_values(text) == [(0, len(text), value)]


@pytest.mark.parametrize(
    "text",
    [
        "COVID-19",
        "INV-2024-001",
        "10.0.0.5",
        "555-1234",
        "2020-13-45",
        "an A320",
        "4G",
        "the first half",
        "a third man",
        "you may",
        "99:99",
    ],
)
def test_what_only_looks_like_a_value_has_none(text):
    assert find_values(text) == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("from 2% to 3%", ["0.02", "0.03"]),
        ("rose 4% to 120", ["0.04", "120"]),
        ("5 pounds of flour", ["2.26796185 kilogram"]),
        ("we march 5 miles", ["8,046.72 meter"]),
        ("C$40 or -$5", ["40 CAD", "-5 USD"]),
        ("$3-$5", ["between 3 and 5 USD"]),
        ("thirty (60)", []),
        ("it costs five hundred pounds", ["500 GBP"]),
        ("2 CT scans", ["2"]),
        ("4 -> 5", ["4", "5"]),
        ("3 in the box", ["3"]),
        ("on 12 March at 3:15 pm for $4", ["XXXX-03-12", "15:15", "4 USD"]),
    ],
)
def test_values_among_other_words(text, values):
    assert [str(mention.value) for mention in find_values(text)] == values


with (Path(__file__).parents[2] / "evaluations/model-labelled/values.tsv").open(
    encoding="utf-8"
) as file:
    ROWS = [
        (row["text"], row["values"])
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]
MISSED = {
    "Read pages 10-12.": "it may be a score",
    "The market opens at 0930.": "four digits may be a code",
    "He was 6ft 2in.": "'in' is no unit",
}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        pytest.param(
            *row,
            marks=[pytest.mark.xfail(strict=True, reason=MISSED[row[0]])]
            if row[0] in MISSED
            else [],
        )
        for row in ROWS
    ],
)
def test_a_phrase_has_its_right_value_or_none(text, values):
    assert " | ".join(str(mention.value) for mention in find_values(text)) == values


def value(text):
    (mention,) = find_values(text)
    return mention.value


@pytest.mark.parametrize(
    "texts",
    [
        "1 month | 30 days | 720 hours | 30 business days | 30 working days | 30",
        "1 year | 365.25 days | 8766 hours",
        "half a day | 12 hours",
        "5% | 5 percentage points | 0.05 | 5",
        "100% | 1 | once | one in one",
        "$5 | C$5 | A$5 | 5 pesos",
        "under 5 | at most 5 | nearly 5 | about 5 | close to 5",
        "3 pm EST | 3 pm PST | 3 pm | 3 o'clock | 3 am",
        "03/04/2024 | 04/03/2024 | 2024",
        "4111111111111111 | 4111111111111112",
        "3.1 | 3.10",
        "10 mg/day | 70 mg/week | 10 mg",
        "Monday | Mondays",
    ],
)
def test_unlike_things_have_unequal_values(texts):
    values = [value(text) for text in texts.split(" | ")]
    assert len(set(values)) == len(values)


@pytest.mark.parametrize(
    ("first", "relation", "second"),
    [
        ("3 feet", "equal", "36 inches"),
        ("640 acres", "equal", "1 square mile"),
        ("over 30", "narrower", "over 20"),
        ("over 30", "narrower", "at least 30"),
        ("30", "narrower", "at most 30"),
        ("30", "disjoint", "under 30"),
        ("over 30", "disjoint", "at most 30"),
        ("at least 30", "unknown", "at most 30"),
        ("3-4 km", "narrower", "under 3 miles"),
        ("150%", "narrower", "over 50%"),
        ("18 months", "narrower", "more than 1 year"),
        ("30", "unknown", "about 31"),
        ("$5", "unknown", "€6"),
        ("1 month", "unknown", "30 days"),
        ("5%", "unknown", "under 5"),
        ("5 March 2020", "narrower", "March 2020"),
        ("1995", "narrower", "the 1990s"),
        ("5 March", "unknown", "March 2020"),
        ("5 March 2020", "disjoint", "April 2020"),
        ("03/04/2024", "narrower", "2024"),
        ("03/04/2024", "unknown", "5 June 2024"),
        ("Monday", "disjoint", "Tuesday"),
        ("Monday", "unknown", "Mondays"),
        ("Monday", "unknown", "5 March"),
        ("3 pm", "disjoint", "4 pm"),
        ("3 pm EST", "unknown", "2 pm CST"),
        ("3 pm", "unknown", "3 o'clock"),
        ("2016", "unknown", "3"),
    ],
)
def test_how_one_value_stands_to_another(first, relation, second):
    converse = {"narrower": "wider"}.get(relation, relation)
    assert (value(first).relation(value(second)), value(second).relation(value(first))) == (
        relation,
        converse,
    )


@given(st.integers(0, 10**30), st.sampled_from([",", " ", "'", ""]))
def test_every_digit_is_kept(number, mark):
    assert value(f"${number:,}".replace(",", mark)) == Value(number, "USD")


PIECES = "o'clock past minus point quarter of may 5 twenty or from on at of 000 hours x ( ) 0 7 31 2016 1e9 99999999999999999999 , . : / - % $ € ½ ² ٣ İ a an and between to half third million May pm past km USD"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=12).map("".join))
def test_mentions_lie_in_the_text_and_never_overlap(text):
    ends = [end for mention in find_values(text) for end in mention[:2]]
    assert ends == sorted(ends) and all(0 <= end <= len(text) for end in ends)
