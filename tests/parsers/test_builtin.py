import csv
from pathlib import Path

import numpy as np
import pytest
import torch
from toys import assert_close, category

from ccgcomp import Composer
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.decoder import Scores, best_fragments, decode
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.syntax.category import NP, N, S

PARAPHRASES = Path(__file__).with_name("paraphrases.tsv").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def cas():
    return Composer.load("cas")


def parse(text, root=None):
    return load_parser().parse([text], root)[0]


@pytest.mark.parametrize(
    "text",
    [
        "dogs chase cats",
        "cats chase dogs",
        "man bites dog",
        "Man Bites Dog",
        "A sued B",
        "B sued A",
    ],
)
def test_bare_sentences(cas, text):
    composition = cas.compose(text)
    subject, verb, obj = (token.lemma for token in composition.tokens)
    assert composition.relations == [(verb, "subject", subject), (verb, "object", obj)]


@pytest.mark.parametrize("text", ["table tennis match", "white clothes", "a man riding a horse"])
def test_noun_phrases(text):
    assert parse(text).category in (N, NP)


def assert_same(cas, first, second):
    a, b = cas.compose(first), cas.compose(second)
    assert a.relations == b.relations != []
    assert_close(a.vector, b.vector, 1e-4)


@pytest.mark.parametrize("line", PARAPHRASES)
def test_paraphrases(cas, line):
    assert_same(cas, *line.split("\t"))


def test_the_shared_constructions(cas, shared_data):
    with (shared_data.parent / "cases/constructions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    default, scores = Composer.load(), {"close": [], "apart": [], "same": []}
    for row in rows:
        scores[row["relation"]].append(default.similarity(row["first"], row["second"]))
        if row["relation"] == "same":
            assert_same(cas, row["first"], row["second"])
    assert min(scores["close"]) > max(scores["apart"])


def test_a_parse_does_not_depend_on_its_batch():
    texts = [text for line in PARAPHRASES for text in line.split("\t")]
    assert load_parser().parse(texts) == [parse(text) for text in texts]


@pytest.mark.parametrize("text", ["Company A sued Company B", "Party A sued Party B."])
def test_a_letter_may_name_a_party(text):
    assert {("sue", "subject", "a"), ("sue", "object", "b")} < set(
        Composer.load().compose(text).relations
    )


def test_a_plural_and_a_verb_are_a_sentence():
    parses = [
        parse(text).category.bare for text in ("dogs bark", "bees buzz", "arms dealer", "sales tax")
    ]
    assert parses == [S, S, N, N]


@pytest.mark.xfail(strict=True, reason='the parser puts "chase cats" in apposition to "dogs"')
def test_a_corrected_compound_is_a_noun():
    assert parse("dogs chase|N/N cats").category is N


def test_users_can_correct_a_parse():
    assert parse(r"table tennis|(S\NP)/NP match").category.bare is S
    assert parse("dogs chase|N/N cats.").text == "dogs chase cats ."
    assert parse("dogs chase|N/N cats").category in (N, NP)
    assert parse("white clothes", NP).category is NP
    assert parse("table tennis match", category("S[dcl]")).category is category("S[dcl]")
    unseen = r"((S[dcl]\NP)\NP)\NP"
    assert parse(f"they|NP it|NP him|NP gave|{unseen}").leaves()[-1].category is category(unseen)
    assert parse("this|that").text == "this|that"
    assert "not closed" in str(parse(r"dogs chase|((S\NP)/NP cats"))


def test_nbest_is_in_order_and_distinct():
    (parses,) = load_parser().nbest(["I saw the man with a telescope"], 4)
    assert len({parse.derivation for parse in parses}) == 4
    assert [p.score for p in parses] == sorted((p.score for p in parses), reverse=True)
    assert parses[0].score < 0


def test_fragments_and_sequences(cas):
    broken = cas.compose(r"dogs|NP chase|(S\NP)/NP cats|NP of|PP/PP")
    assert broken.fallback
    assert ("chase", "object", "cat") in broken.relations
    both = cas.compose("Dogs chase cats. Children play ball.")
    assert not both.fallback
    assert_close(both.vector, cas.encode(["Dogs chase cats.", "Children play ball."]).sum(0))


@pytest.mark.parametrize(
    "text", ["and " * 600, "the dog that " * 70, "( , " * 100, "😀 \x00 \ud800 é"]
)
def test_any_text_has_a_vector(cas, text):
    vector = cas.encode(text)
    assert np.isfinite(vector).all() and vector.any()


@pytest.mark.parametrize(
    ("text", "error"),
    [(" \n\u200b", CcgcompError), ("a " * 200_000, LimitError), ("!" * 5000, LimitError)],
)
def test_what_is_refused(cas, text, error):
    with pytest.raises(error):
        cas.encode(text)


def test_the_search_is_bounded_on_flat_scores():
    categories = load_parser().supertagger.categories
    flat = Scores(
        ["w"] * 60, np.zeros((60, len(categories)), np.float32), np.zeros((60, 61), np.float32)
    )
    (parses,) = decode([flat], categories)
    assert (parses[0].derivation if parses else best_fragments(flat, categories)).size == 60


@pytest.mark.parametrize(
    ("word", "name", "expected"),
    [
        ("leaves", "N", "leaf"),
        ("leaves", "TV", "leave"),
        ("Children", "N", "child"),
        ("saw", "N", "saw"),
        ("saw", "TV", "see"),
        ("n’t", "ADV", "not"),
        ("wo", "AUX", "will"),
        ("'s", r"(NP/N)\NP", "'s"),
        ("blorfs", "N", "blorf"),
        ("Athens", "N", "athens"),
        ("bigger", "N/N", "big"),
        ("Separatists", "N", "separatist"),
        ("co-founded", "TV", "co-found"),
        ("sub-tenants", "N", "sub-tenant"),
        ("well-known", "N/N", "well-known"),
        ("am", "N", "am"),
        ("am", "TV", "be"),
    ],
)
def test_lemmas(word, name, expected):
    assert lemma(word, category(name)) == expected


def depccg_model(folder, biases):
    """Save a model whose weights are zero but for a bias for each category, and name its parser."""
    from depccg.torch_supertagger import EnglishModel

    sizes = dict.fromkeys(["word_dim", "afix_dim", "hidden_dim", "dep_dim", "nlayers"], 2)
    config = {
        **sizes,
        **dict.fromkeys(["n_words", "n_prefixes", "n_suffixes"], 3),
        "targets": {name: column for column, name in enumerate(biases)},
    }
    weights = {name: torch.zeros_like(t) for name, t in EnglishModel(config).state_dict().items()}
    weights["biaffine_tag.bias"] = torch.tensor(list(biases.values()))
    folder.mkdir(exist_ok=True)
    torch.save(
        {"language": "en", "config": config, "state_dict": weights}, folder / "tagger_model.pt"
    )
    for name in ("words", "prefixes", "suffixes"):
        (folder / f"{name}.txt").write_text("*UNKNOWN* 1\n*START* 1\n*END* 1\n")
    return f"depccg:{folder}"


def test_a_depccg_model_folder(tmp_path):
    """The words' categories must come from the grammar."""
    parser = depccg_model(tmp_path, {"N": 1.0, r"(S[dcl]\NP)/NP": 0.0, "NP[nb]/N": -1.0})
    composition = Composer.load(parser=parser).compose("dogs chase cats")
    assert composition.relations == [("chase", "subject", "dog"), ("chase", "object", "cat")]


def test_a_depccg_model_keeps_to_its_tag_dictionary(tmp_path):
    """depccg's dictionary denies "the" the first category, and has no entry for "zorblax"."""
    parser = load_parser(depccg_model(tmp_path, {"(N/N)/PP": 2.0, "NP[nb]/N": 0.0, "N": -1.0}))
    (scores,) = parser.supertagger.scores([["the", "zorblax"]])
    column = parser.supertagger.categories.index(category("(N/N)/PP"))
    assert list(scores.tags[:, column] == -np.inf) == [True, False]
    assert repr(parser.parse(["the zorblax"])[0]) == "{NP[nb] the|NP[nb]/N zorblax|N}"


@pytest.mark.parametrize(("name", "modifier"), [("my_rebank", r"N\N"), ("mine", r"NP\NP")])
def test_a_rebank_model_makes_a_participle_modify_a_noun(tmp_path, name, modifier):
    parser = depccg_model(tmp_path / name, {"N": 0.0, r"S[pss]\NP": 0.0})
    composition = Composer.load(parser=parser).compose(r"dogs|N chased|S[pss]\NP")
    assert f"{{{modifier} chased|" in repr(composition.derivation)
    assert composition.relations == [("chase", "object", "dog")]


def test_missing_models_say_how_to_get_them(tmp_path, monkeypatch):
    monkeypatch.setattr("depccg.instance_models.MODEL_DIRECTORY", tmp_path)
    for name, hint in (
        ("depccg", "depccg_en download"),
        ("spacy:en_core_web_no", "spacy download"),
        ("x", "builtin"),
    ):
        with pytest.raises(CcgcompError, match=hint):
            load_parser(name)
