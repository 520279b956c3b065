"""Words, sentences and offsets, and the spellings of a text that change no result."""

import json
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import assert_close

from ccgcomp import Composer
from ccgcomp.english.boundaries import split_sentences
from ccgcomp.english.casing import recased
from ccgcomp.english.tidying import REWRITES, is_tidy, tidied
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers import load_parser, tokens
from ccgcomp.parsers.pipeline import load_pipeline
from ccgcomp.parsers.tokens import category_spans, offsets, words


@pytest.fixture(scope="module", params=["builtin", "spacy"])
def composer(request):
    if request.param == "spacy":
        request.getfixturevalue("spacy_pipeline")
    return Composer.load(parser=request.param)


@pytest.mark.parametrize(
    "word",
    """auth-service billing-api well-known 17-year-old COVID-19 INC-2024-001 2024-03-15 10.0.0.5
    10.0.0.5:8080 10.0.0.0/8 14:30 14:30:05 v2.1.0 1,200.50 -5 3/4 user_id java.util.List AT&T
    O'Brien https://example.com/a-b?c=1&d=5m http://localhost:8080/it's www.example.org
    example.com/docs/page.html https://example.org/wiki/Bar_(law) ann.lee+x@example.com @ann
    /var/log/app.log /health C++ U.S.-based this|that id wed naïve हिन्दी 👍🏽""".split(),  # noqa: SIM905
)
def test_one_word(word):
    assert words(f"See {word} now") == ["See", word, "now"]
    assert words(f"({word}), {word}.") == ["(", word, ")", ",", word, "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("can't won't cannot dont I'm she'd've", "ca n't wo n't can not do nt I 'm she 'd 've"),
        ("Ann’s dogs' bowls", "Ann ’s dogs ' bowls"),
        ("we 've gone , it 's Ann 's", "we 've gone , it 's Ann 's"),
        ("$5.5bn, 10%, 5mg, 9:30pm", "$ 5.5 bn , 10 % , 5 mg , 9:30 pm"),
        ("2010-2012 and/or 3–1", "2010 - 2012 and / or 3 – 1"),
        ("wait...no--yes—ok", "wait ... no -- yes — ok"),
        ("Dr. J. Lee of Acme Inc., e.g. in the U.S.", "Dr. J. Lee of Acme Inc. , e.g. in the U.S."),
        ("No. 4 said no.", "No. 4 said no ."),
        ('It is "art."', 'It is " art . "'),
        ("pre-\nand post-war", "pre - and post-war"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()
    assert words(text.upper()) == expected.upper().split()


@pytest.mark.parametrize(
    "marked",
    [
        "Acme Inc. sued Calder Ltd. in May.",
        "ACME INC. SUED CALDER",
        "See Fig. 2, Art. 5 and order No. 4 of Mr. Lee.",
        "It cost approx. 5 dollars, etc. and more.",
        "The U.S. Senate met John F. Kennedy.",
        "Ann works at Acme Inc.¶She likes it.",
        "He said no.¶She left.",
        "See Art. IV and order No. A-12.¶He said no.¶I left.",
        "Pt. denies pain.¶Bolt Pty. Ltd. paid at 3 p.m.¶Nobody saw it.",
        "A sued B.¶B won.",
        "Firm A sued Firm B.¶Firm B won.",
        "dogs bark.¶cats mew?!¶ok",
        '"Why?" she asked.¶"Because."¶He left.',
        "“ Go . ”¶“ Why ? ” he said .",
        '" Go . "¶He left .¶" Why ? "',
        "Wait... it failed.¶(It often does.)¶Retry.",
        "The host at 10.0.0.5 is down.¶Restart app.Main",
    ],
)
def test_sentences(marked):
    expected = [words(sentence) for sentence in marked.split("¶")]
    sentences = split_sentences(marked.replace("¶", " "))
    assert [words(sentence) for sentence in sentences] == expected


def test_the_words_that_are_remembered_are_bounded(monkeypatch):
    monkeypatch.setattr(tokens, "_MAX_CHUNKS", 50)
    text = " ".join(f"w{number}" for number in range(500))
    assert words(text) == text.split() and len(tokens._chunks) <= 50


def test_a_sentence_may_lack_the_space_after_it():
    assert split_sentences("It ended.The rest left。再见") == [
        "It ended.",
        "The rest left。",
        "再见",
    ]


@pytest.mark.parametrize(
    ("plain", "untidy"),
    [
        ("The firm filed a brief", "The ﬁrm ﬁled a brief"),
        ("The firm filed a brief", "Ｔｈｅ ﬁ\u00adrm\u00a0filed \u200ba\tbrief"),
        ("The firm filed a brief", "THE FIRM FILED A BRIEF"),
        ("The firm filed a brief", "The Firm Filed a Brief"),
        ("The job failed", "The job \x1b[1;31mfailed\x1b[0m"),
        ("I don't like it", "I DON'T LIKE IT"),
        ("Do not open the valve.", "Do NOT open the VALVE."),
        ("Norvex sank two fishing boats.", "NORVEX SANK TWO FISHING BOATS."),
        ("Then A sued B", "THEN A SUED B"),
        ("Ann wasn't paid.", "Ann wasn 't paid."),
        ("Ann wasn't paid.", "Ann was n't paid ."),
        ("Ann wasn't paid.", "Ann wasn’ t paid."),
        ("Ann wasn't paid.", "Ann wasn’t paid."),
        ('"We won," Ann said.', "`` We won , '' Ann said ."),
        ('"We won," Ann said.', "“We won,” Ann said."),
        ("Ann called it 'fraud'.", "Ann called it ` fraud ' ."),
        ("The firm (a bank) failed.", "The firm -LRB- a bank -RRB- failed ."),
        ("The court fined the bank.", "The court\r\n  fined the\nbank."),
        ("A well-known firm was interested.", "A well-\nknown firm was inter-\r\nested."),
    ],
)
def test_a_spelling_changes_no_result(composer, plain, untidy):
    expected, composition = composer.compose(plain), composer.compose(untidy)
    assert composition.relations == expected.relations != []
    assert_close(composition.vector, expected.vector, 1e-5)
    for token, (start, end) in zip(composition.tokens, composition.offsets, strict=True):
        assert tidied(untidy[start:end]) == token.word or token.word in ("n't", "‘")


@pytest.mark.parametrize("text", ["The US paid the WHO for IT", "Kiss Tom", "Party A sued NASA"])
def test_names_keep_their_capitals(text):
    assert recased(text.split()) == text.split()


def test_a_name_alone_keeps_its_lemmas():
    composition = Composer.load().compose("The United Nations Building")
    assert composition.tokens[1][:2] == ("United", "united")


@pytest.mark.parametrize(
    "text", ["Answer (Y|N) now", "Y|N", "Compute P(A|S).", "Y|N/A", "XS|S/M", "a|b", "yes|No"]
)
def test_a_bar_in_prose_is_no_category(text):
    assert "".join(words(text)) == text.replace(" ", "")


@pytest.mark.parametrize(
    "category", [r"(S\NP)/NP", "N", "(N)", "N/N", "(N/N)/(N/N)", "S[dcl]", "conj"]
)
def test_a_category_after_a_bar(category):
    text = f"table tennis|{category}, match"
    assert category_spans(text) == [(12, 13 + len(category))]
    assert [text[start:end] for start, end in offsets(text, words(text))] == words(text)
    assert words(text) == ["table", "tennis", ",", "match"]


def test_no_untidy_line_fails_or_loses_a_word(composer, shared_data):
    lines = (shared_data.parent / "cases/files/untidy.txt").read_text("utf-8").splitlines()
    for line, composition in zip(lines, composer.pipe(lines), strict=True):
        kept = "".join(line[start:end] for start, end in composition.offsets)
        assert kept == line.replace(" ", "")


PIECES = [
    *"aBnt1 .,!?'’\"`|-\n\r\t\x00()/\\ﬁé\u0301\u00ad\u200b\ud800\u2010｜Ｎ한\u1112\u1161…😀\u200d",
    *["-LRB-", "n 't", "|N", "|NP ", "No.", "Inc.", " The ", "http://", "inter-\nest"],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_offsets_are_in_order_and_cover_the_words(text):
    if is_tidy(text):
        assert not any(pattern.search(text) for pattern, _ in REWRITES)
    try:
        split = words(text)
    except CcgcompError:
        return
    spans = offsets(text, split)
    assert spans == sorted(spans) and all(0 <= start < end <= len(text) for start, end in spans)
    if not category_spans(tidied(text)):
        assert "".join(split) == tidied(text).replace(" ", "")
    for word, (start, end) in zip(split, spans, strict=True):
        assert not word.isdigit() or tidied(text[start:end]) == word


def test_an_imported_derivation_has_no_offsets(cli, tmp_path):
    composer = Composer.load()
    assert composer.compose(composer.compose("dogs bark").derivation).offsets is None
    cli("parse", "dogs bark", "--output", tmp_path / "a.auto")
    record = json.loads(
        cli("compose", "--derivations", tmp_path / "a.auto", "--format", "json").stdout
    )
    assert [(token["start"], token["end"]) for token in record["tokens"]] == [(None, None)] * 2


@pytest.mark.skipif(not find_spec("en_core_web_trf"), reason="en_core_web_trf is not installed")
def test_the_transformer_route(request):
    for cached in (load_parser, load_pipeline):  # it takes over a gigabyte
        request.addfinalizer(cached.cache_clear)
    composer = Composer.load(parser="spacy:en_core_web_trf")
    texts = ["THE JUDGE FINED THE BANK. Ann wasn 't paid.", "The auth-service calls billing-api."]
    first, second = composer.pipe(texts)
    assert {("fine", "subject", "judge"), ("pay", "object", "ann")} < set(first.relations)
    assert ("call", "object", "billing-api") in second.relations
    assert second.offsets[1] == (4, 16) and np.isfinite(second.vector).all()
