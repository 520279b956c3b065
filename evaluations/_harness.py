"""What the benchmarks share. Each compares things within one run, so run it on a quiet machine."""

import gc
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

T = TypeVar("T")
Clock = Callable[[], float]

data_dir = click.option(
    "--data-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    required=True,
    help="A folder that holds corpora/, eval/ and ccg/.",
)


def processor_time() -> float:
    """Return the processor's seconds on this process, and on those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


clock = click.option(
    "--processor-time",
    "clock",
    is_flag=True,
    callback=lambda _, __, is_set: processor_time if is_set else time.perf_counter,
    help="Count processor time, for a busy machine. Set OMP_NUM_THREADS=1 too.",
)


def timed(work: Callable[[], T], clock: Clock = time.perf_counter) -> tuple[T, float]:
    """Return what some work gives, and its seconds."""
    gc.collect()  # so that the work does not pay for what came before it
    start = clock()
    return work(), clock() - start


def peak_megabytes(who: int | resource.struct_rusage = resource.RUSAGE_SELF) -> float:
    usage = resource.getrusage(who) if isinstance(who, int) else who
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def report(what: str, figure: str, target: str = "") -> None:
    click.echo(f"{what:<62}{figure:>12}  {target and f'target {target}'}".rstrip())
