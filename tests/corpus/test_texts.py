"""Tables of single texts and of pairs, which `predict` and `compare` read."""

import pytest

from ccgcomp import CcgcompError
from ccgcomp.corpus.examples import read_texts

PAIRS = 'dogs bark,"cats, too, purr"\nowls hunt mice,mice are hunted\n'


@pytest.fixture
def read(tmp_path):
    def cells(text, count, columns=()):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return [row.cells for row in read_texts(tmp_path / "t.csv", count, columns)]

    return cells


@pytest.mark.parametrize(
    "text",
    [
        '"#1, he said"\nc d\n',
        'text\n"#1, he said"\nc d\n  \n\n',
        "text\n#1, he said\nc d\n",
        'text,\n"#1, he said",\nc d,\n',
        "Review;\n#1, he said;\nc d;\n",
        '```csv\ntext\n"#1, he said"\nc d\n```\n',
        '# Exported today\nOur reviews\n\ntext\n"#1, he said"\nc d\n',
        'label,text\n1,"#1, he said"\n0,c d\n',
        'text,label\n"#1, he said",\nc d,\n',
        'id,text\n1,"#1, he said"\n2,c d\n',
        'text,notes\n"#1, he said",\nc d,\n',
    ],
)
def test_single_texts(read, caplog, text):
    assert read(text, 1) == [["#1, he said"], ["c d"]] and not caplog.text


def test_an_unknown_heading_is_named_or_is_a_guess_that_is_said(read, caplog):
    text = "Satz\ndogs bark\nowls hunt\n"
    assert read(text, 1, ["satz"]) == [["dogs bark"], ["owls hunt"]] and not caplog.text
    assert read(text, 1) == [["dogs bark"], ["owls hunt"]]
    assert "t.csv:1 is taken for the header" in caplog.text
    assert read("claim,evidence\n" + PAIRS, 2) == read(PAIRS, 2)


@pytest.mark.parametrize(
    "top",
    [
        "",
        "```csv\nfirst,second\n",
        "Details,\ntext,rewrite text\n",
        "Exported,2025-11-17\nBy,Anna\n\nfirst,second\n",
        "first,second\n---,---\n",
    ],
)
def test_pairs(read, top):
    assert read(top + PAIRS, 2) == [
        ["dogs bark", "cats, too, purr"],
        ["owls hunt mice", "mice are hunted"],
    ]


@pytest.mark.parametrize(
    "text",
    ["dog,cat\nleft,right\nup,down\n", "First sentence.,Second sentence.\na b,c d\ne f,g h\n"],
)
def test_data_that_looks_like_a_header_is_kept(read, text):
    assert read(text, 2) == [line.split(",") for line in text.splitlines()]


def test_a_paragraph_is_one_text(read):
    assert read('"Well, no.\nYes, then.",b c\nd e,f g\n', 2)[0] == ["Well, no.\nYes, then.", "b c"]


@pytest.mark.parametrize(
    ("text", "count", "message"),
    [
        ("label\nfood\nIT\n", 1, r"none of the columns \(label\) holds the texts"),
        ("text,label\n,food\n,IT\n", 1, "none of the columns"),
        ("text\n", 1, "no row of data below its header"),
        ("\n", 1, "is empty"),
        ("second\ndogs bark at night\nowls hunt\n", 2, "has only one column"),
        ("dogs bark\nwell, owls hunt\ncats purr\n", 2, "has only one column"),
        ("first,second\n,dogs bark\n", 2, "the column 'first' is empty"),
        ("text,label\ndogs bark,yes\n", 2, r"only one \(text\) holds any"),
        ('{"text": "a b"}\n{"text": "c d",\n', 1, "t.csv:2: the file is JSON"),
    ],
)
def test_faults_are_named(read, text, count, message):
    with pytest.raises(CcgcompError, match=message):
        read(text, count)


def test_an_unknown_header_above_empty_cells_or_codes(read, caplog):
    assert read("old,new\na b,c d\n,e f\ng h,\ni j,k l\n", 2)[0] == ["a b", "c d"]
    assert "t.csv:1 is taken for the header" in caplog.text
    with pytest.raises(CcgcompError, match=r"3 columns \(clause, before, after\)"):
        read("clause,before,after\n1(a),a b,c d\n1(b),e f,g h\n", 2)


def test_positives_are_no_parts_of_speech(read):
    assert read("anchor,pos,rewrite\na b,N,c d\ne f,V,g h\n", 2)[0] == ["a b", "c d"]
    with pytest.raises(CcgcompError, match=r"3 columns \(query, pos, neg\)"):
        read("query,pos,neg\na b,c d,e f\ng h,i j,k l\n", 2)


@pytest.mark.parametrize("gap", ['""', "", "  "])
def test_an_empty_row_of_one_column_keeps_its_place(read, gap):
    assert read(f"text\na b\n{gap}\nc d\ntext\n", 1) == [["a b"], [""], ["c d"], ["text"]]
    assert read(f"{gap}\na b\nc d\n", 1) == [[""], ["a b"], ["c d"]]


def test_an_empty_row_of_pairs_keeps_its_place_and_an_empty_line_is_no_row(read):
    assert read("a,b\nx y,z w\n\n,\np q,r s\n,\n", 2) == [["x y", "z w"], ["", ""], ["p q", "r s"]]


@pytest.mark.parametrize("first", ["Quick question", "Great review", "Final message"])
def test_a_short_first_text_is_no_header(read, first):
    assert read(f"{first}\nowls hunt mice\ndogs bark\n", 1)[0] == [first]
    assert len(read("Input text\nowls hunt mice\ndogs bark\n", 1)) == 2


def test_one_column_of_prose_needs_no_quotes(read):
    lines = ["Well, no.", "One, two, three.", "Yes, then.", "Owls hunt."]
    assert read("\n".join(lines), 1) == read("Mine, today\n\ntext\n" + "\n".join(lines), 1)
    assert read("\n".join(lines), 1) == [[line] for line in lines]


@pytest.mark.parametrize(
    "last", ['a 12" disc,x y', 'a disc of 12",x y', 'x y,a disc of 12"', "x y,z"]
)
def test_stray_quotes_swallow_no_row(read, caplog, last):
    lines = ["a b,c d", '"Go on,he said', "e f,g h", last, "i j,k l"]
    assert read("\n".join(["first,second", *lines]), 2) == [line.split(",") for line in lines]
    assert "t.csv:3: a quote has no mate" in caplog.text


def test_a_cell_may_be_as_long_as_a_text(read):
    long = "owls hunt, " * 27_000 + "often"
    assert read(f'first,second\n"{long}",a b\nc d,e f\n', 2) == [[long, "a b"], ["c d", "e f"]]
