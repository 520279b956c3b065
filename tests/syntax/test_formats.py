import json
import re

import pytest
import real_derivations
from hypothesis import given
from strategies import derivations
from toys import tree

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.syntax.derivation import fragments, sequence
from ccgcomp.syntax.formats import read_derivations
from ccgcomp.syntax.formats.auto import to_auto
from ccgcomp.syntax.formats.json_lines import json_line, to_json

DOGS = r"{S[dcl] {NP dogs|N} bark|S[dcl]\NP}"
GOOD = {
    "auto": r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS dogs N>) ) (<L S[dcl]\NP VB VB bark S[dcl]\NP_1>) )",
    "json": json.dumps(to_json(tree(DOGS))),
    "prolog": "ccg(1,\n ba(s:dcl,\n  lx(np, n,\n   t(n, 'dogs', 'dog', 'NNS', 'O', 'O')),\n"
    "  t(s:dcl\\np,bark,bark,'VB','O','O'))).",
    "candc": '<ccg><rule cat="S[dcl]"><rule cat="NP"><lf word="dogs" cat="N"/></rule>\n'
    '<lf word="bark" cat="S[dcl]\\NP"/></rule></ccg>',
    "jigg": '<sentence><tokens><token id="a" surf="dogs"/><token id="b" surf="bark"/></tokens>\n'
    '<ccg root="0"><span id="0" child="1 3" category="S[dcl=true]"/><span id="1" child="2" category="NP"/>'
    '<span id="2" terminal="a" category="N"/><span id="3" terminal="b" category="S[dcl=true]\\NP"/>'
    "</ccg></sentence>",
}


def read(folder, text, **options):
    path = folder / "trees"
    path.write_text(text, **{"encoding": "utf-8", **options})
    return list(read_derivations(path))


@pytest.mark.parametrize("name", GOOD)
@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_each_format_gives_the_same_tree(tmp_path, name, options):
    assert (
        list(map(repr, read(tmp_path, f"\n{GOOD[name]}\n\n{GOOD[name]}", **options))) == [DOGS] * 2
    )


@pytest.mark.parametrize("name", GOOD)
@pytest.mark.parametrize("damage", [lambda t: t[:-25], lambda t: t.replace("dcl", "d?", 1)])
def test_a_bad_tree_is_placed_and_loses_no_other(tmp_path, name, damage):
    good = GOOD[name]
    first, bad, last = read(tmp_path, f"{good}\n{damage(good)}\n{good}\n")
    assert repr(first) == repr(last) == DOGS
    assert isinstance(bad, CcgcompError)
    assert f"trees:{good.count(chr(10)) + 2}: " in str(bad)


@given(derivations())
def test_what_is_written_is_read_back(tmp_path, derivation):
    whole = sequence([fragments([derivation, derivation]), derivation])
    assert read(tmp_path, json_line(to_json(whole))) == [whole]
    (read_back,) = read(tmp_path, to_auto(whole))
    assert (repr(read_back), read_back.fallback) == (repr(whole), True)


@pytest.mark.parametrize("word", [">", ")", "(", "<L", ">)", "a>b", ":-)"])
def test_auto_keeps_awkward_words(tmp_path, word):
    (derivation,) = read(tmp_path, to_auto(tree(f"{{big|N/N {word}|N}}")))
    assert derivation.text == f"big {word}"


def test_ccgbank_conjuncts(tmp_path):
    (derivation,) = read(
        tmp_path, "ID=1\n(<T NP[conj] 1 2> (<L conj CC CC and conj>) (<L NP X X it NP>) )"
    )
    assert (str(derivation.category), str(derivation.rule)) == (r"NP\NP", "conj")


@pytest.mark.parametrize(
    ("opening", "word", "closing", "around"),
    [
        ("(<T N 0 1> ", "(<L N X X a N>)", " )", "{}"),
        ('{"cat": "N", "children": [', '{"cat": "N", "word": "a"}', "]}", "{}"),
        ("lx(n, n, ", "t(n, a, a, b, c, d)", ")", "ccg(1, {})."),
        ('<rule cat="N">', '<lf cat="N" word="a"/>', "</rule>", "<ccg>{}</ccg>"),
    ],
)
def test_depth_is_limited(tmp_path, opening, word, closing, around):
    texts = (around.format(opening * n + word + closing * n) for n in (1000, 50_000))
    deep, too_deep = read(tmp_path, "\n".join(texts))
    assert deep.depth == 1000
    assert isinstance(too_deep, LimitError)


def test_a_file_of_something_else(tmp_path):
    with pytest.raises(CcgcompError, match="holds no derivation"):
        read(tmp_path, "dogs bark\n")


def test_real_files(shared_data, tmp_path):
    trees = real_derivations.read(shared_data, tmp_path)
    assert len(trees) == 11_200
    assert (
        sum(tree.text.startswith("The young boys are playing outdoors and") for tree in trees) == 6
    )


def depccg_parses():
    """Two parses of one sentence, and the mark for a sentence that has none, as depccg has them."""
    from depccg.cat import Category
    from depccg.tree import ScoredTree, Tree
    from depccg.types import Token

    def word(leaf):
        token = Token(word=leaf.word, lemma="XX", pos="XX", chunk="XX", entity="XX")
        return Tree.make_terminal(token, Category.parse(str(leaf.category)))

    def node(node, children):
        category, name = Category.parse(str(node.category)), to_json(node)["type"]
        if len(children) == 1:
            return Tree.make_unary(category, *children)
        return Tree.make_binary(category, *children, name, name)

    sentences = (map(tree, PARSES), [tree("FAILED|NP")], [tree(DOGS)])
    return [[ScoredTree(each.fold(word, node), -1.0) for each in trees] for trees in sentences]


PARSES = [
    r"{S[dcl] {NP owls|N} {S[dcl]\NP ;|; {S[dcl]\NP hunt|(S[dcl]\NP)/NP {NP (|LRB it's|NP}}}}",
    r"{S[dcl] {NP {NP owls|N} ;|;} {S[dcl]\NP hunt|(S[dcl]\NP)/NP {NP (|LRB it's|NP}}}",
]


@pytest.mark.parametrize(
    "name", ["auto", "auto_extended", "conll", "xml", "json", "prolog", "jigg_xml"]
)
def test_depccgs_parses_and_failures_come_out_alike_from_every_format(tmp_path, name):
    from depccg.printer import to_string

    *parses, failed, last = read(tmp_path, to_string(depccg_parses(), name))
    assert list(map(repr, [*parses, last])) == [*PARSES, DOGS]
    assert "found no parse" in str(failed)


@pytest.mark.parametrize(
    "text",
    [
        f"ID=1\n\nID=2\n{GOOD['auto']}",
        f'{{"1": [], "2": [{GOOD["json"]}]}}',
        f"<ccg/>{GOOD['candc']}",
        f"<sentence><tokens/></sentence>{GOOD['jigg']}",
    ],
)
def test_a_sentence_with_no_parse_keeps_its_row(tmp_path, text):
    failed, good = read(tmp_path, text)
    assert "trees:1: the parser found no parse" in str(failed) and repr(good) == DOGS


@pytest.mark.parametrize("name", GOOD)
def test_a_bad_byte_loses_one_tree(tmp_path, name):
    text = GOOD[name].replace("dogs", "dégs") + "\n" + GOOD[name]
    bad, good = read(tmp_path, text, encoding="latin-1")
    assert "not UTF-8" in str(bad) and repr(good) == DOGS


def test_braces_for_brackets(tmp_path):
    text = re.sub(r"(?<=[> ])\)", "}", GOOD["auto"].replace("(<", "{<"))
    assert list(map(repr, read(tmp_path, text))) == [DOGS]


def test_the_meaning_banks_attributes(tmp_path):
    (derivation,) = read(
        tmp_path,
        "ccg(1,\n ba(s:dcl,\n  lx(np, n, t(n, 'dogs', [from:0, note:'pos:X (a)]', lemma:'dog', roles:[]])),\n"
        "  t(s:dcl\\np, bark, [roles:['Agent','Theme'], pos:'VBP']))).",
    )
    assert repr(derivation) == DOGS
    assert [(leaf.lemma, leaf.pos) for leaf in derivation.leaves()] == [("dog", ""), ("", "VBP")]


@pytest.mark.parametrize(
    ("written", "category"),
    [
        (r"S[mod=nm,form=base,fin=f]\NP[mod=nm,case=ga,fin=f]", r"S\NP[ga]"),
        ("NP[case=X1,mod=X2,fin=f]", "NP[X]"),
        ("S[adn=false,base=true]/NP[o,nm]", "S[base]/NP[o]"),
    ],
)
def test_several_features_are_reduced_to_one(tmp_path, written, category):
    (derivation,) = read(tmp_path, f"(<L {written} X X a {written}>)")
    assert str(derivation.category) == category
