"""Ellipsis: the Hoosier corpus, texts beside their full forms, and sites found in ordinary news."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from ccgcomp import Composer, Composition
from ccgcomp.support.text_files import read_text
from evaluations._harness import data_dir, report

_DEVELOPMENT_NEWS = 3500  # the first sentences of the news corpus, on which the rules were set
_NEWS = 2000


def pairs(composer: Composer, path: Path) -> Iterator[tuple[str, Composition, Composition]]:
    """Yield each row of a table: a kind, an elliptical text and its full form."""
    _, *rows = csv.reader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    compositions = composer.pipe(text for row in rows for text in row[1:])
    return zip((row[0] for row in rows), compositions, compositions, strict=False)


def subjects_and_objects(composition: Composition) -> set[tuple[str, str, str]]:
    relations = composition.relations
    return {r for r in relations if r.role in ("subject", "object") and r.predicate != "do"}


def events(composition: Composition) -> list[tuple[str, bool, list[tuple[str, str]]]]:
    """Return each event's predicate, polarity and arguments."""
    return sorted(
        (event.predicate, event.negated, sorted((a.role, a.head) for a in event.arguments))
        for event in composition.events
    )


def hoosier(composer: Composer, path: Path) -> None:
    """Score the Hoosier corpus. Every third row is held out: nothing was chosen on it."""
    results = defaultdict(list)
    for row, (kind, elliptical, full) in enumerate(pairs(composer, path)):
        is_right = subjects_and_objects(elliptical) == subjects_and_objects(full)
        genre = "news" if kind.endswith("wsj") else "textbook"
        results[genre, "held out" if row % 3 == 2 else "development"].append(is_right)
    for (genre, part), each in sorted(results.items()):
        target = ".58" if genre == "news" else ".68"
        report(f"Hoosier, {genre}, {part} ({len(each)})", f"{sum(each) / len(each):.2f}", target)


def news_sites(composer: Composer, sentences: Sequence[str], show: bool) -> None:
    """Count the sites in ordinary text, which bounds the false alarms from above."""
    kinds: Counter[str] = Counter()
    for composition in composer.pipe(sentences):
        kinds.update(ellipsis.kind for ellipsis in composition.ellipses)
        if show and composition.ellipses:
            click.echo("\n    ".join([composition.text, *map(str, composition.ellipses)]))
    report(f"Sites in {len(sentences):,} sentences of news", str(kinds.total()))
    for kind, count in kinds.most_common():
        report(f"  {kind}", str(count))


@click.command()
@data_dir
@click.option("--cases", type=Path, help="A table of kinds, elliptical texts and full forms.")
@click.option("--show", is_flag=True, help="Print the cases that fail, and the sites in the news.")
def main(data_dir: Path, cases: Path | None, show: bool) -> None:
    """Score the resolution of ellipsis."""
    composer = Composer.load("additive")
    hoosier(composer, data_dir / "roles/ellipsis/hoosier.tsv")
    if cases:
        rows = list(pairs(composer, cases))
        wrong = [text.text for _, text, full in rows if events(text) != events(full)]
        report(
            "Cases with the events of their full form", f"{len(rows) - len(wrong)} of {len(rows)}"
        )
        click.echo("".join(f"    {text}\n" for text in wrong if show), nl=False)
    news = read_text(data_dir / "corpora/onestopenglish/advanced.txt.gz")
    sentences = [s for s in re.split(r"(?<=[.?!]) +(?=[A-Z])|\n", news) if 20 < len(s) < 300]
    news_sites(composer, sentences[_DEVELOPMENT_NEWS:][:_NEWS], show)


if __name__ == "__main__":
    main()
