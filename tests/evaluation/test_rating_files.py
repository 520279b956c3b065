import gzip
import json

import pytest

from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.rating_files import read_rated_pairs

ROWS = [
    ("dogs chase cats", "cats, chase dogs", 1.5),
    ('say "hi"', "café; tea", 4.0),
    ("a b", "c d", 3.25),
]
CSV = 'dogs chase cats,"cats, chase dogs",1.5\n"say ""hi""",café; tea,4\na b,c d,3.25\n'
TSV = 'dogs chase cats\tcats, chase dogs\t1.5\nsay "hi"\tcafé; tea\t4\na b\tc d\t3.25\n'
SEMICOLONS = 'dogs chase cats;cats, chase dogs;1,5\n"say ""hi""";"café; tea";4\na b;c d;3,25\n'
WIDE = "".join(f"news,{line},{900 - n * n}\n" for n, line in enumerate(CSV.splitlines()))
R_TABLE = '"x" "y" "mean"\n"1" "dogs chase cats" "cats, chase dogs" 1.5\n"2" "say \\"hi\\"" "café; tea" 4\n"7" "a b" "c d" 3.25\n'


def read(folder, text, columns=()):
    (folder / "r.csv").write_bytes(text.encode())
    return read_rated_pairs(folder / "r.csv", columns)


def rows(dataset):
    return [(*pair.texts, pair.mean) for pair in dataset.pairs]


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        TSV,
        SEMICOLONS,
        R_TABLE,
        R_TABLE.replace('" "', '"\t"').replace('" ', '"\t'),
        "0,1,2\n" + CSV,
        "# word 1,word 2,human (mean)\n" + CSV,
        "score\ttext2\ttext1\n" + "".join(f"{c}\t{b}\t{a}\n" for a, b, c in ROWS),
        "\ufeffSentence 1,Sentence 2,Score\r\n" + CSV.replace("\n", "\r\n\r\n") + ",,\r\n",
        "My ratings, May;;\n;;\nA;B;Rating\n" + SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "s1,s2,average,n_ratings\n" + CSV.replace("\n", ",7\n"),
        "s1,s2,value,rating SD\n" + CSV.replace("\n", ",0.5\n"),
        "".join(f"{n}\t{line}\t\n" for n, line in enumerate(TSV.splitlines(), 1)),
        "year\ttext_a\ttext_b\tsimilarity\tnote\n"
        + "".join(f"2020\t{line}\tok\n" for line in TSV.splitlines()),
    ],
)
def test_rating_files_as_they_are_saved(tmp_path, text):
    assert rows(read(tmp_path, text)) == ROWS


def test_no_row_is_lost_silently(tmp_path, caplog):
    path = tmp_path / "r.tsv"
    path.write_text('a\tb\tNA\n"Stop, he said\tc\t1\nd\te\t2\nf\ta nail of 5"\t3\n')
    assert [pair.mean for pair in read_rated_pairs(path).pairs] == [1, 2, 3]
    assert "r.tsv:1 has no score" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "e,f,high\n", "r.csv:4: the score 'high' is not a number"),
        (CSV + "e,f,nan\n", "r.csv:4: the score 'nan'"),
        (CSV + "e,,1\n", "r.csv:4: a text is missing"),
        (CSV + "e, then f,g,1\n", "r.csv:4: 4 columns"),
        ("a,b,1,5\nc,d,3,2\n", r"2 columns \(3, 4\) could hold the scores"),
        ("Nr;A;B;Wert\n1;a;b;3\n2;c;d;1\nAverage;;;2\n", "r.csv:4: a text is missing"),
        ("s1,s2,score\na,b,4,2\nc,d,3,1\n", "r.csv:2: 4 columns"),
        (
            "id,s1,s2,score\n7,a,b,high\n9,c,d,low\n",
            r"none of the columns \(id, s1, s2, score\) holds",
        ),
        ("just some text\n", "no row has two texts and a number"),
    ],
)
def test_bad_rating_files(tmp_path, text, message):
    with pytest.raises(CcgcompError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("pair,term1,term2,relatedness score,source", ("term1", "term2", "relatedness score")),
        (
            "sentiment,premise,continuation,response,mean_rt",
            ("premise", "continuation", "response"),
        ),
        (
            "context,Sentence A,Sentence B,MeanRating,trial",
            ("Sentence A", "Sentence B", "MeanRating"),
        ),
        ("context,sentence1,sentence2,score,trial", None),
    ],
)
def test_a_choice_of_columns_is_recorded(tmp_path, header, columns):
    dataset = read(tmp_path, f"{header}\n{WIDE}")
    assert (rows(dataset), dataset.columns) == (ROWS, columns)


@pytest.mark.parametrize(
    "header",
    [
        "context,sentence,rewrite,score,trial",
        "word,sentence,edited,score,trial",
        "genre,text1,text2,response,model_score",
        "genre,text1,text2,rating,score",
    ],
)
def test_unclear_columns_are_refused_until_they_are_named(tmp_path, header):
    with pytest.raises(CcgcompError, match=r"could hold the .*--columns FIRST,SECOND,SCORE"):
        read(tmp_path, f"{header}\n{WIDE}")
    for columns in (header.upper().split(",")[1:4], ["2", "3", "4"]):
        assert rows(read(tmp_path, f"{header}\n{WIDE}", columns)) == ROWS


def test_the_report_names_the_columns(cli, tmp_path):
    (path := tmp_path / "r.csv").write_text(f"kind,one,other,mark,rt\n{WIDE}", encoding="utf-8")
    command = "eval", path, "--model", "additive", "--columns"
    assert "columns 'other' and 'one', and the scores are 'mark'" in cli(*command, "3,one,4").stdout
    report = json.loads(cli(*command, "2,3,rt", "--format", "json").stdout)
    assert report["columns"] == ["one", "other", "rt"]
    for columns, cause in (
        ("one,othr,4", "did you mean 'other'"),
        ("2,2,4", "twice"),
        ("2", "three"),
    ):
        assert cause in cli(*command, columns).stderr


def scores(folder, cells, separator):
    text = "".join(separator.join([f"x{n}", "y", f'"{cell}"\n']) for n, cell in enumerate(cells))
    return [pair.mean for pair in read(folder, text).pairs]


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["1,200", "950", "30"], ",", [1200, 950, 30]),
        (["1,200", "2.5", "1,000,000"], ",", [1200, 2.5, 1e6]),
        (["1,200", "0,5"], ",", [1.2, 0.5]),
        (["1.200", "2.400,5", "1\u00a0300"], ";", [1200, 2400.5, 1300]),
        (["3,125", "4"], ";", [3.125, 4]),
        (["3.125", "5.000"], "\t", [3.125, 5]),
        (["80%", "7.5 %"], ",", [80, 7.5]),
        (["−1", "4E-1", "３"], ",", [-1, 0.4, 3]),
    ],
)
def test_a_column_decides_how_its_numbers_are_read(tmp_path, cells, separator, values):
    assert scores(tmp_path, cells, separator) == values


@pytest.mark.parametrize("cells", [["80%", "0.9"], ["3,125", "4"], ["1.200", "950"]])
def test_ambiguous_numbers_are_refused(tmp_path, cells):
    with pytest.raises(CcgcompError, match=r"r\.csv:\d: .* ambiguous"):
        scores(tmp_path, cells, ",")


def test_unrated_rows_get_one_warning(tmp_path, caplog):
    dataset = read(tmp_path, "\tup\tdown\n4\tdog\tcat\n\tin\tout\nNA\tx\ty\n1\tsun\tpen\n")
    assert rows(dataset) == [("dog", "cat", 4), ("sun", "pen", 1)]
    (warning,) = caplog.messages
    assert "3 rows have no score" in warning


def test_a_compressed_file(tmp_path):
    (path := tmp_path / "r.csv.GZ").write_bytes(gzip.compress(CSV.encode()))
    assert rows(read_rated_pairs(path)) == ROWS
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(CcgcompError, match="cannot be read"):
        read_rated_pairs(path)


def test_unclear_ratings_are_not_taken_for_labels(cli, tmp_path):
    rows = "".join(f"news,dogs bark {n},owls hunt {n},{n}.5\n" for n in range(6))
    (path := tmp_path / "r.csv").write_text(f"context,sentence,rewrite,score\n{rows}")
    assert "--columns FIRST,SECOND,SCORE" in cli("eval", path, "--model", "additive").stderr
