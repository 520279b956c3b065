"""`ccgcomp predict`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ccgcomp.cli import _options
from ccgcomp.drawing.escaping import csv_lines, printable
from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.cli._inputs import Input
    from ccgcomp.nn import Prediction


@click.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@_options.inputs
@_options.columns("TEXT[,TEXT]", "--input, as a table,")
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
    import torch

    from ccgcomp.cli._inputs import check_columns, read_inputs
    from ccgcomp.cli._outputs import Failures, encoded, rendered
    from ccgcomp.composer import Composer
    from ccgcomp.nn import Classifier

    classifier = Classifier(Composer.load(**choices))
    count = classifier.head.texts
    check_columns(columns, files)
    if len(texts) % count:
        raise click.UsageError("this model was trained on pairs, so give its texts two at a time")
    in_files = (given for path in files for given in _read(path, columns, count, classifier.labels))
    inputs = read_inputs(texts, files) if texts or not files else in_files
    outcomes = rendered(classifier.composer, attrgetter("text", "vector"), inputs)
    failures = Failures(len(texts) // count)
    format_ = format_ or _options.format_of(output, *_options.TABULAR)
    with failures.writing(output) as file:
        if format_ in ("csv", "tsv"):
            header = [*_text_keys(count), "label", *(f"p({name})" for name in classifier.labels)]
            file.write(encoded(csv_lines([header], format_)))
        for example in zip(*[outcomes] * count, strict=True):
            errors = [each for _, each in example if isinstance(each, CcgcompError)]
            words = [given.text if each in errors else each[0] for given, each in example]
            vectors = [torch.from_numpy(each[1]) for _, each in example if not errors]
            result = errors[0] if errors else classifier.from_vectors(torch.stack(vectors))[0]
            failures.note(example[0][0], result)
            file.write(encoded(_line(words, result, format_, len(classifier.labels))))


def _read(path: Path, columns: str, count: int, labels: list[str]) -> Iterator[Input]:
    """Read a table's texts, or a text from each line. Standard input's pairs are parted by tabs."""
    from ccgcomp.cli._inputs import Input, is_table, read_inputs, read_lines
    from ccgcomp.corpus.examples import read_texts, texts_after_labels

    if count == 1 and not is_table(path, columns):
        texts = texts_after_labels(path, labels) if path.is_file() else []
        return (Input(text, f"{path}: ") for text in texts) if texts else read_inputs((), [path])
    if path == Path("-"):
        halves = (line.partition("\t")[::2] for line in read_lines(path))
        return (Input(text, f"line {n}: ") for n, pair in enumerate(halves, 1) for text in pair)
    rows = read_texts(path, count, columns)
    known = {label.lower() for label in labels}
    for column in () if columns else zip(*(cells for _, cells in rows), strict=True):
        if all(cell.lower() in known for cell in column if cell):
            raise CcgcompError(f"{path} has the model's labels where its texts should be")
    return (Input(text, f"{path}:{line}: ") for line, cells in rows for text in cells)


def _text_keys(count: int) -> list[str]:
    return ["text"] if count == 1 else ["first", "second"]


def _line(texts: list[str], result: Prediction | CcgcompError, format_: str, labels: int) -> str:
    """Spell a prediction. A failure still has a line, so that lines and inputs agree."""
    if format_ == "json":
        record = dict(zip(_text_keys(len(texts)), texts, strict=True))
        fields = {"error": str(result)} if isinstance(result, CcgcompError) else result._asdict()
        return json.dumps(record | fields, ensure_ascii=False) + "\n"
    if format_ in ("csv", "tsv"):
        if isinstance(result, CcgcompError):
            return csv_lines([texts + [""] * (1 + labels)], format_)
        return csv_lines([[*texts, result.label, *result.probabilities.values()]], format_)
    if isinstance(result, CcgcompError):
        return "\n"
    ranked = sorted(result.probabilities.items(), key=lambda pair: -pair[1])
    shares = ", ".join(f"{label} {probability:.3f}" for label, probability in ranked)
    return "\t".join(map(printable, [result.label, shares, *texts])) + "\n"
