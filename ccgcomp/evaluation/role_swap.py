"""A generated set: is a sentence nearer to its passive than to its words with roles swapped?"""

from itertools import permutations
from random import Random

from ccgcomp.evaluation.pairs import Dataset, Pair

NAME = "role-swap"

_PEOPLE = "actor baker coach dentist driver guard manager neighbour nurse pilot sailor student"
_VERBS = "admired blamed called followed greeted helped invited praised pushed rescued sued warned"
_SENTENCES = 50


def role_swap() -> Dataset:
    """Generate the set, which pairs each sentence with its passive and with its roles swapped."""
    random = Random(0)
    pairs = []
    for one, other in random.sample(list(permutations(_PEOPLE.split(), 2)), _SENTENCES):
        verb = random.choice(_VERBS.split())
        sentence = f"The {one} {verb} the {other}."
        pairs.append(Pair(sentence, f"The {other} was {verb} by the {one}.", [("", 1.0)]))
        pairs.append(Pair(sentence, f"The {other} {verb} the {one}.", [("", 0.0)]))
    return Dataset(NAME, pairs, "accuracy", is_generated=True)
