"""The spaCy component."""

import pickle

import pytest
import spacy
from toys import assert_close

from ccgcomp import CcgcompError, Composer

TEXTS = ["Dogs chase cats", "", "The landlord was sued by the tenant.", "Owls hunt."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ccgcomp")
    return nlp


def test_documents_and_spans_have_the_composers_vectors(nlp):
    composer, doc = Composer.load(), nlp("Dogs chase cats")
    assert_close(doc.vector, composer.encode(doc.text))
    assert_close(doc[1:].vector, composer.encode("chase cats"))
    expected = composer.similarity(doc.text, "cats chase dogs")
    assert doc.similarity(nlp("cats chase dogs")) == pytest.approx(expected, abs=1e-6)
    assert ("chase", "subject", "dog") in doc._.relations
    assert not nlp("").vector.any() and doc.similarity(nlp("")) == 0 and doc[1:].has_vector


def test_a_token_is_compared_as_a_text_of_one_word(nlp):
    doc, (puppies, taxes) = nlp("Dogs bark"), nlp("puppies taxes")
    expected = Composer.load().similarity(doc.text, "puppies")
    assert doc.similarity(puppies) == pytest.approx(expected, abs=1e-6)
    assert doc.similarity(puppies) > doc.similarity(taxes)


@pytest.mark.filterwarnings("ignore:.*W109")
def test_it_takes_params_and_its_results_can_be_saved():
    nlp = spacy.blank("en")
    nlp.add_pipe("ccgcomp", config={"params": {"roles": 1}})
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp("Dogs bark.").to_bytes())
    assert_close(doc._.vector, Composer.load(params={"roles": 1}).encode("Dogs bark."))
    assert list(map(tuple, doc._.relations)) == [("bark", "subject", "dog")]


@pytest.mark.filterwarnings("ignore:.*W109")
@pytest.mark.parametrize("processes", [1, 2])
def test_batches_and_processes_change_nothing(nlp, processes):
    docs = pickle.loads(pickle.dumps(nlp)).pipe(TEXTS, batch_size=2, n_process=processes)
    for doc, alone in zip(docs, map(nlp, TEXTS), strict=True):
        assert doc._.vector == pytest.approx(alone.vector, abs=1e-5)
        assert list(map(tuple, doc._.relations)) == alone._.relations


@pytest.mark.filterwarnings("ignore:.*W109")
def test_events_point_at_spans_and_can_be_saved(nlp):
    doc = nlp("The old landlord was not paid $5 by the tenant.")
    (event,) = doc._.events
    subject = event.arguments[0]
    assert event.negated and doc.char_span(subject.start, subject.end).text == "the tenant"
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.events == [event]
    assert nlp("")._.events == []


def test_spacys_error_handler_decides_what_a_failed_text_does():
    nlp, texts = spacy.blank("en"), ["Dogs bark.", "x" * 3000, "Owls hunt."]
    nlp.add_pipe("ccgcomp")
    with pytest.raises(CcgcompError, match="characters"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(texts)] == texts[::2]


@pytest.mark.parametrize("copies", [False, True])
def test_a_span_as_a_document_has_its_own_vector(nlp, copies):
    part = nlp("Dogs chase cats")[1:].as_doc(copy_user_data=copies)
    assert_close(part.vector, Composer.load().encode("chase cats"))
