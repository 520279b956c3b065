"""The development data of the default model, one task of which is built from corpus text."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

import click
import torch

from ccgcomp import Composer
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import TRANSITIVE
from ccgcomp.errors import unless_error
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.results import score
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.evaluation.structures import transitive
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import load_parser
from evaluations._harness import data_dir

_NEIGHBOURS = 12


def substitution(corpus: list[Path], lexicon: Lexicon, size: int = 1000) -> Dataset:
    """A verb in a seen triple, against two of its neighbours: only one is seen with that object."""
    counts = Counts.of(extract(corpus), TRANSITIVE).within(lexicon.vectors.index)
    triples = [[counts.lemmas[i] for i in row] for row in counts.rows.tolist()]
    objects = defaultdict(set)
    for verb, obj, _ in triples:
        objects[verb].add(obj)
    verbs = sorted(verb for verb in objects if len(objects[verb]) >= 20)
    vectors = lexicon.word_vectors(verbs)
    nearest = torch.topk(vectors @ vectors.T, _NEIGHBOURS + 1).indices[:, 1:].tolist()
    neighbours = {verb: [verbs[i] for i in row] for verb, row in zip(verbs, nearest, strict=True)}
    frequent = set(lexicon.vectors.keys[:150])  # pronouns and light verbs
    random = Random(0)
    pairs: list[Pair] = []
    for verb, obj, subject in random.sample(triples, len(triples)):
        seen = [other for other in neighbours.get(verb, ()) if obj in objects[other]]
        unseen = [other for other in neighbours.get(verb, ()) if other not in seen]
        if seen and unseen and not frequent & {obj, subject} and len(pairs) < 2 * size:
            for rating, others in ((1.0, seen), (0.0, unseen)):
                rival = transitive(subject, random.choice(others), obj)
                pairs.append(Pair(transitive(subject, verb, obj), rival, [("", rating)]))
    return Dataset("substitution", pairs, is_generated=True)


@click.command()
@data_dir
@click.option(
    "--lexicon", type=Path, help="Trained without wikipedia-2014, for a fair last column."
)
@click.option("--set", "trials", multiple=True, help="Settings to try, such as maps=0,offsets=0.")
def main(data_dir: Path, lexicon: Path | None, trials: tuple[str, ...]) -> None:
    """The default model on the data that chose its settings."""
    tables, parser = Lexicon.open(lexicon), load_parser()
    chosen = []
    for name in ("sick-trial", "stsb-dev", "sts3k-dev"):
        pairs = load_dataset(name, data_dir / "eval").pairs
        sides = (
            map(unless_error, parser.parse(side))
            for side in zip(*(p.texts for p in pairs), strict=True)
        )
        chosen.append(
            Dataset(name, [Pair(a, b, p.ratings) for a, b, p in zip(*sides, pairs, strict=True)])
        )
    chosen.append(substitution(sorted((data_dir / "corpora/wikipedia-2014").iterdir())[:3], tables))
    rows = [["settings", *(dataset.name for dataset in chosen)]]
    for trial in ("", *trials):
        params = {name: float(value) for name, value in re.findall(r"(\w+)=([^,]+)", trial)}
        scorer = ModelScorer(Composer(load_model("default", params), tables))
        rows.append([trial or "as shipped", *(f"{r.score:.3f}" for r in score(chosen, [scorer]))])
    click.echo(aligned(rows), nl=False)


if __name__ == "__main__":
    main()
