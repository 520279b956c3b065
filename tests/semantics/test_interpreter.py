import numpy as np
import pytest
import real_derivations
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import derivations
from toys import MODELS, WORDS, assert_close, category, composer, model_file, tensor, tree

from ccgcomp.english.elision import MARKERS
from ccgcomp.errors import LimitError
from ccgcomp.lexicon.spelling import standard
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.category import NP, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Leaf, Node, sequence
from ccgcomp.syntax.resolve import resolve
from ccgcomp.syntax.term import Neutral, Reframing

COMPOSERS = {name: composer(name) for name in MODELS}
ANNA = "{anna|NP {eats|TV apples|NP}}"
SELL = "{sell|BARE books|NP}"


def both(first, second, word="and"):
    return f"{{{first} {{{word}|conj {second}}}}}"


SAME = {
    "raising and composition": ("{{{UP anna|NP} eats|TV} apples|NP}", ANNA),
    "crossed composition": (
        "{anna|NP {{eats|TV quickly|ADV} apples|NP}}",
        "{anna|NP {{eats|TV apples|NP} quickly|ADV}}",
    ),
    "generalised composition": (
        r"{anna|NP {{{will|AUX give|((S[b]\NP)/NP)/NP} ben|NP} books|NP}}",
        r"{anna|NP {will|AUX {{give|((S[b]\NP)/NP)/NP ben|NP} books|NP}}}",
    ),
    "substitution": (
        "{anna|NP {{eats|TV in|PREP} parks|NP}}",
        "{anna|NP {{eats|TV parks|NP} {in|PREP parks|NP}}}",
    ),
    "punctuation": (f"{{{{(|LRB {ANNA}}} .|.}}", ANNA),
    "article and auxiliary": (
        "{anna|NP {does|AUX {eat|BARE {the|DET apples|N}}}}",
        "{anna|NP {eats|TV {NP apples|N}}}",
    ),
    "passive": ("{apples|NP {are|BE {eaten|PSS {by|PREP anna|NP}}}}", ANNA),
    "passive, by above": ("{apples|NP {{are|BE eaten|PSS} {by|PREP anna|NP}}}", ANNA),
    "passive, by as argument": (
        r"{apples|NP {are|BE {eaten|(S[pss]\NP)/PP {by|PP/NP anna|NP}}}}",
        ANNA,
    ),
    "dative": (
        "{anna|NP {{gives|TV books|NP} {to|PREP ben|NP}}}",
        "{anna|NP {{gives|DTV ben|NP} books|NP}}",
    ),
    "passive dative": (
        "{books|NP {are|BE {{given|PSS {to|PREP ben|NP}} {by|PREP anna|NP}}}}",
        "{anna|NP {{gives|DTV ben|NP} books|NP}}",
    ),
    "reduced relative": (
        r"{balls|NP {NP\NP {kicked|PSS {by|PREP children|NP}}}}",
        r"{balls|NP {NP\NP {{UP children|NP} kick|TV}}}",
    ),
    "ellipsis": (
        both(ANNA, "{ben|NP {does|IV too|ADV}}"),
        both(ANNA, "{ben|NP {eats|TV apples|NP}}"),
    ),
    "ellipsis, too as complement": (
        both(ANNA, r"{ben|NP {does|(S[dcl]\NP)/(S[adj]\NP) too|S[adj]\NP}}"),
        both(ANNA, "{ben|NP {eats|TV apples|NP}}"),
    ),
    "ellipsis after a raised subject": (
        both("{{{UP anna|NP} eats|TV} apples|NP}", "{ben|NP does|IV}"),
        both(ANNA, "{ben|NP {eats|TV apples|NP}}"),
    ),
    "so did": (
        both(ANNA, "{so|S/S {did|S[dcl]/NP ben|NP}}"),
        both(ANNA, "{ben|NP {eats|TV apples|NP}}"),
    ),
    "won't": (
        both(f"{{anna|NP {{will|AUX {SELL}}}}}", "{ben|NP {wo|IV n't|ADV}}", "but"),
        both(
            f"{{anna|NP {{will|AUX {SELL}}}}}", f"{{ben|NP {{{{will|AUX not|ADV}} {SELL}}}}}", "but"
        ),
    ),
    "the antecedent's negation stays behind": (
        both(f"{{anna|NP {{{{does|AUX not|ADV}} {SELL}}}}}", "{ben|NP does|IV}"),
        both(f"{{anna|NP {{{{does|AUX not|ADV}} {SELL}}}}}", "{ben|NP {sells|TV books|NP}}"),
    ),
    "a chain of ellipses": (
        both(both(ANNA, "{ben|NP does|IV}"), "{carl|NP does|IV}"),
        both(both(ANNA, "{ben|NP {eats|TV apples|NP}}"), "{carl|NP {eats|TV apples|NP}}"),
    ),
    "stripping": (
        rf"{{{{{ANNA} {{and|(S\S)/NP ben|NP}}}} too|S\S}}",
        both(ANNA, "{ben|NP {eats|TV apples|NP}}"),
    ),
    "gapping": (
        rf"{{{ANNA} {{{{and|((S\S)/NP)/NP ben|NP}} pears|NP}}}}",
        both(ANNA, "{ben|NP {eats|TV pears|NP}}"),
    ),
    "gapping as a cluster": (
        rf"{{S {ANNA} {{and|conj {{S\((S\NP)/NP) ben|NP pears|NP}}}}}}",
        both(ANNA, "{ben|NP {eats|TV pears|NP}}"),
    ),
    "right node raising": (
        "{" + both("{{UP anna|NP} cooks|TV}", "{{UP ben|NP} eats|TV}") + " fish|NP}",
        both("{anna|NP {cooks|TV fish|NP}}", "{ben|NP {eats|TV fish|NP}}"),
    ),
}


@pytest.mark.parametrize("case", SAME)
@pytest.mark.parametrize("name", MODELS)
def test_equivalent_derivations_agree(name, case):
    first, second = (COMPOSERS[name].compose(tree(text)) for text in SAME[case])
    assert_close(first.vector, second.vector)
    assert first.relations == second.relations != []


def _raised(derivation):
    """With every argument made the functor."""

    def node(step, children):
        if step.rule.combinator is not Combinator.APPLICATION:
            return step.with_children(children)
        position = int(step.rule.forward)
        functor = children[1 - position].category
        raised = Functor(step.category, "/\\"[position], functor)
        children[position] = Node(raised, [children[position]])
        return step.with_children(children)

    return derivation.fold(lambda leaf: leaf, node)


@given(derivations(), st.sampled_from(MODELS))
def test_raising_changes_no_vector(derivation, name):
    raised = _raised(derivation)
    terms = resolve(derivation), resolve(raised)
    has_reading = any(isinstance(step, Neutral | Reframing) for t in terms for step in t.steps)
    if not has_reading and not any(term.ellipses for term in terms):
        assert_close(*COMPOSERS[name].encode([raised, derivation]), 1e-4)


@settings(max_examples=40)
@given(st.lists(derivations(), min_size=2, max_size=6), st.sampled_from(MODELS))
def test_a_batch_is_its_sentences_singly(batch, name):
    for row, derivation in zip(COMPOSERS[name].encode(batch), batch, strict=True):
        single = COMPOSERS[name].compose(derivation)
        assert_close(row, single.vector, 1e-3)
        assert all(relation.predicate for relation in single.relations)


def related(text):
    return {" ".join(relation) for relation in COMPOSERS["additive"].compose(tree(text)).relations}


def test_control():
    frame = (
        r"{anna|NP {{%s|((S[dcl]\NP)/(S[to]\NP))/NP ben|NP} {to|(S[to]\NP)/(S[b]\NP) go|S[b]\NP}}}"
    )
    assert {"go subject ben", "persuade object ben"} < related(frame % "persuades")
    assert "go subject anna" in related(frame % "promises")
    assert "go subject ben" not in related(frame % "promises")


def test_function_words_pass_heads_on():
    clause = r"{that|S[em]/S[dcl] {{{ben|NP 's|(NP/N)\NP} dog|N} {is|(S[dcl]\NP)/(S[adj]\NP) happy|S[adj]\NP}}}"
    assert related(rf"{{anna|NP {{says|(S[dcl]\NP)/S[em] {clause}}}}}") == {
        "say subject anna",
        "say complement happy",
        "happy subject dog",
        "dog possessor ben",
    }


def test_a_handed_argument_is_counted_once():
    model = COMPOSERS["additive"]
    text = r"{{dogs|NP {that|(NP\NP)/(S[dcl]\NP) {will|AUX {{chase|BARE cats|NP} quickly|ADV}}}} sleep|IV}"
    words = ["dog", "will", "chase", "cat", "quickly", "sleep"]
    assert_close(model.encode(tree(text)), sum(tensor(model, "vector", word) for word in words))


def test_two_negations_cancel():
    once = "{anna|NP {{eats|TV not|ADV} apples|NP}}"
    plain, negated, twice = COMPOSERS["cas"].encode(
        map(tree, [ANNA, once, once.replace("eats|TV", "{eats|TV not|ADV}")])
    )
    assert_close(twice, plain)
    assert not np.allclose(negated, plain)


def test_an_ellipsis_says_what_it_was_resolved_to():
    model = COMPOSERS["cas"]
    (ellipsis,) = model.compose(tree(SAME["ellipsis"][0])).ellipses
    assert str(ellipsis) == 'verb phrase ellipsis: "does too" is "eats apples"'
    (ellipsis,) = model.compose(tree(SAME["gapping"][0])).ellipses
    assert str(ellipsis) == 'gapping ellipsis: "ben pears" is "ben eats pears"'
    alone = model.compose(tree("{ben|NP {does|IV too|ADV}}"))
    assert "has no antecedent" in str(alone)
    assert alone.vector.any()
    (ellipsis,) = model.compose(sequence([tree(ANNA), tree("{ben|NP does|IV}")])).ellipses
    assert ellipsis.meaning == "eats apples"


def long_sentence(clauses):
    """Five words for each clause, each inside the object of the one before."""
    phrase = tree("dogs|NP")
    for number in range(clauses):
        adjective, noun, verb = (WORDS[(7 * number + 3 * i) % len(WORDS)] for i in range(3))
        head = tree(f"{{the|DET {{{adjective}|N/N {noun}|N}}}}")
        clause = Node(category("IV"), [Leaf(category("TV"), verb), phrase])
        that = Leaf(category(r"(NP\NP)/(S[dcl]\NP)"), "that")
        phrase = Node(NP, [head, Node(category(r"NP\NP"), [that, clause])])
    return lemmatised(Node(category("S[dcl]"), [phrase, Leaf(category("IV"), "sleep")]))


@pytest.mark.parametrize("name", MODELS)
def test_a_sentence_of_200_words(name):
    vector = composer(name, dim=50).encode(long_sentence(40))
    assert np.isfinite(vector).all() and vector.any()


def test_the_graph_grows_as_the_sentence_does():
    def nodes(clauses):
        return len(COMPOSERS["cas"].compile(long_sentence(clauses)).graph.nodes)

    assert nodes(60) < 2.1 * nodes(30)


def test_the_deepest_derivation_composes_and_a_deeper_is_refused():
    phrase = Leaf(category("IV"), "run", "run")
    for _ in range(1000):
        phrase = Node(phrase.category, [phrase, Leaf(category("ADV"), "quickly", "quickly")])
    assert COMPOSERS["cas"].compose(phrase).relations == [("run", "modifier", "quickly")]
    with pytest.raises(LimitError, match="1,000 steps deep"):
        Node(S, [phrase])


def test_nested_coordination_is_not_exponential():
    adverbs = both("quickly|ADV", "happily|ADV")
    text = "{anna|NP " + "{" * 60 + "runs|IV" + f" {adverbs}}}" * 60 + "}"
    assert np.isfinite(COMPOSERS["multiplicative"].encode(tree(text))).all()


def test_contrived_coordination_is_refused(tmp_path):
    """Each pair hands two new nouns to the rest of the phrase, so the work doubles with each."""
    text = 'import "core.ccg"\nentry (N/N)/(N/N) = fun rest noun -> rest(noun * word)'
    pair = both("big|(N/N)/(N/N)", "happy|(N/N)/(N/N)")
    with pytest.raises(LimitError, match="evaluation steps"):
        composer(model_file(tmp_path, text)).encode(
            tree("{" + f"{{{pair} " * 40 + "big|N/N" + "}" * 40 + " dog|N}")
        )


@pytest.fixture(scope="module")
def real(shared_data, tmp_path_factory):
    trees = list(
        map(lemmatised, real_derivations.read(shared_data, tmp_path_factory.mktemp("ccg")))
    )
    return trees, sorted({leaf.lemma for tree in trees for leaf in tree.leaves()})


@pytest.mark.parametrize("name", MODELS)
def test_every_real_derivation_has_a_vector(real, name):
    trees, words = real
    model = composer(name, words, dim=12)
    vectors = model.encode(trees)
    assert vectors.shape == (len(trees), model.dim)
    assert np.isfinite(vectors).all() and vectors.any(1).all()


@pytest.mark.parametrize("name", ["additive", "cata", "default"])
def test_no_content_word_is_lost(real, name):
    """Each is found among the rows that the sentence's vector is computed from."""
    trees, words = real
    model = composer(name, words)
    grammar = {word for word in model.model.entries if word} | MARKERS | {"by", "one"}
    program = model.compile(trees)
    for index, derivation in enumerate(trees):
        graph = program.graph.subgraph(program.graph.roots[index : index + 1])
        nodes = graph.nodes[:, :2].tolist()
        used = {words[row] for number, row in nodes if graph.operations[number].name == "table"}
        content = {leaf.lemma for leaf in derivation.leaves() if not leaf.is_punctuation}
        if model.model.respells:  # which reads "forty five" as 45
            content = {word for word in content if standard(word) == word and not word.isdigit()}
        assert content - grammar <= used, derivation
