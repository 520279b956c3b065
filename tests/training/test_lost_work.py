"""A resume takes only its own run's work, and an output ends as its lexicon plus what was trained."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from stand_in import stand_in_gpu

from ccgcomp.corpus.apt import Apts
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import fitting, train

CODE = {"method": "code", "epochs": 1, "relations": "amod"}
MAP = {"category": "verb", "predict": "object|subject", "epochs": 2}


def checksums(folder):
    tables = json.loads((folder / "manifest.json").read_text())["tables"]
    return {name: listing["checksum"] for name, listing in tables.items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def interrupted(after=1):
    """Stops a run once it has saved so many checkpoints."""
    save, saved = fitting._Checkpoint.save, []

    def save_then_stop(*given):
        saved.append(save(*given))
        if len(saved) == after:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting._Checkpoint, "save", save_then_stop)
        yield


@pytest.fixture(scope="module")
def halves(corpus, tmp_path_factory):
    """Two corpora with the same trees in different orders, so that no size tells them apart."""
    trees, folder = corpus.read_text().split("\n\n")[:300], tmp_path_factory.mktemp("halves")
    for name, order in (("p", 1), ("q", -1)):
        (folder / f"{name}.conllu").write_text("\n\n".join(trees[::order]) + "\n\n")
    return folder / "p.conllu", folder / "q.conllu"


def test_a_resume_names_what_differs_and_changes_nothing(tmp_path, halves, nouns):
    vectors = Lexicon.open(nouns).vectors
    write_tables(tmp_path / "other", {"vector": Dense(vectors.keys, {"weights": -vectors.whole()})})
    run = {"corpus": halves[0], "lexicon": nouns, "words": ["eat", "write"], **MAP}
    run["device"] = "cpu"
    with interrupted():
        train(tmp_path / "out", **run)
    before = contents(tmp_path / "out")
    for change, named in (
        ({"lexicon": tmp_path / "other"}, "the base vectors"),
        ({"corpus": halves[1]}, "corpus"),
        ({"words": ["eat", "drive"]}, "words"),
        ({"epochs": 3}, "epochs, which was 2 and is now 3"),
        ({"negatives": 3}, "negatives, which was unset and is now 3"),
    ):
        with pytest.raises(CcgcompError, match=f"differs in {named}"):
            train(tmp_path / "out", **run | change, resume=True)
    with stand_in_gpu(), pytest.raises(CcgcompError, match="device, which was cpu and is now cuda"):
        train(tmp_path / "out", **run | {"device": "cuda"}, resume=True)
    assert contents(tmp_path / "out") == before
    moved = shutil.copy(halves[0], tmp_path / "moved.conllu")
    train(tmp_path / "out", **run | {"corpus": moved, "epochs": "2"}, resume=True)
    assert not (tmp_path / "out/.checkpoints").exists()


@pytest.mark.parametrize("method", [{"category": "noun"}, {"method": "glove"}])
def test_the_order_of_the_corpus_changes_nothing(tmp_path, halves, method, caplog):
    caplog.set_level("INFO")
    train(tmp_path / "whole", corpus=halves, dim=4, epochs=2, **method)
    with interrupted():
        train(tmp_path / "resumed", corpus=halves, dim=4, epochs=2, **method)
    train(tmp_path / "resumed", corpus=halves[::-1], dim=4, epochs=2, resume=True, **method)
    assert "resuming after epoch 1" in caplog.text
    assert checksums(tmp_path / "resumed") == checksums(tmp_path / "whole")


@pytest.mark.parametrize("contexts", ["fixed", "trainable"])
@pytest.mark.parametrize("method", ["skipgram", "code"])
def test_a_model_resumes_to_the_same_tables(tmp_path, halves, nouns, method, contexts, caplog):
    caplog.set_level("INFO")
    run = {"model": Path(__file__).parents[2] / "examples/two-maps.ccg", "method": method}
    run |= {"corpus": halves[0], "lexicon": nouns, "epochs": 2, "contexts": contexts}
    train(tmp_path / "whole", **run)
    with interrupted():
        train(tmp_path / "resumed", **run)
    train(tmp_path / "resumed", **run, resume=True)
    assert "resuming after epoch 1" in caplog.text
    assert checksums(tmp_path / "resumed") == checksums(tmp_path / "whole") != checksums(nouns)


def test_ties_in_frequency_do_not_follow_first_appearance(tmp_path, halves):
    for path in halves:
        train(tmp_path / path.stem, corpus=path, method="glove", dim=2, epochs=1)
    assert Lexicon.open(tmp_path / "p").vectors.keys == Lexicon.open(tmp_path / "q").vectors.keys


def recipe(folder, *steps):
    lines = ("[[steps]]\n" + "".join(f"{k} = {v!r}\n" for k, v in s.items()) for s in steps)
    (folder / "recipe.toml").write_text("".join(lines))
    return folder / "recipe.toml"


def test_a_finished_step_is_kept_only_if_it_is_this_runs(tmp_path, halves, caplog):
    caplog.set_level("INFO")
    steps = {"method": "glove", "dim": 4, "epochs": 1}, MAP
    run = {"corpus": halves[0], "recipe": recipe(tmp_path, *steps)}
    train(tmp_path / "whole", **run)
    with interrupted(after=2):
        train(tmp_path / "out", **run)
    with pytest.raises(CcgcompError, match="differs in corpus"):
        train(tmp_path / "out", **run | {"corpus": halves[1]}, resume=True)
    shutil.copytree(tmp_path / "out", tmp_path / "emptied", ignore=shutil.ignore_patterns("*.json"))
    with pytest.raises(CcgcompError, match=r"has changed since .* in vector"):
        train(tmp_path / "emptied", **run, resume=True)
    caplog.clear()
    train(tmp_path / "out", **run, resume=True)
    assert "glove" not in caplog.text
    assert checksums(tmp_path / "out") == checksums(tmp_path / "whole")


def test_a_step_equal_to_an_earlier_one_is_run(tmp_path, halves, nouns):
    steps = MAP, MAP | {"epochs": 1}, MAP
    train(tmp_path, corpus=halves[0], lexicon=nouns, recipe=recipe(tmp_path, *steps))
    assert Lexicon.open(tmp_path).tables["from_subject"].provenance["settings"]["epochs"] == 2


@pytest.mark.parametrize("other", [{"seed": 1}, {"predict": "object", "resume": True}])
def test_a_finished_run_leaves_other_runs_checkpoints(tmp_path, halves, nouns, other):
    run = {"corpus": halves[0], "lexicon": nouns, **MAP}
    with interrupted():
        train(tmp_path, **run)
    before = contents(tmp_path / ".checkpoints")
    train(tmp_path, **run | other)
    assert contents(tmp_path / ".checkpoints") == before


def test_a_refused_run_leaves_no_folder(tmp_path):
    with pytest.raises(CcgcompError, match="takes no --words"):
        train(tmp_path / "out", method="base-vectors", words=["dog"])
    with pytest.raises(CcgcompError, match="give a --corpus"):
        train(tmp_path / "out", category="noun")
    assert not any(tmp_path.iterdir())


def test_an_existing_output_gets_the_lexicons_tables_or_says_why_not(
    tmp_path, halves, nouns, caplog
):
    lexicon, output = tmp_path / "lexicon", tmp_path / "output"
    one, two = (Dense(["eat"], {"weights": torch.full((1, 16), n)}) for n in (1.0, 2.0))
    write_tables(lexicon, {"both": one, "theirs": one}, nouns)
    write_tables(output, {"both": two, "own": two}, nouns)
    with pytest.raises(CcgcompError, match="has its own both, in the way"):
        train(output, corpus=halves[0], lexicon=lexicon, **MAP)
    assert "held-out" not in caplog.text
    train(output, corpus=halves[0], lexicon=lexicon, table="both", **MAP)
    assert checksums(output)["theirs"] == checksums(lexicon)["theirs"]
    assert "also keeps its own own" in caplog.text


def test_apts_follow_their_offsets(tmp_path, halves, corpus, nouns):
    first, second = tmp_path / "first", tmp_path / "second"
    train(first, corpus=halves[0], lexicon=nouns, **CODE)
    train(second, corpus=halves[0], lexicon=first, **MAP)
    assert (Apts.load(second).weights != Apts.load(first).weights).nnz == 0
    train(second, corpus=corpus, lexicon=second, keep_apts=False, **CODE)
    train(tmp_path / "third", corpus=corpus, lexicon=first, keep_apts=False, **CODE)
    assert [path.parent for path in tmp_path.rglob("apt.npz")] == [first]


def test_a_write_deletes_no_file_that_it_did_not_make(tmp_path, nouns):
    for name in ("model.0123456789abcdef.safetensors", ".partial"):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    for number in (1.0, 2.0):
        write_tables(tmp_path, {"model": Dense([""], {"weights": torch.tensor([[number]])})}, nouns)
    assert contents(tmp_path).items() > before.items()
    assert len(list(tmp_path.glob("model.*"))) == 2


def test_a_classifier_is_not_replaced_by_one_of_other_labels(tmp_path, nouns):
    def classify(*labels):
        (tmp_path / "data.csv").write_text(
            "text,label\ndogs eat,{}\nmen write,{}\n".format(*labels)
        )
        run = {"model": "additive", "method": "classify", "epochs": 1, "held_out": 0}
        train(tmp_path / "out", lexicon=nouns, data=tmp_path / "data.csv", **run)

    classify("good", "bad")
    classify("bad", "good")
    before = contents(tmp_path / "out")
    with pytest.raises(CcgcompError, match=r"other labels \(bad, good\)"):
        classify("food", "work")
    assert contents(tmp_path / "out") == before


def test_a_cache_that_cannot_be_written_loses_only_time(tmp_path, halves, monkeypatch, cli):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "cache"))
    train(tmp_path / "out", category="noun", corpus=halves[0], epochs=1, dim=8, min_count=1)
    assert Lexicon.open(tmp_path / "out").dim == 8
    (tmp_path / "lines.txt").write_text("owls hunt\ndogs bark\n")
    found = cli("search", "dogs bark", "--in", tmp_path / "lines.txt", "--by-vector", "-n", 1)
    assert found.stdout.split()[1:] == ["2", "dogs", "bark"]
