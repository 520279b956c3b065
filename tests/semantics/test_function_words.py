"""Tensors that take functions, and the Frobenius accounts of relative clauses and ellipsis."""

import numpy as np
import pytest
from toys import WORDS, assert_close, composer, model_file, tensor, tree

from ccgcomp import CcgcompError, Composer
from ccgcomp.errors import LimitError
from ccgcomp.language.loader import load_model

SUBJECT = r"{dog|NP {who|(NP\NP)/(S[dcl]\NP) {chase|TV cat|NP}}}"
OBJECT = r"{cat|NP {who|(NP\NP)/(S[dcl]/NP) {{UP dog|NP} chase|TV}}}"
ELLIPTICAL = "{{dog|NP {chase|TV cat|NP}} {and|conj {anna|NP {do|IV too|ADV}}}}"
# The pronoun as a spider: its noun is merged with the clause's gap, and the sentence is deleted.
SPIDER = """
import "copy-subject.ccg"
import "spiders.ccg"
entry "who" : RELATIVE = fun clause noun -> uncopy(outer(noun, ones @ matrix(clause)))
"""


def words(model):
    nouns = (tensor(model, "vector", word) for word in ("dog", "cat", "anna"))
    return tensor(model, "relational", "chase"), *nouns


@pytest.mark.parametrize("source", ['import "frobenius-pronouns.ccg"', SPIDER])
def test_a_relative_pronoun_merges_its_noun_with_the_clause(tmp_path, source):
    model = composer(model_file(tmp_path, source))
    chase, dog, cat, _ = words(model)
    for text, expected in ((SUBJECT, dog * (chase @ cat)), (OBJECT, (dog @ chase) * cat)):
        assert_close(model.encode(tree(text)), expected)


def test_an_ellipsis_merges_the_subjects():
    model = composer("frobenius-pronouns")
    chase, dog, cat, anna = words(model)
    assert_close(model.encode(tree(ELLIPTICAL)), dog * anna * (chase**2 @ cat**2))


def test_who_and_does_may_be_tensors(tmp_path):
    source = """
import "copy-subject.ccg"
tensor pronoun of RELATIVE : RELATIVE
tensor auxiliary : VP -> VP
entry "who" : RELATIVE = pronoun
entry "do" : VP/VP = auxiliary
"""
    model = composer(model_file(tmp_path, source), [*WORDS, "who"])
    chase, dog, cat, anna = words(model)
    clause = np.diag(chase @ cat).ravel()  # the matrix of "chase cats"
    assert_close(model.encode(tree(SUBJECT)), tensor(model, "pronoun", "who") @ clause @ dog)
    expected = dog * (chase @ cat) + tensor(model, "auxiliary", "") @ clause @ anna
    assert_close(model.encode(tree(ELLIPTICAL)), expected)


def test_a_tensor_may_take_a_function_of_functions(tmp_path):
    source = r"""
space Q = 2
atom N, NP, S : Q
category ADVERB = (S\NP)\(S\NP)
tensor noun of N : Q else neutral
tensor verb of S\NP : Q -> Q
tensor adverb of ADVERB : ADVERB
tensor degree of ADVERB/ADVERB : ADVERB -> ADVERB
entry N, NP, S = noun
entry S\NP = verb
entry ADVERB = adverb
entry ADVERB/ADVERB = degree
"""
    model = composer(model_file(tmp_path, source))
    names = zip(("degree", "adverb", "verb", "noun"), ("big", "quickly", "run", "dog"), strict=True)
    big, quickly, run, dog = (tensor(model, *name) for name in names)
    text = r"{dog|NP {run|IV {big|((S\NP)\(S\NP))/((S\NP)\(S\NP)) quickly|ADV}}}"
    assert_close(model.encode(tree(text)), big @ quickly.ravel() @ run.ravel() @ dog)


def test_what_has_no_matrix_is_refused(tmp_path):
    with pytest.raises(CcgcompError, match="expected a map from one space to another, found V"):
        load_model(model_file(tmp_path, 'import "core.ccg"\nentry N = matrix(word)(word)'))
    source = (
        'import "core.ccg"\nspace W = 5000\ndef f(w : W) = sum(w)\nentry N = norm(matrix(f)) * word'
    )
    with pytest.raises(LimitError, match="declare smaller spaces"):
        Composer.load(model_file(tmp_path, source)).compose("dogs")
