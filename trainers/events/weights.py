"""The log-linear models of nouns, fitted to QANom's answers on the parser's own derivations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ccgcomp.composition import Composition
from ccgcomp.reading.knowledge import Noun
from ccgcomp.reading.noun_features import noun_uses
from ccgcomp_data.trainers.events.answers import MarkedPredicate

Example = tuple[list[str], int]
"""Features, and a class."""

_CLASSES = None, "subject", "object"
_SMALLEST_WEIGHT = 0.06


def examples(
    marked: Iterable[MarkedPredicate],
    compositions: Iterable[Composition],
    nouns: Mapping[str, Noun],
    classes: Mapping[str, str],
) -> tuple[list[Example], list[Example]]:
    """Return examples of whether a noun names an event, and of which role a phrase has in one."""
    by_sentence: dict[str, dict[int, MarkedPredicate]] = defaultdict(dict)
    for each in marked:
        by_sentence[each.sentence][each.span[0]] = each
    events, roles = [], []
    for composition in compositions:
        for use in noun_uses(composition.reading, nouns, classes):
            if noun := by_sentence[composition.text].get(use.node.start):
                events.append((use.features(), int(noun.is_event)))
                for node, _, features in use.candidates() if noun.is_event else ():
                    roles.append((features, _CLASSES.index(noun.role_at(node.start))))
    return events, roles


def fitted(examples: Sequence[Example], strength: float) -> Iterator[tuple[str, list[float]]]:
    """Yield each feature that matters, with its log-odds for each class over the first."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    counts = Counter(feature for features, _ in examples for feature in features)
    rows = [{f: 1 for f in features if counts[f] > 1} for features, _ in examples]
    vectorizer: Any = DictVectorizer()
    model = LogisticRegression(C=1 / strength, fit_intercept=False, max_iter=500)
    model.fit(vectorizer.fit_transform(rows), [label for _, label in examples])
    weights = model.coef_ if len(model.coef_) == 1 else model.coef_[1:] - model.coef_[0]
    for feature, row in zip(vectorizer.feature_names_, weights.T, strict=True):
        if np.abs(row).max() >= _SMALLEST_WEIGHT:
            yield feature, np.round(row, 2).tolist()
