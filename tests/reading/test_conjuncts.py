"""Lists: the polarity of each item, "respectively", and length."""

from itertools import cycle, islice

import pytest

from ccgcomp import Composer
from ccgcomp.errors import LimitError
from ccgcomp.reading import dependencies


@pytest.fixture(scope="module")
def compose():
    return Composer.load("additive").compose


def summary(event):
    heads = ("-" * a.negated + a.head for a in event.arguments if a.head != "respectively")
    return f"{'not ' * event.negated}{event.predicate}({' '.join(heads)})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The house has a porch and no attic.", "have(house porch) not have(house attic)"),
        ("The house has no porch but an attic.", "not have(house porch) have(house attic)"),
        ("The house has no porch and a small attic.", "not have(house porch) have(house attic)"),
        ("The house has no porch and no attic.", "not have(house porch attic)"),
        ("The house has a porch but no attic or cellar.", "have(house porch) not have(house attic cellar)"),
        ("It has a garden but no garage or shed", "have(it garden) not have(it garage shed)"),
        ("She found rust but no cracks or leaks.", "find(she rust) not find(she crack leak)"),
        ("No clerk signed", "not sign(clerk)"),
        ("No refunds given", "not give(refund)"),
        ("The flat has a garden yet no garage.", "have(flat garden) not have(flat garage)"),
        ("The flat doesn't have a garden, only a yard.", "not have(flat garden) have(flat yard)"),
        ("The room is not clean but quiet.", "not clean(room) quiet(room)"),
        ("She was not hired but fired.", "not hire(she) fire(she)"),
        ("The shop opens every day but Sunday.", "open(shop day -sunday) not open(shop sunday)"),
        ("The kit includes:\n* a hammer\n* no glue", "include(kit hammer) not include(kit glue)"),
        ("No dogs but two cats live here.", "not live(dog here) live(cat here)"),
        ("He spoke to the manager but to no clerk.", "speak(he manager) not speak(he clerk)"),
        ("She invited Tom but not Ben or Sue.", "invite(she tom) not invite(she ben sue)"),
        ("She invited Sue but neither Tom nor Ben.", "invite(she sue) not invite(she tom ben)"),
        ("She used butter instead of oil or lard.", "use(she butter) not use(she oil lard)"),
        ("She did not use oil but butter and salt.", "not use(she oil) use(she butter salt)"),
        ("He arrived with no coat or hat.", "arrive(he -coat -hat)"),
        ("He arrived with a coat but no hat.", "arrive(he coat -hat)"),
        ("Everyone except Ben signed the form.", "sign(everyone form) not sign(ben form)"),
        ("Everyone but Ben signed the form.", "sign(everyone form -ben) not sign(ben form)"),
        ("Apart from Ben, everyone signed the form.", "sign(everyone form -ben) not sign(ben form)"),
        ("Nobody except Ben signed the form.", "not sign(nobody form) sign(ben form)"),
        ("She ate nothing other than bread.", "not eat(she nothing) eat(she bread)"),
        ("The town was built by farmers, except for the church.", "build(farmer town -church)"),
        ("Children admitted: none", "not admit(child)"),
        ("Anna, Ben and Sue live in Oslo, Rome and Bern, respectively.", "live(anna oslo) live(ben rome) live(sue bern)"),
        ("Anna gave tea and milk to Tom and Ben respectively.", "give(anna tea tom) give(anna milk ben)"),
        ("Anna and Ben sang and danced, respectively.", "sing(anna) dance(ben)"),
        ("Anna and Ben are tall and short, respectively.", "tall(anna) short(ben)"),
        ("Anna and Ben bought a van and a bike.", "buy(anna ben van bike)"),
    ],
)  # fmt: skip
def test_each_item_is_in_its_own_event(compose, text, expected):
    assert " ".join(map(summary, compose(text).events)) == expected


@pytest.mark.parametrize("length", [60, 300])
def test_a_long_list_is_whole(compose, length):
    *items, last = islice(cycle(["apples", "onions", "lemons", "carrots", "potatoes"]), length)
    (event,) = compose(f"The farmer sold {', '.join(items)} and {last}.").events
    assert [argument.role for argument in event.arguments] == ["subject"] + ["object"] * length


def test_lists_with_too_many_pairs_are_refused(compose, monkeypatch):
    monkeypatch.setattr(dependencies, "MAX_EDGES", 12)
    monkeypatch.setattr(dependencies, "MAX_EDGES_PER_WORD", 0)
    assert compose("Anna sold a van.").events
    with pytest.raises(LimitError, match="at most 12 relations"):
        _ = compose("Anna, Ben and Sue bought, washed and sold a van.").events
