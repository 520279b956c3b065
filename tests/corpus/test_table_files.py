"""Every reader of tables takes JSON Lines, workbooks and Excel's CSV, with the clean file's result."""

import csv
import json

import openpyxl
import pytest

from ccgcomp import CcgcompError
from ccgcomp.corpus.examples import holds_ratings, read_groups, read_labelled, read_texts
from ccgcomp.corpus.glossaries import read_descriptions, read_words
from ccgcomp.corpus.paraphrases import read_edits
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.lexicon.vector_files import read_vectors

ONE, TWO = "The café didn’t open", 'It cost £5, or "so"'


def saved(folder, rows, kind):
    path = folder / f"table.{kind if kind in ('xlsx', 'jsonl', 'json') else 'csv'}"
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif kind in ("json", "jsonl"):
        text = (
            json.dumps(records, indent=1) if kind == "json" else "\n".join(map(json.dumps, records))
        )
        path.write_text(text)
    else:
        with path.open("w", encoding=kind, newline="") as file:
            csv.writer(file).writerows(rows)
    return path


def rated(path):
    return [(*pair.texts, pair.mean) for pair in load_dataset(path).pairs]


def vectors(path):
    table = read_vectors(str(path))
    return dict(zip(table.keys, table.whole().tolist(), strict=True))


@pytest.mark.parametrize("kind", ["utf-8", "cp1252", "utf-16", "xlsx", "jsonl", "json"])
@pytest.mark.parametrize(
    ("read", "rows", "wanted"),
    [
        (lambda path: [row.cells for row in read_texts(path, 1)], [["text"], [ONE], [TWO]], [[ONE], [TWO]]),
        (lambda path: read_texts(path, 2)[0].cells, [["idx", "hypothesis", "premise"], [0, ONE, TWO]], [TWO, ONE]),
        (lambda path: read_labelled(path).rows, [["text", "label", "label_text"], [ONE, 1, "good"], [TWO, 0, "bad"]], [((ONE,), "1"), ((TWO,), "0")]),
        (rated, [["a", "b", "score"], [ONE, TWO, 1.5], [TWO, ONE, 4]], [(ONE, TWO, 1.5), (TWO, ONE, 4)]),
        (read_groups, [["anchor", "positive", "negative"], [ONE, TWO, "x y"]], [([ONE, TWO], ["x y"])]),
        (holds_ratings, [["id", "anchor", "positive"], [4, ONE, TWO]], False),
        (read_edits, [["first", "second", "expected"], [ONE, TWO, "same"]], [(ONE, TWO, True, "")]),
        (read_descriptions, [["meaning", "word"], [TWO, "zqx"], [ONE, "café"]], {"zqx": TWO, "café": ONE}),
        (read_words, [["word", "count"], ["eat", 7], ["café", 3]], {"eat", "café"}),
        (vectors, [["word", "x", "y"], ["café", 0.5, 2], ["owl", -1, 3]], {"café": [0.5, 2], "owl": [-1, 3]}),
    ],
)  # fmt: skip
def test_every_reader_takes_every_kind_of_file(tmp_path, kind, read, rows, wanted):
    assert read(saved(tmp_path, rows, kind)) == wanted


@pytest.mark.parametrize("kind", ["xlsx", "jsonl"])
def test_a_typed_number_is_never_ambiguous(tmp_path, kind):
    path = saved(tmp_path, [["a", "b", "score"], ["w", "x", 1.234], ["y", "z", 950]], kind)
    assert [mean for *_, mean in rated(path)] == [1.234, 950]


def test_a_workbook_with_a_title_a_margin_a_gap_and_more_sheets(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (["Ours"], [], [None, "first", "second"], [None, ONE, TWO], [], [None, "a\nb", "c"]):
        book.active.append(row)
    book.create_sheet("Notes").append(["unread"])
    book.save(path := tmp_path / "pairs.xlsx")
    assert read_texts(path, 2) == [(4, [ONE, TWO]), (5, ["", ""]), (6, ["a\nb", "c"])]
    assert "only 'Sheet' is read" in caplog.text
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(CcgcompError, match="cannot be read as a workbook"):
        read_texts(path, 2)


def test_lists_in_json_are_further_columns(tmp_path):
    path = saved(tmp_path, [["query", "pos", "neg"], ["a b", ["c d", "e f"], ["g h"]]], "jsonl")
    assert read_groups(path) == [(["a b", "c d", "e f"], ["g h"])]


def test_a_row_that_spills_into_unnamed_columns_is_named(tmp_path, caplog):
    (path := tmp_path / "a.csv").write_text(
        "v1,v2,,\nham,a b,,\nspam,c d, e f,\nham,g h,,\nspam,i j,,\n"
    )
    assert [label for _, label in read_labelled(path, ["v2", "v1"]).rows] == ["ham", "spam"] * 2
    assert "a.csv:3 spills" in caplog.text


def test_json_lines_with_a_comment_a_fence_and_an_empty_line(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(
        '```json\n// ours\n{"text": "a b"}\n\n{"text": "c"}\n```'
    )
    assert read_texts(path, 1) == [(3, ["a b"]), (5, ["c"])]


def test_a_cover_sheet_is_passed_over(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Exported today"])
    sheet = book.create_sheet("Data")
    for cell in ("text", ONE):
        sheet.append([cell])
    book.save(path := tmp_path / "a.xlsx")
    assert read_texts(path, 1) == [(2, [ONE])] and "only 'Data' is read" in caplog.text
