"""What a command on a CPU imports, which is most of the time that it takes."""

import subprocess
import sys

SCRIPT = """
import sys
from pathlib import Path

from ccgcomp import Composer
from ccgcomp.cli import main

old, new = "Norvex sued Ben. We may pay $5.", "Ben was sued by Norvex. We must pay five dogcoins."
Path("old.txt").write_text(old)
Path("new.txt").write_text(new)
for command in (
    ["compose", old],
    ["compose", "--model", "cube", "--input", "old.txt", "--format", "npy", "--output", "v.npy"],
    ["compare", old, new],
    ["events", new],
    ["diff", "old.txt", "new.txt"],
):
    try:
        main(command)
    except SystemExit as end:
        assert end.code in (None, 0, 1), command
assert Composer.load().encode([old, new]).any()
print("imported:", *{"torch", "spacy", "thinc"} & sys.modules.keys())
"""


def test_the_commands_import_neither_torch_nor_spacy(tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0 and "Error" not in run.stderr, run.stderr
    assert (tmp_path / "v.npy").exists() and run.stdout.endswith("imported:\n")
