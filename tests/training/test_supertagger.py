from random import Random

import torch

from ccgcomp import Composer
from ccgcomp.lexicon.tables import Dense
from ccgcomp.lexicon.vector_files import write_word2vec
from ccgcomp.parsers import grammar
from ccgcomp.syntax.derivation import Node
from ccgcomp.training import train
from ccgcomp.training.supertagger import pmb
from ccgcomp.training.supertagger.constructions import Event, Generator, Noun
from ccgcomp.training.supertagger.examples import Exclusion


def test_a_trained_supertagger_parses(tmp_path, corpus):
    words = sorted({line.split("\t")[1] for line in corpus.read_text().splitlines() if line})
    with (tmp_path / "vectors.txt").open("wb") as file:
        write_word2vec(Dense(words, {"weights": torch.eye(len(words))}), file)
    settings = {
        "sources": [{"path": str(corpus), "words": 6000}],
        "vectors": str(tmp_path / "vectors.txt"),
        "sizes": {"vector": 8, "spelling": 8, "hidden": 16, "layers": 1, "arc": 8},
    }
    train(tmp_path / "tagger", method="supertagger", batch_words=60, learning_rate=0.02, **settings)
    found = Composer.load(parser=f"builtin:{tmp_path / 'tagger'}").compose(
        "dog eat fresh fish of cat"
    )
    assert {("eat", "subject", "dog"), ("eat", "object", "fish")} < set(found.relations)


def test_generated_sentences_use_only_the_decoders_steps():
    nouns = [Noun(word, word, False, False, "old") for word in ("dog", "owl")]
    generator = Generator([Event(nouns[0], "see", nouns[1])], ["Kim"], Random(0))
    for _ in range(400):
        for step in generator.sentence().postorder():
            if isinstance(step, Node):
                rules = grammar.binary if len(step.children) == 2 else grammar.unary
                assert step.category in rules(*(child.category for child in step.children)), step


def test_benchmark_sentences_are_excluded_in_any_column_order(tmp_path):
    (tmp_path / "rows").write_text("rater1 provide family home supply 4\n")
    exclusion = Exclusion([tmp_path / "rows"])
    assert exclusion.excludes(["Family", "supply", "home", "."])
    assert not exclusion.excludes(["family", "provide", "food"])


def test_the_meaning_banks_tags_decode(shared_data):
    derivations = pmb.derivations(shared_data / "ccg/pmb4-gold-supertags/dev.conll")
    assert len(derivations) > 850
    assert not any("PR" in str(leaf.category) for d in derivations for leaf in d.leaves())
