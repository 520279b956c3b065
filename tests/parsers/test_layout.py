"""Text as people type it: lists, headings, fields, and stops with no space after them."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccgcomp import CcgcompError, Composer
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.parsers.tokens import offsets, sentences
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.formats import derivations_in
from ccgcomp.syntax.formats.auto import to_auto

COMPOSER = Composer.load("additive")
NAMES = [
    "".join(parts).title() for parts in product("bdfgklmnpr", ["al", "en", "or"], "abcdeghiko")
]

# Each typed text, with prose that says the same.
STEPS = "Open the valve. Drain the tank. Close the valve."
DUTIES = "Mara signs the form. Olek pays the fee."
SAME = [
    ("1. Open the valve 2. Drain the tank 3. Close the valve", STEPS),
    ("1.Open the valve 2.Drain the tank 3.Close the valve", STEPS),
    ("A. Open the valve B. Drain the tank C. Close the valve", STEPS),
    ("- Open the valve\n- Drain the\n  tank\n- Close the valve", STEPS),
    ("Step 1: Open the valve\nStep 2: Drain the tank\nStep 3: Close the valve", STEPS),
    ("Open the valve.Drain the tank.Close the valve.", STEPS),
    ("1) Mara signs the form 2) Olek pays the fee", DUTIES),
    ("A. Mara signs the form\nB. Olek pays the fee", DUTIES),
    ("(i) Mara signs the form (ii) Olek pays the fee", DUTIES),
    ("• Mara signs the form • Olek pays the fee", DUTIES),
    ("Duties\nMara signs the form.\n\n## Fees\nOlek pays the fee", DUTIES),
    ("[1] Mara signs the form\n[2] Olek pays the fee", DUTIES),
    ("→ Mara signs the form\n→ Olek pays the fee", DUTIES),
    ("1 - Open the valve\n2 - Drain the tank\n3 - Close the valve", STEPS),
    ("1: Open the valve\n2: Drain the tank\n3: Close the valve", STEPS),
    ("Mara signed the form\nOlek paid the fee", "Mara signed the form. Olek paid the fee."),
    ("Pets allowed - no", "Pets are not allowed."),
    ("You must not:\n(a) keep pets;\n(b) smoke; or\n(c) sell it.", "You must not keep pets. You must not smoke. You must not sell it."),
    ("Mara signs the form.Olek pays the fee.", DUTIES),
    ("a. The clerk checks the form b. The manager signs it", "The clerk checks the form. The manager signs it."),
    ("2.1 The tenant pays the rent. 2.2 The owner paints it.", "The tenant pays the rent. The owner paints it."),
    ("The judge fined Norvex.Calder appealed.", "The judge fined Norvex. Calder appealed."),
    ("The pump failed.Engineers replaced it.", "The pump failed. Engineers replaced it."),
    ("Pets allowed: no", "Pets are not allowed."),
    ("Invoice approved: No.", "The invoice was not approved."),
    ("Pets allowed: no; deposit paid: no", "Pets are not allowed. The deposit was not paid."),
    ("Tenant pays rent: no", "The tenant does not pay rent."),
    ("The kit includes:\n* a pen\n* a map\n* a rope", "The kit includes a pen, a map and a rope."),
    ("You must not:\n- Smoke\n- Drink alcohol", "You must not smoke. You must not drink alcohol."),
    (
        "The tenant shall not:\n(a) sell the flat;\n(b) keep pets; or\n(c) paint the walls.",
        "The tenant shall not sell the flat, keep pets or paint the walls.",
    ),
]  # fmt: skip


def facts(text):
    return [
        (event.predicate, event.negated, [(a.role, a.head.lower()) for a in event.arguments])
        for event in COMPOSER.compose(text).events
    ]


@pytest.mark.parametrize(("typed", "prose"), SAME)
def test_a_typed_text_has_the_events_of_its_prose(typed, prose):
    assert facts(typed) == facts(prose) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A. Smith sued B. Jones.", ["A. Smith sued B. Jones ."]),
        ("1.5 million people fled.", ["1.5 million people fled ."]),
        ("1. Set it to 2. Then wait.", ["1. Set it to 2 .", "Then wait ."]),
        ("Costs rose to\n12. That was all.", ["Costs rose to 12 .", "That was all ."]),
        ("The court fined\nAcme for the\nBreach.", ["The court fined Acme for the Breach ."]),
        ("Use System.Console to print it.", ["Use System.Console to print it ."]),
        ("It returns java.util.List objects.", ["It returns java.util.List objects ."]),
        ("Mr.Smith sold it.He left.", ["Mr. Smith sold it .", "He left ."]),
        ("Costs rose 5%.Prices fell.", ["Costs rose 5 % .", "Prices fell ."]),
        ("Fixed the pump\nReplaced the seal", ["Fixed the pump", "Replaced the seal"]),
        ("Name: Anna Lee\nStatus: open", ["Name : Anna Lee", "Status : open"]),
    ],
)
def test_where_typed_sentences_end(text, expected):
    assert [" ".join(word for word, _ in each) for each in sentences(text)] == expected


def test_an_answer_in_speech_denies_nothing():
    assert [event.negated for event in COMPOSER.compose("Anna replied: no.").events] == [False]


def test_labels_add_nothing_to_a_vector_even_through_a_file():
    typed = COMPOSER.compose("1) Mara signs the form 2) Olek pays the fee")
    (read,) = derivations_in(to_auto(typed.derivation), "test")
    for each in (typed.derivation, lemmatised(read)):
        assert COMPOSER.encode(each) == pytest.approx(COMPOSER.encode(DUTIES), abs=1e-5)


@pytest.mark.parametrize("count", [8, 60, 300])
@pytest.mark.parametrize("frame", ["The firm hired {} and {}.", "{}, and {} signed the form."])
def test_a_list_of_any_length_is_one_coordination(frame, count):
    text = frame.format(", ".join(NAMES[: count - 1]), NAMES[count - 1])
    composition = COMPOSER.compose(text)
    derivation, arguments = composition.derivation, composition.events[0].arguments
    assert {each.text for each in arguments} >= set(NAMES[:count])
    rules = [tree.rule.combinator for tree in derivation.postorder() if tree.children]
    assert not derivation.fallback
    assert rules.count(Combinator.COORDINATION) == count - 1
    assert derivation.text.replace(" ", "") == text.replace(" ", "")


PIECES = (
    "1. 2. (a) (b) i) ii) A. B. - • # : ; , , , . no and or not Pets allowed Anna the pump fails.It"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*PIECES.split(), "\n", "\n\n", "Al, Bo, Cy, Di, Ed,"]), max_size=14)
)
def test_no_layout_loses_a_token_or_its_place(pieces):
    text = " ".join(pieces)
    (parses,) = load_parser().nbest([text], 1)
    if isinstance(parses, CcgcompError):
        assert not text.strip()
        return
    words = [leaf.word for leaf in parses[0].derivation.leaves()]
    assert "".join(words) == "".join(text.split())
    assert [text[start:end] for start, end in offsets(text, words)] == words
    assert parses[0].word_scores is None or len(parses[0].word_scores) == len(words)
