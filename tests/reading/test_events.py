"""Events of whole sentences."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccgcomp import Composer
from ccgcomp.events import Link, Query, Value
from ccgcomp.reading.events import event_from_json, event_to_json


@pytest.fixture(scope="module")
def compose():
    return Composer.load("additive").compose


@pytest.fixture(scope="module")
def event(compose):
    """Gives the only event of a text that has some predicate."""

    def only(text, predicate):
        (match,) = [each for each in compose(text).events if each.predicate == predicate]
        return match

    return only


def summary(event):
    roles = " ".join(f"{argument.role}={argument.head}" for argument in event.arguments)
    return f"{'not ' * event.negated}{event.predicate}({roles})"


def argument(event, role):
    (match,) = [each for each in event.arguments if each.role == role]
    return match


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna sued Ben and Carl sued Dora.", "sue(subject=anna object=ben) sue(subject=carl object=dora)"),
        ("The form was signed by the clerk.", "sign(subject=clerk object=form)"),
        ("The board called off the match.", "call off(subject=board object=match)"),
        ("She gave it up.", "give up(subject=she object=it)"),
        ("The lump is a cyst.", "cyst(subject=lump complement=cyst)"),
        ("The mayor is Anna.", "be(subject=mayor complement=anna)"),
        ("The door is open.", "open(subject=door)"),
        ("They fixed the damaged pipe.", "fix(subject=they object=pipe) damage(object=pipe)"),
        ("We fear rising prices.", "fear(subject=we object=price) rise(subject=price)"),
        ("We bought a fishing boat.", "buy(subject=we object=boat)"),
        ("Ann sells, and Ben buys, the goods.", "sell(subject=ann object=good) buy(subject=ben object=good)"),
        # Denials.
        ("The clerk never signed the form.", "not sign(subject=clerk object=form)"),
        ("No clerk signed the form.", "not sign(subject=clerk object=form)"),
        ("The clerk signed nothing.", "not sign(subject=clerk object=nothing)"),
        ("Neither Anna nor Ben left.", "not leave(subject=anna subject=ben)"),
        ("He no longer smokes.", "not smoke(subject=he)"),
        ("He left without paying.", "leave(subject=he without=pay) not pay(subject=he)"),
        ("She used butter, not oil.", "use(subject=she object=butter) not use(subject=she object=oil)"),
        ("She used butter instead of oil.", "use(subject=she object=butter) not use(subject=she object=oil)"),
        ("She did not use oil but butter.", "not use(subject=she object=oil) use(subject=she object=butter)"),
        ("She did not sing, nor did she dance.", "not sing(subject=she) not dance(subject=she)"),
        ("She did not sing, but Ben danced.", "not sing(subject=she) dance(subject=ben)"),
        ("Not Anna but Ben signed it.", "not sign(subject=anna object=it) sign(subject=ben object=it)"),
        ("He walked instead of driving.", "walk(subject=he instead of=drive) not drive(subject=he)"),
        ("Anna promised not to go.", "promise(subject=anna complement=go) not go(subject=anna)"),
        ("Anna did not promise to go.", "not promise(subject=anna complement=go) go(subject=anna)"),
        ("Nobody wanted to leave.", "not want(subject=nobody complement=leave) leave(subject=nobody)"),
        ("Nobody who smoked survived.", "smoke(subject=nobody) not survive(subject=nobody)"),
        ("Not all of the plants survived.", "survive(subject=plant)"),
        ("Anna left but Ben did not.", "leave(subject=anna) not leave(subject=ben)"),
        # Two denials.
        ("The bank never did not pay.", "pay(subject=bank)"),
        ("The bank cannot not pay.", "pay(subject=bank)"),
        ("Nobody did not sign.", "sign(subject=nobody)"),
        ("She did not sign nothing.", "not sign(subject=she object=nothing)"),
        ("He never never pays.", "not pay(subject=he)"),
        ("Nobody who did not sign was paid.", "not sign(subject=nobody) not pay(object=nobody)"),
        ("Anna did not pay and Ben did not.", "not pay(subject=anna) not pay(subject=ben)"),
    ],
)  # fmt: skip
def test_who_did_what_and_whether(compose, text, expected):
    assert " ".join(map(summary, compose(text).events)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The pilot not only wrote books but also painted them.",
        "She asked whether or not the guest paid.",
        "She asked whether the guest paid the bill or not.",
        "No, she signed the form.",
        "They hired no more than five people.",
    ],
)
def test_what_denies_nothing(compose, text):
    events = compose(text).events
    assert events and not any(each.negated or each.elided for each in events)
    assert "not" not in [argument.head for each in events for argument in each.arguments]


@pytest.mark.parametrize(
    ("text", "tense", "modality"),
    [
        ("She sells it.", "present", ()),
        ("She sold it.", "past", ()),
        ("She has sold it.", "past", ()),
        ("She'd sold it.", "past", ()),
        ("Nor did she sell it.", "past", ()),
        ("It was being sold.", "past", ()),
        ("She won't sell it.", "future", ()),
        ("She is going to sell it.", "future", ()),
        ("She must sell it.", "present", ("must",)),
        ("She might have sold it.", "past", ("might",)),
        ("She has to sell it.", "present", ("have to",)),
        ("She wants to sell it.", None, ()),
        ("Did she sell it?", "past", ("question",)),
        ("She sold it?", "past", ("question",)),
        ("She sold it. Who paid?", "past", ()),
        ('"The firm," said Anna, "sold it."', "past", ("reported",)),
        ("I wonder whether she sold it.", "past", ("question",)),
        ("If she sells it, we will leave.", "present", ("conditional",)),
        ("Police said that she sold it.", "past", ("reported",)),
        ("She allegedly sold it.", "past", ("reported",)),
    ],
)
def test_tense_and_modality(event, text, tense, modality):
    sale = event(text, "sell")
    assert (sale.tense, sale.modality) == (tense, modality)


def test_nobody_that_did_not_is_everybody(event):
    assert argument(event("None of the tenants did not pay.", "pay"), "subject").quantifier == "all"


def test_each_set_of_a_verbs_arguments_is_an_event(compose):
    give = r"give|((S[b]\NP)/NP)/NP"
    first, second = compose(f"She must {give} Tom a book or Ben|N a pen.").events
    assert summary(first) == "give(subject=she object=book indirect-object=tom)"
    assert summary(second) == "give(subject=she object=pen indirect-object=ben)"
    assert (second.elided, second.modality, second.links) == (True, ("must",), (Link("or", 0),))
    assert len(compose(f"She must {give} Tom and Ben|N a book and a pen.").events) == 1


def test_a_noun_that_is_an_adverb_has_its_whole_phrase(event):
    assert argument(event("She sold it last week.", "sell"), "modifier").text == "last week"


def test_a_past_that_is_spelt_as_the_lemma(event):
    assert event("The bank cut its rates.", "cut").tense == "past"
    assert event("They cut the grass.", "cut").tense == "present"


@pytest.mark.parametrize("word", ["because", "if", "unless", "before", "after", "although"])
def test_a_subordinate_clause_is_a_link_in_either_order(compose, word):
    for text in (f"Anna left {word} Ben arrived.", f"{word.title()} Ben arrived, Anna left."):
        events = {each.predicate: (n, each) for n, each in enumerate(compose(text).events)}
        assert events["leave"][1].links == (Link(word, events["arrive"][0]),)
        assert summary(events["leave"][1]) == "leave(subject=anna)"
        assert not events["arrive"][1].links


@pytest.mark.parametrize(
    "text",
    [
        "Provided that the buyer pays, the seller delivers.",
        "Provided that the buyer pays, the seller would deliver.",
        "Should the buyer pay, the seller would deliver.",
        "Had the buyer paid, the seller would deliver.",
    ],
)
def test_a_proviso_or_an_inverted_clause_is_a_condition(compose, text):
    paying, delivery = compose(text).events
    assert (paying.modality, delivery.links) == (("conditional",), (Link("if", 0),))


def test_without_denies_a_gerund_that_has_its_own_subject(event):
    signing = event("The firm appealed without the lawyer signing the form.", "sign")
    assert summary(signing) == "not sign(subject=lawyer object=form)"


def test_alternatives_and_results(compose):
    first, second = compose("Anna sang or she danced.").events
    assert (first.links, second.links) == ((Link("or", 1),), (Link("or", 0),))
    assert compose("The fuse blew, so the lights failed.").events[1].links == (Link("because", 0),)


def test_offsets_count_in_the_text_as_given(compose):
    text = "  The ﬁrm,  which Anna  founded, didn’t sue the old\tBank of England. "
    founding, suit = compose(text).events
    assert text[suit.start : suit.end] == "sue" and suit.negated
    assert argument(founding, "object").text == "The ﬁrm"
    assert argument(suit, "object").text == "the old\tBank of England"
    assert all(text[each.start : each.end] == each.text for each in suit.arguments)


def test_an_imported_derivation_counts_in_its_own_words(compose):
    composition = compose(compose("Dogs  don't bark.").derivation)
    (barking,) = composition.events
    assert composition.text[barking.start : barking.end] == "bark"


def test_an_elided_verb_is_an_event_of_its_own(compose):
    said, copied = compose("Anna signed the form but Ben won't.").events
    assert (said.elided, said.tense, said.negated) == (False, "past", False)
    assert (copied.elided, copied.tense, copied.negated) == (True, "future", True)
    assert argument(copied, "object") == argument(said, "object")


@pytest.mark.parametrize(
    ("phrase", "head", "name", "quantifier", "value"),
    [
        ("Calder Energy", "energy", "Calder Energy", None, None),
        ("the Bank of England", "bank", "Bank of England", None, None),
        ("Flight 17", "flight", "Flight 17", None, None),
        ("the old bank", "bank", None, None, None),
        ("every bank", "bank", None, "every", None),
        ("most of the banks", "bank", None, "most", None),
        ("a majority of the banks", "bank", None, "most", None),
        ("a few banks", "bank", None, "a few", None),
        ("half of the banks", "bank", None, None, Value(0.5)),
        ("50% of the banks", "bank", None, None, Value(0.5)),
        ("at least three banks", "bank", None, None, Value(3, bound="at least")),
        ("2000 banks", "bank", None, None, Value(2000)),
    ],
)
def test_an_argument_says_what_it_is(event, phrase, head, name, quantifier, value):
    sued = argument(event(f"They sued {phrase}.", "sue"), "object")
    assert (sued.text, sued.head) == (phrase, head)
    assert (sued.name, sued.quantifier, sued.value) == (name, quantifier, value)
    assert [each.head for each in sued.dependants] == ["old"] * ("old" in phrase)


def test_a_name_that_modifies_a_noun_is_one_dependant(event):
    shares = argument(event("They sold some Calder Energy shares.", "sell"), "object")
    assert [(each.text, each.name) for each in shares.dependants] == [("Calder Energy",) * 2]


def test_a_first_capital_alone_makes_no_name(event):
    names = [
        argument(event(f"{x} signed it.", "sign"), "subject").name for x in ("Police", "China")
    ]
    assert names == [None, "China"]
    assert argument(event("Bolt signed it. Anna sued Bolt.", "sign"), "subject").name == "Bolt"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvex's acquisition of Calder surprised analysts.", "acquire(subject=norvex object=calder)"),
        ("The acquisition of Calder by Norvex failed.", "acquire(subject=norvex object=calder)"),
        ("Calder's takeover by Norvex failed.", "take over(subject=norvex object=calder)"),
        ("The militia's attack on the army failed.", "attack(subject=militia object=army)"),
        ("The arrival of the train was delayed.", "arrive(subject=train)"),
        ("Cheese production fell.", "produce(object=cheese)"),
        ("Her resignation shocked us.", "resign(subject=her)"),
        ("The tenant made a payment to the landlord.", "pay(subject=tenant indirect-object=landlord)"),
        ("The tenant made no payment.", "not pay(subject=tenant)"),
        ("The tenant did not make a payment.", "not pay(subject=tenant)"),
    ],
)  # fmt: skip
def test_a_noun_takes_its_verb_and_its_roles(compose, text, expected):
    nouns = [each for each in compose(text).events if each.kind == "nominalisation"]
    assert list(map(summary, nouns)) == [expected]


def test_a_light_verb_gives_its_noun_its_tense_and_circumstances(compose):
    invasion, light = compose("Germany's invasion of Poland took place in 1939.").events
    assert (light.kind, invasion.tense, argument(light, "subject").event) == ("light", "past", 0)
    assert argument(invasion, "in").value == Value(date="1939-XX-XX")


@pytest.mark.parametrize("phrase", ["in the building", "with my phone"])
def test_people_and_things_are_no_events(compose, phrase):
    events = compose(f"The editor and the coach cleaned the pump {phrase}.").events
    assert [each.predicate for each in events] == ["clean"]


def test_whoever_has_a_goal_pursues_it(event):
    assert summary(event("Anna spoke of her goal of winning.", "win")) == "win(subject=her)"
    assert summary(event("Ben made an attempt to win.", "win")) == "win(subject=ben)"


@pytest.mark.parametrize(
    ("predicate", "roles", "text", "matches"),
    [
        ("accuse", {"object": "Bolivia"}, "Bolivia was accused by Chile.", True),
        ("accuse", {"object": "Bolivia"}, "Bolivia accused Chile.", False),
        ("accuse", {"object": "Bolivia"}, "Chile accused the president of Bolivia.", False),
        ("accused", {"object": "bolivia"}, "Chile's accusation against Bolivia failed.", True),
        ("criticize", {"subject": "France"}, "France's criticism of Italy surprised us.", True),
        ("acquisition", {"subject": "Norvex"}, "Norvex Energy acquired Calder.", True),
        (None, {"subject": "Calder Energy"}, "Norvex Energy acquired Calder.", False),
        (None, {"object": "England"}, "They sued the Bank of England.", False),
        ("sue", {"object": "old banks"}, "They sued an old bank.", True),
        ("sue", {"object": "old banks"}, "They sued a new bank.", False),
        ("sue", {"subject": "Anna"}, "Anna left. She sued Ben.", True),
        ("pay", {"object": "$2m"}, "They paid two million dollars.", True),
        (None, {"on": "2016"}, "They left on 5 March 2016.", True),
        ("give", {"to": "Ben"}, "Anna gave the book to Ben.", True),
        ("call", {}, "They called off the match.", False),
    ],
)
def test_search_by_role(compose, predicate, roles, text, matches):
    assert bool(Query(predicate, roles).find(compose(text))) is matches


WORDS = "Anna the bank 's of payment made not no nor or and , . is did to without instead if so half 5 % rising sold than"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join))
def test_any_text_gives_events_that_hold_together(compose, text):
    events = compose(text).events
    for each in events:
        assert all(0 <= link.event < len(events) for link in each.links)
        for phrase in each.arguments:
            assert text[phrase.start : phrase.end] == phrase.text and phrase.token in phrase.tokens
            assert phrase.event is None or 0 <= phrase.event < len(events)
        assert event_from_json(json.loads(json.dumps(event_to_json(each)))) == each
    assert pickle.loads(pickle.dumps(events)) == events


def test_a_deep_phrase_is_cut_short(compose):
    phrase = compose("I saw the lid" + " of|(NP\\NP)/NP the jar" * 40).events[0].arguments[1]
    for _ in range(11):
        phrase = phrase and next(iter(phrase.dependants), None)
    assert phrase is None
