"""The calibration of `composition.confidence`, and the fitting of its weights."""

import json
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.stats import mannwhitneyu

from ccgcomp.errors import unless_error
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.confidence import CAUSES, KINDS, confidence, risks, weights_file
from ccgcomp.parsers.dependency import DependencyTree
from evaluations._gold import Sentence, is_right, silver_treebank, treebank_sentence, web_treebank
from evaluations._harness import data_dir, report

Floats = NDArray[np.float64]

_PARSERS = ["builtin", "spacy:en_core_web_sm", "spacy:en_core_web_trf"]
_BANDS = (0.5, 0.7, 0.8, 0.9, 0.95)
_LEAST_WEIGHT = 1e-4  # so that no parse is certain


@click.command()
@data_dir
@click.option("--parser", type=click.Choice(_PARSERS), default="builtin")
@click.option("--fit", is_flag=True, help="First fit the parser's weights, and save them.")
@click.option("--every", default=1, help="Take only one sentence in so many.")
def main(data_dir: Path, parser: str, fit: bool, every: int) -> None:
    """Fit on UD EWT dev and the held-out silver trees, and report on UD EWT test."""
    if fit:
        sentences = _sentences(web_treebank(data_dir, "dev"))
        if not parser.endswith("trf"):  # which made the silver trees
            sentences += _sentences(silver_treebank(data_dir))
        _fit(parser, sentences[::every])
    sentences = _sentences(web_treebank(data_dir, "test"))[::every]
    parses = [unless_error(p)[0] for p in load_parser(parser).nbest([s.text for s in sentences], 1)]
    _report(
        np.array([confidence(p.derivation, parser, p.word_scores) for p in parses]),
        np.array([is_right(s, p.derivation) for s, p in zip(sentences, parses, strict=True)]),
    )


def _sentences(treebank: Iterable[tuple[str, DependencyTree]]) -> list[Sentence]:
    sentences = (treebank_sentence(tree, text) for text, tree in treebank)
    return [sentence for sentence in sentences if sentence.stated]


def _fit(parser: str, sentences: list[Sentence]) -> None:
    """Save the weights, none below 0, under which the parses' outcomes are likeliest."""
    rows, outcomes = [], []
    results = load_parser(parser).nbest([sentence.text for sentence in sentences], 1)
    for sentence, (parse,) in zip(sentences, map(unless_error, results), strict=True):
        if not parse.derivation.fallback:
            rows.append(risks(parse.derivation, parse.word_scores).ravel())
            outcomes.append(is_right(sentence, parse.derivation))
    features, was_right = np.array(rows), np.array(outcomes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        risk = features @ weights
        losses = np.where(was_right, risk, -np.log(-np.expm1(-risk)))
        return losses.sum(), features.T @ np.where(was_right, 1, -1 / np.expm1(risk))

    start = np.where(features.any(0), 0.01, 0)
    bounds = [(_LEAST_WEIGHT * (index % len(CAUSES) == 0), None) for index in range(len(start))]
    weights = minimize(loss, start, jac=True, bounds=bounds).x.reshape(len(KINDS), -1).round(4)
    fits = json.loads(weights_file().read_text(encoding="utf-8"))
    fits[parser] = dict(zip(KINDS, weights.tolist(), strict=True))
    lines = (f"  {json.dumps(name)}: {json.dumps(fits[name])}" for name in sorted(fits))
    weights_file().write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    report("sentences fitted on", f"{len(rows):,}")


def _report(confidences: Floats, was_right: NDArray[np.bool_]) -> None:
    report(f"right, of {len(was_right):,} sentences", f"{was_right.mean():.3f}")
    report("mean confidence", f"{confidences.mean():.3f}")
    bands, error = np.digitize(confidences, _BANDS), 0.0
    for band in np.unique(bands):
        inside, (low, high) = bands == band, (0, *_BANDS, 1)[band : band + 2]
        stated, actual = confidences[inside].mean(), was_right[inside].mean()
        error += inside.mean() * abs(stated - actual)
        label = f"from {low} to {high}: {inside.sum()} sentences, of mean {stated:.2f}, right"
        report(label, f"{actual:.2f}")
    report("expected calibration error", f"{error:.3f}")
    wins = mannwhitneyu(confidences[was_right], confidences[~was_right]).statistic
    report("area under the ROC curve", f"{wins / was_right.sum() / (~was_right).sum():.3f}")
    doubted = np.argsort(confidences)[: len(confidences) // 4]
    share = (~was_right[doubted]).sum() / (~was_right).sum()
    report("share of the wrong parses in the least confident quarter", f"{share:.2f}")


if __name__ == "__main__":
    main()
