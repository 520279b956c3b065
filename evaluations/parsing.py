"""The parsers' accuracy, coverage and speed."""

import csv
import gzip
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from ccgcomp import Composer
from ccgcomp.errors import unless_error
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import DependencyTree, read_conllu
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.semantics.relations import dependencies
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats import read_derivations
from ccgcomp.syntax.resolve import resolve
from evaluations._harness import data_dir, report, timed

Arc = tuple[object, str, object]
_ROLES = {"nsubj": "subject", "obj": "object", "nsubj:pass": "object", "obl:agent": "subject"}


@click.command()
@data_dir
@click.option("--parser", "name", default="builtin")
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", help="Of UD EWT.")
def main(data_dir: Path, name: str, split: str) -> None:
    parser = load_parser(name)
    assert isinstance(parser, CcgParser)

    def parsed(texts: Sequence[str], by: str = name) -> list[Derivation]:
        return list(map(unless_error, load_parser(by).parse(texts)))

    def sentences(*names: str) -> list[str]:
        pairs = (pair for n in names for pair in load_dataset(n, data_dir / "eval").pairs)
        return list(dict.fromkeys(text for pair in pairs for text in pair.texts))

    bare = sentences("gs2011", "ks2014")
    for by in (name, "spacy"):
        share = np.mean(
            [_arcs(d) == {(1, "subject", 0), (1, "object", 2)} for d in parsed(bare, by)]
        )
        report(
            f"subject, verb and object of {len(bare)} bare sentences, {by}",
            f"{share:.1%}",
            "90%" * (by == name),
        )
    for dataset in ("sick", "sts3k"):
        report(f"full parses of {dataset}", _coverage(parsed(sentences(dataset))), "99%")

    with gzip.open(
        data_dir / f"corpora/ud-ewt/en_ewt-ud-{split}.conllu.gz", "rt", encoding="utf-8"
    ) as file:
        gold = [tree for tree in map(unless_error, read_conllu(file)) if len(tree) <= 40]
    texts = [" ".join(tree.words) for tree in gold]
    routes = {
        name: parsed(texts),
        "spacy": parsed(texts, "spacy"),
        "gold trees": list(map(convert, gold)),
    }
    for route, found in routes.items():
        report(f"full parses of UD EWT {split}, up to 40 words, {route}", _coverage(found), "95%")
    for route, found in routes.items():
        expected = [_gold_arcs(tree) for tree in gold]
        arcs = [_comparable(derivation, tree) for derivation, tree in zip(found, gold, strict=True)]
        report(
            f"subject and object F1 on UD EWT {split}, {route}",
            _f1(arcs, expected),
            "spacy - 5" * (route == name),
        )

    path = data_dir / "ccg/langpro-sick-trial/SICK_trial.depccg.trihf.json"
    theirs = [lemmatised(unless_error(tree)) for tree in read_derivations(path)]
    ours = parser.parse_words([[(leaf.word, None) for leaf in tree.leaves()] for tree in theirs])
    score = _f1([_arcs(parses[0].derivation) for parses in ours], list(map(_arcs, theirs)))
    report("subject and object F1 against depccg's SICK derivations", score, "90")

    with (data_dir.parent / "cases/constructions.tsv").open(encoding="utf-8") as file:
        cases = [row[2:] for row in csv.reader(file, delimiter="\t") if row[0] == "same"]
    composer = Composer.load("cas", parser=name)
    pairs = [list(map(composer.compose, case)) for case in cases]
    same = sum(
        a.relations == b.relations and np.allclose(a.vector, b.vector, atol=1e-4) for a, b in pairs
    )
    report("paraphrases with the same relations and vector", f"{same} of {len(cases)}", "all")

    import spacy

    fresh, pipeline = sentences("sick-trial", "sick"), spacy.load("en_core_web_sm", exclude=["ner"])
    seconds = timed(lambda: parsed(fresh))[1], timed(lambda: list(pipeline.pipe(fresh)))[1]
    for by, taken in zip((name, "en_core_web_sm without NER"), seconds, strict=True):
        report(f"SICK sentences a second, {by}", f"{len(fresh) / taken:,.0f}")
    report("ratio", f"{seconds[1] / seconds[0]:.2f}", "1")


def _coverage(derivations: list[Derivation]) -> str:
    return f"{np.mean([not derivation.fallback for derivation in derivations]):.1%}"


def _arcs(derivation: Derivation) -> set[Arc]:
    return {arc for arc in dependencies(resolve(derivation)) if arc.role in ("subject", "object")}


def _gold_arcs(tree: DependencyTree) -> set[Arc]:
    """The basic tree's subjects and objects of verbs, with passives undone."""
    return {
        (head, _ROLES[label], word)
        for word, (head, label) in enumerate(zip(tree.heads, tree.labels, strict=True))
        if label in _ROLES and tree.pos[head] == "VERB"
    }


def _comparable(derivation: Derivation, tree: DependencyTree) -> set[Arc]:
    """Relations in the gold tree's terms, without those that a basic tree does not state.

    A tree has only the first of several conjuncts, a relative pronoun in place of its noun, no
    subject for a verb that shares another's, and the first word of a name for its head.
    """
    owners = [index for index, word in enumerate(tree.words) for _ in word]
    places, offset = [], 0
    for leaf in derivation.leaves():
        places.append(owners[min(offset, len(owners) - 1)])
        offset += len(leaf.word)
    gold = _gold_arcs(tree)
    found: set[Arc] = set()
    for predicate, role, argument in dependencies(resolve(derivation)):
        verb, word = places[predicate], places[argument]
        while (
            tree.labels[word] in ("flat", "conj", "appos") and tree.pos[tree.heads[word]] != "VERB"
        ):
            word = tree.heads[word]
        own = [int(str(w)) for v, r, w in gold if (v, r) == (verb, role)]
        if own and tree.heads[verb] == word and tree.tags[own[0]] in ("WDT", "WP"):
            word = own[0]
        is_shared = not own and tree.labels[verb].split(":")[0] in ("conj", "xcomp", "acl", "advcl")
        is_passive = tree.tags[verb] == "VBN" or tree.labels[verb] == "acl:relcl"
        is_stated = not (is_shared and (role == "subject" or is_passive))
        if role in ("subject", "object") and tree.pos[verb] not in ("AUX", "ADJ") and is_stated:
            found.add((verb, role, word))
    return found


def _f1(found: list[set[Arc]], expected: list[set[Arc]]) -> str:
    hits = sum(len(a & b) for a, b in zip(found, expected, strict=True))
    return f"{200 * hits / sum(map(len, found + expected)):.1f}"


if __name__ == "__main__":
    main()
