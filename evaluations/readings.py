"""How often values and `happened` are right, missed and wrong, on model-labelled sentences."""

import csv
from collections import Counter
from pathlib import Path

import click

from ccgcomp import Composer, Composition
from ccgcomp.english.numbers import find_values
from evaluations._harness import report

_FOLDER = Path(__file__).parent / "model-labelled"


@click.command()
@click.option("--parser", default="builtin")
@click.option("--errors", is_flag=True, help="Print each answer that is not right.")
def main(parser: str, errors: bool) -> None:
    composer = Composer.load("additive", parser=parser)
    results = {"values": [(row["text"], _of_values(row)) for row in _rows("values.tsv")]}
    rows = _rows("happened.tsv")
    for row, composition in zip(rows, composer.pipe(row["text"] for row in rows), strict=True):
        results.setdefault(f"happened, {row['split']}", []).extend(
            (f"{row['text']} {pair}", _of_verdict(composition, *pair.split(":")))
            for pair in row["verdicts"].split()
        )
    for name, outcomes in results.items():
        tally = Counter(outcome for _, outcome in outcomes)
        shares = (f"{tally[each] / len(outcomes):.3f}" for each in ("right", "missed", "wrong"))
        report(f"{name} ({len(outcomes)}): right, missed, wrong", " ".join(shares))
        for text, outcome in outcomes if errors else ():
            if outcome != "right":
                click.echo(f"  {outcome}: {text}")


def _rows(name: str) -> list[dict[str, str]]:
    with (_FOLDER / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _of_values(row: dict[str, str]) -> str:
    """Call a sentence wrong if it has any value that it should not have."""
    expected = Counter(filter(None, row["values"].split(" | ")))
    found = Counter(str(mention.value) for mention in find_values(row["text"]))
    return "wrong" if found - expected else "missed" if expected - found else "right"


def _of_verdict(composition: Composition, word: str, expected: str) -> str:
    """Call a false `yes` or `no` wrong, and a false `unknown` or a lost event missed."""
    text = composition.text
    found = next((e.happened for e in composition.events if text[e.start : e.end] == word), None)
    return "right" if found == expected else "missed" if found in ("unknown", None) else "wrong"


if __name__ == "__main__":
    main()
