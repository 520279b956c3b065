import json
import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from toys import assert_close

from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import LexiconError, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, LowRank, SharedFactor
from ccgcomp.lexicon.vector_files import read_vectors, write_word2vec

KEYS = ["dog", "café", "new york"]


def normal(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed + sum(shape)))


def vectors(seed=0):
    return Dense(KEYS, {"weights": normal(3, 4, seed=seed)})


def cubes():
    low = {f"axis{axis}": normal(3, 2, size) for axis, size in enumerate((4, 5, 6))}
    shared = {f"axis{axis}": normal(2, size) for axis, size in enumerate((4, 5, 6))}
    weights = normal(3, 2)
    whole = normal(3, 4, 5, 6)
    return [
        (Dense(KEYS, {"weights": whole}), whole),
        (LowRank(KEYS, low), np.einsum("nri,nrj,nrk->nijk", *low.values())),
        (
            SharedFactor(KEYS, {**shared, "weights": weights}),
            np.einsum("nr,ri,rj,rk->nijk", weights, *shared.values()),
        ),
    ]


@pytest.mark.parametrize(("table", "whole"), cubes())
@pytest.mark.parametrize(
    ("precision", "error"), [("float32", 1e-5), ("float16", 3e-3), ("int8", 3e-2)]
)
def test_every_form_and_precision_is_the_same_tensor(tmp_path, table, whole, precision, error):
    write_tables(tmp_path, {"vector": vectors(), "cube": table.stored_as(precision)})
    saved = Lexicon.open(tmp_path).tables["cube"]
    rows, first, second = torch.tensor([2, 0, 2]), normal(3, 6), normal(3, 5)
    assert saved.keys == KEYS
    assert_close(saved.dense(rows), np.asarray(whole)[rows], error)
    assert_close(
        saved(rows, first, second),
        np.einsum("nijk,nk,nj->ni", np.asarray(whole)[rows], first, second),
        error,
    )


def test_an_extension_stands_alone_and_leaves_other_tables_whole(tmp_path):
    base, mine = tmp_path / "base", tmp_path / "mine"
    write_tables(base, {"vector": vectors(), "a": vectors(1)})
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: write_tables(mine, {f"t{n}": vectors(n)}, base), range(6)))
    write_tables(mine, {"t0": vectors(9)}, base)
    base.rename(tmp_path / "gone")
    tables = Lexicon.open(mine).tables
    assert len(tables) == len(list(mine.glob("*.safetensors"))) == 8
    assert_close(tables["t0"].dense(torch.arange(3)), normal(3, 4, seed=9).numpy())


def test_tables_are_refused_beside_other_base_vectors(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    write_tables(one, {"vector": vectors(), "a": vectors(1)})
    write_tables(other, {"vector": vectors(2)})
    for arguments in (({"b": vectors(3)}, other), ({"vector": vectors(2)},)):
        with pytest.raises(LexiconError, match="other base vectors"):
            write_tables(one, *arguments)
    manifest = json.loads((one / "manifest.json").read_text())
    manifest["tables"]["a"]["base"] = "0" * 64
    (one / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(LexiconError, match="'a' was trained against other"):
        Lexicon.open(one)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_failed_write_leaves_the_lexicon_as_it_was(tmp_path, monkeypatch, failure, writes):
    write_tables(tmp_path, {"vector": vectors(), "a": vectors(1)})
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    allowed = iter(range(writes))

    def fsync(_):
        if next(allowed, None) is None:
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(type(failure)):
        write_tables(tmp_path, {"a": vectors(2), "b": vectors(3)}, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("vector*", lambda data: data[:-9], "vector.*damaged or cut short"),
        ("vector*", lambda data: data[:-60] + b"\0\0\0" + data[-57:], "damaged"),
        ("manifest*", lambda data: data[:-9], "manifest.json is damaged"),
        (
            "manifest*",
            lambda data: data.replace(b'"format": 1', b'"format": 2'),
            "format 2.*upgrade",
        ),
        ("manifest*", lambda data: data.replace(b'"file": "', b'"file": "../'), "damaged"),
    ],
)
def test_a_bad_lexicon_is_refused_by_name(tmp_path, pattern, damage, message):
    write_tables(tmp_path, {"vector": vectors()})
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(LexiconError, match=message):
        Lexicon.open(tmp_path)


def test_nothing_is_written_to_the_shipped_lexicon_and_no_nan_anywhere(tmp_path):
    with pytest.raises(LexiconError, match="never written"):
        write_tables(shipped_lexicon(), {"a": vectors()}, shipped_lexicon())
    with pytest.raises(LexiconError, match="not finite"):
        write_tables(tmp_path, {"vector": Dense(["a"], {"weights": torch.tensor([[torch.nan]])})})


def test_look_up_and_unknown_words():
    lexicon = Lexicon({"vector": Dense(["cafe", "dog"], {"weights": normal(2, 200)})})
    assert [lexicon.find("vector", word) for word in ("DOG", "Café", "cat")] == [1, 0, None]
    names = torch.nn.functional.normalize(
        lexicon.unknown(["Zelinka", "zelinka", "Zelinkas", "Obuya"])
    )
    same, near, far = (names[1:] @ names[0]).tolist()
    assert same == pytest.approx(1) and 0.15 < near < 0.8 and abs(far) < 0.25


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_gensim_and_ccgcomp_read_each_other(tmp_path, name):
    from gensim.models import KeyedVectors

    path, is_binary = tmp_path / name, name.endswith("bin")
    with path.open("wb") as file:
        write_word2vec(vectors(), file, binary=is_binary)
    theirs = KeyedVectors.load_word2vec_format(path, binary=is_binary)
    theirs.save_word2vec_format(path, binary=is_binary)
    ours = read_vectors(str(path))
    assert ours.keys == ["dog", "café", "new_york"]
    assert torch.equal(ours.dense(torch.arange(3)), normal(3, 4))


def test_spacy_vectors(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    for word, vector in zip(KEYS, normal(3, 4).numpy(), strict=True):
        pipeline.vocab.set_vector(word, vector)
    pipeline.to_disk(tmp_path)
    table = read_vectors(f"spacy:{tmp_path}")
    assert torch.equal(table.dense(torch.tensor([table.index[key] for key in KEYS])), normal(3, 4))


@pytest.mark.parametrize("word", ["café", "Café", "Zéphyrine"])
def test_an_accent_may_follow_its_letter(word):
    one, other = Lexicon.open().word_vectors([word, unicodedata.normalize("NFD", word)])
    assert torch.equal(one, other)
