"""A training step of the default models on 128 news sentences, beside version 0.1.0's."""

import json
import subprocess
import sys
from pathlib import Path

import click

from evaluations import _step, _texts
from evaluations._harness import data_dir, report


@click.command()
@data_dir
@click.option("--old-python", required=True, help="A Python that has ccgcomp 0.1.0.")
@click.option("--steps", default=6, help="Steps to time, each on other sentences.")
def main(data_dir: Path, old_python: str, steps: int) -> None:
    texts = json.dumps(_texts.news(data_dir)[: _step.BATCH * (steps + 1)]).encode()

    def seconds(python: str, model: str) -> list[float]:
        return json.loads(
            subprocess.check_output([python, "-P", _step.__file__, model], input=texts)
        )

    old = seconds(old_python, "default")
    for model in ("default-0.1", "default"):
        new = seconds(sys.executable, model)
        for work, ours, theirs in zip(("forward and backward", "with Adam"), new, old, strict=True):
            report(f"seconds, {work}: {model}; 0.1.0", f"{ours:.3f}; {theirs:.3f}")
            report("  ratio", f"{theirs / ours:.1f}", "8")


if __name__ == "__main__":
    main()
