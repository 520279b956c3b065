"""The examples of the README and the manual, run as they are written."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest
from toys import model_file

from ccgcomp import Composer
from ccgcomp.language.loader import load_model

ROOT = Path(__file__).parents[1]


_PAGES = "architecture", "python", "text", "ellipsis", "events"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", ["README.md", "docs/events.md"])
def test_the_output_that_is_shown_is_real(cli, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where there is no ./trained-lexicon
    Path("examples").symlink_to(ROOT / "examples")
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", block, re.M):
            printed = cli(*shlex.split(command)[1:]).stdout
            for actual, expected in zip(printed.split(), shown.split(), strict=True):
                if re.fullmatch(
                    r"\[?-?\d\.\d+:?", expected
                ):  # the last digit may differ by machine
                    assert float(actual.strip("[:")) == pytest.approx(
                        float(expected.strip("[:")), abs=2e-3
                    )
                else:
                    assert actual == expected


def test_the_readmes_picture_is_real(cli):
    drawn = cli(
        "compose", "Anna eats apples and Ben does too", "--model", "cas", "--format", "svg"
    ).stdout
    assert drawn == (ROOT / "docs/derivation.svg").read_text("utf-8")


def test_the_readmes_model_and_its_diagram_are_real(cli):
    path = ROOT / "examples/two-maps.ccg"
    assert blocks("README.md", "ccg") == [path.read_text("utf-8")]
    drawn = cli("compose", "young children play ball", "--model", path, "--format", "diagram")
    assert drawn.stdout == (ROOT / "docs/diagram.svg").read_text("utf-8")


def test_the_tutorial(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, language in (("mine.ccg", "ccg"), ("ratings.csv", "csv")):
        Path(name).write_text(*blocks("docs/tutorial.md", language))
    exec(*blocks("docs/tutorial.md", "python"), {})
    printed = []
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        result = cli(*shlex.split(line)[1:])
        assert result.exit_code == 0 and "Warning" not in result.stderr, result.output
        printed.append(result.stdout.splitlines())
    *_, prediction, table, sweep = printed
    assert prediction[0].startswith("animal") and len(sweep) == 1 + 3 + 1
    shown = blocks("docs/tutorial.md", "text")[0].splitlines()
    for row, expected in zip(map(str.split, table[1:]), map(str.split, shown[1:]), strict=True):
        assert row[:4] == expected[:4]
        assert float(row[4]) == pytest.approx(float(expected[4]), abs=0.03)
    assert len(Path("labels.csv").read_text().splitlines()) == 1 + 2 * 72


def test_the_page_on_learning():
    exec(*blocks("docs/learning.md", "python"), {})


def test_the_other_pages(tmp_path):
    maps, shadowing, records, spiders = blocks("docs/language.md", "ccg")
    assert Composer.load(model_file(tmp_path, spiders)).encode("dogs who chase cats").any()
    assert Composer.load(model_file(tmp_path, shadowing)).encode("dogs bark").any()
    assert load_model(model_file(tmp_path, maps)).params["alpha"] == 0.5
    composer = Composer.load(model_file(tmp_path, records))
    assert composer.similarity("dogs chase cats", "cats chase dogs") < 0.9
    for page in ("README.md", *(f"docs/{n}.md" for n in _PAGES)):
        exec("".join(blocks(page, "python")), {})


def test_fine_tuning(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["fine_tune.py", str(tmp_path)])
    runpy.run_path(str(ROOT / "examples/fine_tune.py"))
    first, *_, last = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert last < first / 2 and (tmp_path / "manifest.json").exists()
