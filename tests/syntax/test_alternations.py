"""Relations of sentences whose categories are given, under every bracketing."""

from functools import cache

import numpy as np
import pytest
from trees import relations

from ccgcomp import Composer
from ccgcomp.parsers import grammar
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.category import NP, Atom, parse_category
from ccgcomp.syntax.derivation import Leaf, Node

NAMES = {
    "ADV": r"((S\NP)\(S\NP))",
    "IV": r"(S[dcl]\NP)",
    "PSS": r"(S[pss]\NP)",
    "NG": r"(S[ng]\NP)",
    "ADJ": r"(S[adj]\NP)",
    "TO": r"(S[to]\NP)",
    "BASE": r"(S[b]\NP)",
    "POST": r"(NP\NP)",
}


def bracketings(sentence):
    """Return every derivation of words with categories. A word with none is a noun phrase."""
    leaves = []
    for word, _, category in (token.partition("|") for token in sentence.split()):
        for name, full in NAMES.items():
            category = category.replace(name, full)
        leaves.append(Leaf(parse_category(category or "NP"), word))

    @cache
    def span(start, end):
        trees = leaves[start:end] if end - start == 1 else []
        for middle in range(start + 1, end):
            for left in span(start, middle):
                for right in span(middle, end):
                    made = grammar.binary(left.category, right.category)
                    trees += [Node(category, (left, right)) for category in made]
        return trees + [
            Node(category, (tree,))
            for tree in trees
            for category in grammar.unary(tree.category)
            if str(category) == r"S/(S\NP)" or (str(category) == "S/S" and start == 0)
        ]

    roots = (Atom("S", "dcl"), Atom("S", "wq"), NP)
    return [lemmatised(tree) for tree in span(0, len(leaves)) if tree.category in roots]


CASES = {
    "Ann was|IV/PSS seen|PSS/PP by|PP/NP the|NP/N guard|N": "see subject guard, see object ann",
    "Ann was|IV/PSS seen|PSS by|ADV/NP the|NP/N guard|N today|ADV": "see subject guard, see object ann, see modifier today",
    "Ann was|IV/PSS seen|PSS today|ADV by|ADV/NP Ben": "see subject ben, see object ann, see modifier today",
    "Ann gave|(IV/PP)/NP tea to|PP/NP the|NP/N guard|N": "give subject ann, give object tea, give indirect-object guard",
    "who|S[wq]/(S[q]/NP) was|(S[q]/PSS)/NP Ann seen|PSS/PP by|PP/NP": "see subject who, see object ann",
    "it was|IV/PSS kept|PSS/ADJ open|ADJ by|ADV/NP Ben": "keep subject ben, keep object it, keep complement open, open subject it",
    "Ann was|IV/PSS made|PSS/NP[prd] chair by|POST/NP Ben": "make subject ben, make object ann, make complement chair",
    "Ann named|(IV/NP[prd])/NP it Rex": "name subject ann, name object it, name complement rex",
    "it was|IV/PSS sent|PSS by|ADV/NP[obl] rail": "send object it, send by rail",
    "it was|IV/PSS sent|PSS by|ADV/NP Monday": "send object it, send by monday",
    "it was|IV/PSS cut|PSS by|ADV/NP 2.5": "cut object it, cut by 2.5",
    "it was|IV/PSS seen|PSS by|ADV/NP 10.0.0.5": "see subject 10.0.0.5, see object it",
    "Ann stopped|IV/NP Ben from|ADV/NG leaving|NG": "stop subject ann, stop object ben, stop from leave, leave subject ben",
    "Ann blamed|(IV/PP)/NP Ben for|PP/NG leaving|NG": "blame subject ann, blame object ben, blame for leave, leave subject ben",
    "Ben was|IV/PSS blamed|PSS by|ADV/NP Ann for|ADV/NG leaving|NG": "blame subject ann, blame object ben, blame for leave, leave subject ben",
    "Ann earned|IV/NP money from|ADV/NG singing|NG": "earn subject ann, earn object money, earn from sing, sing subject ann",
    "losing|NG Ann left|IV": "lose subject ann, leave subject ann, leave modifier lose",
    "after|(S/S)/NG losing|NG Ann left|IV": "lose subject ann, leave subject ann, leave after lose",
    "Ben who|POST/(S[dcl]/NP) Ann said|(IV/NP)/IV left|IV": "leave subject ben, say subject ann, say complement leave",
    "Ben who|POST/(S[dcl]/NP) Ann asked|(IV/NP)/TO to|TO/BASE go|BASE": "go subject ben, ask subject ann, ask object ben, ask complement go",
    "Rome in|(POST/S[dcl])/NP which Ann lives|IV": "live subject ann, live in rome",
    "it fell|IV 4|ADV/N points|N": "fall subject it, fall modifier point, point modifier 4",
    "it fell|IV this|ADV/N week|N": "fall subject it, fall modifier week, week modifier this",
    "it fell|IV out|ADV/PP of|PP/NP bed": "fall subject it, fall out of bed",
    "it fell|IV out|ADV/ADV of|ADV/NP bed": "fall subject it, fall out of bed",
    "Ann walked|IV rather|ADV/ADV than|ADV/NG driving|NG": "walk subject ann, drive subject ann, walk rather than drive",
}


@pytest.mark.parametrize("sentence", CASES)
def test_every_bracketing_has_the_same_relations(sentence):
    derivations = bracketings(sentence)
    assert derivations
    for derivation in derivations:
        stated = {" ".join(relation) for relation in relations(derivation)}
        assert stated == set(CASES[sentence].split(", ")), derivation


@pytest.mark.parametrize(
    "sentences",
    [
        ("Ben saw|IV/NP Ann", "Ann was|IV/PSS seen|PSS/PP by|PP/NP Ben"),
        ("Ann left|IV after|ADV/NG losing|NG", "after|(S/S)/NG losing|NG Ann left|IV"),
        (
            "Ann blamed|IV/NP Ben for|ADV/NG leaving|NG",
            "Ben was|IV/PSS blamed|PSS by|ADV/NP Ann for|ADV/NG leaving|NG",
        ),
    ],
)
def test_every_bracketing_of_a_paraphrase_has_the_same_vector(sentences):
    vectors = Composer.load().encode([tree for text in sentences for tree in bracketings(text)])
    assert len(vectors) > 2
    assert np.allclose(vectors, vectors[0], atol=1e-4)
