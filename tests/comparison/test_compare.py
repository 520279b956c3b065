"""`Composer.compare`. No sentence here is among the examples that its weights were fitted to."""

import pickle
from dataclasses import asdict

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ccgcomp import CcgcompError, Composer
from ccgcomp.comparison import comparer
from ccgcomp.errors import LimitError
from ccgcomp.nn import ComposerModule

REPORT = (
    "The ship left Cork on Monday. A storm damaged its mast, and the captain turned back."
    " Nobody was hurt. The owner will sell the ship."
)


@pytest.fixture(scope="module")
def composer():
    return Composer.load()


def first_difference(comparison):
    difference = comparison.differences[0]
    spans = difference.first, difference.second
    return difference.kind, *(span and span.text for span in spans)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The owl caught a mouse.", "A mouse was caught by the owl."),
        ("The aunt gave the boy a drum.", "The aunt gave a drum to the boy."),
        ("Persia's invasion of Greece failed.", "The invasion of Greece by Persia failed."),
        ("Anna likes jazz and Ben does too.", "Anna likes jazz and Ben likes jazz."),
        ("Anna sold the car because it was old.", "Anna sold the car because the car was old."),
        ("The baker shut the oven.", "The baker closed the oven."),
        ("Anna bought a piano from Ben.", "Ben sold a piano to Anna."),
        ("The poet met the sculptor in Rome.", "The sculptor met the poet in Rome."),
        ("The duke quarrelled with the abbot.", "The abbot quarrelled with the duke."),
        ("Pupils are not allowed to leave.", "Pupils are forbidden to leave."),
        ("The path is not legal.", "The path is illegal."),
        ("The hall seats 4,000 people.", "The hall seats four thousand people."),
        ("I like the colour of the skate board.", "I like the color of the skateboard."),
        ("The cook bought eggs and flour.", "The cook bought flour and eggs."),
        ("The guide wasn 't wearing a hat", "The guide wasn't wearing a hat"),
        ("The boy not only sings but also dances", "The boy sings and dances"),
        ("She asked whether or not it rained", "She asked whether it rained"),
        ("Guests must not bring dogs.", "Guests are not allowed to bring dogs."),
        ("Guests must not bring dogs.", "Guests are prohibited from bringing dogs."),
        ("Guests need not bring towels.", "Guests do not have to bring towels."),
        ("Guests need not bring towels.", "Guests are not required to bring towels."),
        ("The hall has no stage and no piano.", "The hall has no stage or piano."),
        ("The lease runs for ninety (90) days.", "The lease runs for 90 days."),
        ("Anna sued Ben. Carl sued Dora.", "Carl sued Dora. Anna sued Ben."),
        ("Owls hunt mice; hens eat corn.", "Hens eat corn; owls hunt mice."),
        ("Guests must (a) sign the book and (b) pay.", "Guests must sign the book and pay."),
    ],
)
def test_texts_that_say_the_same(composer, first, second):
    assert composer.compare(first, second).verdict == "same"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The owl saw the fox.", "The fox saw the owl.", ("roles", "owl", "fox")),
        ("Anna sued Ben.", "Anna was sued by Ben.", ("roles", "Anna", "Ben")),
        ("Anna emailed Ben.", "Ben emailed Anna.", ("roles", "Anna", "Ben")),
        ("A sued B", "B sued A", ("roles", "A", "B")),
        (
            "Anna bought a piano from Ben.",
            "Anna sold a piano to Ben.",
            ("opposite", "bought", "sold"),
        ),
        ("The owl ate a mouse.", "The owl ate a frog.", ("participant", "mouse", "frog")),
        ("Rowan Oil won.", "Rowan Gas won.", ("participant", "Rowan Oil", "Rowan Gas")),
        ("The bell rang.", "The bell never rang.", ("negation", "rang", "never rang")),
        ("The bell rang.", "The bell failed to ring.", ("negation", "rang", "failed to ring")),
        ("Guests must pay.", "Guests may pay.", ("modality", "must", "may")),
        ("The choir sang.", "The choir will sing.", ("modality", "sang", "will sing")),
        ("The hall seats 400 people.", "The hall seats 40 people.", ("quantity", "400", "40")),
        ("All the pears were ripe.", "Some pears were ripe.", ("quantity", "All", "Some")),
        ("We sail on Monday.", "We sail on Friday.", ("circumstance", "Monday", "Friday")),
        ("We sail before dawn.", "We sail after dawn.", ("circumstance", "before", "after")),
        (
            "Anna bought a van from Ben on Monday.",
            "Ben sold Anna a van on Friday.",
            ("circumstance", "Monday", "Friday"),
        ),
        (
            "It is $5, including tax.",
            "It is $5, excluding tax.",
            ("negation", "tax", "excluding tax"),
        ),
        ("The tide rose.", "The tide fell.", ("opposite", "rose", "fell")),
        ("Guests must not pay.", "Guests need not pay.", ("modality", "must", "need")),
        ("Guests must not pay.", "Guests do not have to pay.", ("modality", "must", "have")),
        (
            "Guests must not pay.",
            "Guests are not required to pay.",
            ("modality", "must", "required"),
        ),
        ("The boat almost sank.", "The boat sank.", ("modality", "almost", "sank")),
        ("Bring a hat and a coat.", "Bring a hat or a coat.", ("link", "and", "or")),
        ("Bring a hat and a coat.", "Bring a coat and/or a hat.", ("link", "and", "and/or")),
        ("Job ABC-123 failed.", "Job ABC-124 failed.", ("participant", "ABC-123", "ABC-124")),
        (
            "Ask ann@example.com.",
            "Ask bob@example.com.",
            ("participant", "ann@example.com", "bob@example.com"),
        ),
        ("Clause 4(a) applies.", "Clause 4(b) applies.", ("participant", "a", "b")),
        ("The assignor pays.", "The assignee pays.", ("participant", "assignor", "assignee")),
        ("The level was <70.", "The level was >70.", ("quantity", "<70", ">70")),
        ("The sample is HIV+.", "The sample is HIV-.", ("quantity", "+", "-")),
        ("We sail today.", "We sail tomorrow.", ("circumstance", "today", "tomorrow")),
        ("Owls Hunt Mice", "Mice Hunt Owls", ("roles", "Owls", "Mice")),
    ],
)
def test_differences_with_their_words(composer, first, second, expected):
    comparison = composer.compare(first, second)
    assert comparison.verdict == "different"
    assert first_difference(comparison) == expected


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (
            "The dog barked because the baby cried.",
            "The baby cried because the dog barked.",
            "link",
        ),
        ("He promised not to go.", "He did not promise to go.", "negation"),
        ("The zoo has 2 lions and 9 bears.", "The zoo has 9 lions and 2 bears.", "quantity"),
        ("She drank tea, not coffee.", "She drank coffee, not tea.", None),
        ("Owls hunt but hens do too.", "Owls hunt but hens do not.", "negation"),
        ("load bearing", "not load bearing", "negation"),
        ("Nobody did not sign.", "Nobody signed.", "negation"),
        ("The bell never did not ring.", "The bell never rang.", "negation"),
        ("The bell rang?", "The bell rang.", "modality"),
        ("The hall has no stage and no piano.", "The hall has no stage and a piano.", None),
        ("The guest is exempted from paying.", "The guest must not pay.", None),
        ("Anna forbade Ben to go.", "Ben forbade Anna to go.", "roles"),
        ("She gave Tom a book and Ben a pen.", "She gave Tom a pen and Ben a book.", "roles"),
        ("Anna left. Ben stayed.", "Ben left. Anna stayed.", "roles"),
    ],
)
def test_differences_of_scope(composer, first, second, kind):
    comparison = composer.compare(first, second)
    assert comparison.verdict == "different"
    assert kind in (None, comparison.differences[0].kind)


@pytest.mark.parametrize(
    "spelling",
    [
        "The well-known firm did NOT buy 5 kg.",
        "THE WELL-KNOWN FIRM DID NOT BUY 5 KG.",
        "The well-\nknown ﬁrm did not buy 5\nkg.",
    ],
)
def test_a_spelling_is_no_difference(composer, spelling):
    assert composer.compare("The well-known firm did not buy 5 kg.", spelling).score == 1


def test_a_swap_around_an_unknown_verb_is_shown(composer):
    texts = "The client authenticates with the server.", "The server authenticates with the client."
    assert first_difference(composer.compare(*texts)) == ("roles", "client", "server")


@pytest.mark.parametrize("clause", ["the sea is calm", "Ben rows"])
@pytest.mark.parametrize("conjunctions", [("if", "unless"), ("and", "or")])
def test_another_conjunction_is_one_difference(composer, conjunctions, clause):
    comparison = composer.compare(*(f"We sail {each} {clause}." for each in conjunctions))
    assert [(d.first.text, d.second.text) for d in comparison.differences] == [conjunctions]


def test_a_letter_is_a_party_though_it_is_parsed_as_an_article(composer):
    assert composer.compare("A|NP/N sued|N/N B|N", "B sued A").verdict != "same"


def test_one_number_moves_the_score_but_hardly_the_similarity(composer):
    text = "The old mill by the river employs {} people from the village."
    comparison = composer.compare(text.format(60), text.format(90))
    assert comparison.score < 0.1 and comparison.similarity > 0.7
    unrelated = composer.compare(text.format(60), "A violinist is tuning her instrument.")
    assert unrelated.verdict == "different" and unrelated.similarity < 0.2


@pytest.mark.parametrize(
    "part",
    ["The captain turned back.", "The ship left Cork. Nobody was hurt.", "The ship will be sold."],
)
def test_part_of_a_paragraph_only_omits(composer, part):
    comparison = composer.compare(REPORT, part)
    assert comparison.verdict == "different"
    assert {(each.kind, each.second) for each in comparison.differences} == {("omitted", None)}
    assert {each.kind for each in composer.compare(part, REPORT).differences} == {"added"}


def test_one_change_in_a_paragraph(composer):
    comparison = composer.compare(REPORT, REPORT.replace("Monday", "Sunday"))
    assert comparison.verdict == "different" and len(comparison.differences) == 1
    assert first_difference(comparison) == ("circumstance", "Monday", "Sunday")


def test_a_role_that_is_kept_is_no_difference(composer):
    comparison = composer.compare(
        "The mill shall pay within 30 days", "The mill may pay within 60 days"
    )
    assert sorted(each.kind for each in comparison.differences) == ["modality", "quantity"]
    assert composer.compare("Anna bought the van", "The van was sold to Anna").differences == []


def test_the_alignment(composer):
    comparison = composer.compare("Owls  catch mice", "Mice are caught by owls")
    pairs = [(one.text, one.start, other.text, other.start) for one, other in comparison.alignment]
    assert pairs == [("Owls", 0, "owls", 19), ("catch", 6, "caught", 9), ("mice", 12, "Mice", 0)]


def test_a_doubtful_parse_weakens_a_conflict_of_roles(composer):
    sure, doubtful = (
        list(composer.pipe(["The owl saw the fox.", "The fox saw the owl."])) for _ in range(2)
    )
    doubtful[0].confidence = 0.0
    assert composer.compare(*doubtful).score > 3 * composer.compare(*sure).score
    assert composer.compare(*doubtful).verdict != "same"


WORDS = "the owl not Anna sued by , and 3 May . without well-known it to fail or $ could ( é non-"
WORDS += " no nor (a) < HIV- ABC-1 and/or need from ; ?"
texts = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join)


@settings(max_examples=150)
@given(texts, texts)
def test_any_two_texts(composer, first, second):
    comparison, backwards = composer.compare(first, second), composer.compare(second, first)
    assert 0 <= comparison.score <= 1 and 0 <= comparison.similarity <= 1
    assert comparison.score == pytest.approx(backwards.score, abs=1e-4)
    assert comparison.similarity == pytest.approx(backwards.similarity, abs=1e-4)
    assert comparison.verdict == "same" or comparison.differences
    pairs = [*comparison.alignment, *((d.first, d.second) for d in comparison.differences)]
    for pair in pairs:
        for text, span in zip((first, second), pair, strict=True):
            assert span is None or text[span.start : span.end] == span.text != ""
    itself = composer.compare(first, first)
    assert (itself.verdict, itself.similarity, itself.differences) == ("same", 1, [])


def test_compositions_derivations_and_other_models(composer):
    texts = "The owl saw the fox.", "The fox saw the owl."
    expected = composer.compare(*texts)
    first, second = composer.pipe(texts)
    assert composer.compare(first, second).differences == expected.differences
    assert composer.compare(first.derivation, second.term).differences[0].kind == "roles"
    assert Composer.load("additive").compare(*texts).score == pytest.approx(
        expected.score, abs=1e-4
    )
    copy = pickle.loads(pickle.dumps(Composer.load("additive")))
    assert asdict(pickle.loads(pickle.dumps(copy.compare(*texts))))["verdict"] == "different"


def test_each_text_is_analysed_once(monkeypatch):
    analysed, analysis = [], comparer.Analysis
    monkeypatch.setattr(
        comparer,
        "Analysis",
        lambda each, *rest: analysed.append(each.text) or analysis(each, *rest),
    )
    composer, texts = Composer.load("additive"), ["owls hunt", "mice hide", "it rains"]
    pairs = [(a, b) for a in texts for b in texts if a != b]
    assert len(list(composer.compare_pairs(pairs))) == 6 and sorted(analysed) == sorted(texts)
    for pair in pairs:
        composer.compare(*pair)
    assert len(analysed) == 3


def test_training_is_seen():
    composer, texts = Composer.load("cas"), ("owls hunt mice", "hawks hunt mice")
    module = ComposerModule(composer, ["from_object"])
    before = composer.compare(*texts).similarity
    module(list(texts)).sum().backward()
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.normal_()
    assert composer.compare(*texts).similarity != pytest.approx(before, abs=1e-4)


def test_limits_and_bad_input(composer):
    with pytest.raises(LimitError, match="at most 2,000 tokens"):
        composer.compare("owls hunt " * 1001, "owls hunt")
    with pytest.raises(CcgcompError):
        composer.compare(" ", "owls hunt")
    with pytest.raises(TypeError):
        composer.compare(None, "owls hunt")
