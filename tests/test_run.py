"""`./run`, with stand-ins for Python and pip that only note what they are asked."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the small install is Linux's")

PYTHON = """#!/bin/sh
[ "$1" = -c ] && exit {is_old}
rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp tools/pip tools/ccgcomp .venv/bin
"""


@pytest.fixture
def run(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "run", tmp_path)
    (tools := tmp_path / "tools").mkdir()
    for name, script in {
        "old": PYTHON.format(is_old=1),
        "new": PYTHON.format(is_old=0),
        "pip": '#!/bin/sh\necho "$*" >> asked\ncase "$*" in *whl/cpu*) exit $NO_SMALL;; esac',
        "ccgcomp": "#!/bin/sh\necho ran",
        "nvidia-smi": "#!/bin/sh\nexit $NO_GPU",
    }.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)

    def start(python="new", no_gpu="1", no_small="0"):
        names = {"PYTHON": str(tools / python), "NO_GPU": no_gpu, "NO_SMALL": no_small}
        names["PATH"] = f"{tools}:/usr/bin:/bin"
        return subprocess.run(["./run"], cwd=tmp_path, env=names, capture_output=True, text=True)

    return start


def test_an_old_python_is_refused_and_its_environment_is_replaced(run, tmp_path):
    assert "needs Python 3.11" in run("old").stderr and not (tmp_path / ".venv").exists()
    subprocess.run([tmp_path / "tools/old", "-m"], cwd=tmp_path, check=True)
    assert run().stdout == "ran\n"
    assert (tmp_path / ".venv/bin/python").read_text() == PYTHON.format(is_old=0)


@pytest.mark.parametrize(("no_gpu", "no_small"), ["00", "10", "11"])
def test_the_small_torch_is_tried_where_there_is_no_gpu(run, tmp_path, no_gpu, no_small):
    assert run(no_gpu=no_gpu, no_small=no_small).stdout == "ran\n"
    assert ("whl/cpu" in (tmp_path / "asked").read_text()) == (no_gpu == "1")
