"""Files of labelled texts and of paraphrases, as users save them."""

import pytest

from ccgcomp import CcgcompError
from ccgcomp.corpus.examples import holds_ratings, read_groups, read_labelled, read_texts
from ccgcomp.corpus.paraphrases import read_edits
from ccgcomp.evaluation.classification import load_for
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
        ("", "{label}\u00a0{text}"),
        ("sep=;\n", "{text};{label}"),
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paraphrase,near_miss\nwe paid 3 men,we paid\n", "has no column 'sentence'"),
        ("sentence,paraphrase\nA sued B,B was sued\n", "has no column 'near_miss'"),
        ("second,expected\n" + "A won,same\nB won,different\n" * 2, "has no column 'first'"),
        ("first,second,expected\n,A won,same\n", "data.txt:2: the column 'first' is empty"),
        ("first,second,expected\n" + "A won,B won,no\nA won,A won,yes\n" * 2, "found 'no'"),
        ("sentence,paraphrase,near_miss\n", "no row of data below its header"),
        ("first,second,score\nA won,B won,high\n", r"none of the columns \(first, .* the scores"),
    ],
)
def test_eval_names_what_triples_and_edits_lack(tmp_path, text, message):
    with pytest.raises(CcgcompError, match=message):
        load_for([], saved(tmp_path, text), None, (), "spearman")


def test_ratings_may_have_the_headings_of_triples_and_edits(tmp_path):
    for header in ("sentence,paraphrase,score", "first,second,expected"):
        path = saved(tmp_path, f"{header}\nA won,B won,1\nA won,A has won,5\n")
        assert [pair.mean for pair in load_dataset(path).pairs] == [1, 5]


def test_a_label_is_one_label_however_its_accent_is_stored(tmp_path):
    path = saved(tmp_path, "text,label\na b,caf\u00e9\nc d,cafe\u0301\n")
    assert {label for _, label in read_labelled(path).rows} == {"caf\u00e9"}


def test_the_anchor_of_a_group_comes_first(tmp_path):
    path = saved(tmp_path, "near miss,paraphrase,sentence\ne f,c d,a b\n")
    assert read_groups(path) == [(["a b", "c d"], ["e f"])]


def test_a_label_may_be_a_phrase(tmp_path):
    lost, pay = "about a lost or stolen card", "transfer"
    rows = (
        f"my card is gone,{lost},dev\nI lost it,{lost},dev\npay Ben,{pay},test\npay it,{pay},test"
    )
    labelled = read_labelled(saved(tmp_path, f"text,label,split\n{rows}\n"))
    assert [label for _, label in labelled.rows] == [lost, lost, pay, pay]


@pytest.mark.parametrize("header", ["query,pos,neg", "sent0,sent1,hard_neg"])
def test_short_headings_of_paraphrases_and_near_misses(tmp_path, caplog, header):
    path = saved(tmp_path, f"{header}\na b,c d,e f\ng h,i j,k l\n")
    assert read_groups(path) == [(["a b", "c d"], ["e f"]), (["g h", "i j"], ["k l"])]
    assert not caplog.text


@pytest.mark.parametrize("header", ["premise,hypothesis,label\n", "first,second,expected\n", ""])
def test_labelled_pairs_are_not_all_taken_for_paraphrases(tmp_path, header):
    path = saved(tmp_path, header + "a b,c d,same\ne f,g h,different\n" * 2)
    with pytest.raises(CcgcompError, match="holds labels, so some rows may be no paraphrases"):
        read_groups(path)
    assert read_groups(path, ["1", "2"])[0] == (["a b", "c d"], [])


def test_a_long_topic_is_no_label(tmp_path):
    rows = "we should ban all cars,yes we should do that,for\nwe should ban all cars,no,against\n"
    labelled = read_labelled(saved(tmp_path, "topic,text,stance\n" + rows * 2))
    assert labelled.rows[0] == (("yes we should do that",), "for")


@pytest.mark.parametrize(("method", "target"), [("classify", "label"), ("pairs", "score")])
def test_training_names_the_columns_that_it_chose(cli, tmp_path, method, target):
    rows = "dogs bark,dogs howl,x,1\ncats purr,owls hunt,y,0\n"
    path = saved(tmp_path, f"first,second,note,{target}\n{rows}")
    flags = "--model", "weighted-additive", "--set", "epochs=1", "--set", "held_out=0"
    result = cli("train-lexicon", *flags, "--method", method, "--data", path, "--output", tmp_path)
    assert result.exit_code == 0 and f"the columns first, second, {target}." in result.stderr
