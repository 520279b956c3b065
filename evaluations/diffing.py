"""What `diff` finds and invents among real revisions planted in a long document, and its cost."""

import gc
import gzip
import random
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click

from ccgcomp import Composer
from ccgcomp.comparison.documents.changes import HARMLESS, Change
from evaluations import _harness, _texts
from evaluations._harness import T, report


class Drafts(NamedTuple):
    old: str
    new: str
    planted: list[tuple[str, str, str]]
    """What was done (`revised`, `deleted`, `added` or `moved`), to which text, and the result."""


def drafts(
    sentences: list[str], revisions: list[tuple[str, str]], words: int, edits: int
) -> Drafts:
    """Plant edits in paragraphs of sentences. Deletions, additions and moves are a tenth each."""
    chance, pool = random.Random(0), iter(sentences)
    old: list[list[str]] = []
    while words > 0:
        old.append([next(pool) for _ in range(chance.randint(2, 6))])
        words -= sum(len(sentence.split()) for sentence in old[-1])
    new, planted, moved = [list(paragraph) for paragraph in old], [], []
    chosen = zip(
        chance.sample(range(len(old)), edits), chance.sample(revisions, edits), strict=True
    )
    for count, (at, (before, after)) in enumerate(chosen):
        kind = ["deleted", "added", "moved", *["revised"] * 7][count % 10]
        if kind == "moved":
            before = after = " ".join(old[at])
            moved.append(new[at])
            new[at] = []
        else:
            before, after = before * (kind != "added"), after * (kind != "deleted")
            place = chance.randint(0, len(old[at]))
            old[at].insert(place, before)
            new[at].insert(place, after)
        planted.append((kind, before, after))
    for paragraph in moved:
        new.insert(chance.randint(0, len(new)), paragraph)
    first, second = (
        "\n\n".join(" ".join(filter(None, p)) for p in side if p) for side in (old, new)
    )
    return Drafts(first, second, planted)


def scored(made: Drafts, changes: list[Change]) -> Counter[str]:
    """Count each kind of planted edit by its gravest status, and the changes that none explains."""
    counts, explained = Counter[str](), set[int]()
    for kind, before, after in made.planted:
        spans = [
            (at := side.find(text), at + len(text))
            for side, text in ((made.old, before), (made.new, after))
        ]
        found = [
            index
            for index, change in enumerate(changes)
            for passage, (start, end) in zip((change.old, change.new), spans, strict=True)
            if passage and passage.start < end and start < passage.end
        ]
        statuses = sorted(
            {changes[index].status for index in found}, key=lambda s: (s in HARMLESS, s)
        )
        counts[f"{kind} as {statuses[0] if statuses else 'nothing'}"] += 1
        counts["found"] += bool(statuses) and (kind == "moved") == (statuses[0] in HARMLESS)
        explained.update(found if kind != "moved" else ())
    counts["invented"] = sum(
        c.status != "moved" for i, c in enumerate(changes) if i not in explained
    )
    return counts


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    gc.collect()
    start = time.process_time()
    return work(), time.process_time() - start


def _megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def material(data_dir: Path) -> tuple[list[str], list[tuple[str, str]]]:
    """Return whole sentences of news and textbooks, and a revision of each of some sentences."""
    sentences = dict.fromkeys(_texts.news(data_dir) + _texts.textbooks(data_dir))
    with gzip.open(data_dir / "inference/revisions.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1:]
    revisions = {
        first[:25]: (first, second) for first, second in rows if first[-1] == second[-1] == "."
    }
    return [each for each in sentences if each[0].isupper() and each[-1] == "."], [
        *revisions.values()
    ]


@click.command()
@_harness.data_dir
@click.option("--memory", is_flag=True, help="Also trace memory, which is slow.")
def main(data_dir: Path, memory: bool) -> None:
    """Times are processor time."""
    composer, (sentences, revisions) = Composer.load(device="cpu"), material(data_dir)
    composer.diff(*drafts(sentences[::-1], revisions[::4], 20_000, 150)[:2])  # to warm up

    def reading(text: str) -> float:
        own = [each for paragraph in text.split("\n\n") for each in _texts.split(paragraph)]
        return _timed(partial(composer.encode, own))[1]

    long = drafts(sentences, revisions[1::2], 500_000, 1000)
    short = [
        drafts(sentences[n * 3000 :], revisions[2 + 4 * n :: 20], 50_000, 100) for n in range(5)
    ]
    times = [
        (_timed(partial(composer.diff, each.old, each.new))[1], reading(each.old)) for each in short
    ]
    diffing, encoding = map(fmean, zip(*times, strict=True))
    changes, seconds = _timed(partial(composer.diff, long.old, long.new))
    unrelated = _timed(partial(composer.diff, short[0].old, short[-1].old))[1]

    counts = scored(long, changes)
    report("of 1,000 planted edits, found", f"{counts.pop('found') / 1000:.3f}", ".97")
    report("changes in untouched or moved text", str(counts.pop("invented")), "0")
    for name, count in sorted(counts.items()):
        report(f"  {name}", str(count))
    report(
        f"50,000 words with 100 edits ({diffing:.1f} s), over `encode`",
        f"{diffing / encoding:.2f}",
        "0.5",
    )
    report("ten times both, in time", f"{seconds / diffing:.1f}", "12")
    report("two unrelated documents, over `encode` of both", f"{unrelated / encoding / 2:.2f}", "1")
    if memory:
        small, large = (_megabytes(partial(composer.diff, *each[:2])) for each in (short[0], long))
        report(f"ten times both, in memory ({large:.0f} MB)", f"{large / small:.1f}", "12")


if __name__ == "__main__":
    main()
