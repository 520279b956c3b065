import bz2
import gzip
import json
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from trees import CONSTRUCTIONS, conllu, dependency_tree

from ccgcomp.corpus import annotators
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import TRANSITIVE, category_named, frames
from ccgcomp.corpus.readers import chunks
from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError

TEXT = [
    "The dog chased the cat.",
    "The ball was kicked by a girl.",
    "A man who sells fish laughed.",
]
TRIPLES = {("chase", "cat", "dog"): 1, ("kick", "ball", "girl"): 1, ("sell", "fish", "man"): 1}


@pytest.fixture(autouse=True)
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "cache"))


def words_of(shard, category):
    lemmas = [*shard.lemmas.tolist(), "-"]
    return {tuple(lemmas[index] for index in row) for row in frames(shard, category)}


def counted(shards):
    counts = Counts.of(shards, TRANSITIVE)
    lemmas = [*counts.lemmas, "-"]
    return {
        tuple(lemmas[i] for i in row): n for row, n in zip(counts.rows, counts.counts, strict=True)
    }


@pytest.mark.parametrize("name", CONSTRUCTIONS)
@pytest.mark.parametrize("scheme", ["spacy", "ud"])
def test_arguments_are_recovered(name, scheme):
    tree = dependency_tree(CONSTRUCTIONS[name][scheme == "ud"], scheme)
    recovered = words_of(Shard.of([dependency_tree("so/A/0/root", scheme), tree]), TRANSITIVE)
    assert {f"{verb} {subject} {obj}" for verb, obj, subject in recovered} == CONSTRUCTIONS[name][2]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("adjective", {("old", "man")}),
        ("intransitive", {("sleep", "dog")}),
        ("ditransitive", {("give", "dog", "bone", "man")}),
        ("preposition", {("of", "ham", "bone")}),
        ("NP/N", {("the", "man")}),
        ("adverb", {("hard", "try")}),
        ("control", {("try", "rest")}),
        ("verb-preposition", {("on", "rug", "rest")}),
        (r"(S[to]\NP)/(S[b]\NP)", {("to", "rest")}),
    ],
)
def test_frames_of_other_categories(name, expected):
    trees = (
        "the/D/3/det old/A/3/amod man/N/4/nsubj give/V/0/root dog/N/4/dative bone/N/4/dobj of/P/6/prep ham/N/7/pobj",
        "dog/N/2/nsubj sleep/V/0/root",
        "try/VB/0/root hard/R/1/advmod to/TO/4/aux rest/VB/1/xcomp on/P/4/prep rug/N/5/pobj",
    )
    assert words_of(Shard.of(list(map(dependency_tree, trees))), category_named(name)) == expected


@pytest.mark.parametrize("parser", ["spacy", "builtin"])
def test_every_kind_of_file_gives_the_same_counts(tmp_path, spacy_pipeline, parser):
    plain = "\n".join(TEXT).encode()
    files = {
        "a.txt": b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n\r\n"),
        "b.TXT.gz": gzip.compress(plain),
        "c.jsonl.bz2": bz2.compress(
            "\n".join(json.dumps({"id": 1, "text": t}) for t in TEXT).encode()
        ),
        "notes.md": b"Mice eat cheese.",
    }
    (tmp_path / "corpus" / "deep").mkdir(parents=True)
    for name, data in files.items():
        (tmp_path / "corpus" / "deep" / name).write_bytes(data)
    assert counted(extract([tmp_path / "corpus"], parser)) == dict.fromkeys(TRIPLES, 3)


def test_workers_do_not_run_the_callers_script_again(tmp_path):
    path = tmp_path / "trees.conllu"
    path.write_text(conllu(*(dependency_tree(case[1]) for case in CONSTRUCTIONS.values())))
    (tmp_path / "script.py").write_text(
        "from pathlib import Path\nfrom ccgcomp.corpus.extraction import extract\nprint('once')\n"
        "assert len(extract([Path('trees.conllu')], workers=2, chunk_size=200)) > 2\n"
    )
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout) == (0, b"once\n")


def test_a_second_run_parses_only_what_is_missing(tmp_path, monkeypatch):
    path = tmp_path / "trees.conllu"
    path.write_text(conllu(*(dependency_tree(case[1]) for case in CONSTRUCTIONS.values())))
    shards = extract([path], "builtin", workers=2, chunk_size=200)
    whole = counted(shards)
    assert whole == counted(extract([path], "builtin"))
    shards[2].unlink()
    parsed, annotate = [], annotators.annotate
    monkeypatch.setattr(
        annotators, "annotate", lambda *given: parsed.append(given) or annotate(*given)
    )
    assert counted(extract([path], "builtin", chunk_size=200)) == whole
    assert len(parsed) == 1 < len(shards)
    Counts.of(shards, TRANSITIVE).save(tmp_path / "c.npz")
    assert np.array_equal(Counts.load(tmp_path / "c.npz").rows, Counts.of(shards, TRANSITIVE).rows)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "é".encode("utf-16"), "not UTF-8"),
        ("a.txt.gz", gzip.compress(b"words " * 99, mtime=0)[:-12], "cannot be read"),
        ("a.jsonl", b'{"text": "a"}\n{"body": "b"}', "a.jsonl:2: not a JSON object"),
        ("a.conllu", b"1\tword\n", "a.conllu:1: "),
        ("a.txt", b" \n\n", "no text"),
    ],
)
def test_bad_corpora(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CcgcompError, match=message):
        extract([tmp_path / name], "builtin")


def test_one_long_line_is_cut_between_words(tmp_path):
    text = "One two three. " * 5000 + "four " * 9000
    (tmp_path / "a.txt").write_text(text)
    lines = [line for chunk in chunks(tmp_path / "a.txt", 30_000) for line in chunk.lines]
    assert " ".join(lines) == text.strip()
    assert max(map(len, lines)) <= 20_000


@pytest.mark.parametrize("kill", [False, True])
def test_a_cluster_gives_the_local_counts(tmp_path, monkeypatch, spacy_pipeline, kill):
    from distributed import Client, LocalCluster

    path = tmp_path / "corpus.txt"
    path.write_text("".join(f"{' '.join(TEXT)} It is day {day}.\n" for day in range(600)))
    local = counted(extract([path], "spacy", workers=1, chunk_size=2000))
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "other"))
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        saved_before_kill = []

        def kill_midway():
            while not (saved := list(tmp_path.glob("other/trees/*.npz"))):
                time.sleep(0.01)
            workers[0].kill()
            saved_before_kill.extend(saved)

        try:
            client.wait_for_workers(2, timeout=120)
            if kill:
                threading.Thread(target=kill_midway, daemon=True).start()
            shards = extract([path], "spacy", cluster=cluster.scheduler_address, chunk_size=2000)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert counted(shards) == local == dict.fromkeys(TRIPLES, 600)
    assert not kill or 0 < len(saved_before_kill) < len(shards)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("adverb", [["quickly", "ran"]]), ("NP/N", [["The", "dog"], ["a", "ball"]])],
)
def test_the_builtin_parser_gives_the_words_of_any_category(tmp_path, name, expected):
    (tmp_path / "a.txt").write_text("The dog ran very quickly. She kicked a ball.")
    shard = Shard.load(*extract([tmp_path / "a.txt"], "builtin"))
    words = shard.words.tolist()
    assert [[words[i] for i in row] for row in frames(shard, category_named(name))] == expected
