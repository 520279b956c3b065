"""Model-labelled sentences, through the built-in parser."""

import re

import numpy as np
import pytest

from ccgcomp import Composer
from ccgcomp.syntax.derivation import sequence
from ccgcomp.syntax.resolve import resolve

COMPOSER = Composer.load()

# The full form has the bracketed words, and the elliptical one those in braces.
SAME = {
    "perfect": "Maria has finished the report, but Tom hasn't [finished the report].",
    "modal": "The firm cut prices, and its rivals will {too}[cut prices].",
    "progressive": "Tom was sleeping and Sue was {too}[sleeping].",
    "a noun after be": "Tom is a doctor and Sue is {too}[a doctor].",
    "a place after be": "Tom is in Paris, but Sue isn't [in Paris].",
    "inverted": "The clerk signed the form, as {did the judge}[the judge signed the form].",
    "the governing verb": "Tom wanted to resign, and Sue {did too}[wanted to resign].",
    "the governed verb": "Tom promised to pay the bill, but he didn't [pay the bill].",
    "not a relative clause": "The man who owns the shop sold a car, and Sue {did too}[sold a car].",
    "to": "Tom paid the fine because he had to [pay the fine].",
    "to after an object": "Sue asked Tom to sell the house, but he refused to [sell the house].",
    "a later antecedent": "Although Sue didn't [sign the petition], Tom signed the petition.",
    "another voice": "The report should have been checked, but nobody {did}[checked the report].",
    "another voice after a modal": "The pump will be fixed if I can [fix the pump].",
    "an agent": "Tom was hired by the bank and Sue was {too}[hired by the bank].",
    "another agent": "Tom was hired by the bank and Sue was [hired] by the school.",
    "a dative": "Tom gave a book to Mary and Sue {did too}[gave a book to Mary].",
    "another time": "Tom arrived in May and Sue {did}[arrived] in June.",
    "either": "Tom didn't vote, and Sue didn't {either}[vote].",
    "two sentences back": "Tom sold a boat. The weather was bad. Sue {did too}[sold a boat].",
    "a like subject": "Tom wrote a letter. The phone rang. Mary {did too}[wrote a letter].",
    "an answer": "Who ate the cake? The dog {did}[ate the cake].",
    "a compared adverb": "Tom works harder than Sue {does}[works].",
    "a compared amount": "Tom writes more letters than Sue {does}[writes].",
    "a compared adjective": "Tom is older than Sue is [old].",
    "a phrasal comparative": "Tom writes more letters than Sue [writes].",
    "inside its antecedent": "Tom visited every city that Sue {did}[visited].",
    "pseudogapping": "Tom will read the novel and Sue will [read] the poem.",
    "pseudogapping with do": "Tom trusts Mary more than he {does}[trusts] Sue.",
    "pseudogapping with do, parsed as given": r"Tom trusts Mary more|(S\NP)\(S\NP) than he {does}[trusts] Sue.",
    "do so": "Tom paid the tax, and Sue promised to {do so}[pay the tax].",
    "do the same": "Tom closed the door and Sue {did the same}[closed the door].",
    "gapping": "The boys ordered pizza, and the girls [ordered] salad.",
    "gapping with a preposition": "Tom flew to Berlin and Sue [flew] to Madrid.",
    "gapping that looks like a compound": "Anna drinks beer, and Peter [drinks] wine.",
    "gapping with two names": "Tom likes Mary, and Mary [likes] Tom.",
    "gapping with an adverb": "Tom arrived today, and Mary [arrived] yesterday.",
    "gapping with three remnants": "Tom put the cup on the table, and Mary [put] the plate on the shelf.",
    "a cluster": "Anna sent tea to Tom and [Anna sent] milk to Ben.",
    "a cluster of like names": "Tom met Anna in Rome and [Tom met] Mary in Oslo.",
    "pseudogapping with have": "Tom has read more poems than he has [read] novels.",
    "a sluice before its clause": "I don't know why [Tom sold the farm], but Tom sold the farm.",
    "a quantifier": "Some students passed, but most [students] failed.",
    "a demonstrative": "Tom likes these apples, but Mary likes those [apples].",
    "a stripped subject": "Tom plays chess, and Sue {as well}[plays chess].",
    "a stripped object": "Tom bought a hat, and {a scarf too}[Tom bought a scarf].",
    "a stripped place": "Anna visited Paris, and {Rome too}[Anna visited Rome].",
    "a stripped adjunct": "Tom works on Mondays, and {on Fridays too}[Tom works on Fridays].",
    "stripping with not": "Tom plays chess, but {not Sue}[Sue does not play chess].",
    "a stripped sentence": "Tom plays chess. Sue {too}[plays chess].",
    "a sluiced subject": "Somebody broke the vase, but we don't know who [broke the vase].",
    "a sluiced object": "Tom bought something, but I forget what [Tom bought].",
    "a sluiced reason": "Tom resigned, but he did not say why [Tom resigned].",
    "a number": "Five students passed and two [students] failed.",
    "a possessor": "Tom's house is big but Sue's [house] is small.",
    "ones": "Tom likes old films but Sue prefers new {ones}[films].",
    "one": "Tom has a bike and Sue needs {one}[a bike].",
}

NO_ELLIPSIS = [
    "The children did their homework.",
    "The firm did well last year.",
    "That has nothing to do with the budget.",
    "Nobody knows what the minister did.",
    "She praised the work that he did.",
    "Tom did sign the contract.",
    "She asked where the keys were.",
    "This is the man I talked to.",
    "Tom has more than fifty books.",
    "Sue eats more apples than pears.",
    "Tom bought two books and read one of them.",
    "No one saw the thief.",
    "We visited Paris and Rome in June.",
    "It rained, and so we stayed at home.",
    "Who left?",
    "Anna sent tea to Tom and Ben in May.",
    "Tom met Anna, Mary, and John Smith.",
    "They ordered a gate to be opened and a crowd to be let in.",
    "Tom sold ten cars, and Mary wants more.",
]


def forms(text):
    kept = (re.sub(pattern, "", text) for pattern in (r"\[.*?\]|[{}]", r"\{.*?\}|[][]"))
    return [" ".join(each.split()).replace(" .", ".").replace(" ,", ",") for each in kept]


def events(composition):
    return sorted(
        (event.predicate, event.negated, sorted((a.role, a.head) for a in event.arguments))
        for event in composition.events
    )


@pytest.mark.parametrize("case", SAME)
def test_a_text_has_the_events_and_the_vector_of_its_full_form(case):
    elliptical, full = COMPOSER.pipe(forms(SAME[case]))
    assert [bool(ellipsis.meaning) for ellipsis in elliptical.ellipses] == [True]
    assert events(elliptical) == events(full)
    np.testing.assert_allclose(elliptical.vector, full.vector, atol=1e-4)


MISPARSED = {"They ordered a gate to be opened and a crowd to be let in.": "taken for gapping"}


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, marks=pytest.mark.xfail(strict=True, reason=MISPARSED[text]))
        if text in MISPARSED
        else text
        for text in NO_ELLIPSIS
    ],
)
def test_what_leaves_nothing_out_is_no_site(text):
    assert COMPOSER.compose(text).ellipses == []


@pytest.mark.parametrize(
    ("clause", "tag"),
    [("You paid", "didn't you"), ("Tom did not sign it", "did he"), ("It is late", "isn’t it")],
)
def test_a_question_tag_adds_no_event(clause, tag):
    tagged, plain = COMPOSER.pipe([f"{clause}, {tag}?", f"{clause}."])
    assert (events(tagged), tagged.ellipses) == (events(plain), [])


def test_a_question_after_a_condition_is_no_tag():
    (ellipsis,) = COMPOSER.compose("If Tom does not pay, will|S[dcl]/NP you?").ellipses
    assert ellipsis.meaning == "pay"


@pytest.mark.parametrize("text", ["Sue can too.", "She refused to do so.", "I like the blue one."])
def test_a_site_with_no_antecedent_is_reported(text):
    (ellipsis,) = COMPOSER.compose(text).ellipses
    assert ellipsis.meaning is None


def test_the_written_word_is_no_copy_though_it_comes_later():
    term = COMPOSER.compose("If Sue does, Tom will sell the farm.").term
    assert [word.copy for word in term.words() if term.leaves[word.token].lemma == "sell"] == [1, 0]


@pytest.mark.parametrize(
    "later", ["Sue said that Ben did too.", "Sue too.", "Nobody knows why.", "Sue wants one."]
)
def test_a_term_grows_as_its_text_does(later):
    first, second = (each.derivation for each in COMPOSER.pipe(["Tom bought a car.", later]))
    short, long = (len(resolve(sequence([first, *[second] * n])).steps) for n in (100, 200))
    assert long < 2.2 * short


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Tom read a book, but I don't know which book.", "Tom read which book"),
        ("Tom waited, but I don't know how long.", "how long Tom waited"),
        ("Did you pay the bill, or Peter?", "Did Peter pay the bill"),
        ("I haven't read it, have you?", "read it"),
    ],
)
def test_what_a_question_leaves_out(text, meaning):
    assert [each.meaning for each in COMPOSER.compose(text).ellipses] == [meaning]
