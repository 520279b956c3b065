"""Each rare construction, and the ordinary sentence that resembles it."""

import pytest

from ccgcomp import Composer
from ccgcomp.parsers import load_parser
from ccgcomp.syntax.category import NP, N, S

# A verb, its subject and its object, with "-" for none.
CASES = {
    "Mara wrote and Olek signed the report.": "write mara report, sign olek report",
    "Shares fell and the board fired the chairman.": "fall share -, fire board chairman",
    "The patient fainted and the nurse called a doctor.": "faint patient -, call nurse doctor",
    "The lease expired and the tenant left the flat.": "expire lease -, leave tenant flat",
    "Children sleep and adults read books.": "sleep child -, read adult book",
    "The guest read and signed the book.": "read guest book, sign guest book",
    "The guest arrived and signed the book.": "arrive guest -, sign guest book",
    "Ten were tested and two rejected.": "test - ten, reject - two",
    "Ten were tested and two failed.": "test - ten, fail two -",
    "The team won the cup.": "win team cup",
    "The team won last year.": "win team -",
    "The guest was met by the mayor.": "meet mayor guest",
    "The guest arrived by train.": "arrive guest -",
    "The parcel was sent by email by the clerk.": "send clerk parcel",
    "The report signed by the woman vanished.": "sign woman report, vanish report -",
    "The woman who signed the report smiled.": "sign woman report, smile woman -",
    "Tom paid the bill and Ann the tip.": "pay tom bill, pay ann tip",
    "Clerk checks form and files report.": "check clerk form, file clerk report",
    "Anna sent tea to Tom and milk to Ben.": "send anna tea, send anna milk",
    "Tom trusts Mary more than he does Sue.": "trust tom mary, trust he sue",
    "Deposit paid: No": "pay - deposit",
    "Invoice approved: No.": "approve - invoice",
    "The firm paid ₹1,20,000.": "pay firm ₹",
    "Plan A failed.": "fail a -",
    "The guests ate and the staff cleared the tables.": "eat guest -, clear staff table",
    "Warfarin was stopped and apixaban started.": "stop - warfarin, start - apixaban",
    "He is singing and playing the guitar.": "sing he -, play he guitar",
    "Mara cooks and Olek serves the rice.": "cook mara rice, serve olek rice",
    "She sang and recorded the song.": "sing she song, record she song",
    "The kettle boiled and the barber baked a cake.": "boil kettle -, bake barber cake",
    "Nadia panicked and Jonas wrapped the parcel.": "panic nadia -, wrap jonas parcel",
    "The firm built and the council runs the plant.": "build firm plant, run council plant",
    "She lifted the crate then coughed.": "lift she crate, cough she -",
    "Open the valve then drain the tank.": "open - valve, drain - tank",
    "The man then left.": "leave man -",
    "He said the man then left.": "say he -, leave man -",
    "Nadia typed a letter posted by the barber.": "type nadia letter, post barber letter",
    "I found a knife to cut the rope.": "find i knife, cut - rope",
}
MISPARSED = {
    "Warfarin was stopped and apixaban started.": "the second verb often has no object",
}


@pytest.fixture(scope="module")
def composer():
    return Composer.load("additive")


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        pytest.param(*case, marks=pytest.mark.xfail(strict=True, reason=MISPARSED[case[0]]))
        if case[0] in MISPARSED
        else case
        for case in CASES.items()
    ],
)
def test_no_subject_or_object_is_missed_or_invented(composer, text, clauses):
    expected = {
        (verb, role, noun)
        for verb, *nouns in map(str.split, clauses.split(","))
        for role, noun in zip(("subject", "object"), nouns, strict=True)
        if noun != "-"
    }
    relations = composer.compose(text).relations
    assert {each for each in relations if each.role in ("subject", "object")} == expected


@pytest.mark.parametrize("text", ["parts list", "claims form", "drugs test"])
def test_a_plural_may_start_a_compound(text):
    assert load_parser().parse([text])[0].category in (N, NP)


@pytest.mark.parametrize("text", ["prices rise", "children sleep", "engines fail"])
def test_a_plural_may_start_a_clause(text):
    assert load_parser().parse([text])[0].category.bare is S
