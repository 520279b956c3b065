import pickle

import pytest

from ccgcomp import Composer

COMPOSER = Composer.load("additive")

# Model-labelled: a text, and the antecedent of each of its pronouns.
CASES = {
    "gender": ("Anna met Carl before she left. He stayed.", ["Anna", "Carl"]),
    "a title": ("Mr. Okafor thanked Mrs. Lindqvist, and she smiled.", ["Mrs. Lindqvist"]),
    "a noun's gender": ("The king visited my mother because she was ill.", ["my mother"]),
    "number": ("The farmers sold a horse because they needed money.", ["The farmers"]),
    "a thing": ("The doctor bought a car. It was red.", ["a car"]),
    "a firm": ("Norvex said that it would appeal.", ["Norvex"]),
    "a group": ("Anna and Carl left because they were tired.", ["Anna and Carl"]),
    "a possessive": ("The company raised its prices.", ["The company"]),
    "not what it is part of": ("The firm lost a quarter of its staff.", ["The firm"]),
    "a reflexive": ("John said that Peter had hurt himself.", ["Peter"]),
    "a reflexive of the first person": ("I blamed myself.", ["I"]),
    "not its own subject": ("John said that Peter had hurt him.", ["John"]),
    "a chain": ("Mary Smith arrived. She sat down. Then she opened her bag.", ["Mary Smith"] * 3),
    "a later antecedent": ("Before she left, Anna locked the door.", ["Anna"]),
    "no antecedent": ("She said that Anna had left.", [None]),
    "none that agrees": ("The bridge collapsed and he ran.", [None]),
    "weather": ("Anna bought a car. It was raining.", [None]),
    "a later infinitive": ("The road is long, and it is hard to find water.", [None]),
    "a later clause": ("The plan failed. It seems that nobody cared.", [None]),
    "an empty object": ("The report made it clear that prices rose.", [None]),
    "a cleft": ("The vase broke, but it was Anna who paid.", [None]),
    "the object of an infinitive": ("I bought a lamp. It is easy to clean.", ["a lamp"]),
    "a full it before an infinitive": ("The firm said that it plans to appeal.", ["The firm"]),
}


@pytest.mark.parametrize("case", CASES)
def test_antecedents(case):
    text, expected = CASES[case]
    references = COMPOSER.compose(text).references
    assert [r.antecedent and r.antecedent.text for r in references] == expected


def test_offsets_and_tokens_are_those_of_the_text_as_given():
    composition = COMPOSER.compose("The  old  queen said:   she’s tired.")
    (reference,) = pickle.loads(pickle.dumps(composition)).references
    antecedent = reference.antecedent
    assert composition.text[reference.start : reference.end] == reference.text == "she"
    assert composition.text[antecedent.start : antecedent.end] == "The  old  queen"
    assert (reference.token, antecedent.token, antecedent.tokens) == (5, 2, range(3))


def test_a_derivation_has_references_too():
    derivation = COMPOSER.compose("Anna lost her keys.").derivation
    assert COMPOSER.compose(derivation).references[0].antecedent.text == "Anna"
