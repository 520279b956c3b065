"""Only `ccgcomp/english/` lists function words, or tests for one by its spelling."""

import ast
import re
from pathlib import Path

import pytest

import ccgcomp
from ccgcomp.english import auxiliaries, connectives, determiners, negation, prepositions, pronouns

PACKAGE = Path(ccgcomp.__file__).parent
CLASSES = [
    auxiliaries.AUXILIARIES,
    connectives.CONJUNCTIONS | connectives.SUBORDINATORS,
    determiners.NEVER_NAMES | determiners.GENITIVE_ENDINGS,
    negation.NEGATORS,
    prepositions.PREPOSITIONS,
    pronouns.PERSONAL.keys() | pronouns.QUESTION_WORDS,
    {"am", "is", "are", "was", "were", "been", "being", "has", "had", "does", "did", "n't"},
]
FUNCTION_WORDS = {word for words in CLASSES for word in words if re.search("[a-z]", word)}
# These also name options, results and features, so they count only beside a word or each other.
ALSO_NAMES = {"a", "i", "v", "all", "any", "both", "down", "for", "no", "none", "other", "to", "up"}
ALSO_NAMES |= {"after", "before", "cause", "given", "out", "pending", "save"}
SPELLING = re.compile(r"lemma|word|form\b|text\b|lower\(|casefold\(")


def strings(nodes):
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def is_list(items):
    found = FUNCTION_WORDS.intersection(items)
    return len(found) > max(1, len(set(items)) / 2) and not found <= ALSO_NAMES


def is_spelling_test(words, subject):
    found = FUNCTION_WORDS.intersection(words)
    is_word = SPELLING.search(subject) and not re.search(r"feature|\.form [=!n]|\.form in", subject)
    return bool(found if is_word else found - ALSO_NAMES)


def is_english(node):
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.Dict(items):
            return is_list(strings(items))
        case ast.Compare(left, _, others):
            sides = [part for side in (left, *others) for part in getattr(side, "elts", [side])]
            return is_spelling_test(strings(sides), ast.unparse(node))
        case ast.Match(subject, cases):
            parts = [part for case in cases for part in ast.walk(case.pattern)]
            return is_spelling_test(strings(parts), ast.unparse(subject))
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split")):
            return is_list(text.split())
        case ast.Call(function, arguments) if re.search(r"(words|groups)$", ast.unparse(function)):
            return is_spelling_test(re.findall(r"[a-z']+", " ".join(strings(arguments))), "")
        case ast.Call(_, arguments):
            return is_list(strings(arguments))
        case ast.Constant(str(text)):  # the alternatives of a regular expression
            runs = re.findall(r"[a-z'?]+(?:\|[a-z'?]+)+(?![a-z'?|]|\)?_)", text)
            return any(is_list(run.replace("?", "").split("|")) for run in runs)
    return False


def english_in(source):
    """Return the numbers of the lines that spell out function words."""
    return sorted({node.lineno for node in ast.walk(ast.parse(source)) if is_english(node)})


def places(paths):
    return [
        f"{path.relative_to(PACKAGE)}:{line}"
        for path in paths
        for line in english_in(path.read_text("utf-8"))
    ]


def files(part=""):
    return {path for path in PACKAGE.rglob("*.py") if path.is_relative_to(PACKAGE / part)}


@pytest.mark.parametrize(
    "source",
    [
        'leaf.lemma == "be"',
        'word.lower() != "no"',
        'role in ("modifier", "of")',
        '{"i": "me", "he": "him"}',
        'frozenset("it there that".split())',
        '_words("not never")',
        'lemmas.among("who", "which")',
        're.compile(r"^(?:an?|the|some) ")',
        'match lemma:\n    case "than": pass',
    ],
)
def test_the_scan_finds_each_way_to_spell_a_word(source):
    assert english_in(source) == [1]


@pytest.mark.parametrize(
    "source",
    ['target.feature == "to"', 'among == "both"', 'Error("it is not one of them")', "x == COPULA"],
)
def test_the_scan_passes_over_features_options_and_messages(source):
    assert english_in(source) == []


def test_no_other_package_spells_out_function_words():
    assert places(sorted(files() - files("english"))) == []
