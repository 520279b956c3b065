"""`ccgcomp predict`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ccgcomp.cli import _options
from ccgcomp.drawing.escaping import csv_lines, printable
from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.cli._inputs import Input
    from ccgcomp.nn import Prediction

_TABLES = (".csv", ".tsv")


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@_options.inputs
@click.option(
    "--columns",
    default="",
    metavar="TEXT[,TEXT]",
    help="Read --input as a table, and take these columns, by heading or by number from 1.",
)
@_options.composer
@_options.text_json_or_csv
@_options.output
def command(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: str,
    format_: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Label texts with a model that was trained by `--method classify`.

    A model that was trained on pairs takes its texts two at a time, or from two columns.

    \b
    Examples:
      ccgcomp predict "the chef bakes bread" --model mine.ccg --lexicon mine
      ccgcomp predict --input reviews.txt --model mine.ccg --lexicon mine --format json
      ccgcomp predict "a dog runs" "no dog runs" --model entailment --lexicon mine
    """
    from itertools import tee

    import numpy as np
    import torch

    from ccgcomp.cli._inputs import Failures
    from ccgcomp.composer import Composer
    from ccgcomp.corpus.sheets.columns import column_names
    from ccgcomp.nn import Classifier

    classifier = Classifier(Composer.load(**choices))
    count, names = classifier.head.texts, column_names(columns)
    to_send, to_report = tee(_inputs(texts, files, names, count, classifier.labels))
    items = ("" if isinstance(each.item, CcgcompError) else each.item for each in to_send)
    outcomes = zip(to_report, classifier.composer.pipe(items, return_errors=True), strict=True)
    failures = Failures(len(texts) // count)
    format_ = format_ or _options.format_of(output)
    with failures.writing(output) as file:
        if format_ == "csv":
            header = [*_text_keys(count), "label", *(f"p({name})" for name in classifier.labels)]
            file.write(csv_lines([header]).encode())
        for example in zip(*[outcomes] * count, strict=True):
            vectors, words, error = [], [], None
            for given, outcome in example:
                outcome = given.item if isinstance(given.item, CcgcompError) else outcome
                if isinstance(outcome, CcgcompError):
                    words.append(given.text)
                    error = error or outcome
                else:
                    words.append(outcome.text)
                    vectors.append(outcome.vector)
            result = error or classifier.from_vectors(torch.from_numpy(np.stack(vectors)))[0]
            failures.note(example[0][0], result)
            file.write(f"{_line(words, result, format_)}\n".encode(errors="replace"))


def _inputs(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    columns: list[str],
    count: int,
    labels: list[str],
) -> Iterator[Input]:
    """Return the texts of all the examples, end to end."""
    from ccgcomp.cli._inputs import read_inputs

    if columns and (not files or Path("-") in files):
        raise click.UsageError("--columns is for a file that is given with --input")
    if len(texts) % count:
        raise click.UsageError("this model was trained on pairs, so give its texts two at a time")
    if texts or not files:
        return read_inputs(texts, files)
    return (given for path in files for given in _read(path, columns, count, labels))


def _read(path: Path, columns: list[str], count: int, labels: list[str]) -> Iterator[Input]:
    """Read a table's texts, or a text from each line. Standard input's pairs are parted by tabs."""
    from ccgcomp.cli._files import read_lines
    from ccgcomp.cli._inputs import Input, read_inputs
    from ccgcomp.corpus.examples import texts_after_labels
    from ccgcomp.corpus.examples import read_texts
    from ccgcomp.support.text_files import format_suffix

    if count == 1 and not columns and format_suffix(path) not in _TABLES:
        texts = texts_after_labels(path, labels) if path.is_file() else []
        return (Input(text, f"{path}: ") for text in texts) if texts else read_inputs((), path)
    if path == Path("-"):
        halves = (line.partition("\t")[::2] for line in read_lines(path))
        return (Input(text, f"line {n}: ") for n, pair in enumerate(halves, 1) for text in pair)
    rows = read_texts(path, count, columns)
    known = {label.lower() for label in labels}
    for column in () if columns else zip(*(cells for _, cells in rows), strict=True):
        if all(cell.lower() in known for cell in column):
            raise CcgcompError(f"{path} has the model's labels where its texts should be")
    return (Input(text, f"{path}:{line}: ") for line, cells in rows for text in cells)


def _text_keys(count: int) -> list[str]:
    return ["text"] if count == 1 else ["first", "second"]


def _line(texts: list[str], result: Prediction | CcgcompError, format_: str) -> str:
    """Spell a prediction. One that failed still has a line, so that lines and inputs agree."""
    import json

    if format_ == "json":
        record = dict(zip(_text_keys(len(texts)), texts, strict=True))
        fields = {"error": str(result)} if isinstance(result, CcgcompError) else result._asdict()
        return json.dumps(record | fields, ensure_ascii=False)
    if format_ == "csv":
        cells = (
            []
            if isinstance(result, CcgcompError)
            else [result.label, *result.probabilities.values()]
        )
        return csv_lines([[*texts, *cells]]).removesuffix("\n")
    if isinstance(result, CcgcompError):
        return ""
    ranked = sorted(result.probabilities.items(), key=lambda pair: -pair[1])
    shares = ", ".join(f"{label} {probability:.3f}" for label, probability in ranked)
    return "\t".join(map(printable, [result.label, shares, *texts]))
