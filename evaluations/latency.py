"""How soon the commands answer."""

import resource
import subprocess
import sys

import click

from evaluations._harness import peak_megabytes, report, timed


@click.command()
def main() -> None:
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


if __name__ == "__main__":
    main()
