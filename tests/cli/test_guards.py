"""No command loses a file, or drops a value that was typed. The first tests go over them all."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import torch

from ccgcomp.cli import main
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import shipped_lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.parsers.builtin import shipped_tagger
from ccgcomp.training import learn


def leaves(group, words=()):
    for name in group.list_commands(None):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from leaves(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


COMMANDS = dict(leaves(main))


def is_output(parameter):
    return getattr(parameter.type, "writable", False)


def typed(parameter, value):
    return [parameter.opts[0], value] if isinstance(parameter, click.Option) else [value]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refused(cli, tmp_path, monkeypatch):
    """Checks that a command, run among a user's files, is refused for a cause and changes none."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parents[1] / "lexicon/format-1", "lex")
    for name, text in {
        "mine.txt": "a,b,1\nc,d,2\n",
        "vectors.txt": "dog 1 0\nowl 0 1\n",
        "words.tsv": "zork\ta small dog\n",
        "labels.csv": "text,label\ndogs bark,a\nowls hunt,b\n",
        "mine.ccg": 'import "parts/middle.ccg"',
        "parts/middle.ccg": 'import "../base.ccg"',
        "base.ccg": 'import "additive.ccg"',
        "tag/supertagger.safetensors": "weights",
        "data/GS2011/GS2011data.txt": "rows",
        "lex/apt.npz": "space",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    Path("link.txt").symlink_to("mine.txt")
    Path("twin.txt").hardlink_to("mine.txt")
    before = contents()

    def check(arguments, cause):
        result = cli(*(shlex.split(arguments) if isinstance(arguments, str) else arguments))
        assert result.exit_code and cause in result.stderr, arguments
        assert contents() == before

    return check


@pytest.mark.parametrize("name", COMMANDS)
def test_no_output_replaces_an_input_or_another_output(refused, name):
    parameters = COMMANDS[name].params
    outputs = list(filter(is_output, parameters))
    for parameter in parameters:
        if parameter.name == "output" and parameter.metavar != "DIR":
            assert parameter in outputs
    for output in outputs:
        for other in parameters:
            if other in outputs and other is not output:
                both = [*typed(output, "new.txt"), *typed(other, "lex/../new.txt")]
                refused([*name.split(), *both], "two outputs")
            elif other is not output and other.type.name in ("text", "path", "file"):
                for spelling in ("./mine.txt", "link.txt", "twin.txt"):
                    both = [*typed(other, "mine.txt"), *typed(output, spelling)]
                    refused([*name.split(), *both], "is an input")
        for shipped in (shipped_lexicon() / "new.json", shipped_tagger() / "new.json"):
            refused([*name.split(), *typed(output, shipped)], "never written")


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_takes_two_values(refused, name):
    for option in COMMANDS[name].params:
        if "--set" in option.opts:
            texts = ["a"] * sum(p.required for p in COMMANDS[name].params)
            refused([*name.split(), "--set", "a=1", "--set", "a=0", *texts], "given twice")
        elif isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            one, other = getattr(option.type, "choices", "12")[:2]
            refused([*name.split(), *typed(option, one), *typed(option, other)], "given twice")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("compose a --lexicon lex -o lex/manifest.json", "is an input"),
        ("eval mine.txt --model compare:mine.ccg -o mine.ccg", "is an input"),
        ("eval mine.txt --model compare:mine.ccg -o base.ccg", "is an input"),
        ("eval --lexicon lex -o lex/vector.918762371292b1cd.safetensors", "is an input"),
        ("extract mine.txt --lexicon lex --output lex/apt.npz", "is an input"),
        ("lexicon export lex/manifest.json --lexicon lex/", "is an input"),
        ("eval gs2011 --data-dir data --items data/GS2011/GS2011data.txt", "is an input"),
        ("compose a --model mine.ccg --format text -o base.ccg", "is an input"),
        ("parse a --parser builtin:tag -o tag/supertagger.safetensors", "is an input"),
        ("eval mine.txt --list -o mine.txt", "is an input"),
        ("lexicon export a.txt -o b.txt", "given twice"),
        ("lexicon info lex --lexicon tag", "given twice"),
        ("train-lexicon --category verb --set seed=1 --seed 2", "seed is given twice"),
        ("train-lexicon --category verb --set category=adjective", "category is given twice"),
        (f"train-lexicon --method supertagger --output '{shipped_tagger()}'", "never written"),
    ],
)
def test_files_that_a_command_reaches_indirectly(refused, command, cause):
    refused(command, cause)


def test_standard_input_is_an_input(tmp_path):
    (path := tmp_path / "in.txt").write_text("dogs bark\n")
    with path.open() as file:
        command = [sys.executable, "-m", "ccgcomp", "parse", "--input", "-", "-o", path]
        result = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "is an input" in result.stderr and path.read_text() == "dogs bark\n"


def test_what_loses_nothing_is_allowed(cli, tmp_path):
    lexicon = shutil.copytree(Path(__file__).parents[1] / "lexicon/format-1", tmp_path / "lex")
    for _ in range(2):
        twice = "--lexicon", lexicon, "--lexicon", f"{lexicon}/."
        assert cli("lexicon", "export", lexicon / "vectors.txt", *twice).exit_code == 0
    assert cli("check", "cas", "--set", "alpha=1", "--set", "alpha=1.0").exit_code == 0


def test_an_option_with_no_effect_is_named(cli):
    assert "--model has no effect with --list" in cli("eval", "--list", "--model", "cas").stderr


def reads_lines(name):
    return any("--input" in parameter.opts for parameter in COMMANDS[name].params)


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classifier")
    vectors = Dense(["dog", "owl", "hunt"], {"weights": torch.eye(3)})
    write_tables(folder, {"vector": vectors})
    texts, labels = ["dogs hunt", "owls hunt"], ["dog", "owl"]
    learn("additive", texts, labels, lexicon=folder, output=folder, epochs=1, held_out=0)
    return folder


@pytest.fixture(params=filter(reads_lines, COMMANDS))
def with_inputs(request, cli, tmp_path):
    """Runs a command that takes --input on a file for each of some texts."""
    name, more = request.param, []
    if name == "predict":
        more = ["--model", "additive", "--lexicon", request.getfixturevalue("classifier")]

    def run(texts, *options):
        for number, text in enumerate(texts):
            path = tmp_path / f"{number}.txt"
            path.write_text(f"text 1\ttext 2\n{text}\t{text}\n" if name == "compare" else text)
            options += "--input", path
        return cli(name, *more, *options, "--format", "json")

    return run


def test_a_second_input_is_read_too(with_inputs):
    result = with_inputs(["dogs hunt", "owls hunt"])
    assert result.exit_code == 0 and result.stdout.index("dogs") < result.stdout.index("owls")


def test_a_command_that_fails_wholly_leaves_the_old_output(with_inputs, tmp_path):
    (old := tmp_path / "old.json").write_text("old")
    too_long = "x" * 3000
    result = with_inputs([too_long, too_long], "--output", old)
    assert result.exit_code == 1 and "left as it was" in result.stderr and old.read_text() == "old"
    assert with_inputs([too_long, "owls hunt"], "--output", old).exit_code == 1
    assert "owls" in old.read_text()


@pytest.mark.parametrize(
    "command",
    [
        "lexicon import vectors.txt",
        "lexicon add --words words.tsv",
        "train-lexicon --category verb",
        "train-lexicon --model additive --method classify --data labels.csv",
        "train-lexicon --model additive --method regression --corpus mine.txt",
    ],
)
def test_no_command_writes_a_lexicon_over_a_file_or_the_shipped_one(refused, command):
    refused([*command.split(), "--output", shipped_lexicon()], "never written")
    refused([*command.split(), "--output", "mine.txt"], "mine.txt")
