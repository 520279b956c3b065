"""`compare`'s verdicts and entailments on data that was not fitted, beside a cross-encoder's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from ccgcomp import Composer
from ccgcomp.corpus import paraphrases
from ccgcomp_data.trainers.comparison import splits
from evaluations._harness import data_dir, report
from evaluations.comparing import PEER

Pairs = Sequence[tuple[str, str]]

# The first problem of each section of FraCaS.
_SECTIONS = {
    **{1: "quantifiers", 81: "plurals", 114: "anaphora", 142: "ellipsis", 197: "adjectives"},
    **{220: "comparatives", 251: "time", 326: "verbs", 334: "attitudes"},
}
_LABELS = {"both": "entailment", "forward": "entailment", "contradiction": "contradiction"}


class Answer(NamedTuple):
    verdict: str
    entailment: str
    is_explained: bool


System = Callable[[Pairs], list[Answer]]


@click.command()
@data_dir
@click.option(
    "--cases",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of `first`, `second` and `expected`, to score as well.",
)
@click.option(
    "--peer", default=0, help="Score the cross-encoder instead, on so many rows of a set."
)
def main(data_dir: Path, cases: tuple[Path, ...], peer: int) -> None:
    """Count what is wrongly called the same, what is rightly, and what is proved to follow."""
    system = _cross_encoder() if peer else _compare()

    def sample(rows: Sequence[tuple[str, ...]] | list[list[str]]) -> Sequence[Sequence[str]]:
        return rows[:: max(1, len(rows) // peer)][:peer] if peer else rows

    for name, pairs in _verdict_sets(data_dir, cases):
        answers = system([(row[0], row[1]) for row in sample(pairs)])
        counts = Counter(answer.verdict for answer in answers)
        shares = "; ".join(
            f"{counts[v] / len(answers):.3f}" for v in ("same", "unsure", "different")
        )
        report(f"{name} ({len(answers)}): same; unsure; different", shares)
        if name == "revisions" and not peer:
            report(
                "  with no difference listed",
                f"{np.mean([not a.is_explained for a in answers]):.3f}",
            )
    for name, table in _entailment_sets(data_dir):
        rows = sample(table)
        answers = system([(row[0], row[1]) for row in rows])
        is_proved = np.array([answer.entailment in ("both", "forward") for answer in answers])
        follows = np.array([row[2].lower() == "entailment" for row in rows])
        recall, precision = is_proved[follows].mean(), follows[is_proved].mean()
        figures = (recall + 1 - is_proved[~follows].mean()) / 2, precision, recall
        report(
            f"{name} ({len(rows)}): balanced accuracy; precision; recall",
            "; ".join(f"{figure:.3f}" for figure in figures),
        )
    _report_fracas(system, splits.read_rows(data_dir / "inference/fracas.tsv.gz"))


def _verdict_sets(folder: Path, cases: Sequence[Path]) -> Iterator[tuple[str, Pairs]]:
    yield "revisions", splits.split_revisions(folder / "inference/revisions.tsv.gz").held_out
    tables = {"PAWS": splits.split_paws(folder / "eval/PAWS/dev.tsv").held_out}
    for name, edits in (
        tables | {path.name: paraphrases.read_edits(path) for path in cases}
    ).items():
        yield f"{name}, different", [edit[:2] for edit in edits if not edit.is_same]
        yield f"{name}, the same", [edit[:2] for edit in edits if edit.is_same]
    rated = splits.split_ratings(folder / "eval/STSbenchmark/sts-dev.csv").held_out
    yield "STS-B, rated 4.8 or more", [pair[:2] for pair in rated if pair.rating >= 0.96]


def _entailment_sets(folder: Path) -> Iterator[tuple[str, list[list[str]]]]:
    for name, step in (("hans", 5), ("med", 2)):  # the rules were written on `[::step]`
        yield name.upper(), splits.read_rows(folder / f"inference/{name}.tsv.gz")[1::step]
    rows = splits.read_rows(folder / "eval/SICK/SICK_test_annotated.txt")
    yield "SICK test", [[first, second, label.strip()] for _, first, second, _, label in rows]


def _report_fracas(system: System, rows: list[list[str]]) -> None:
    """Report the three-way accuracy in each section, and how many answers are false claims."""
    hits, claims = defaultdict(list), []
    for (*_, label, number), answer in zip(rows, system([(r[0], r[1]) for r in rows]), strict=True):
        given = _LABELS.get(answer.entailment, "neutral")
        section = _SECTIONS[max(first for first in _SECTIONS if first <= int(number))]
        for name in (section, "all"):
            hits[name].append(given == label)
        claims += [given == label] * (given != "neutral")
    for name in (*_SECTIONS.values(), "all"):
        report(f"FraCaS, {name} ({len(hits[name])})", f"{np.mean(hits[name]):.2f}")
    report(
        "FraCaS, right among the answers that are not neutral", f"{sum(claims)} of {len(claims)}"
    )


def _compare() -> System:
    composer = Composer.load()
    return lambda pairs: [
        Answer(each.verdict, each.entailment, bool(each.differences))
        for each in composer.compare_pairs(pairs)
    ]


def _cross_encoder() -> System:
    """Return a system that says `same` where each text entails the other, and is never unsure."""
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(PEER, device="cpu")

    def answers(pairs: Pairs) -> list[Answer]:
        beliefs = model.predict([*pairs, *(pair[::-1] for pair in pairs)], show_progress_bar=False)
        labels = [model.config.id2label[int(column)] for column in beliefs.argmax(1)]
        names = {"entailment": "forward", "contradiction": "contradiction", "neutral": "none"}
        return [
            Answer("same" if one == other == "entailment" else "different", names[one], False)
            for one, other in zip(labels, labels[len(pairs) :], strict=False)
        ]

    return answers


if __name__ == "__main__":
    main()
