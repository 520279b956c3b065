"""Text to vector: its speed beside a small sentence encoder, and its memory on a long file."""

import resource
import subprocess
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

from ccgcomp.corpus.readers import chunks
from evaluations import _texts
from evaluations._harness import data_dir, peak_megabytes, report, timed

_WARM_UP_SENTENCES = 2000
_SINGLE_SENTENCES = 200


@click.group()
def main() -> None:
    pass


def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")


def _compose_file(lines: list[str], *options: str) -> float:
    """Return the seconds that `ccgcomp compose` takes on a file, from its start to its exit."""
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "lines.txt"), Path(folder, "vectors.npy")
        source.write_text("\n".join(lines), encoding="utf-8")
        command = [sys.executable, "-m", "ccgcomp", "compose", "--input", str(source), *options]
        command += ["--format", "npy", "--output", str(output), "--device", "cpu"]
        seconds = timed(lambda: subprocess.check_call(command))[1]
        if len(np.load(output, mmap_mode="r")) != len(lines):
            raise click.ClickException("the output lacks some rows")
    return seconds


@main.command()
@data_dir
@click.option("--limit", type=int, help="Time only so many sentences of each set.")
def speed(data_dir: Path, limit: int | None) -> None:
    """Time `encode` and all-MiniLM-L6-v2, each with its defaults, on sentences new to both."""
    from ccgcomp import Composer

    composer, encoder = Composer.load(device="cpu"), _encoder()
    warm_up = _texts.textbooks(data_dir)[:_WARM_UP_SENTENCES]
    composer.encode(warm_up)
    encoder.encode(warm_up[:100])

    def compare(name: str, texts: list[str], target: str, run: Callable[..., object]) -> None:
        ours, theirs = (timed(lambda: run(side, texts))[1] for side in (composer, encoder))  # noqa: B023
        rates = f"{len(texts) / ours:,.0f}; {len(texts) / theirs:,.0f}"
        report(f"{name}: sentences a second, ccgcomp; MiniLM", rates)
        report("  ratio", f"{theirs / ours:.1f}", target)

    def together(side: Any, texts: list[str]) -> object:
        return side.encode(texts)

    def singly(side: Any, texts: list[str]) -> object:
        return [side.encode(text) for text in texts]

    news = _texts.news(data_dir)
    compare("one news sentence at a time", news[:_SINGLE_SENTENCES], "2", singly)
    compare("SICK", _texts.sick(data_dir)[:limit], "7", together)
    compare("news", news[_SINGLE_SENTENCES:][:limit], "4.5", together)
    compare("QA-SRL", _texts.qasrl(data_dir)[:limit], "3", together)


@main.command()
@data_dir
@click.option("--workers", default=2)
def command(data_dir: Path, workers: int) -> None:
    """Time the command on all the news, beside a script that does the same with MiniLM."""
    news = _texts.news(data_dir)
    ours, starting = (_compose_file(lines, "--workers", str(workers)) for lines in (news, news[:1]))
    encoder, loading = timed(_encoder)
    theirs = timed(lambda: encoder.encode(news))[1]
    report(
        f"seconds for {len(news):,} sentences, ccgcomp; MiniLM",
        f"{ours:.1f}; {theirs + loading:.1f}",
    )
    report("  of which starting up", f"{starting:.1f}; {loading:.1f}")
    report("  ratio", f"{(theirs + loading) / ours:.1f}", "4.5")
    report("  ratio without starting up", f"{theirs / (ours - starting):.1f}", "4.5")


@main.command()
@data_dir
@click.option("--lines", default=100_000)
def memory(data_dir: Path, lines: int) -> None:
    """Measure the command's peak memory on sentences of Wikipedia, and on a tenth as many."""
    parts = sorted((data_dir / "corpora/wikipedia-2018").iterdir())
    paragraphs = (text for part in parts for chunk in chunks(part) for text in chunk.lines)
    sentences = list(islice((s for text in paragraphs for s in _texts.split(text)), lines))
    for count in (lines // 10, lines):
        _compose_file(sentences[:count])
        peak = peak_megabytes(resource.RUSAGE_CHILDREN)
        report(f"peak memory for {count:,} lines, MB", f"{peak:.0f}", "1000")


if __name__ == "__main__":
    main()
