"""Text to vector: its speed beside a small sentence encoder, and its memory on a long file."""

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

from ccgcomp.corpus.readers import chunks
from evaluations import _texts
from evaluations._harness import Clock, clock, data_dir, peak_megabytes, report, timed
from evaluations._peer import MiniLM, session

_WARM_UP_SENTENCES = 2000
_SINGLE_SENTENCES = 200
_TURN = 1000


@click.group()
def main() -> None:
    pass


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
@clock
def speed(data_dir: Path, limit: int | None, clock: Clock) -> None:
    """Time `encode` and MiniLM in 8 bits under ONNX Runtime, on sentences new to both."""
    from ccgcomp import Composer

    composer, encoder = Composer.load(device="cpu"), MiniLM()
    warm_up = _texts.textbooks(data_dir)[:_WARM_UP_SENTENCES]
    composer.encode(warm_up)
    encoder.encode(warm_up[:100])

    def compare(name: str, texts: list[str], target: str, run: Callable[..., object]) -> None:
        seconds = np.zeros(2)
        for start in range(0, len(texts), _TURN):  # in turns, so that both meet the same machine
            part = texts[start : start + _TURN]
            seconds += [timed(partial(run, side, part), clock)[1] for side in (composer, encoder)]
        ours, theirs = len(texts) / seconds
        report(f"{name}: sentences a second, ccgcomp; MiniLM", f"{ours:,.0f}; {theirs:,.0f}")
        report("  ratio", f"{ours / theirs:.1f}", target)

    def together(side: Any, texts: list[str]) -> object:
        return side.encode(texts)

    def singly(side: Any, texts: list[str]) -> object:
        return [side.encode(text) for text in texts]

    news = _texts.news(data_dir)
    compare("one news sentence at a time", news[:_SINGLE_SENTENCES], "1", singly)
    compare("SICK", _texts.sick(data_dir)[:limit], "5", together)
    compare("news", news[_SINGLE_SENTENCES:][:limit], "2.5", together)
    compare("QA-SRL", _texts.qasrl(data_dir)[:limit], "2.5", together)


@main.command()
@data_dir
@clock
def tagger(data_dir: Path, clock: Clock) -> None:
    """Time the supertagger's kernels beside its network under ONNX Runtime, on news.

    Only the kernels' time includes looking words up, and the softmax.
    """
    import torch
    from onnxruntime.quantization import quantize_dynamic

    from ccgcomp.parsers.builtin import BuiltinTagger, shipped_tagger
    from ccgcomp_data.trainers.supertagger.network import Network

    own = BuiltinTagger.open(shipped_tagger())
    network = Network(own.sizes, len(own.vocabulary.spellings), len(own.categories)).eval()
    network.load_state_dict({name: torch.from_numpy(a) for name, a in own.weights.items()})
    # ONNX has no bag of embeddings, and would loop over the words.
    network.spelling.forward = lambda rows: network.spelling.weight[rows].sum(-2)  # type: ignore

    def inputs(batch: list[list[str]]) -> dict[str, Any]:
        rows = np.array([list(map(own.vocabulary.rows, words)) for words in batch])
        return {"vectors": own.vectors.numpy(rows[:, :, 0]), "spellings": rows[:, :, 1:].copy()}

    sentences = [text.split() for text in _texts.news(data_dir)[:2000]]
    example = inputs(sentences[:1])
    with TemporaryDirectory() as folder:
        files = {"float32": Path(folder, "whole.onnx"), "8 bits": Path(folder, "small.onnx")}
        axes = {name: {0: "batch", 1: "words"} for name in example}
        tensors = tuple(map(torch.from_numpy, example.values()))
        options: Any = {"input_names": list(example), "dynamic_axes": axes, "dynamo": False}
        torch.onnx.export(network, tensors, files["float32"], **options)
        quantize_dynamic(*files.values())
        sessions = {name: session(file) for name, file in files.items()}

    def seconds(run: Callable[[Any], object], batches: list[Any]) -> float:
        return min(timed(lambda: list(map(run, batches)), clock)[1] for _ in range(2))

    by_length = [list(group) for _, group in groupby(sorted(sentences, key=len), len)]
    for name, batches in {
        "in batches": by_length,
        "singly": [[s] for s in sentences[:300]],
    }.items():
        ours = seconds(lambda batch: list(own.scores(batch)), batches)
        ready = list(map(inputs, batches))
        for precision, runtime in sessions.items():
            ratio = seconds(partial(runtime.run, None), ready) / ours
            report(f"{name}: ONNX Runtime's time in {precision}, over the kernels'", f"{ratio:.2f}")


@main.command()
@data_dir
@click.option("--workers", default=2)
def command(data_dir: Path, workers: int) -> None:
    """Time the command on all the news, beside a script that does the same with MiniLM."""
    news = _texts.news(data_dir)
    ours, starting = (_compose_file(lines, "--workers", str(workers)) for lines in (news, news[:1]))
    encoder, loading = timed(MiniLM)
    theirs = timed(lambda: encoder.encode(news))[1]
    report(
        f"seconds for {len(news):,} sentences, ccgcomp; MiniLM",
        f"{ours:.1f}; {theirs + loading:.1f}",
    )
    report("  of which starting up", f"{starting:.1f}; {loading:.1f}")
    report("  ratio", f"{(theirs + loading) / ours:.1f}", "2.5")
    report("  ratio without starting up", f"{theirs / (ours - starting):.1f}", "2.5")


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
