"""How well events find the subjects and objects that people marked, and what they cost."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from ccgcomp import Composer, Composition
from ccgcomp.events import Event
from ccgcomp.parsers import load_parser
from ccgcomp.reading.events import events
from ccgcomp.reading.passes import read
from ccgcomp_data.trainers.events.answers import MarkedPredicate, read_marked
from evaluations._harness import data_dir, report

Filler = tuple[str, int]
"""A role, and the offset of the head that has it."""


@click.command()
@data_dir
@click.option("--parser", default="builtin")
def main(data_dir: Path, parser: str) -> None:
    folder = data_dir / "roles"
    verbs = [
        verb
        for path in sorted((folder / "qasrl").glob("*.dev.gold.csv"))
        for verb in read_marked(path, path.with_name(path.name.replace("gold", "full")))
    ]
    nouns = read_marked(folder / "qanom/annot.dev.csv.gz")
    composer = Composer.load("additive", parser=parser)
    for name, marked, target in (("QA-SRL", verbs, ".88"), ("QANom", nouns, ".40")):
        texts = list(dict.fromkeys(predicate.sentence for predicate in marked))
        compositions = dict(zip(texts, composer.pipe(texts), strict=True))
        for source, fillers in (("events", _of_events), ("relations", _of_relations)):
            tally = scored(marked, [fillers(compositions[p.sentence], p) for p in marked])
            for label, (precision, recall, f1) in figures(tally).items():
                figure = f"{f1:.3f} ({precision:.2f}, {recall:.2f})"
                is_target = source == "events" and label == "roles asked for"
                report(f"{name}, {source}, {label}: F1 (P, R)", figure, target * is_target)

    start = time.process_time()
    load_parser(parser).parse(texts)
    parsing = time.process_time() - start
    for composition in compositions.values():
        events(read(composition.term, composition.text, composition.offsets or []))
    reading = time.process_time() - start - parsing
    report("processor time to read events, over that to parse", f"{reading / parsing:.2f}")


def scored(
    marked: Sequence[MarkedPredicate], predicted: Sequence[Sequence[Filler]]
) -> Counter[str]:
    """Count the heads that lie in an answer for their role, and the roles that have such a head.

    A clause is a `complement` here and an object to the annotators, so it may answer for one.
    """
    tally: Counter[str] = Counter()
    for predicate, fillers in zip(marked, predicted, strict=True):
        for role in ("subject", "object"):
            answers = predicate.answers.get(role, [])
            heads = [head for own, head in fillers if own == role]
            if role == "object" and answers and not heads:
                heads = [head for own, head in fillers if own == "complement"]
            right = sum(any(start <= head < end for start, end in answers) for head in heads)
            tally.update(heads=len(heads), right=right, asked=bool(answers), answered=bool(right))
            tally["heads asked for"] += len(heads) * bool(answers)
    return tally


def figures(tally: Mapping[str, int]) -> dict[str, tuple[float, float, float]]:
    """Return precision, recall and F1, without and with heads in roles that nobody asked for."""
    recall = tally["answered"] / tally["asked"]
    precisions = {
        "roles asked for": tally["right"] / tally["heads asked for"],
        "all roles": tally["right"] / tally["heads"],
    }
    return {label: (p, recall, 2 * p * recall / (p + recall)) for label, p in precisions.items()}


def _of_events(composition: Composition, predicate: MarkedPredicate) -> list[Filler]:
    return fillers_of(composition.events, composition.offsets or [], predicate)


def fillers_of(
    events: Sequence[Event], offsets: Sequence[tuple[int, int]], predicate: MarkedPredicate
) -> list[Filler]:
    """Return the arguments of the events at a marked word."""
    own = (event for event in events if event.start <= predicate.span[0] < event.end)
    return list({(a.role, offsets[a.token][0]) for event in own for a in event.arguments})


def _of_relations(composition: Composition, predicate: MarkedPredicate) -> list[Filler]:
    start = predicate.span[0]
    heads = (node for node in composition.reading.nodes if node.start <= start < node.end)
    return list({(role, node.start) for head in heads for role, node in head.dependants})


if __name__ == "__main__":
    main()
