from random import Random

import pytest
import torch
from trees import conllu, dependency_tree

from ccgcomp import Composer
from ccgcomp.lexicon.tables import Dense
from ccgcomp.lexicon.vector_files import write_word2vec
from ccgcomp.parsers import grammar
from ccgcomp.parsers.builtin import TAGGER_FILE, BuiltinTagger
from ccgcomp.parsers.conversion import convert
from ccgcomp.syntax.derivation import Node
from ccgcomp.training import train
from ccgcomp_data.trainers.supertagger import pmb, silver
from ccgcomp_data.trainers.supertagger.clauses import Clauses
from ccgcomp_data.trainers.supertagger.constructions import Event, Generator, Noun
from ccgcomp_data.trainers.supertagger.examples import Exclusion
from ccgcomp_data.trainers.supertagger.quantised import quantise
from ccgcomp_data.trainers.supertagger.styles import Writer
from ccgcomp_data.trainers.supertagger.trainer import TaggerTrainer
from ccgcomp_data.trainers.supertagger.variants import hyphenated


@pytest.fixture(scope="module")
def settings(tmp_path_factory, corpus):
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    words = sorted({line.split("\t")[1] for line in corpus.read_text().splitlines() if line})
    with path.open("wb") as file:
        write_word2vec(Dense(words, {"weights": torch.eye(len(words))}), file)
    small = path.with_name("small.conllu")
    small.write_text("\n\n".join(corpus.read_text().split("\n\n")[:200]) + "\n\n")
    return {
        "method": "supertagger",
        "sources": [{"path": str(small), "words": 2400}],
        "vectors": str(path),
        "sizes": {"vector": 8, "spelling": 8, "hidden": 16, "layers": 1, "arc": 8},
        "epochs": 2,
        "batch_words": 30,
        "learning_rate": 0.02,
    }


@pytest.fixture(scope="module")
def tagger(tmp_path_factory, settings):
    folder = tmp_path_factory.mktemp("tagger")
    train(folder, **settings)
    return folder


def assert_parses(folder):
    relations = (
        Composer.load(parser=f"builtin:{folder}").compose("dog eat fresh fish of cat").relations
    )
    assert {("eat", "subject", "dog"), ("eat", "object", "fish")} < set(relations)


def test_a_saved_supertagger_is_as_readable_as_any_new_file(tagger, tmp_path):
    (tmp_path / "new").touch()
    assert (tagger / "supertagger.safetensors").stat().st_mode == (tmp_path / "new").stat().st_mode


def test_a_trained_supertagger_parses(tagger):
    assert_parses(tagger)


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch, settings, tagger):
    epoch = TaggerTrainer.epoch

    def only_the_first(self, number):
        if number:
            raise KeyboardInterrupt
        return epoch(self, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TaggerTrainer, "epoch", only_the_first)
        train(tmp_path, **settings)
    epochs = []
    monkeypatch.setattr(TaggerTrainer, "epoch", lambda self, n: epochs.append(n) or epoch(self, n))
    train(tmp_path, resume=True, **settings)
    assert epochs == [1]
    assert (tmp_path / TAGGER_FILE).read_bytes() == (tagger / TAGGER_FILE).read_bytes()


def test_a_supertagger_goes_on_from_another_with_new_categories(tmp_path, settings, tagger):
    (tmp_path / "more.conllu").write_text(conllu(dependency_tree("Rex/N/2/nsubj sleep/V/0/root")))
    sources = [*settings["sources"], {"path": str(tmp_path / "more.conllu"), "words": 2}]
    changes = {"sources": sources, "epochs": 1, "batch_words": 3000, "learning_rate": 1e-6}
    train(tmp_path / "out", lexicon=tagger, **settings | changes)
    old, new = (BuiltinTagger.open(folder).categories for folder in (tagger, tmp_path / "out"))
    assert set(map(str, set(new) - set(old))) == {r"S[dcl]\NP"}
    assert_parses(tmp_path / "out")


def test_old_weights_are_averaged_in(tmp_path, settings, tagger):
    def weights(folder):
        return torch.from_numpy(BuiltinTagger.open(folder).weights["biaffine.weight"])

    for kept in (0, 0.5):
        train(tmp_path / str(kept), lexicon=tagger, **settings | {"epochs": 1, "kept": kept})
    old, new, both = map(weights, (tagger, tmp_path / "0", tmp_path / "0.5"))
    assert not torch.allclose(old, new, atol=0.01)
    assert torch.allclose(both, (old + new) / 2, atol=0.002)


@pytest.fixture(scope="module")
def sample(shared_data, spacy_pipeline):
    corpora = [{"path": "corpora/onestopenglish", "sentences": 500, "held_out": 20}]
    return silver.Silver(pipeline="en_core_web_sm", corpora=corpora), shared_data


def test_silver_trees_are_held_out_and_parsed_once(sample, monkeypatch):
    training, held_out = silver.training_trees(*sample), silver.held_out_trees(*sample)
    assert (len(training), len(held_out)) == (500, 20)
    assert not {text for text, _ in training} & {text for text, _ in held_out}
    assert all("".join(tree.words) == "".join(text.split()) for text, tree in training)
    monkeypatch.setattr(silver, "_teacher", None)
    assert silver.training_trees(*sample) == training


def test_styled_sentences_convert(sample):
    writer = Writer(Clauses(tree for _, tree in silver.training_trees(*sample)), Random(0))
    derivations = [convert(tree) for tree in (writer.tree() for _ in range(600)) if tree]
    assert len(derivations) > 400
    assert sum(derivation.fallback for derivation in derivations) < 12
    categories = " ".join(str(leaf.category) for d in derivations for leaf in d.leaves())
    assert "NP[obl]" in categories and "NP[prd]" in categories


def test_a_hyphenated_word_is_one_word():
    tree = dependency_tree("well/R/3/advmod -/-/3/punct know/VN/4/amod dog/N/0/root")
    joined = hyphenated(tree)
    assert (joined.words, joined.heads, joined.labels) == (
        ("well-know", "dog"),
        (1, -1),
        ("amod", "root"),
    )


def test_a_quantised_layer_stays_close_despite_one_large_feature():
    torch.manual_seed(0)
    network, inputs = torch.nn.Sequential(torch.nn.Linear(64, 32)), torch.randn(3, 7, 64)
    inputs[..., 0] *= 100
    with torch.no_grad():
        expected = network(inputs)
        quantise(network, lambda: network(inputs))
        assert 0 < (network(inputs) - expected).norm() < 0.01 * expected.norm()


def test_the_verbs_of_object_control_are_counted(tmp_path):
    (tmp_path / "text.txt").write_text(
        "They blamed him for losing.\nThe firm was blamed for losing.\nSalt is used for cooking.\n"
    )
    train(tmp_path / "out", method="object-control", corpus=tmp_path / "text.txt")
    assert (tmp_path / "out/object-control.tsv").read_text() == "blame\tfor\t2\n"


def test_the_uses_of_verbs_with_and_without_objects_are_counted(tmp_path):
    (tmp_path / "text.txt").write_text(
        "She sold the van. They sold vans, which were sold again.\nHe coughed. I coughed loudly.\n"
        "We opened a shop, which opened in May.\nI wrote a book.\n"
    )
    train(tmp_path / "out", method="transitivity", corpus=tmp_path / "text.txt")
    shares = dict(map(str.split, (tmp_path / "out/transitivity.tsv").read_text().splitlines()))
    verbs = "sell", "open", "cough", "arrive", "write"
    assert list(map(shares.get, verbs)) == ["1.00", "0.50", "0.00", "0.00", None]


def test_the_verbs_that_stand_alone_are_listed_with_their_objects(tmp_path):
    (tmp_path / "text.txt").write_text(
        "She sang. They are singing. He sang an old song. We sang the song. I sang a hymn.\n"
        "We sold the van that he sold.\n"
    )
    train(tmp_path / "out", method="objects", corpus=tmp_path / "text.txt", min_count=1)
    assert (tmp_path / "out/objects.tsv").read_text() == "sing\tsong\n"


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
