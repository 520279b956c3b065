"""The reading as a whole: every token is accounted for, and its views agree."""

import csv
import pickle

import networkx
import pytest

from ccgcomp import Composer

TEXTS = [
    "Anna did not sell the house prior to 5 May, but Ben did.",
    "No one was in the room because it had been locked by the guard.",
    "She used butter, not oil, and gave Tom a book and Sue a pen.",
    "Whether or not he pays is (a) unclear != true ...",
    "the of and",
    "?",
]


@pytest.fixture(scope="module")
def composer():
    return Composer.load("additive")


def assert_accounts_for_every_token(composition):
    graph = composition.graph
    nodes = [node for _, node in graph.nodes(data=True) if not node["elided"]]
    sources = [t for _, own in graph.nodes(data="sources") for each in own.values() for t in each]
    tokens = [node["token"] for node in nodes] + sources
    assert sorted(tokens) == list(range(len(composition.tokens))), composition.text
    assert all((n["start"], n["end"]) == composition.offsets[n["token"]] for n in nodes)


@pytest.mark.parametrize("text", TEXTS)
def test_a_token_is_a_node_or_one_nodes_source(composer, text):
    assert_accounts_for_every_token(composer.compose(text))


def test_every_token_of_real_text_is_accounted_for(composer, shared_data):
    with (shared_data / "roles/qasrl/wikinews.dev.full.csv").open(encoding="utf-8") as file:
        sentences = list(dict.fromkeys(row["sentence"] for row in csv.DictReader(file)))
    for composition in composer.pipe(sentences[::3]):
        assert_accounts_for_every_token(composition)


def test_the_graph_has_roles_links_references_and_copies(composer):
    graph = composer.compose("Anna did not sell the car because it was old, but Ben did.").graph
    lemmas = dict(graph.nodes(data="lemma"))
    edges = {(lemmas[a], e["kind"], e["role"], lemmas[b]) for a, b, e in graph.edges(data=True)}
    assert isinstance(graph, networkx.MultiDiGraph)
    assert edges >= {
        ("sell", "role", "subject", "anna"),
        ("sell", "role", "subject", "ben"),
        ("sell", "link", "because", "old"),
        ("it", "reference", "antecedent", "car"),
    }
    sales = [node for _, node in graph.nodes(data=True) if node["predicate"] == "sell"]
    assert [(n["negated"], n["elided"]) for n in sales] == [(True, False), (False, True)]


def test_a_noun_is_not_the_subject_of_the_verb_that_describes_it(composer):
    relations = composer.compose("The team has the goal of winning a medal.").relations
    assert ("goal", "of", "win") in relations and ("win", "subject", "goal") not in relations


def test_encoding_builds_no_reading(composer, monkeypatch):
    monkeypatch.setattr("ccgcomp.composition.read", lambda *_: pytest.fail("a reading was made"))
    assert composer.encode(TEXTS).any() and composer.encode(TEXTS[0]).any()


def test_a_long_text_that_has_been_read_pickles(composer):
    composition = composer.compose("Anna sold the car. " * 300)
    assert len(composition.events) == 300
    assert pickle.loads(pickle.dumps(composition)).graph.number_of_edges() == 600
