"""The scikit-learn transformer."""

from itertools import permutations

import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from toys import assert_close

from ccgcomp import Composer
from ccgcomp.integrations.sklearn import ComposerTransformer


def test_a_grid_search_picks_the_model_that_knows_who_acted():
    people, firms = ["woman", "doctor", "farmer", "teacher"], ["bank", "company", "council"]
    pairs = [pair for pair in permutations(people + firms, 2) if len({*pair} & {*people}) == 1]
    texts = pd.Series([f"The {subject} sued the {obj}." for subject, obj in pairs])
    labels = [subject in people for subject, _ in pairs]
    pipeline = Pipeline([("text", ComposerTransformer()), ("label", LogisticRegression(C=1000))])
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, {"text__model": ["additive", "default"]}, cv=folds)
    assert search.fit(texts, labels).best_params_ == {"text__model": "default"}
    assert list(search.predict(["The bank sued the doctor."])) == [False]


def test_it_takes_a_column_of_a_table():
    table = pd.DataFrame({"text": ["dogs bark", "owls hunt mice"], "size": [1, 2]}, index=[7, 3])
    expected = Composer.load("cas").encode(table["text"], normalize_embeddings=True)
    for column in ("text", ["text"]):
        columns = make_column_transformer((ComposerTransformer("cas", normalize=True), column))
        result = columns.set_output(transform="pandas").fit_transform(table)
        assert_close(result.to_numpy(), expected)
        assert list(result.index) == [7, 3]


def test_mistakes_are_named():
    transformer = ComposerTransformer("additive")
    with pytest.raises(NotFittedError):
        transformer.transform(["dogs bark"])
    with pytest.raises(TypeError, match=r"index 1.*NaN"):
        transformer.fit_transform(pd.Series(["dogs bark", None]))
    with pytest.raises(TypeError, match="single text"):
        transformer.transform("dogs bark")
