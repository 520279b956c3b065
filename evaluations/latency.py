"""How soon the commands answer, and text to vector against a small sentence encoder."""

import resource
import subprocess
import sys
from pathlib import Path

import click

from evaluations._harness import data_dir, peak_megabytes, report, timed


@click.command()
@data_dir
def main(data_dir: Path) -> None:
    def seconds(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return min(timed(lambda: subprocess.check_output(command))[1] for _ in range(3))

    for command in ("--help", "type N/N"):
        report(
            f"seconds for ccgcomp {command}",
            f"{seconds('-m', 'ccgcomp', *command.split()):.2f}",
            "0.4",
        )
    ratio = seconds("-m", "ccgcomp", "compose", "children play ball") / seconds(
        "-c", "import torch"
    )
    report("a first compose, over importing torch", f"{ratio:.2f}", "2.5")
    report("its peak memory, MB", f"{peak_megabytes(resource.RUSAGE_CHILDREN):.0f}", "700")

    from sentence_transformers import SentenceTransformer

    from ccgcomp import Composer
    from ccgcomp.evaluation.datasets import load_dataset

    pairs = load_dataset("sick", data_dir / "eval").pairs
    texts = list(dict.fromkeys(text for pair in pairs for text in pair.texts))
    composer = Composer.load(device="cpu")
    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    composer.encode(["warm up"])
    encoder.encode(["warm up"])
    ours, theirs = timed(lambda: composer.encode(texts))[1], timed(lambda: encoder.encode(texts))[1]
    report("SICK sentences a second, ccgcomp", f"{len(texts) / ours:,.0f}")
    report("SICK sentences a second, all-MiniLM-L6-v2", f"{len(texts) / theirs:,.0f}")
    report("ratio", f"{theirs / ours:.2f}", "2")


if __name__ == "__main__":
    main()
