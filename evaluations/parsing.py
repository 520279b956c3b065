"""The parsers' accuracy, coverage and speed."""

import csv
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
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats import read_derivations
from ccgcomp_data.trainers.supertagger.silver import Parsed
from evaluations._gold import (
    Arc,
    Sentence,
    aligned,
    arcs_of,
    core_arcs,
    invented,
    is_right,
    missed,
    silver_treebank,
    treebank_sentence,
    unbounded_sentences,
    web_treebank,
)
from evaluations._harness import data_dir, report, timed
from evaluations._plain import PATTERNS, plain_sentences

_ROLES = {"nsubj": "subject", "obj": "object", "nsubj:pass": "object", "obl:agent": "subject"}
_PARTS = (
    *("plain", "treebank", "silver", "unbounded", "everyday"),
    *("bare", "coverage", "depccg", "paraphrases", "speed"),
)
_PLAIN_SENTENCES = 60  # of each pattern


@click.command()
@data_dir
@click.option("--parser", "name", default="builtin")
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", help="Of UD EWT.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Measure only this.")
def main(data_dir: Path, name: str, split: str, only: Sequence[str]) -> None:
    """Measure a parser. The part `silver` needs en_core_web_trf, and `speed` en_core_web_sm."""
    measures = Measures(name, data_dir, split)
    for part in only or _PARTS:
        getattr(measures, part)()


class Measures:
    """Each public method measures one thing, and reports it."""

    def __init__(self, name: str, folder: Path, split: str) -> None:
        self.name, self.folder, self.split = name, folder, split
        self.parser = load_parser(name)

    def plain(self) -> None:
        """The seed is the split's, so that the sentences of `test` need guide no choice."""
        shares = {}
        for pattern in PATTERNS:
            sentences = list(plain_sentences(pattern, _PLAIN_SENTENCES, self.split))
            derivations = self._parsed([sentence.text for sentence in sentences])
            shares[pattern] = float(np.mean(list(map(is_right, sentences, derivations))))
            if shares[pattern] < 0.9:
                report(f"  {pattern}", f"{shares[pattern]:.2f}")
        share = np.mean(list(shares.values()))
        report(f"plain sentences exactly right, of {len(shares)} patterns", f"{share:.3f}", ".93")
        report("the worst pattern", f"{min(shares.values()):.2f}", ".60")

    def treebank(self) -> None:
        treebank, title = web_treebank(self.folder, self.split), f"UD EWT {self.split}"
        expected = [_gold_arcs(tree) for _, tree in treebank]
        for route, derivations in self._score(title, treebank).items():
            pairs = zip(derivations, treebank, strict=True)
            arcs = [_comparable(derivation, tree) for derivation, (_, tree) in pairs]
            report(f"subject and object F1 on {title}, {route}", _f1(arcs, expected))
            report(f"full parses of {title}, {route}", _coverage(derivations), "95%")

    def silver(self) -> None:
        self._score("held-out silver trees", silver_treebank(self.folder))

    def unbounded(self) -> None:
        """Precision is over the places that the corpus fills: one role of one of its predicates."""
        hits = total = wrong = 0
        for path in sorted((self.folder / "roles/unbounded").glob("dev.*")):
            if "free" not in path.name:
                sentences = list(unbounded_sentences(path))
                derivations = self._parsed([sentence.text for sentence in sentences])
                count = sum(len(sentence.stated) for sentence in sentences)
                own = count - sum(map(len, map(missed, sentences, derivations)))
                report(f"  {path.suffix[1:]}", f"{own} of {count}")
                hits, total = hits + own, total + count
                wrong += sum(map(_misplaced, sentences, derivations))
        report("recall of unbounded subjects and objects", f"{hits / total:.3f}", ".62")
        report("their precision", f"{hits / max(1, hits + wrong):.3f}")

    def everyday(self) -> None:
        composer, right = Composer.load("cas", parser=self.name), 0
        cases = self._cases("misparses.tsv")[1:]
        for text, expected, kind in cases:
            composition = composer.compose(text)
            stated = {":".join(relation) for relation in composition.relations}
            if kind == "nominalisation":
                events = composition.events
                stated = {f"{e.predicate}:{a.role}:{a.head}" for e in events for a in e.arguments}
            right += stated.issuperset(expected.split())
        report("everyday sentences with the right relations", f"{right} of {len(cases)}", "30")

    def bare(self) -> None:
        derivations = self._parsed(self._sentences("gs2011", "ks2014"))
        share = np.mean(
            [core_arcs(d) == {(1, "subject", 0), (1, "object", 2)} for d in derivations]
        )
        report(
            f"subject, verb and object of {len(derivations)} bare triples", f"{share:.1%}", "98%"
        )

    def coverage(self) -> None:
        for dataset in ("sick", "sts3k"):
            derivations = self._parsed(self._sentences(dataset))
            report(f"full parses of {dataset}", _coverage(derivations), "99%")

    def depccg(self) -> None:
        if not isinstance(self.parser, CcgParser):
            return
        path = self.folder / "ccg/langpro-sick-trial/SICK_trial.depccg.trihf.json"
        theirs = [lemmatised(unless_error(tree)) for tree in read_derivations(path)]
        ours = self.parser.parse_words([[(w.word, None) for w in tree.leaves()] for tree in theirs])
        score = _f1(
            [core_arcs(parses[0].derivation) for parses in ours], list(map(core_arcs, theirs))
        )
        report("subject and object F1 against depccg's SICK derivations", score, "90")

    def paraphrases(self) -> None:
        cases = [row[2:] for row in self._cases("constructions.tsv") if row[0] == "same"]
        composer = Composer.load("cas", parser=self.name)
        same = sum(
            a.relations == b.relations and np.allclose(a.vector, b.vector, atol=1e-4)
            for a, b in (map(composer.compose, case) for case in cases)
        )
        report("paraphrases with the same relations and vector", f"{same} of {len(cases)}", "all")

    def speed(self) -> None:
        import spacy

        texts = self._sentences("sick-trial", "sick")
        pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
        seconds = timed(lambda: self._parsed(texts))[1], timed(lambda: [*pipeline.pipe(texts)])[1]
        for by, taken in zip((self.name, "en_core_web_sm without NER"), seconds, strict=True):
            report(f"SICK sentences a second, {by}", f"{len(texts) / taken:,.0f}")
        report("ratio", f"{seconds[1] / seconds[0]:.2f}", "1")

    def _score(self, title: str, treebank: list[Parsed]) -> dict[str, list[Derivation]]:
        """Report the shares of sentences that are right, and return the derivations.

        What the converted trees miss is the converter's fault or the interpreter's.
        """
        sentences = [treebank_sentence(tree, text) for text, tree in treebank]
        routes = {
            self.name: self._parsed([text for text, _ in treebank]),
            "its trees, converted": [convert(tree) for _, tree in treebank],
        }
        for route, derivations in routes.items():
            pairs = [(s, d) for s, d in zip(sentences, derivations, strict=True) if s.stated]
            share = np.mean([not missed(*pair) for pair in pairs])
            report(f"nothing missing, of {title}, {route}", f"{share:.3f}")
            if route == self.name:
                share = np.mean([is_right(*pair) for pair in pairs])
                report(f"nothing missing or invented, of {title}, {route}", f"{share:.3f}")
                report("  precision of objects that are shared or moved", _far_precision(pairs))
        return routes

    def _parsed(self, texts: Sequence[str]) -> list[Derivation]:
        return list(map(unless_error, self.parser.parse(texts)))

    def _sentences(self, *names: str) -> list[str]:
        pairs = (pair for name in names for pair in load_dataset(name, self.folder / "eval").pairs)
        return list(dict.fromkeys(text for pair in pairs for text in pair.texts))

    def _cases(self, name: str) -> list[list[str]]:
        with (self.folder.parent / "cases" / name).open(encoding="utf-8") as file:
            return list(csv.reader(file, delimiter="\t"))


def _coverage(derivations: list[Derivation]) -> str:
    return f"{np.mean([not derivation.fallback for derivation in derivations]):.1%}"


def _misplaced(sentence: Sentence, derivation: Derivation) -> int:
    """Count the wrong arguments that a derivation puts where the sentence states another."""
    overlaps, places = aligned(derivation, sentence.words), {arc[:2] for arc in sentence.arcs}
    return sum(
        any((word, role) in places for word in overlaps[predicate])
        for predicate, role, _ in invented(sentence, derivation)
    )


def _far_precision(pairs: list[tuple[Sentence, Derivation]]) -> str:
    """Score the objects that stand before an active verb, or after a later verb that has them."""
    verdicts = []
    for sentence, derivation in pairs:
        leaves, wrong = derivation.leaves(), invented(sentence, derivation)
        objects = [
            (verb, role, noun)
            for verb, role, noun in core_arcs(derivation)
            if role == "object" and leaves[verb].category.target.feature != "pss"
        ]
        verdicts += [
            (verb, role, noun) not in wrong
            for verb, role, noun in objects
            if noun < verb or any(verb < later < noun == own for later, _, own in objects)
        ]
    return f"{np.mean(verdicts):.3f} of {len(verdicts)}"


def _gold_arcs(tree: DependencyTree) -> set[Arc]:
    """Return the basic tree's subjects and objects of verbs, with passives undone."""
    return {
        (head, _ROLES[label], word)
        for word, (head, label) in enumerate(zip(tree.heads, tree.labels, strict=True))
        if label in _ROLES and tree.pos[head] == "VERB"
    }


def _comparable(derivation: Derivation, tree: DependencyTree) -> set[Arc]:
    """Return relations in the gold tree's terms, less those that a basic tree does not state.

    A tree has only the first of several conjuncts, a relative pronoun in place of its noun, no
    subject for a verb that shares another's, and the first word of a name for its head.
    """
    positions = [overlaps[-1] if overlaps else 0 for overlaps in aligned(derivation, tree.words)]
    gold = _gold_arcs(tree)
    arcs: set[Arc] = set()
    for predicate, role, argument in arcs_of(derivation):
        verb, word = positions[predicate], positions[argument]
        while (
            tree.labels[word] in ("flat", "conj", "appos") and tree.pos[tree.heads[word]] != "VERB"
        ):
            word = tree.heads[word]
        own = [w for v, r, w in gold if (v, r) == (verb, role)]
        if own and tree.heads[verb] == word and tree.tags[own[0]] in ("WDT", "WP"):
            word = own[0]
        is_shared = not own and tree.labels[verb].split(":")[0] in ("conj", "xcomp", "acl", "advcl")
        is_passive = tree.tags[verb] == "VBN" or tree.labels[verb] == "acl:relcl"
        is_stated = not (is_shared and (role == "subject" or is_passive))
        if role in ("subject", "object") and tree.pos[verb] not in ("AUX", "ADJ") and is_stated:
            arcs.add((verb, role, word))
    return arcs


def _f1(arcs: list[set[Arc]], expected: list[set[Arc]]) -> str:
    hits = sum(len(a & b) for a, b in zip(arcs, expected, strict=True))
    return f"{200 * hits / sum(map(len, arcs + expected)):.1f}"


if __name__ == "__main__":
    main()
