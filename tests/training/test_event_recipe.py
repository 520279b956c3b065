"""The recipe that builds what events know of words."""

import csv

import pytest

from ccgcomp import CcgcompError
from ccgcomp.reading.knowledge import Knowledge, Noun, NounModel, shipped_folder
from ccgcomp.training import train
from ccgcomp_data.trainers.events.answers import read_marked

COLUMNS = (
    "qasrl_id sentence target_idx is_verbal verb_form answer_range wh subj obj obj2 prep is_passive"
)
SALE = "Norvex 's sale of the farm failed ."
ROWS = [
    ["a", SALE, 2, True, "sell", "0:1", "who", "", "something", "", "", False],
    ["a", SALE, 2, True, "sell", "4:6", "what", "", "", "", "", True],
    ["a", SALE, 2, True, "sell", "6:7", "what", "someone", "something", "", "for", False],
    ["b", "The sale in Ohio of the car by Anna failed .", 1, True, "sell", "8:9", "who", "something", "", "", "by", True],
    ["b", "The sale in Ohio of the car by Anna failed .", 1, True, "sell", "5:7", "what", "someone", "", "", "", False],
    ["c", "The sale of old hats was big .", 1, False, "sell", "", "", "", "", "", "", False],
]  # fmt: skip
WORDNET = {
    "data.noun": "1 04 n 01 sale 0 001 + 1 v 0101 | selling\n2 18 n 01 man 0 000 | a male\n",
    "index.noun": "sale n 1 0 1 0 1\nman n 1 0 1 0 2\n",
    "data.verb": "1 40 v 01 sell 0 000 01 + 08 00 | trade\n2 32 v 02 say 0 call_off 0 000 01 + 26 00 | tell\n3 38 v 01 arrive 0 000 01 + 02 00 | come\n",
    "index.verb": "sell v 1 0 1 0 1\nsay v 1 0 1 0 2\ncall_off v 1 0 1 0 2\narrive v 1 0 1 0 3\n",
    **dict.fromkeys(["data.adj", "index.adj", "data.adv", "index.adv"], " none\n"),
}


@pytest.fixture
def questions(tmp_path):
    with (tmp_path / "questions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS.split(), *ROWS])
    return tmp_path / "questions.csv"


def test_questions_give_subjects_and_objects_with_passives_undone(questions):
    answers = [
        {role: [noun.sentence[start:end] for start, end in spans] for role, spans in noun.answers.items()}
        for noun in read_marked(questions)
    ]  # fmt: skip
    assert answers == [
        {"subject": ["Norvex"], "object": ["the farm"]},
        {"subject": ["Anna"], "object": ["the car"]},
        {},
    ]


def test_another_kind_of_table_is_refused(tmp_path):
    (tmp_path / "other.csv").write_text("text,label\nhello,1\n")
    with pytest.raises(CcgcompError, match="QA-SRL"):
        read_marked(tmp_path / "other.csv")


def trained(tmp_path, questions):
    for name, text in WORDNET.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "corpus.txt").write_text(
        "we saw China and the china in China, then China or China.\n"
    )
    output = tmp_path / "events"
    settings = {"wordnet": tmp_path, "questions": questions, "role_penalty": 0.1}
    train(output, method="events", corpus=tmp_path / "corpus.txt", **settings)
    return output


def test_the_recipe_writes_files_that_events_can_read(tmp_path, questions):
    output = trained(tmp_path, questions)
    words, model = Knowledge.open(output), NounModel.open(output)
    assert (words.phrasal_verbs, words.intransitive_verbs) == ({"call off"}, {"arrive", "say"})
    assert "say" in words.reporting_verbs and words.capitalised == {"china"}
    assert (output / "units.json").read_bytes() == (shipped_folder() / "units.json").read_bytes()
    assert model.nouns == {"sale": Noun("sell", 4, 4)} and model.classes["man"] == "person"


MISPARSED = pytest.mark.xfail(strict=True, reason='the parser attaches "of the car" to "Ohio"')
ANOTHER = ["d", "The sale of the car failed .", 1, True, "sell", "3:5", "what", "someone", "", "", "", False]  # fmt: skip


@pytest.mark.parametrize("more", [pytest.param([], marks=MISPARSED), [ANOTHER]])
def test_a_marker_that_is_seen_twice_gets_its_role(tmp_path, questions, more):
    with questions.open("a", newline="") as file:
        csv.writer(file).writerows(more)
    subject, object_ = NounModel.open(trained(tmp_path, questions)).role_weights["of"]
    assert object_ > max(subject, 0)
