"""An output is what its name says, keeps its permissions, and leaves nothing else behind."""

import csv
import json
import os
import signal

import pytest

from ccgcomp.cli import _events

COMMANDS = [
    ["compare", "Anna paid Ben\r=1+1", "Ben, too"],
    ["events", "Anna paid Ben\r=1+1"],
    ["eval", "role-swap", "--model", "additive"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_an_outputs_name_chooses_its_format(cli, tmp_path, command):
    tables = []
    for name, separator in (("out.csv", ","), ("out.TSV", "\t")):
        assert cli(*command, "-o", tmp_path / name).exit_code == 0
        with (tmp_path / name).open(newline="") as file:
            tables.append(list(csv.reader(file, delimiter=separator)))
    assert tables[0] == tables[1] and {len(row) for row in tables[0][1:]} == {len(tables[0][0])}
    assert len(tables[0][0]) > 5 and not any(row[0].startswith("=") for row in tables[0])
    cli(*command, "-o", tmp_path / "out.json")
    assert isinstance(json.loads((tmp_path / "out.json").read_text()), dict)
    refused = cli(*command, "-o", tmp_path / "out.xlsx")
    assert "writes no xlsx" in refused.stderr and not (tmp_path / "out.xlsx").exists()


def test_tsv_holds_a_text_of_any_length(cli):
    limit = csv.field_size_limit(131_072)  # as in a process that has read no table
    try:
        result = cli("compare", "dogs" + " " * 140_000 + "bark", "dogs bark", "--format", "tsv")
    finally:
        csv.field_size_limit(limit)
    assert result.stdout.splitlines()[1].split("\t")[1:3] == ["dogs bark", "same"]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_output_keeps_its_permissions(cli, tmp_path, mode):
    (path := tmp_path / "out.txt").write_text("old")
    path.chmod(mode)
    cli("parse", "owls hunt", "-o", path)
    assert path.stat().st_mode & 0o777 == mode and "owls" in path.read_text()


def test_a_kill_leaves_no_partial_file(cli, tmp_path, monkeypatch):
    def kill(*_):
        assert signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL  # or it would end the tests
        os.kill(os.getpid(), signal.SIGTERM)

    monkeypatch.setattr(_events, "rendered_as", kill)
    assert cli("events", "owls hunt", "-o", tmp_path / "out.txt").exit_code == 128 + signal.SIGTERM
    assert not any(tmp_path.iterdir()) and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@pytest.mark.parametrize("name", ["notes.txt", "notes.ccg"])
def test_an_import_shows_no_line_of_a_file_that_is_no_model(cli, tmp_path, name):
    (tmp_path / name).write_text("hunter2 is the password\ndef hunter2():\n")
    (tmp_path / "mine.ccg").write_text(f'import "additive.ccg"\nimport "{name}"\n')
    result = cli("check", tmp_path / "mine.ccg")
    assert result.exit_code and "is no model" in result.stderr and "hunter2" not in result.output
