import pytest
import torch

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import train
from ccgcomp_data.trainers.base_vectors import BaseVectors, join
from ccgcomp_data.trainers.wordnet import WordNet

WORDS = [
    "buy",
    "purchase",
    "get",
    "plant",
    "sow",
    "factory",
    "mill",
    "quick",
    "fast",
    "red",
    "cat",
    "dog",
    "run",
    "walk",
    "sing",
    "eat",
]
SYNSETS = {
    "verb": [
        '01 40 v 02 buy 0 purchase 0 001 @ 02 v 0000 01 + 08 00 | get by paying; "buy a dog"',
        "02 40 v 01 get 0 001 ~ 01 v 0000 | come to have",
        "03 35 v 02 plant 0 sow 0 000 | set seeds",
        "04 38 v 02 run 0 walk 0 000 | go on foot",
    ],
    "noun": ["01 06 n 03 plant 0 factory 0 Mill 0 000 | a works", "02 05 n 01 cat 0 000 | a pet"],
    "adj": ["01 00 s 02 quick(a) 0 fast 0 001 & 02 s 0000 | rapid", "02 00 s 01 red 0 000 | hot"],
    "adv": [],
}


@pytest.fixture
def wordnet(tmp_path):
    for name, lines in SYNSETS.items():
        (tmp_path / f"data.{name}").write_text("\n".join(["  1 A licence.", *lines]))
        index = [
            f"{word.lower().partition('(')[0]} {name[0]} 1 0 1 0 {offset}"
            for offset, _, _, count, *rest in map(str.split, lines)
            for word in rest[: 2 * int(count) : 2]
        ]
        (tmp_path / f"index.{name}").write_text("\n".join(index))
    return tmp_path


def test_wordnet_is_read(wordnet):
    database = WordNet(wordnet)
    buy, quick = database.synsets["v", "01"], database.synsets["a", "01"]
    assert (buy.words, buy.pointers) == (["buy", "purchase"], [("@", ("v", "02"))])
    assert buy.definition == ["get", "by", "paying"]
    assert (quick.words, quick.pointers) == (["quick", "fast"], [("&", ("a", "02"))])
    assert database.senses["n", "mill"] == [("n", "01")]
    with pytest.raises(CcgcompError, match="wordnet=FOLDER"):
        WordNet(wordnet / "elsewhere")


def test_wordnet_draws_synonyms_together(wordnet, encoder, tmp_path):
    """Neither source relates any two words here, so only WordNet can."""
    rows = (
        f"{w} {' '.join(map(str, row))}"
        for w, row in zip(WORDS, torch.eye(16).tolist(), strict=True)
    )
    (tmp_path / "vectors.txt").write_text("\n".join(rows))
    (tmp_path / "text.txt").write_text(" ".join(WORDS))
    train(
        tmp_path / "out", method="base-vectors", corpus=tmp_path / "text.txt", wordnet=wordnet,
        encoder=encoder(WORDS), vectors=str(tmp_path / "vectors.txt"), dim=15,
    )  # fmt: skip
    tables = Lexicon.open(tmp_path / "out").tables

    def nearest(name, word):
        table = tables[name]
        cosines = table.whole() @ table.whole()[table.index[word]]
        return table.keys[cosines.argsort()[-2]]

    assert [nearest("vector", word) for word in ("walk", "quick")] == ["run", "fast"]
    assert nearest("vector", "buy") in ("purchase", "get")
    assert nearest("verb_senses", "plant") == "sow"
    assert set(tables["verb_senses"].keys) == {
        "buy",
        "purchase",
        "get",
        "plant",
        "sow",
        "run",
        "walk",
    }


def test_base_vectors_keep_what_either_source_says():
    random = torch.Generator().manual_seed(0)
    sources = [torch.randn(300, size, generator=random) for size in (90, 60)]
    sources[0][1], sources[1][2] = sources[0][0], sources[1][0]
    vectors = join(tuple(sources), BaseVectors(dim=140, encoder_weight=0.5))
    assert set((vectors @ vectors[0]).topk(3).indices.tolist()) == {0, 1, 2}


def test_a_vocabulary_adds_words_beside_those_that_the_sources_liken_them_to(
    wordnet, encoder, tmp_path
):
    old = torch.nn.functional.normalize(torch.randn(16, 8, generator=torch.manual_seed(0)))
    write_tables(tmp_path / "old", {"vector": Dense(WORDS, {"weights": old}).stored_as("int8")})
    rows = [*torch.eye(16).tolist(), *torch.eye(16).tolist()]
    words = [*WORDS, *(f"{word}o" for word in WORDS)]
    lines = (f"{word} {' '.join(map(str, row))}" for word, row in zip(words, rows, strict=True))
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    (tmp_path / "text.txt").write_text("dogo")
    train(
        tmp_path / "new", method="vocabulary", corpus=tmp_path / "text.txt", wordnet=wordnet,
        encoder=encoder(words), vectors=str(tmp_path / "vectors.txt"), lexicon=tmp_path / "old",
    )  # fmt: skip
    before, after = (Lexicon.open(tmp_path / name) for name in ("old", "new"))
    assert torch.equal(after.vectors.whole()[:16], before.vectors.whole())
    assert WORDS[(old @ after.word_vectors(["dogo"])[0]).argmax()] == "dog"


def test_spellings_are_of_one_word(tmp_path):
    synsets = ["01 07 n 02 color 0 colour 0 000 | hue", "02 07 n 01 tour 0 000 | a trip"]
    index = ["color n 1 0 1 0 01", "colour n 1 0 1 0 01", "tour n 1 0 1 0 02"]
    for name in SYNSETS:
        (tmp_path / f"data.{name}").write_text("\n".join(synsets) * (name == "noun"))
        (tmp_path / f"index.{name}").write_text("\n".join(index) * (name == "noun"))
    train(tmp_path / "out", method="spellings", wordnet=tmp_path)
    assert (tmp_path / "out" / "spellings.tsv").read_text() == "colour\tcolor\n"


def test_agency_points_at_animals_and_not_at_things(wordnet, tmp_path):
    train(tmp_path / "out", method="agency", wordnet=wordnet)
    lexicon = Lexicon.open(tmp_path / "out")
    kitten, workshop = lexicon.word_vectors(["kitten", "workshop"])
    assert lexicon.tables["agency"].whole() @ (kitten - workshop) > 1
