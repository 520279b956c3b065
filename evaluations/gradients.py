"""The time of a training step of the default model on 128 news sentences."""

import time
from pathlib import Path
from statistics import median

import click
import torch

from ccgcomp import Composer
from ccgcomp.nn import ComposerModule
from evaluations import _texts
from evaluations._harness import data_dir, report

BATCH = 128


@click.command()
@data_dir
@click.option("--steps", default=6, help="Steps to time, each on other sentences.")
def main(data_dir: Path, steps: int) -> None:
    composer = Composer.load(device="cpu")
    module = ComposerModule(composer)
    optimiser = torch.optim.Adam(module.parameters(), fused=True)
    program = composer.compile(_texts.news(data_dir)[: BATCH * (steps + 1)])
    gradients, updates = [], []
    for first in range(0, len(program), BATCH):
        start = time.perf_counter()
        optimiser.zero_grad()
        module(program[first : first + BATCH]).sum().backward()
        gradients.append(time.perf_counter() - start)
        optimiser.step()
        updates.append(time.perf_counter() - start)
    for work, seconds in (("forward and backward", gradients), ("with Adam", updates)):
        report(f"seconds, {work}", f"{median(seconds[1:]):.3f}")  # the first step warms up


if __name__ == "__main__":
    main()
