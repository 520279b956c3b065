"""Amounts, dates and times, in their many spellings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccgcomp.english.numbers.amounts import find_values
from ccgcomp.events import Value

SPELLINGS = {
    Value(0.5): "50% | half | 50 per cent | fifty percent | 1/2 | ½ | 0.5 | one half",
    Value(0.75): "three quarters | three-quarters | 75 %",
    Value(7000): "7,000 | 7000 | seven thousand | 7 thousand | 7k",
    Value(24): "24 | twenty-four | two dozen",
    Value(2): "twice | two times",
    Value(2.5e6, "USD"): "$2.5 million | $2,500,000 | $2.5m | USD 2500000 | 2.5 million dollars",
    Value(500, "GBP"): "£500 | 500 pounds | five hundred pounds",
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
    Value(date="XXXX-03-03"): "March 3 | 3rd March | Monday, March the third",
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
        ("thirty (60)", ["30", "60"]),
        ("2 CT scans", ["2"]),
        ("4 -> 5", ["4", "5"]),
        ("3 in the box", ["3"]),
        ("on 12 March at 3:15 pm for $4", ["XXXX-03-12", "15:15", "4 USD"]),
    ],
)
def test_values_among_other_words(text, values):
    assert [str(mention.value) for mention in find_values(text)] == values


PIECES = "0 7 31 2016 1e9 99999999999999999999 , . : / - % $ € ½ ² ٣ İ a an and between to half third million May pm past km USD"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=12).map("".join))
def test_mentions_lie_in_the_text_and_never_overlap(text):
    ends = [end for mention in find_values(text) for end in mention[:2]]
    assert ends == sorted(ends) and all(0 <= end <= len(text) for end in ends)
