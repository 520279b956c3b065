"""Dependency trees in brief."""

from ccgcomp.parsers.dependency import DependencyTree

_TAGS = {
    "N": "NOUN NN",
    "V": "VERB VBZ",
    "VN": "VERB VBN",
    "VB": "VERB VB",
    "A": "ADJ JJ",
    "D": "DET DT",
}
_TAGS |= {
    "VG": "VERB VBG",
    "MD": "AUX MD",
    "R": "ADV RB",
    "WR": "SCONJ WRB",
    "$": "SYM $",
    "CD": "NUM CD",
    "-": "PUNCT HYPH",
    "X": "AUX VBZ",
    "P": "ADP IN",
    "TO": "PART TO",
    "W": "PRON WP",
    "C": "CCONJ CC",
    ".": "PUNCT .",
}


def dependency_tree(text, scheme="spacy"):
    """Each word is lemma/tag/head/label, with heads counted from 1."""
    words, tags, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    pos, tags = zip(*(_TAGS[tag].split() for tag in tags), strict=True)
    return DependencyTree(words, words, pos, tags, tuple(int(h) - 1 for h in heads), labels, scheme)


def conllu(*trees):
    return "".join(
        "".join(
            f"{n}\t{word}\t{word}\t{pos}\t{tag}\t_\t{head + 1}\t{label}\t_\t_\n"
            for n, (word, pos, tag, head, label) in enumerate(
                zip(tree.words, tree.pos, tree.tags, tree.heads, tree.labels, strict=True), 1
            )
        )
        + "\n"
        for tree in trees
    )


# A construction under spaCy's labels and under UD's, and its (verb, subject, object) triples.
CONSTRUCTIONS = {
    "passive": (
        "cat/N/3/nsubjpass be/X/3/auxpass chase/VN/0/root by/P/3/agent dog/N/4/pobj ././3/punct",
        "cat/N/3/nsubj:pass be/X/3/aux:pass chase/VN/0/root by/P/5/case dog/N/3/obl:agent ././3/punct",
        {"chase dog cat"},
    ),
    "subject relative": (
        "dog/N/0/root who/W/3/nsubj chase/V/1/relcl cat/N/3/dobj",
        "dog/N/0/root who/W/3/nsubj chase/V/1/acl:relcl cat/N/3/obj",
        {"chase dog cat"},
    ),
    "object relative": (
        "cat/N/0/root who/W/4/dobj dog/N/4/nsubj chase/V/1/relcl",
        "cat/N/0/root who/W/4/obj dog/N/4/nsubj chase/V/1/acl:relcl",
        {"chase dog cat"},
    ),
    "bare relative": (
        "cat/N/0/root dog/N/3/nsubj chase/V/1/relcl",
        "cat/N/0/root dog/N/3/nsubj chase/V/1/acl:relcl",
        {"chase dog cat"},
    ),
    "reduced relative": (
        "cat/N/0/root chase/VN/1/acl by/P/2/agent dog/N/3/pobj",
        "cat/N/0/root chase/VN/1/acl by/P/4/case dog/N/2/obl:agent",
        {"chase dog cat"},
    ),
    "subject control": (
        "dog/N/2/nsubj try/V/0/root to/TO/4/aux chase/VB/2/xcomp cat/N/4/dobj",
        "dog/N/2/nsubj try/V/0/root to/TO/4/mark chase/VB/2/xcomp cat/N/4/obj",
        {"chase dog cat"},
    ),
    "object control": (
        "man/N/2/nsubj tell/V/0/root dog/N/2/dobj to/TO/5/aux chase/VB/2/xcomp cat/N/5/dobj",
        "man/N/2/nsubj tell/V/0/root dog/N/2/obj to/TO/5/mark chase/VB/2/xcomp cat/N/5/obj",
        {"tell man dog", "chase dog cat"},
    ),
    "coordination": (
        "dog/N/2/nsubj chase/V/0/root cat/N/2/dobj and/C/2/cc eat/V/2/conj egg/N/5/dobj ,/./6/punct ham/N/6/conj and/C/8/cc pie/N/8/conj",
        "dog/N/2/nsubj chase/V/0/root cat/N/2/obj and/C/5/cc eat/V/2/conj egg/N/5/obj ,/./8/punct ham/N/6/conj and/C/10/cc pie/N/6/conj",
        {"chase dog cat", "eat dog egg", "eat dog ham", "eat dog pie"},
    ),
    "question": (
        "what/W/4/dobj do/X/4/aux dog/N/4/nsubj chase/VB/0/root ?/./4/punct",
        "what/W/4/obj do/X/4/aux dog/N/4/nsubj chase/VB/0/root ?/./4/punct",
        {"chase dog what"},
    ),
    "apposition": (
        "rex/N/6/nsubj ,/./1/punct a/D/4/det dog/N/1/appos ,/./1/punct chase/V/0/root cat/N/6/dobj",
        "rex/N/6/nsubj ,/./4/punct a/D/4/det dog/N/1/appos ,/./4/punct chase/V/0/root cat/N/6/obj",
        {"chase rex cat"},
    ),
    "crossing arcs": (
        "dog/N/2/nsubj chase/V/0/root cat/N/2/dobj today/N/2/npadvmod with/P/3/prep tail/N/5/pobj",
        "dog/N/2/nsubj chase/V/0/root cat/N/2/obj today/N/2/obl:tmod with/P/6/case tail/N/3/nmod",
        {"chase dog cat"},
    ),
}


def relations(derivation):
    """The relations of a derivation's reading."""
    from ccgcomp.reading import views
    from ccgcomp.reading.passes import read
    from ccgcomp.syntax.resolve import resolve

    term = resolve(derivation)
    return views.relations(read(term, term.text))
