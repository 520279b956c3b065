from math import log

import pytest
from trees import dependency_tree

from ccgcomp.corpus import paths
from ccgcomp.corpus.apt import Apts, path_counts, ppmi
from ccgcomp.corpus.shard import Shard
from ccgcomp.corpus.sparse import window_counts

LEMMAS = ["we", "fold", "white", "clothes", "clean", "shoe", "wear"]
CORPUS = [
    "we/N/2/nsubj fold/V/0/root clean/A/5/amod white/A/5/amod clothes/N/2/dobj",
    "wear/V/0/root white/A/3/amod shoe/N/1/dobj",
    "white/A/2/amod shoe/N/0/root",
]


def shards(folder, *corpora, scheme="spacy"):
    files = [folder / f"{scheme}{number}.npz" for number in range(len(corpora))]
    for file, corpus in zip(files, corpora, strict=True):
        Shard.of([dependency_tree(text, scheme) for text in corpus]).save(file)
    return files


def features(vector):
    cells = (divmod(column, len(LEMMAS)) for column in vector.indices)
    return {
        f"{paths.path_name(p)}:{LEMMAS[w]}": x for (p, w), x in zip(cells, vector.data, strict=True)
    }


@pytest.fixture
def counts(tmp_path):
    return Apts(LEMMAS, path_counts(shards(tmp_path, CORPUS[:1], CORPUS[1:]), LEMMAS))


def test_paths(counts):
    # "clean" is reached by _amod.amod, which cancels.
    assert features(counts.vector("white")) == {
        ":white": 3, ":clean": 1, "_amod:clothes": 1, "_amod:shoe": 2, "_amod._dobj:fold": 1, "_amod._dobj:wear": 1,
    }  # fmt: skip
    assert features(counts.vector("we")) == {":we": 1, "_nsubj:fold": 1, "_nsubj.dobj:clothes": 1}
    assert features(counts.vector("wear")) == {":wear": 1, "dobj:shoe": 1, "dobj.amod:white": 1}


def test_an_offset_adjective_has_a_nouns_features(counts):
    assert features(counts.vector("white", paths.path_named("_amod"))) == {
        "amod:white": 3, "amod:clean": 1, ":clothes": 1, ":shoe": 2, "_dobj:fold": 1, "_dobj:wear": 1,
    }  # fmt: skip


def test_composition(counts):
    amod = paths.path_named("_amod")
    both = features(counts.compose("shoe", "white", amod, "intersection"))
    assert both == {":shoe": 2, "amod:white": 2, "_dobj:wear": 1}
    either = features(counts.compose("shoe", "white", amod))
    assert (either[":shoe"], either["amod:white"], either["_dobj:fold"]) == (4, 5, 1)


def test_ppmi(counts, tmp_path):
    """Of the 4 _amod arcs, 3 are from "white" and 1 from "clean"; 2 go to each noun."""
    (tmp_path / "apt.npz").write_bytes(Apts(LEMMAS, ppmi(counts.weights)).to_bytes())
    weights = Apts.load(tmp_path)
    white, clean = (features(weights.vector(word)) for word in ("white", "clean"))
    assert white["_amod:shoe"] == pytest.approx(log(2 * 4 / (3 * 2)), abs=1e-3)
    assert "_amod:clothes" not in white  # log(1 * 4 / (3 * 2)) < 0
    assert clean["_amod:clothes"] == pytest.approx(log(2), abs=1e-3)
    shifted = Apts(LEMMAS, ppmi(counts.weights, shift=1.5))
    assert features(shifted.vector("clean"))["_amod:clothes"] == pytest.approx(log(2 / 1.5))
    assert "_amod:shoe" not in features(shifted.vector("white"))


def test_both_label_schemes_agree(tmp_path):
    spacy = shards(tmp_path, ["fold/V/0/root shoe/N/1/dobj in/P/1/prep clothes/N/3/pobj"])
    ud = shards(tmp_path, ["fold/V/0/root shoe/N/1/obj in/P/4/case clothes/N/1/obl"], scheme="ud")
    one, other = (path_counts(files, LEMMAS) for files in (spacy, ud))
    assert (one != other).nnz == 0
    assert "nmod:clothes" in features(one[[LEMMAS.index("fold")]])


def test_window_counts(tmp_path):
    counts = window_counts(shards(tmp_path, CORPUS), LEMMAS, 2).toarray()
    assert counts[LEMMAS.index("shoe")].tolist() == [0, 0, 2, 0, 0, 0, 0.5]
    assert (counts == counts.T).all()
