"""What `diff` reports of text and Markdown, whatever `compare` says."""

import re
import textwrap
from collections import Counter

import pytest
from drafts import diff, differences, told
from hypothesis import given, settings
from hypothesis import strategies as st

from ccgcomp import CcgcompError
from ccgcomp.comparison.documents import views
from ccgcomp.errors import LimitError

LEASE = """\
# Lease

## 1. Rent
1.1 The tenant pays a well-known rent each month. Interest runs on late rent under clause 2.2.
1.2 The tenant shall not:
(a) keep pets in the flat;
(b) alter the flat by:
(i) painting its walls; or
(ii) moving its doors; or
(c) sublet any room.
1.3 The tenant may:
(a) park one car; and
(b) use the garden.

## 2. Money
2.1 A deposit is held by the agent.
2.2 Interest is 4% a year.
"""
A, B, C, D = (
    "Owls hunt mice in the old barn.",
    "The council meets on Tuesdays.",
    "Copper conducts heat very well.",
    "Nobody answered the telephone.",
)


def paragraphs(*texts):
    return "\n\n".join(texts)


def wrapped(text, width):
    return "\n".join(
        line if line[:1] == "#" else textwrap.fill(line, width, break_long_words=False)
        for line in text.split("\n")
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((LEASE, wrapped(LEASE, width)) for width in range(14, 80, 3)),
        (LEASE, re.sub(r"(?<=[.:;rd])\n(?=[(\d])", " ", LEASE)),
        (LEASE, LEASE.replace("\n", "\n\n")),
        (LEASE, "\ufeff" + LEASE.replace("\n", "\r\n")),
        (LEASE, LEASE.replace("\n", "\r")),
        (LEASE, LEASE.replace("\n(", "\n\n    (")),
        (LEASE, LEASE.replace("\n(", "\n- (").replace("- (i", "  - (i")),
        (LEASE, re.sub(r"(?<![.\d])([12])\.", lambda m: f"{int(m[1]) + 6}.", LEASE)),
        (LEASE, re.sub(r"(?m)^(\d\.\d)", r"**\1**", LEASE).replace("tenant", "_tenant_")),
        ("Pay ***now**, please*. Thanks.", "Pay now, <b>please</b>. **Thanks.**"),
        ("1. One thing\n2. Another", "* One thing\n* Another"),
        ("4.2 The rent is due.", "4.3 The rent is due."),
        ("# Article I: Rent\n# Article II: Term", "# Article II: Rent\n# Article III: Term"),
        ("Rent\n====\n\n> It is\n> due.", "## Rent ##\n\n> It is due."),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a   | b\n:-- | --:\n1   | **2**"),
        ("Due.[^1] Paid.\n\n[^1]: In May.", "Due.[^when] Paid.\n\n[^when]: In May."),
        ("```sh\nmake\n```", "~~~ sh  \nmake  \n~~~"),
        ("- Run:\n\n  ```\n  make\n  ```", "1. Run:\n\n   ```\n   make\n   ```"),
    ],
)
def test_wrapping_numbering_and_emphasis_are_no_change_and_are_not_parsed(old, new):
    asked = []
    assert (diff(old, new, asked=asked).changes, asked) == ([], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5 million people came.", "2.5 million people came."),
        ("1.5 million came.\n\n1.6 million left.", "2.5 million came.\n\n2.6 million left."),
        ("2.5 GB is included.", "3.5 GB is included."),
        ("- 1.1 GB", "- 1.2 GB"),
        ("- 1 Gold coin\n- 2 Silver coins", "- 2 Gold coin\n- 3 Silver coins"),
        ("# 2024 Budget", "# 2025 Budget"),
        ("# 30 Days", "# 60 Days"),
        ("2019. It began.", "2020. It began."),
        ("A. Smith signs.", "I. Smith signs."),
        ("Signed. A. B. Smith left.", "Signed. C. D. Smith left."),
        ("The fine rose to\n12. It fell.", "The fine rose to\n13. It fell."),
        ("Pay in five\n(5) days.", "Pay in five\n(6) days."),
        ("It is 2*3*4.", "It is 234."),
        ("Call snake_case_name.", "Call snakecasename."),
        ("Call `__init__`.", "Call `init`."),
    ],
)
def test_what_only_looks_like_numbering_or_emphasis_is_text(old, new):
    assert {status for status, _, _ in told(old, new)} & {"changed", "added", "deleted"}


@pytest.mark.parametrize(
    ("old", "new", "status", "difference"),
    [
        ("See [it](a.html).", "See [it](b.html).", "changed", ("target", "](a.html)", "](b.html)")),
        ("![Map](a.png)", "![Map](b.png)", "changed", ("target", "](a.png)", "](b.png)")),
        ("[it]: /a", "[it]: /b", "changed", ("code", "a", "b")),
        ("Run `rm -r`.", "Run `rm -R`.", "changed", ("code", "`rm -r`", "`rm -R`")),
        ("```\nif x:\n  go()\n```", "```\nif x:\ngo()\n```", "changed", ("code", "  ", None)),
        ("    x = a * b * c", "    x = a * b / c", "changed", ("code", "*", "/")),
        (
            "---\ndraft: true\n---\nHi.",
            "---\ndraft: false\n---\nHi.",
            "changed",
            ("code", "true", "false"),
        ),
        (
            '<p id="a">Hi.</p>',
            '<p id="b">Hi.</p>',
            "unsure",
            ("markup", '<p id="a">', '<p id="b">'),
        ),
        ("Pay all fees.", "Pay ~~all~~ fees.", "unsure", ("markup", None, "~~all~~")),
        ("- [ ] Sign it", "- [x] Sign it", "unsure", ("markup", "[ ]", "[x]")),
        ("[Ann](a) met [Bo](b).", "[Ann](b) saw [Bo](a).", "unsure", ("wording", "a", "b")),
        ("Ann[^1] met Bo.", "Ann met Bo[^1].", "unsure", None),
        ("See clause 3.", "See clause 4.", "changed", ("reference", "3", "4")),
        (
            "Do:\n(a) this; and\n(b) that.",
            "Do:\n(a) this; or\n(b) that.",
            "changed",
            ("link", "and", "or"),
        ),
        ("a | b\n-|-\nrent | ", "a | b\n-|-\nrent | 2", "changed", ("wording", None, "2")),
        (">" * 30 + " Pay 3.", ">" * 30 + " Pay 4.", "changed", ("code", "3", "4")),
    ],
)
def test_a_credulous_judge_hides_nothing_that_is_not_prose(old, new, status, difference):
    [change] = diff(old, new, "same").changes
    assert change.status == status and change.entailment == "none"
    assert differences(change)[0] == difference if difference else change.differences


@pytest.mark.parametrize(
    ("verdict", "status"), [("same", "reworded"), ("unsure", "unsure"), ("different", "changed")]
)
def test_the_status_is_the_verdict(verdict, status):
    assert told(f"{A} {B}", f"{A} {B.replace('on', 'each')}", verdict)[0][0] == status


def test_an_item_is_read_with_its_stems():
    asked = []
    diff(LEASE, LEASE.replace("its walls", "the walls"), asked=asked)
    assert asked == [
        tuple(f"The tenant shall not alter the flat by painting {w} walls" for w in ("its", "the"))
    ]


def test_an_item_under_another_stem_has_changed():
    new = LEASE.replace("(a) keep pets in the flat;\n", "").replace(
        "(a) park", "(a) keep pets in the flat;\n(b) park"
    )
    [change] = diff(LEASE, new).changes
    assert (change.status, change.new.text) == ("changed", "keep pets in the flat;")
    assert differences(change) == [("wording", "shall not", "may")]


def test_the_items_of_a_stem_share_its_fate():
    new = LEASE.replace("shall not:", "need not:")
    assert [status for status, _, _ in told(LEASE, new)] == ["changed"] * 6
    assert told(LEASE, new, "same") == [
        ("reworded", "The tenant shall not:", "The tenant need not:")
    ]


def test_an_item_under_another_heading_is_not_merely_moved():
    old = "# Allowed\n- Dogs\n- Cats\n# Banned\n- Fires\n- Tents"
    [change] = diff(old, old.replace("- Dogs\n", "") + "\n- Dogs", "same").changes
    assert (change.status, differences(change)) == ("unsure", [("stem", "Allowed", "Banned")])
    assert told(old, old.replace("Allowed", "Welcome")) == [("changed", "Allowed", "Welcome")]


def test_a_new_last_item_only_rewords_the_others():
    new = LEASE.replace("car; and\n(b) use the garden.", "car;\n(b) use the garden; and\n(c) swim.")
    assert [status for status, _, _ in told(LEASE, new)] == ["reworded", "reworded", "added"]


def test_a_reference_must_follow_its_target():
    left = LEASE.replace("2.2 Interest", "2.2 Keys are lent.\n2.3 Interest")
    assert told(LEASE, left.replace("clause 2.2", "clause 2.3")) == [
        ("added", None, "Keys are lent.")
    ]
    stale, _ = diff(LEASE, left).changes
    assert (stale.status, differences(stale)) == ("unsure", [("reference", "2.2", "2.2")])
    [other] = diff(LEASE, LEASE.replace("clause 2.2", "clause 2.1"), "same").changes
    assert (other.status, differences(other)) == ("changed", [("reference", "2.2", "2.1")])


def test_a_reference_to_another_document_follows_nothing():
    old = "1. Obey section 2 of the Act.\n2. Pay rent."
    new = "1. Obey section 3 of the Act.\n2. Keys are lent.\n3. Pay rent."
    assert [status for status, _, _ in told(old, new)] == ["changed", "added"]


def test_a_moved_paragraph_is_one_change():
    both = f"{A} {B}"
    rest = [C, D, "It rained."]
    assert told(paragraphs(both, *rest), paragraphs(*rest, both)) == [("moved", both, both)]


def test_lines_of_code_in_another_order_are_not_harmless():
    old, new = "```\nsave()\nquit()\n```", "```\nquit()\nsave()\n```"
    assert [status for status, _, _ in told(old, new)] == ["unsure"]
    assert {s for s, _, _ in told(paragraphs(old, A, B, C), paragraphs(A, B, C, old))} == {"moved"}


def test_a_sentence_that_moved_and_changed():
    edited = A.replace("old", "new")
    assert told(paragraphs(A, B, C, D), paragraphs(B, C, D, edited)) == [("changed", A, edited)]


def test_sentences_that_were_split_or_joined():
    one, two = (
        "Ann wrote the report and Bo checked the figures.",
        "Ann wrote the report. Bo checked the figures.",
    )
    assert told(f"{A} {one} {B}", f"{A} {two} {B}", "same") == [("reworded", one, two)]
    assert told(f"{A} {two} {B}", f"{A} {one} {B}", "same") == [("reworded", two, one)]


def test_an_unrelated_sentence_is_not_taken_in():
    edited = A.replace("old", "new")
    assert told(A, f"{edited} {C}") == [("changed", A, edited), ("added", None, C)]


def test_edits_among_repeated_paragraphs_are_found_where_they_are():
    old, new = [A, B, C] * 40, [A, B, C] * 40
    new[31], new[91] = B.replace("Tues", "Fri"), B.replace("Tues", "Sun")
    del new[60]
    changes = diff(paragraphs(*old), paragraphs(*new)).changes
    assert [(c.status, c.old.line // 2) for c in changes] == [
        ("changed", 31),
        ("deleted", 60),
        ("changed", 91),
    ]


def test_only_the_cells_that_differ_are_compared():
    asked, table = [], "| Plan | Fee | Term |\n|-|-|-|\n| Basic | {} | one year |"
    [change] = diff(table.format("$10"), table.format("$12"), asked=asked).changes
    assert (asked, change.new.line, change.new.text[:7]) == ([("$10", "$12")], 3, "| Basic")


def test_plain_text_has_no_indented_code_and_no_underscored_emphasis(tmp_path):
    def changes(old, new):
        (tmp_path / "a.txt").write_text(old), (tmp_path / "b.txt").write_text(new)
        return told(tmp_path / "a.txt", tmp_path / "b.txt")

    assert (
        changes("     It is due - in May,\n     not June.", "It is due\n- in May, not June.") == []
    )
    assert changes("Call __init__.", "Call init.") == [("changed", "Call __init__.", "Call init.")]


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("a" * 10_000_001, LimitError, "10,000,000 characters"),
        ("a\n" * 300_001, LimitError, "300,000 lines"),
        ("a\0", CcgcompError, "NUL"),
        (b"a", TypeError, "bytes"),
    ],
    ids=["long", "lines", "binary", "bytes"],
)
def test_what_is_refused(text, error, cause):
    with pytest.raises(error, match=cause):
        diff("Hello.", text)


_MARKUP = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n2. ",
        "\n(a) ",
        "\n(b) ",
        "\n1.1 ",
        "\n# ",
        "\n> ",
        "\n    ",
        "\t",
    ),
    *(
        "\n```\n",
        "\n---\n",
        "\n===\n",
        "\n-|-\n",
        " | ",
        "*",
        "**",
        "_",
        "`",
        "\\",
        "[",
        "](",
        ")",
        "<div>",
        "<b>",
        "[^1]",
        "\n[^1]: ",
    ),
    *(". ", ": ", "; and ", ", ", "-", " clause 1.1 ", " The ", "é", "\u2028"),
]
_PIECES = st.lists(st.sampled_from([*_MARKUP, *[" word{} "] * 20]), max_size=30)


def _text(pieces):
    return "".join(piece.format(at) for at, piece in enumerate(pieces))


@settings(max_examples=200)
@given(_PIECES, _PIECES, _PIECES, st.sampled_from(["same", "different"]))
def test_every_word_that_one_version_lacks_is_in_exactly_one_change(shared, first, second, verdict):
    versions = _text([*shared, *first]), _text([*second[:3], *shared, *second])
    result = diff(*versions, verdict)
    for side, text in enumerate(versions):
        passages = [p for change in result.changes if (p := (change.old, change.new)[side])]
        for passage in passages:
            assert passage.text == text[passage.start : passage.end]
            assert passage.line == len(re.split(r"\r\n?|\n", text[: passage.start]))
        covered = Counter(at for passage in passages for at in range(passage.start, passage.end))
        assert set(covered.values()) <= {1}
        for word in re.finditer(r"word\d+ ", text):
            assert word[0] in versions[1 - side] or covered[word.start()]
    assert diff(versions[0], versions[0]).changes == []
    page = "".join(views.as_html(result, ("old", "new")))
    assert all(page.count(f'id="change-{n + 1}"') == 1 for n in range(len(result.changes)))
    assert all(word in page for text in versions for word in re.findall(r"word\d+", text))
    assert "".join(views.as_text(result))
