"""Observed phrase vectors, the targets of regression (Baroni and Zamparelli 2010).

A phrase's context is the mean of the other words' vectors in its sentences. A matrix that takes
single words' contexts to their own vectors then puts it in the lexicon's space (Khodak and others
2018), so that phrases and words can be compared.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.training.learning.objectives import Example
from ccgcomp.training.learning.settings import Regression

_COMMON = 1e-3  # a word this frequent counts half in a context
_RIDGE = 1e-2


def observed_phrases(
    sentences: Sequence[Derivation], lexicon: Lexicon, settings: Regression
) -> list[Example]:
    """Return each frequent short constituent, with the vector of its contexts."""
    rows: dict[str, int] = {}
    contents = [[rows.setdefault(w, len(rows)) for w in _lemmas(tree)] for tree in sentences]
    vectors = lexicon.word_vectors(list(rows)).cpu().numpy()
    counts = np.bincount([row for words in contents for row in words], minlength=len(rows))
    weights = _COMMON / (_COMMON + counts / counts.sum())
    weighted = (vectors - counts @ vectors / counts.sum()) * weights[:, None]
    words_in = _incidence(contents, len(rows))
    totals = words_in @ weighted

    trees: dict[tuple[object, ...], Derivation] = {}
    occurrences = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for tree in _short_constituents(sentence, settings.phrase_length):
            if len(_lemmas(tree)) < len(contents[number]):
                key = tree.category, *_lemmas(tree)
                trees.setdefault(key, tree)
                occurrences[key].append(number)
    keys = [key for key, where in occurrences.items() if len(where) >= settings.phrase_count]
    if len(keys) < 2:
        raise CcgcompError(
            f"fewer than two phrases occur {settings.phrase_count} times: give more text"
        )
    times = np.array([len(occurrences[key]) for key in keys])[:, None]
    own = _incidence([[rows[w] for w in _lemmas(trees[key])] for key in keys], len(rows)) @ weighted
    contexts = _incidence([occurrences[key] for key in keys], len(sentences)) @ totals / times - own

    of_words = _unit(words_in.T @ totals / counts[:, None] - weighted)
    trusted = of_words.T * np.log1p(counts)
    gram = trusted @ of_words
    gram += _RIDGE * (np.trace(gram) / len(gram) or 1) * np.eye(len(gram))
    targets = _unit(_unit(contexts) @ np.linalg.solve(gram, trusted @ vectors))
    targets *= np.median(np.linalg.norm(vectors, axis=1))
    return [Example((trees[key],), target) for key, target in zip(keys, targets, strict=True)]


def _lemmas(tree: Derivation) -> list[str]:
    return [leaf.lemma for leaf in tree.leaves() if not leaf.is_punctuation]


def _short_constituents(sentence: Derivation, length: int) -> Iterator[Derivation]:
    for tree in sentence.postorder():
        if len(tree.children) == 2 and tree.size <= length and len(_lemmas(tree)) == tree.size:
            yield tree


def _incidence(members: Sequence[Sequence[int]], columns: int) -> coo_array:
    """Return a matrix that counts, in each row, the columns that are listed for it."""
    owners = np.repeat(np.arange(len(members)), [len(each) for each in members])
    listed = np.array([column for each in members for column in each], int)
    return coo_array((np.ones(len(listed)), (owners, listed)), (len(members), columns))


def _unit(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
