"""`compare` on the parts of its data that were not fitted, beside an entailment cross-encoder."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np

from ccgcomp import Composer
from ccgcomp.corpus import paraphrases
from ccgcomp.corpus.paraphrases import Edit
from ccgcomp.corpus.readers import chunks
from ccgcomp.evaluation.datasets import of_edits, of_triples
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp_data.trainers.comparison.splits import split_captions, split_paws, split_ratings
from evaluations._harness import data_dir, report, timed

PEER = "cross-encoder/nli-deberta-v3-xsmall"

Pairs = Sequence[tuple[str, str]]

_NEWS = 200
_TIMED = 48  # pairs of the peer's


@click.command()
@data_dir
@click.option(
    "--cases",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of triples or of edits, to score as well.",
)
@click.option("--peer", default=0, help="Score the cross-encoder on so many rows of each set.")
@click.option("--speed", is_flag=True, help="Time both, and score nothing.")
def main(data_dir: Path, cases: tuple[Path, ...], peer: int, speed: bool) -> None:
    """Score `compare`. With --peer, it is scored on the peer's rows, to be read beside it."""
    composer = Composer.load()
    paws = split_paws(data_dir / "eval/PAWS/dev.tsv").held_out
    news = _news(data_dir)
    if speed:
        _report_speed(composer, [edit[:2] for edit in paws], news)
        return
    rows = slice(peer or None)
    datasets = [of_edits("PAWS", paws[rows], "auc")]
    for path in sorted((data_dir / "eval/SugarCrepePP").glob("*.json")):
        datasets.append(of_triples(path.stem, split_captions(path).held_out[rows]))
    rated = split_ratings(data_dir / "eval/STSbenchmark/sts-dev.csv").held_out[rows]
    datasets.append(Dataset("STS-B dev", [Pair(a, b, [("", rating)]) for a, b, rating in rated]))
    edits = {}
    for path in cases:
        if "near_miss" in path.read_text("utf-8").partition("\n")[0]:
            datasets.append(of_triples(path.name, paraphrases.read_triples(path)[rows]))
        else:
            edits[path.name] = paraphrases.read_edits(path)[rows]
            datasets.append(of_edits(path.name, edits[path.name]))

    judge = _cross_encoder() if peer else None
    for dataset in datasets:
        texts = [pair.texts for pair in dataset.pairs]
        figure = "similarity" if dataset.metric == "spearman" else "score"
        scores = {
            "compare": np.array([getattr(each, figure) for each in _compared(composer, texts)])
        }
        if judge:
            scores["the cross-encoder"] = judge(texts)
        for name, values in scores.items():
            measure = statistic(dataset.metric, dataset, values)
            report(
                f"{dataset.name} ({measure.units}), {dataset.metric}: {name}",
                f"{measure.value:.3f}",
            )
        if dataset.name == "PAWS":
            labels = np.array([pair.mean for pair in dataset.pairs])
            report(
                "PAWS, calibration error", f"{_calibration_error(scores['compare'], labels):.3f}"
            )
    for name, listed in edits.items():
        _report_edits(composer, name, listed)
    unrelated = Random(0).sample(list(combinations(news, 2)), 2000)
    same = np.mean([each.verdict == "same" for each in _compared(composer, unrelated)])
    report("unrelated news sentences called the same", f"{same:.2%}", "under 1%")


def _compared(composer: Composer, pairs: Pairs) -> list[Any]:
    return list(composer.compare_pairs(pairs))


def _report_edits(composer: Composer, name: str, edits: list[Edit]) -> None:
    results = list(zip(edits, _compared(composer, [edit[:2] for edit in edits]), strict=True))
    harmless = [result.verdict == "same" for edit, result in results if edit.is_same]
    others = [result.verdict == "different" for edit, result in results if not edit.is_same]
    kinds = [
        [difference.kind for difference in result.differences[:1]] == [edit.kind]
        for edit, result in results
        if edit.kind and not edit.is_same
    ]
    for what, hits in (("harmless edits", harmless), ("other edits", others), ("kinds", kinds)):
        if hits:
            report(f"{name}, right on {what}", f"{sum(hits)} of {len(hits)}")


def _calibration_error(scores: Any, labels: Any) -> float:
    """Return the mean gap between the score and the share of paraphrases, over ten bins."""
    bins = np.minimum(scores * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - labels)).sum() / len(scores))


def _news(data_dir: Path) -> list[str]:
    """Return the first sentences of paragraphs of news, from all over the file."""
    lines = next(chunks(data_dir / "corpora/onestopenglish/advanced.txt.gz")).lines
    sentences = (line.partition(". ")[0].rstrip(".") + "." for line in lines[::8])
    return list(islice((text for text in sentences if 10 <= len(text.split()) <= 40), _NEWS))


def _cross_encoder() -> Callable[[Pairs], Any]:
    """Return P(entailment) less P(contradiction), averaged over both directions, from 0 to 1."""
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(PEER, device="cpu")
    columns = {label: column for column, label in model.config.id2label.items()}

    def judge(pairs: Pairs) -> Any:
        both = [*pairs, *(pair[::-1] for pair in pairs)]
        beliefs = model.predict(both, apply_softmax=True, show_progress_bar=False)
        balance = beliefs[:, columns["entailment"]] - beliefs[:, columns["contradiction"]]
        return (1 + balance.reshape(2, -1).mean(0, dtype=float)) / 2

    return judge


def _report_speed(composer: Composer, paws: Pairs, news: list[str]) -> None:
    """Time both from text, after each has warmed up on other pairs."""
    judge = _cross_encoder()
    _compared(composer, paws[:100])
    judge(paws[:4])
    everyone = list(combinations(news, 2))
    for name, pairs, target in (
        ("PAWS", paws[100:600], "12"),
        ("all pairs of news", everyone, "30"),
    ):
        ours = len(pairs) / timed(partial(_compared, composer, pairs))[1]
        theirs = _TIMED / timed(partial(judge, Random(0).sample(pairs, _TIMED)))[1]
        report(f"{name}, pairs a second: compare; the cross-encoder", f"{ours:.0f}; {theirs:.1f}")
        report(f"{name}, ratio", f"{ours / theirs:.1f}", target)


if __name__ == "__main__":
    main()
