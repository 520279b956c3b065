import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import CONSTRUCTIONS, conllu, dependency_tree, relations

from ccgcomp import Composer
from ccgcomp.english.connectives import CONJUNCTIONS, SUBORDINATORS
from ccgcomp.english.prepositions import COMPOUND_PREPOSITIONS, PREPOSITIONS
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import read_conllu


def triples(derivation):
    subjects, objects = (
        [r for r in derivation if r.role == role] for role in ("subject", "object")
    )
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
    assert triples(relations(derivation)) == CONSTRUCTIONS[name][2]


KINDS = {
    "a deadline": (
        "tax/N/3/nsubjpass be/X/3/auxpass pay/VN/0/root by/P/3/agent monday/N/4/pobj",
        "pay object tax, pay by monday",
    ),
    "a means": (
        "tax/N/3/nsubjpass be/X/3/auxpass pay/VN/0/root by/P/3/prep card/N/4/pobj",
        "pay object tax, pay by card",
    ),
    "a name": (
        "dog/N/3/nsubjpass be/X/3/auxpass name/VN/0/root rex/N/3/oprd",
        "name object dog, name complement rex",
    ),
    "a headline's passive": (
        "man/N/2/nsubj bite/VN/0/root by/P/2/agent dog/N/3/pobj",
        "bite object man, bite subject dog",
    ),
    "passives with one auxiliary": (
        "cow/N/3/nsubjpass be/X/3/auxpass sell/VN/0/root and/C/3/cc pig/N/6/nsubj keep/VN/3/conj",
        "sell object cow, keep object pig",
    ),
    "a shared object": (
        "ann/N/2/nsubj cook/V/0/root and/C/2/cc eat/V/2/conj fish/N/4/dobj",
        "cook subject ann, eat subject ann, cook object fish, eat object fish",
    ),
    "an object that the first verb seldom has": (
        "ann/N/2/nsubj faint/V/0/root and/C/2/cc drop/V/2/conj tray/N/4/dobj",
        "faint subject ann, drop subject ann, drop object tray",
    ),
    "a question after a condition": (
        "if/P/3/mark ben/N/3/nsubj pay/V/7/advcl what/W/7/dobj will/MD/7/aux ann/N/7/nsubj buy/VB/0/root",
        "pay subject ben, buy if pay, buy subject ann, buy object what",
    ),
    "a stranded preposition": (
        "bed/N/0/root ann/N/3/nsubj sleep/V/1/relcl in/P/3/prep",
        "sleep subject ann, sleep in bed",
    ),
    "a stranded dative": (
        "who/W/4/pobj do/X/4/aux ann/N/4/nsubj give/VB/0/root tea/N/4/dobj to/P/4/dative",
        "give subject ann, give object tea, give indirect-object who",
    ),
    "two objects, each with its phrase": (
        "ann/N/2/nsubj give/V/0/root tea/N/2/dobj to/P/2/dative tom/N/4/pobj and/C/2/cc milk/N/2/conj to/P/7/prep ben/N/8/pobj",
        "give subject ann, give object tea, give indirect-object tom, give object milk, give indirect-object ben",
    ),
    "two objects, each with a phrase hung from it": (
        "ann/N/2/nsubj drink/V/0/root tea/N/2/dobj on/P/3/prep monday/N/4/pobj and/C/2/cc milk/N/2/conj on/P/7/prep friday/N/8/pobj",
        "drink subject ann, drink object tea, tea on monday, drink object milk, drink on friday",
    ),
    "an embedded subject": (
        "man/N/0/root who/W/5/nsubj ann/N/4/nsubj say/V/1/relcl win/V/4/ccomp",
        "say subject ann, say complement win, win subject man",
    ),
    "a question of number": (
        "how/WR/2/advmod many/A/3/amod cat/N/6/dep do/X/6/aux ann/N/6/nsubj own/VB/0/root",
        "own subject ann, own object cat",
    ),
    "a lettered list": (
        "ann/N/6/nsubj must/MD/6/aux (/./4/punct a/N/6/meta )/./4/punct pay/VB/0/root and/C/6/cc (/./9/punct b/N/11/meta )/./9/punct go/VB/6/conj",
        "pay subject ann, go subject ann",
    ),
    "a preposition of two words": (
        "ann/N/2/nsubj walk/V/0/root instead/R/4/advmod of/P/2/prep drive/VG/4/pcomp",
        "walk subject ann, drive subject ann, walk instead of drive",
    ),
    "an amount": (
        "it/N/2/nsubj cost/V/0/root $/$/4/nmod 5/CD/2/dobj",
        "cost subject it, cost object $, $ modifier 5",
    ),
    "a proviso": (
        "ann/N/2/nsubj stay/V/0/root provided/VN/2/advcl that/P/6/mark ben/N/6/nsubj pay/V/3/ccomp",
        "stay subject ann, pay subject ben, stay provided pay",
    ),
    "an active verb with a by phrase": (
        "ann/N/2/nsubj travel/V/0/root by/P/2/agent train/N/3/pobj",
        "travel subject ann, travel by train",
    ),
    "a quotation round its verb": (
        "it/N/6/nsubj ,/./4/punct ann/N/4/nsubj say/V/6/parataxis ,/./4/punct work/V/0/root",
        "work subject it, say subject ann, work modifier say",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_relations_of_a_kind(kind):
    tree, expected = KINDS[kind]
    stated = relations(convert(dependency_tree(tree)))
    assert set(map(" ".join, stated)) == set(expected.split(", "))


_LABELS = "nsubj dobj obj aux cop case prep pobj conj cc relcl mark det amod ccomp xcomp punct orphan flat"


@given(st.data(), st.integers(1, 9), st.sampled_from(["spacy", "ud"]))
def test_any_tree_keeps_its_words_in_order(data, size, scheme):
    order = data.draw(st.permutations(range(1, size + 1)))
    words = {}
    for rank, position in enumerate(order):
        head = data.draw(st.sampled_from(order[:rank] or [0]))
        tag, label = (
            data.draw(st.sampled_from(text.split())) for text in ("N V VN A X P W C .", _LABELS)
        )
        words[position] = f"{',' if tag == '.' else f'w{position}'}/{tag}/{head}/{label}"
    tree = dependency_tree(" ".join(words[position] for position in sorted(words)), scheme)
    assert convert(tree).text == " ".join(tree.words)


def test_a_treebank(shared_data):
    with gzip.open(
        shared_data / "corpora/ud-ewt/en_ewt-ud-dev.conllu.gz", "rt", encoding="utf-8"
    ) as file:
        trees = list(read_conllu(file))
    derivations = list(map(convert, trees))
    assert [d.text for d in derivations] == [" ".join(tree.words) for tree in trees]
    assert sum(d.fallback for d in derivations) < 0.03 * len(trees)
    roles = {relation.role for d in derivations[::4] for relation in relations(d)}
    named = {"subject", "object", "indirect-object", "complement", "modifier", "possessor"}
    compounds = set(map(" ".join, COMPOUND_PREPOSITIONS))
    assert roles <= named | compounds | PREPOSITIONS | SUBORDINATORS | CONJUNCTIONS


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
    composition = Composer.load(parser="spacy").compose(
        "The old dog didn't chase a cat. A bird was fed by the boy."
    )
    assert triples(composition.relations) == {"chase dog cat", "feed boy bird"}
    assert ("dog", "modifier", "old") in composition.relations
