"""Monotonicity, and what follows from what."""

import json

import pytest

from ccgcomp import CcgcompError, Composer
from ccgcomp.evaluation import evaluate

MARKS = {"↑": "up", "↓": "down", "=": "none"}


@pytest.fixture(scope="module")
def composer():
    return Composer.load("additive")


@pytest.mark.parametrize(
    "marked",
    [
        "Some dogs↑ bark↑",
        "Every dog↓ barks↑",
        "No dog↓ chased cats↓",
        "Most dogs= bark↑",
        "Anna↑ did not buy↓ flowers↓",
        "Anna left↑ without a coat↓",
        "If Anna sings↓ , Ben dances↑",
        "Every dog↓ that does not bark↑ bites↑",
        "Not every dog↑ barks↓",
        "At most three dogs↓ barked↓",
        "Exactly three dogs= bark=",
    ],
)
def test_monotonicity(composer, marked):
    words = marked.split()
    found = composer.compose(" ".join(word.rstrip("↑↓=") for word in words)).monotonicity
    expected = {index: MARKS[word[-1]] for index, word in enumerate(words) if word[-1] in MARKS}
    assert {index: found[index] for index in expected} == expected


@pytest.mark.parametrize(
    ("premise", "conclusion"),
    [
        ("Anna bought a poodle.", "Anna bought a dog."),
        ("The nurse is feeding a cat.", "One nurse is feeding a cat."),
        ("Anna is reading in the garden.", "Anna is reading outdoors."),
        ("A thin fox is running in the snow.", "A fox is running through the snow."),
        ("An elderly nurse is singing.", "An old nurse is singing."),
        ("Anna did not buy a dog.", "Anna did not buy a poodle."),
        ("Anna bought a red van.", "Anna bought a van."),
        ("Two men are rowing.", "Some men are rowing."),
        ("The woman is slicing a pear.", "Someone is slicing a pear."),
        ("Every guest paid.", "Every young guest paid."),
        ("All the guests paid.", "Some of the guests paid."),
        ("The hall seats over 30 people.", "The hall seats over 20 people."),
        ("Anna bought eggs and flour.", "Anna bought eggs."),
        ("Anna bought eggs.", "Anna bought eggs or flour."),
        ("Ben knew that Anna left.", "Anna left."),
        ("Because the bell rang, the pupils left.", "The bell rang."),
        (
            "It is found in Peru and Chile, at up to 3,000 m.",
            "It is found in Peru, at up to 3,000 m.",
        ),
        ("She is a poet and a former member of the council.", "She is a poet."),
        (
            "The village has a school, a shop, and two churches.",
            "The village has a school, and two churches.",
        ),
        ("The island has no roads or airports.", "The island has no airports."),
        ("The red kite, or gled, is a bird of prey.", "The red kite is a bird of prey."),
        ("The site can be reached by bus or train.", "The site can be reached by train."),
        ("A girl is waking up.", "A child is waking up."),
        ("A young man is singing.", "A young person is singing."),
        ("Anna fed a small sea lion.", "Anna fed a sea lion."),
        ("They crossed a stone bridge.", "They crossed a bridge."),
        ("If you have a pet, you must pay.", "If you have a dog, you must pay."),
    ],
)
def test_what_follows(composer, premise, conclusion):
    there, back = composer.compare_pairs([(premise, conclusion), (conclusion, premise)])
    assert (there.entailment, back.entailment) == ("forward", "backward")
    assert there.verdict != "same"


@pytest.mark.parametrize(
    ("premise", "conclusion"),
    [
        ("Ben hoped that Anna left.", "Anna left."),
        ("If the bell rang, the pupils left.", "The bell rang."),
        ("Anna met a former judge.", "Anna met a judge."),
        ("Delete the temporary files.", "Delete the files."),
        ("The drug is safe in small doses.", "The drug is safe."),
        ("The food is free of added sugar.", "The food is free of sugar."),
        ("Ben paid half of the bill.", "Ben paid the bill."),
        ("Online sales fell.", "Sales fell."),
        ("Anna and Ben earned $500.", "Anna earned $500."),
        ("Water consists of hydrogen and oxygen.", "Water consists of hydrogen."),
        ("Most young guests paid.", "Most guests paid."),
        ("The cook near the judge danced.", "The judge danced."),
        ("Anna saw the cook's son.", "Anna saw the cook."),
        ("Anna bought a poodle and a van.", "Anna bought a dog and a red van."),
        ("He served between 1921 and 1930.", "He served between 1930."),
        ("It employs 300 men and women.", "It employs 300 men."),
        ("It lasts 42 minutes and 9 seconds.", "It lasts 42 minutes."),
        ("The only survivors were the cook and the mate.", "The only survivors were the cook."),
        ("He studied at the College of William and Mary.", "He studied at the College of William."),
        ("The poem is by Marlowe or Kyd.", "The poem is by Kyd."),
        ("He did not smoke.", "He did not drink or smoke."),
        ("Friends of Anna and Ben left.", "Ben left."),
        ("Anna and Ben denied that Carl left.", "Anna left."),
        ("She saw a small elephant.", "She saw a small animal."),
        ("That elephant is small.", "That animal is small."),
        ("He saw a sea lion.", "He saw a lion."),
        ("That is a red herring.", "That is a herring."),
        ("He kicked the bucket.", "He kicked the container."),
        ("She fell in love.", "She fell."),
        ("She gave up the job.", "She gave the job."),
        ("It is a stone lion.", "It is a lion."),
        ("He won the third race.", "He won the race."),
        ("Tom and Sue met in Rome.", "Tom met in Rome."),
        ("Anna and Ben owned the firm.", "Anna owned the firm."),
        ("The flag is red and white.", "The flag is red."),
        ("Do not drink and drive.", "Do not drink."),
        ("Touch that and you will die.", "You will die."),
        ("It is illegal to sell stolen goods.", "It is illegal to sell goods."),
    ],
)
def test_what_does_not_follow(composer, premise, conclusion):
    assert composer.compare(premise, conclusion).entailment not in ("both", "forward")


def test_contradictions_and_relations(composer):
    assert (
        composer.compare("The bell rang.", "The bell did not ring.").entailment == "contradiction"
    )
    assert composer.compare("Some bells rang.", "Some bells did not ring.").entailment == "none"
    assert composer.compare("Anna bought a van.", "Anna sold a van.").entailment == "none"
    for other, relation in (("an animal", "wider"), ("a poodle", "narrower"), ("a cat", "other")):
        (difference,) = composer.compare("I fed a dog.", f"I fed {other}.").differences
        assert difference.relation == relation


def test_the_commands_show_it(cli):
    printed = cli("compare", "Anna bought a van.", "Anna bought a red van.").stdout
    assert 'added: "red" (narrower)' in printed and "the second is narrower" in printed
    drawn = cli("compose", "Every dog barks", "--monotonicity").stdout.splitlines()
    assert ["up", "down", "up"] in map(str.split, drawn)
    record = json.loads(cli("compose", "Every dog barks", "--format", "json").stdout)
    assert [token["monotonicity"] for token in record["tokens"]] == ["up", "down", "up"]


@pytest.mark.parametrize(
    "header", ["premise,hypothesis,label", "My set\n\nSentence1,Sentence2,gold_label", ""]
)
def test_eval_scores_inferences(tmp_path, header):
    rows = [
        "Anna bought a red van.,Anna bought a van.,Entailment",
        "Anna bought a van.,Anna bought a red van.,neutral",
        "Anna fed a poodle.,Anna fed a dog.,entailment",
        "The bell rang.,The bell never rang.,contradiction",
        "The bell rang.,The bell tolled.,-",
    ]
    (path := tmp_path / "set.csv").write_text("\n".join([header, *rows]))
    (result,) = evaluate([path], ["compare:additive"])
    assert (result.pairs, result.score) == (4, 1)
    path.write_text("\n".join([header, *rows, "It rained.,It poured.,maybe"]))
    with pytest.raises(CcgcompError, match="found 'maybe'"):
        evaluate([path], ["compare:additive"])
