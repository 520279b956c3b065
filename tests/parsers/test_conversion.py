import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import CONSTRUCTIONS, conllu, dependency_tree

from ccgcomp import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import read_conllu
from ccgcomp.semantics.relations import relations
from ccgcomp.syntax.resolve import resolve


def triples(found):
    subjects, objects = ([r for r in found if r.role == role] for role in ("subject", "object"))
    return {
        f"{s.predicate} {s.argument} {o.argument}"
        for s in subjects
        for o in objects
        if s[0] == o[0]
    }


@pytest.mark.parametrize("name", CONSTRUCTIONS)
@pytest.mark.parametrize("scheme", ["spacy", "ud"])
def test_constructions(name, scheme):
    derivation = convert(dependency_tree(CONSTRUCTIONS[name][scheme == "ud"], scheme))
    assert not derivation.fallback
    assert triples(relations(resolve(derivation))) == CONSTRUCTIONS[name][2]


_LABELS = "nsubj dobj obj aux cop case prep pobj conj cc relcl mark det amod ccomp xcomp punct orphan flat"


@given(st.data(), st.integers(1, 9), st.sampled_from(["spacy", "ud"]))
def test_any_tree_keeps_its_words_in_order(data, size, scheme):
    order = data.draw(st.permutations(range(1, size + 1)))
    words = {}
    for rank, place in enumerate(order):
        head = data.draw(st.sampled_from(order[:rank] or [0]))
        tag, label = (
            data.draw(st.sampled_from(text.split())) for text in ("N V VN A X P W C .", _LABELS)
        )
        words[place] = f"{',' if tag == '.' else f'w{place}'}/{tag}/{head}/{label}"
    tree = dependency_tree(" ".join(words[place] for place in sorted(words)), scheme)
    assert convert(tree).text == " ".join(tree.words)


def test_a_treebank(shared_data):
    with gzip.open(
        shared_data / "corpora/ud-ewt/en_ewt-ud-dev.conllu.gz", "rt", encoding="utf-8"
    ) as file:
        trees = list(read_conllu(file))
    derivations = list(map(convert, trees))
    assert [d.text for d in derivations] == [" ".join(tree.words) for tree in trees]
    assert sum(d.fallback for d in derivations) < 0.03 * len(trees)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1\ta\n", "2 columns"),
        ("1\ta\ta\tX\t_\t_\t7\tdep\n", "a head"),
        ("1\ta\ta\tX\t_\t_\t1\tdep\n", "circle"),
    ],
)
def test_a_bad_conllu_sentence_loses_no_other(bad, cause):
    good = conllu(dependency_tree("dog/N/0/root"))
    first, error, last = read_conllu(f"{good}# note\n{bad}\n{good}".splitlines(), "f")
    assert first == last
    assert isinstance(error, CcgcompError) and str(error).startswith("f:4:") and cause in str(error)


def test_the_spacy_route(spacy_pipeline):
    found = Composer.load(parser="spacy").compose(
        "The old dog didn't chase a cat. A bird was fed by the boy."
    )
    assert triples(found.relations) == {"chase dog cat", "feed boy bird"}
    assert ("dog", "modifier", "old") in found.relations
