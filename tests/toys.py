"""Small lexicons, and a notation for derivations."""

import re
import zlib

import numpy as np
import pytest
import torch

from ccgcomp.compiler.binding import shape_of
from ccgcomp.composer import Composer
from ccgcomp.language.loader import load_model
from ccgcomp.language.source import shipped_models
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.category import parse_category
from ccgcomp.syntax.combinators import combine
from ccgcomp.syntax.derivation import Leaf, Node

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]
MODELS = list(shipped_models())
DIM = 5
WORDS = [
    "adult",
    "and",
    "anna",
    "apple",
    "ball",
    "ben",
    "big",
    "book",
    "but",
    "carl",
    "cat",
    "chase",
    "child",
    "cook",
    "dog",
    "eat",
    "fish",
    "give",
    "go",
    "happy",
    "kick",
    "like",
    "music",
    "not",
    "park",
    "pear",
    "pen",
    "persuade",
    "play",
    "promise",
    "quickly",
    "run",
    "say",
    "sell",
    "sleep",
    "will",
    "in",
]
SHORT = {
    "IV": r"S[dcl]\NP",
    "TV": r"(S[dcl]\NP)/NP",
    "DTV": r"((S[dcl]\NP)/NP)/NP",
    "AUX": r"(S[dcl]\NP)/(S[b]\NP)",
    "BARE": r"(S[b]\NP)/NP",
    "BE": r"(S[dcl]\NP)/(S[pss]\NP)",
    "PSS": r"S[pss]\NP",
    "ADV": r"(S\NP)\(S\NP)",
    "PREP": r"((S\NP)\(S\NP))/NP",
    "UP": r"S/(S\NP)",
    "DET": "NP/N",
}


def category(text):
    return parse_category(SHORT.get(text, text))


def tree(text):
    """Words are word|CATEGORY. In {a b} the category follows; in {CATEGORY a ...} it is given."""
    stack = [[]]
    for token in re.findall(r"[{}]|[^\s{}]+", text):
        if token == "{":
            stack.append([])
        elif token != "}":
            word, _, name = token.rpartition("|")
            stack[-1].append(Leaf(category(name), word) if word else category(name))
        else:
            first, *rest = stack.pop()
            if isinstance(first, Leaf | Node):
                made = combine(first.category, rest[0].category)
                plainest = min(
                    made, key=lambda m: (m[1].combinator != "", m[1].forward * m[1].crossed)
                )
                first, rest = plainest[0], [first, *rest]
            stack[-1].append(Node(first, rest))
    return lemmatised(stack[0][0])


def random_lexicon(model, words=WORDS, dim=DIM, optional=False):
    """With every tensor that the model needs, each seeded by its name."""
    shapes = {"vector": (words, (dim,))}
    for tensor in (t for t in model.tensors if optional or not t.is_optional):
        shapes[tensor.name] = words if tensor.category else [""], shape_of(tensor, dim)
    tables = {}
    for name, (keys, shape) in shapes.items():
        random = torch.Generator().manual_seed(zlib.crc32(name.encode()))
        weights = torch.randn(len(keys), *shape, generator=random) / shape[-1] ** 0.5
        tables[name] = Dense(keys, {"weights": weights.abs() if shape == (1,) else weights})
    return Lexicon(tables)


def composer(name, words=WORDS, dim=DIM, optional=False, **params):
    model = load_model(name, params)
    return Composer(model, random_lexicon(model, words, dim, optional))


def tensor(composer_, table, word):
    stored = composer_.lexicon.tables[table]
    return stored.dense(torch.tensor([stored.index[word]]))[0].double().numpy()


def assert_close(actual, expected, tolerance=1e-5):
    scale = np.abs(expected).max()
    assert scale > 0
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale)


def model_file(folder, text, name="mine"):
    path = folder / f"{name}.ccg"
    path.write_text(text, encoding="utf-8")
    return path
