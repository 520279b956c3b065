"""How alike two verbs' tensors are: the paper's Table 2, with its middle and late fusion.

Two maps are alike if they do the same to typical arguments. These arguments are the centroids
of clusters of the commonest subjects and objects, and the similarity is the median cosine.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor

from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.english.auxiliaries import PRIMARY
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.evaluation.pairs import Pair
from ccgcomp.evaluation.scorers import Scored
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.syntax.derivation import Derivation

Fusion = Literal["middle", "late"]

NAMES = {
    "vecsim": (VECTORS,),
    "matsim-subject": ("from_subject",),
    "matsim-object": ("from_object",),
    "matsim-middle": ("from_subject", "from_object"),
    "matsim-late": ("from_subject", "from_object"),
    "cubesim": ("cube",),
}
_COMMONEST = 2000
_MOST_TUPLES = 400


class TensorScorer:
    """Compares the main verbs of a pair, and nothing else of it.

    One table gives vecsim, matsim, cubesim or, in general, tensorsim. Two are fused, with `alpha`
    the first table's weight: middle fusion mixes the tensors, and late fusion the similarities.
    """

    def __init__(
        self,
        name: str,
        lexicon: Lexicon,
        tables: Sequence[str],
        fusion: Fusion = "late",
        alpha: float = 0.5,
        clusters: int = 20,
        parser: str = "builtin",
    ) -> None:
        for table in tables:
            if table not in lexicon.tables:
                raise CcgcompError(f"{name} needs the table {table!r}, which the lexicon lacks")
        if fusion == "middle" and len({lexicon.tables[table].shape for table in tables}) > 1:
            raise CcgcompError("middle fusion needs tables of one shape")
        self.name, self.lexicon, self.tables = name, lexicon, tables
        self.fusion, self.clusters, self.parser = fusion, clusters, parser
        self.weights = (alpha, 1 - alpha) if len(tables) == 2 else (1.0,)

    def score(self, pairs: Sequence[Pair]) -> Scored:
        """Score pairs by their verbs' tensors, with NaN where a verb has none.

        A cosine of base vectors would be on another scale, and could not be ranked among them.
        """
        sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
        verbs = list(zip(*(main_verbs(side, self.parser) for side in sides), strict=True))
        known = {
            verb
            for verb in {verb for both in verbs for verb in both}
            if all(self.lexicon.find(table, verb) is not None for table in self.tables)
        }
        covered = np.array([a in known and b in known for a, b in verbs])
        first, second = (self.lexicon.word_vectors(side) for side in zip(*verbs, strict=True))
        scores = torch.cosine_similarity(first, second).double().cpu().numpy()
        weighted = list(zip(self.tables, self.weights, strict=True))
        mixtures = (
            [(weighted, 1.0)] if self.fusion == "middle" else [([(t, 1.0)], w) for t, w in weighted]
        )
        scores[covered] = 0
        scores[~covered & (list(self.tables) != [VECTORS])] = np.nan
        for mixture, weight in mixtures:
            arguments = self._arguments([table for table, _ in mixture])
            outputs = {verb: self._outputs(verb, mixture, arguments) for verb in known}
            for index in np.flatnonzero(covered):
                a, b = verbs[index]
                scores[index] += weight * float((outputs[a] * outputs[b]).sum(1).quantile(0.5))
        return Scored(scores, covered)

    def _arguments(self, tables: list[str]) -> list[Tensor]:
        """Return the tuples of centroids that the tables take, as a matrix for each argument."""
        tuples: list[tuple[Tensor, ...]] = []
        for name in tables:
            table = self.lexicon.tables[name]
            stated = str(table.provenance.get("predict", "")).partition("|")[2].split(",")
            roles = stated if len(stated) == len(table.shape) - 1 else [""] * (len(table.shape) - 1)
            tuples += product(*(centroids(self.lexicon, role, self.clusters) for role in roles))
        tuples = tuples[:: -(-len(tuples) // _MOST_TUPLES)]
        return [torch.stack(column) for column in zip(*tuples, strict=True)]

    def _outputs(
        self, verb: str, mixture: list[tuple[str, float]], arguments: list[Tensor]
    ) -> Tensor:
        parts = []
        for name, weight in mixture:
            row = torch.tensor([self.lexicon.find(name, verb)], device=self.lexicon.device)
            output = self.lexicon.tables[name].dense(row)
            for argument in arguments:
                output = torch.einsum("n...i,ni->n...", output, argument)
            parts.append(weight * output)
        return torch.nn.functional.normalize(torch.stack(parts).sum(0))


@cache
def centroids(lexicon: Lexicon, role: str, clusters: int) -> Tensor:
    """Cluster the commonest subjects or objects in the shipped counts; for other roles, both."""
    counts = Counts.load(shipped_counts())
    columns = {"object": [1], "subject": [2]}.get(role, [1, 2])
    totals = sum(np.bincount(counts.rows[:, c], counts.counts, len(counts.lemmas)) for c in columns)
    ranked = (counts.lemmas[i] for i in np.argsort(-np.asarray(totals), kind="stable"))
    words = [word for word in ranked if lexicon.find(VECTORS, word) is not None][:_COMMONEST]
    vectors = lexicon.word_vectors(words or lexicon.vectors.keys[:_COMMONEST]).cpu().numpy()
    centres, _ = kmeans2(vectors, min(clusters, len(vectors)), minit="++", rng=0)
    return torch.from_numpy(centres).float().to(lexicon.device)


def main_verbs(phrases: list[str | Derivation], parser: str = "builtin") -> list[str]:
    """Return a phrase's main verb. A word alone is taken to be a verb."""
    texts = list({p for p in phrases if isinstance(p, str) and len(p.split()) > 1})
    trees = dict(zip(texts, load_parser(parser).parse(texts) if texts else (), strict=True))
    return [_main_verb(unless_error(trees.get(p, p)) if isinstance(p, str) else p) for p in phrases]


def _main_verb(phrase: str | Derivation) -> str:
    if isinstance(phrase, str):
        return phrase.lower()
    leaves = phrase.leaves()
    verbs = [leaf for leaf in leaves if part_of_speech(leaf.category) == "VERB"]
    full = [leaf for leaf in verbs if leaf.lemma not in PRIMARY]
    return (full or verbs or leaves)[0].lemma
