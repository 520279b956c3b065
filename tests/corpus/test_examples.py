"""Files of labelled texts and of paraphrases, as users save them."""

import pytest

from ccgcomp import CcgcompError
from ccgcomp.corpus.examples import holds_ratings, read_groups, read_labelled, read_texts
from ccgcomp.corpus.paraphrases import read_edits, read_pairs
from ccgcomp.evaluation.datasets import load_dataset

TEXTS = ["cooks bake bread", "we write code, daily", "chefs boil soup", "users run software"]
ROWS = [((text,), label) for text, label in zip(TEXTS, "1010", strict=True)]


def saved(tmp_path, text, name="data.txt"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{text}\t{label}"),
        ("", "{label}\t{text}"),
        ("", "{label}  {text}"),
        ("", "__label__{label} {text}"),
        ("text,label\n", '"{text}",{label}'),
        ("\ufeffLabel;Sentence\r\n", "{label}.0;{text}\r"),
        (",review,sentiment\n", '{n},"{text}",{label}'),
        ("Satz\tKlasse\n", "{text}\t{label}"),
        ("id\tgenre\ttext\tgold label\n", "{n}\tnews\t{text}\t{label}"),
        ('"text" "label"\n', '"{n}" "{text}" {label}'),
    ],
)
def test_layouts(tmp_path, header, row):
    lines = [row.format(n=n, text=text, label=label) for n, ((text,), label) in enumerate(ROWS, 1)]
    assert read_labelled(saved(tmp_path, header + "\n".join(lines))).rows == ROWS


def test_lambeqs_tags_are_dropped_and_other_underscores_kept(tmp_path):
    path = saved(tmp_path, "1  man_N prepares_TV sauce_N .\n0 we set MAX_N twice\n")
    assert read_labelled(path).rows == [
        (("man prepares sauce .",), "1"),
        (("we set MAX_N twice",), "0"),
    ]


def test_a_file_with_scores_and_labels(tmp_path):
    header = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n"
    path = saved(tmp_path, header + "1\ta b\tc d\t4.5\tNEUTRAL\n2\te f\tg h\t3\tENTAILMENT\n")
    assert read_labelled(path).rows == [(("a b", "c d"), "NEUTRAL"), (("e f", "g h"), "ENTAILMENT")]
    assert read_labelled(path, ["sentence_b", "4"]).rows[0] == (("c d",), "4.5")
    assert holds_ratings(path) and read_texts(path, 2)[1] == (3, ["e f", "g h"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,label\na b,1\nc d,\ne f,0\n", "data.txt:3: the label is missing"),
        ("a b,\nc d,1\ne f,0\ng h,1\ni j,0\n", "data.txt:1: the label is missing"),
        ("1 a b\nc d\n0 e f\n", "data.txt:2: the label is missing"),
        ("text,label\na b,1\n,0\nc d,1\n", "data.txt:3: a text is missing"),
        (
            "text,topic,sentiment\na b,x,1\nc d,y,0\n",
            "could hold the labels: choose with --columns",
        ),
        ("dogs bark\ncats sleep\n", "no row has a text and a label"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(CcgcompError, match=message):
        read_labelled(saved(tmp_path, text))


def test_paragraphs_and_labels_that_look_alike(tmp_path, caplog):
    path = saved(tmp_path, 'review,label\n"Good, mostly.\n\nLong, though.",pos\nDull.,Pos\n')
    assert read_labelled(path).rows[0] == (("Good, mostly.\n\nLong, though.",), "pos")
    assert "'Pos' and 'pos' are read as different labels" in caplog.text


def test_groups(tmp_path):
    path = saved(tmp_path, 'a, b\tc, d\n"e" f\tg h\ti j\n')
    assert not holds_ratings(path)
    assert read_groups(path) == [(["a, b", "c, d"], []), (['"e" f', "g h", "i j"], [])]
    path = saved(tmp_path, "kind,sentence,paraphrase,near_miss\nswap,a b,c d,e f\nswap,g h,,i j\n")
    assert read_groups(path) == [(["a b", "c d"], ["e f"]), (["g h"], ["i j"])]


def test_texts_to_label(tmp_path):
    for text in (
        'text\n"a, b"\nc d\n',
        'label,text\n1,"a, b"\n0,c d\n',
        'id,text\n1,"a, b"\n2,c d\n',
    ):
        assert read_texts(saved(tmp_path, text), 1) == [(2, ["a, b"]), (3, ["c d"])]


def test_markdowns_fence_is_no_row(tmp_path):
    path = saved(tmp_path, "```csv\nfirst,second\ndogs bark,cats purr\n```\n")
    assert [cells for _, cells in read_pairs(path)] == [["dogs bark", "cats purr"]]


def test_a_pair_with_an_empty_column_is_not_read_as_single_texts(tmp_path):
    path = saved(tmp_path, "first,second,label\n,dogs bark,yes\n,cats purr,no\n")
    with pytest.raises(CcgcompError, match="the column 'first' is empty"):
        read_labelled(path)


@pytest.mark.parametrize("heading", ["near_miss", "Near Miss", "nearMiss"])
def test_the_heading_of_triples_in_any_spelling(tmp_path, heading):
    path = saved(tmp_path, f"Sentence,{heading},Paraphrase,Note\nA sued B,B sued A,B was sued,x\n")
    dataset = load_dataset(path)
    assert (dataset.metric, dataset.pairs[0].texts) == ("triples", ("A sued B", "B was sued"))


def test_a_verdict_as_it_is_typed(tmp_path):
    path = saved(tmp_path, "first,second,expected\nA won,B won,Different.\nA won,A won, SAME\n")
    assert [edit.is_same for edit in read_edits(path)] == [False, True]


def test_a_missing_column_is_not_blamed_on_quoting(tmp_path):
    path = saved(tmp_path, "paraphrase,near_miss\nwe paid 3 men,we paid\nwe paid 4 men a fee,no\n")
    with pytest.raises(CcgcompError, match="no row has two texts and a number"):
        load_dataset(path)
