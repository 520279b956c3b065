"""The rows of cases/readings.tsv, each named by its kind and its place among that kind's rows."""

import csv
from collections import Counter

import pytest

from ccgcomp import Composer


def says(*expected):
    """Check that a text's verbs are exactly these, each with its core arguments."""

    def check(composition):
        roles = "subject", "object", "indirect-object"
        assert [
            f"{'not ' * e.negated}{e.predicate}({' '.join(a.head for a in e.arguments if a.role in roles)})"
            for e in composition.events
            if e.kind in ("verb", "light")
        ] == list(expected)

    return check


def nested(arguments):
    return [each for argument in arguments for each in (argument, *nested(argument.dependants))]


def phrases(composition):
    return nested([argument for event in composition.events for argument in event.arguments])


def values(*expected):
    """Check that a text's arguments have exactly these values."""

    def check(composition):
        in_order = sorted(phrases(composition), key=lambda argument: argument.token)
        assert list(dict.fromkeys(str(a.value) for a in in_order if a.value)) == list(expected)

    return check


def all_of(*checks):
    return lambda composition: [check(composition) for check in checks]


def holds(condition):
    def check(composition):
        assert condition(composition)

    return check


def having(**fields):
    return holds(
        lambda c: any(all(getattr(a, k) == v for k, v in fields.items()) for a in phrases(c))
    )


def refers(antecedent):
    return holds(
        lambda c: [r.antecedent and r.antecedent.text for r in c.references] == [antecedent]
    )


def happened(predicate, verdict):
    return holds(lambda c: [e.happened for e in c.events if e.predicate == predicate] == [verdict])


def answered_no(predicate):
    return holds(
        lambda c: (
            [(e.predicate, e.negated, len(e.arguments)) for e in c.events] == [(predicate, True, 1)]
        )
    )


CHECKS = {
    "object-leaks-to-first-clause": [
        says("fall(share)", "fire(board chairman)"),
        says("faint(patient)", "call(nurse doctor)"),
        says("expire(lease)", "leave(tenant flat)"),
        says("sleep(child)", "read(adult book)"),
        says("arrive(guest)", "sign(guest book)"),
    ],
    "x-but-no-y": [
        says("have(flat garden)", "not have(flat garage)"),
        says("have(driver cough)", "not have(driver fever)"),
        says("find(inspector rust)", "not find(inspector crack)"),
    ],
    "with-no-x-or-y": [having(text=text, negated=True) for text in ("soap", "insurance", "water")],
    "yes-no-fields": [answered_no(predicate) for predicate in ("allow", "pay", "approve")],
    "respectively": [
        says("teach(dana math)", "teach(ivo music)"),
        says("hire(norvex dana)", "hire(calder ivo)"),
        says("buy(mara van)", "buy(olek bike)"),
    ],
    "space-in-thousands": [values("250,000 EUR"), values("45,000,000 kilogram"), values("12,500 USD")],
    "shared-unit": [
        values("4,000,000 EUR", "9,000,000 EUR"),
        values("8,000,000,000 USD", "5,000,000,000 USD"),
        values("1e-05 kilogram", "2e-05 kilogram"),
    ],
    "fraction-of-unit": [values(f"{seconds:,} second") for seconds in (2700, 900, 4500)],
    "minutes-past-or-to": [
        all_of(values(f"{time} (am or pm)"), holds(lambda c: [a.role for a in phrases(c) if a.value] == ["at"]))
        for time in ("08:20", "05:55", "09:10")
    ],
    "lakh-crore": [
        values("300,000 INR"),
        values("120,000,000 INR"),
        all_of(values("120,000 INR"), holds(lambda c: [a.role for a in phrases(c)] == ["subject", "object"])),
    ],
    "no-space-after-stop": [
        all_of(says("fail(pump)", "replace(engineer it)"), refers("The pump")),
        says("sell(olek boat)", "buy(mara car)"),
        says("fine(judge norvex)", "appeal(calder)"),
    ],
    "list-numbers": [
        all_of(says("open(valve)", "drain(tank)", "close(valve)"), values()),
        all_of(says("sign(mara form)", "pay(olek fee)"), holds(lambda c: all(a.event is None for a in phrases(c)))),
        all_of(says("check(clerk form)", "sign(manager it)"), refers("the form")),
    ],
    "bare-job-title-antecedent": [refers("Doctor"), refers("Manager"), refers("Doctor")],
    "shared-object": [says("write(mara report)", "sign(olek report)")],
    "argument-cluster": [
        says("send(anna tea tom)", "send(anna milk ben)"),
        holds(lambda c: [e.elided for e in c.events] == [False, True] and c.ellipses),
    ],
    "comparative": [says("trust(tom mary)", "trust(he sue)")],
    "compound": [says()],
    "phrase-extent": [holds(lambda c: [e.arguments[0].text for e in c.events] == ["Anna", "Ben"])],
    "link": [
        all_of(holds(lambda c: len(c.events) == 1), having(role="because of", head="storm"))
    ],
    "lemma": [says("route(switch call)")],
    "happened": [
        happened("acquire", "no"),
        happened("acquire", "no"),
        happened("bribe", "no"),
        happened("acquire", "unknown"),
        happened("take", "unknown"),
        happened("acquire", "yes"),
    ],
    "noun-event": [
        holds(lambda c: all(a.head != "state" for e in c.events if e.predicate == "die" for a in e.arguments))
    ],
    "sign-in-words": [values("-500 USD")],
    "number-words": [values("1,500,000 USD")],
    "mixed-number": [values("9,000 second")],
    "decimal-comma": [values("1,500 EUR")],
    "exact-number": [values("1,234,567,890,123.45 USD")],
    "night": [values("02:00")],
    "number-beside-month": [values("XXXX-06-XX", "39"), values("XXXX-01-XX")],
    "far-year": [values("2125-10-15")],
    "no-such-date": [values()],
    "day-or-month": [values("2024-04-13", "2024-04-03"), values("2024-XX-XX (3/4)")],
    "pounds": [values("3")],
}  # fmt: skip
FAILING = {
    ("argument-cluster", 1): "a cluster is not listed among the ellipses",
    ("lemma", 0): "the dictionary has two lemmas, and nothing chooses between them",
}
ROWS = [(kind, place) for kind, checks in CHECKS.items() for place in range(len(checks))]


@pytest.fixture(scope="module")
def texts(shared_data):
    with (shared_data.parent / "cases/readings.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert Counter(row["kind"] for row in rows) == Counter(kind for kind, _ in ROWS)
    return {kind: [row["text"] for row in rows if row["kind"] == kind] for kind in CHECKS}


@pytest.fixture(scope="module")
def compose():
    return Composer.load("additive").compose


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        pytest.param(
            *row, marks=pytest.mark.xfail(row in FAILING, reason=FAILING.get(row, ""), strict=True)
        )
        for row in ROWS
    ],
)
def test_a_text_gives_what_it_says(texts, compose, kind, place):
    CHECKS[kind][place](compose(texts[kind][place]))
