"""Pronouns: F1 on GAP. The resolver is not told the two names, and chooses among all mentions."""

from collections import Counter
from pathlib import Path

import click

from ccgcomp import Composer
from ccgcomp.reading.references.resolver import Resolver, read_references
from ccgcomp_data.trainers.pronouns.gap import read_gap
from evaluations._harness import data_dir, report

_FEMININE = ("she", "her", "hers")


def f1(counts: Counter[tuple[bool, bool]]) -> float:
    """Return the F1 of counts, keyed by what was predicted and what was marked."""
    twice_right = 2 * counts[True, True]
    return twice_right / (twice_right + counts[True, False] + counts[False, True] or 1)


@click.command()
@data_dir
@click.option(
    "--split", default="validation", help="The shipped weights were fitted on development."
)
@click.option("--resolver", "folder", type=Path, help="What the `pronouns` recipe wrote.")
def main(data_dir: Path, split: str, folder: Path | None) -> None:
    """Score GAP. A name is predicted only if the antecedent's head is in that mention of it."""
    passages = read_gap(data_dir / f"roles/gap/gap-{split}.tsv")
    resolver = Resolver.open(folder) if folder else None
    compositions = Composer.load("additive").pipe(passage.text for passage in passages)
    counts: dict[bool, Counter[tuple[bool, bool]]] = {False: Counter(), True: Counter()}
    for passage, composition in zip(passages, compositions, strict=True):
        reading = composition.reading
        if resolver:
            read_references(reading, resolver)
        referent = next((n.referent for n in reading.tokens if n.start == passage.pronoun), None)
        head = referent.head.start if referent else -1
        is_feminine = passage.text[passage.pronoun :].lower().startswith(_FEMININE)
        counts[is_feminine].update(
            (head in name.span, name.is_antecedent) for name in passage.names
        )
    report(f"GAP {split}, F1", f"{f1(counts[False] + counts[True]):.3f}", ".58")
    report("  masculine pronouns", f"{f1(counts[False]):.3f}")
    report("  feminine pronouns", f"{f1(counts[True]):.3f}")


if __name__ == "__main__":
    main()
