"""How soon the commands answer, and in how much memory."""

import os
import subprocess
import sys
from statistics import median

import click

from evaluations._harness import Clock, clock, peak_megabytes, report, timed

_PAIR = "The court fined the company in May.", "In May the firm was fined by the court."
_ROUNDS = 5


@click.command()
@clock
def main(clock: Clock) -> None:
    def seconds(*arguments: str) -> float:
        return timed(lambda: subprocess.check_output([sys.executable, *arguments]), clock)[1]

    for command in ("--help", "type N/N"):
        least = min(seconds("-m", "ccgcomp", *command.split()) for _ in range(3))
        report(f"seconds for ccgcomp {command}", f"{least:.2f}", "0.4")
    compare = "-m", "ccgcomp", "compare", *_PAIR
    seconds(*compare)  # which may compile the kernels
    with subprocess.Popen([sys.executable, *compare], stdout=subprocess.DEVNULL) as child:
        peak = peak_megabytes(os.wait4(child.pid, 0)[2])
    ratio = median(seconds(*compare) / seconds("-c", "import torch") for _ in range(_ROUNDS))
    report("a whole compare command, over importing torch", f"{ratio:.2f}", "1.2")
    report("its peak memory, MB", f"{peak:.0f}", "400")


if __name__ == "__main__":
    main()
