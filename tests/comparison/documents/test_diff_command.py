"""`ccgcomp diff` with the real `compare`: its formats, its exit status, and its page in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from drafts import diff

from ccgcomp import Composer
from ccgcomp.comparison.documents import views

MANUAL = (Path(__file__).parents[3] / "docs/diff.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.S | re.M)


OLD, NEW = blocks("markdown")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.md").write_text(OLD)
    Path("new.md").write_text(NEW)


def test_the_manuals_examples_are_real(cli):
    command, _, shown = blocks("console")[0].partition("\n")
    result = cli(*command.split()[2:])
    assert (result.stdout, result.exit_code) == (shown, 1)
    exec(*blocks("python"), {})


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_manuals_line_for_git():
    script = f"git init -q; git add old.md; cp new.md old.md; {blocks('sh')[0]}"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    printed = subprocess.check_output(script, shell=True, text=True, env=env | {"PATH": path})
    assert printed == blocks("console")[0].partition("\n")[2]


def test_the_contract(shared_data):
    old, new = (shared_data.parent / f"cases/contract/{name}.md" for name in ("old", "new"))
    changes = {change.old.line: change for change in Composer.load().diff(old, new)}
    real, reworded, heading = (
        {15, 16, 17, 18, 19, 25, 28, 33, 37, 38, 42, 43, 44, 45, 48},
        {9, 31, 32, 34, 52, 54},
        51,
    )
    assert changes.keys() == real | reworded | {49, heading} and changes[49].status == "deleted"
    assert all(
        changes[line].status in ("changed", "unsure") and changes[line].differences for line in real
    )
    assert sum(changes[line].status == "reworded" for line in reworded) >= 4


def test_entailment_relations_and_a_glossary(cli):
    [change] = Composer.load().diff(
        "We offer:\n- a desk; and\n- a car.", "We offer:\n- a desk; and\n- a red car."
    )
    assert (change.entailment, change.differences[0].relation) == ("backward", "narrower")
    Path("new.md").write_text(OLD.replace("the roof", "the Canopy"))
    Path("terms.csv").write_text("roof,Canopy\n")
    assert cli("diff", "old.md", "new.md").exit_code == 1
    assert cli("diff", "old.md", "new.md", "--glossary", "terms.csv").stdout.startswith(
        "1 reworded\n"
    )


def test_json_has_offsets_that_count_the_characters_of_the_files(cli):
    texts = [f"# Café 🙂\r\n\r\nThe **buyer**\r\n{modal} pay.\r\n" for modal in ("must", "may")]
    Path("old.md").write_bytes(texts[0].encode("utf-8-sig"))
    change = json.loads(
        cli("diff", "old.md", "-", "--format", "json", stdin=texts[1].encode()).stdout
    )
    assert list(change) == ["status", "old", "new", "entailment", "differences"]
    assert change["old"] == {
        "text": "The **buyer**\r\nmust pay.",
        "start": 12,
        "end": 36,
        "line": 3,
    }
    [difference] = change["differences"]
    assert list(difference) == ["kind", "first", "second", "relation"]
    assert difference["second"] == {"text": "may", "start": 27, "end": 30}


def test_a_unit_that_compare_refuses_is_unsure_with_its_words():
    words = " ".join(["cats and dogs"] * 700)
    long, short = Composer.load().diff(
        f"{words} bark.\n\nYou must pay.", f"{words} sleep.\n\nYou may pay."
    )
    assert (long.status, short.status) == ("unsure", "changed")
    assert [(d.first.text, d.second.text) for d in long.differences] == [("bark", "sleep")]


def test_the_exit_status(cli):
    Path("passive.md").write_text(
        OLD.replace("The flat is insured by the landlord", "The landlord insures the flat")
    )
    same, reworded = (cli("diff", "old.md", name) for name in ("old.md", "passive.md"))
    assert (same.stdout, same.exit_code, reworded.exit_code) == ("no changes\n", 0, 0)
    created = cli("diff", os.devnull, "old.md", "-o", "changes.HTML")
    assert created.exit_code == 1 and Path("changes.HTML").read_text("utf-8").startswith(
        "<!DOCTYPE"
    )
    for arguments in (["old.md", "none.md"], ["-", "-"], ["old.md", "new.md", "-o", "new.md"]):
        assert cli("diff", *arguments).exit_code == 2
    assert Path("new.md").read_text() == NEW


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\0\0", "binary"),
        (b"Hi\ncaf\xe9", ":2: a bad byte"),
        (b"\xd0\xcf\x11\xe0", "old Word"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(cli, content, cause):
    Path("bad").write_bytes(content)
    result = cli("diff", "old.md", "bad")
    assert (
        result.exit_code == 2 and result.stderr.startswith("Error: bad") and cause in result.stderr
    )


def test_compare_points_to_diff(cli):
    result = cli("compare", "old.md", "new.md")
    assert result.exit_code == 2 and "ccgcomp diff old.md new.md" in result.stderr


def test_a_documents_text_commands_no_terminal():
    printed = "".join(views.as_text(diff("Pay now.", "Pay \x1b[2J now \u202e.")))
    assert "\x1b[32m{+" in printed and "\x1b[2J" not in printed and "\u202e" not in printed


_PROBE = """<body><iframe width=1300 height=300 srcdoc="{}" onload="probe(this)"></iframe><script>
function probe(frame) {{
  const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
  const shown = query => all(query).filter(each => each.checkVisibility()).length;
  const beside = () => all("section .new")[1].offsetTop == all("section .old")[1].offsetTop;
  const seen = {{
    active: all("script, img, link").length, text: page.body.innerText, beside: beside(),
    marks: ["del", "ins"].map(tag => getComputedStyle(all(tag)[0]).textDecorationLine),
    jumps: all("nav a").map(link => !!page.querySelector(link.getAttribute("href"))),
    folded: shown("details .row"), rows: shown("section")}};
  all("#added")[0].click();
  seen.filtered = [shown("section"), shown("nav li")];
  frame.width = 360; frame.offsetWidth;
  seen.narrow = [beside(), page.documentElement.scrollWidth <= 360];
  document.body.textContent = JSON.stringify(seen);
}}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_in_a_browser(tmp_path):
    markup = f"`<script>alert(1)</script><img src=x>` {'w' * 200}"
    page = "".join(views.as_html(diff(OLD, f"{NEW}5. {markup}"), ("<img src=y>", "new")))
    (probe := tmp_path / "probe.html").write_text(_PROBE.format(html.escape(page)), "utf-8")
    flags = "headless no-sandbox disable-gpu disable-background-networking no-first-run dump-dom"
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/profile",
    ]
    printed = subprocess.run(
        [*command, probe.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(\{.*\})", printed)[1]))
    assert markup in seen.pop("text")
    assert seen == {
        "active": 0,
        "beside": True,
        "marks": ["line-through", "underline"],
        "jumps": [True] * 5,
        "folded": 0,
        "rows": 5,
        "filtered": [3, 3],
        "narrow": [False, True],
    }
