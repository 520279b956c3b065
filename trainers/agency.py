"""The direction among base vectors in which people, animals and groups lie.

Two such nouns can trade roles in a sentence that still makes sense, so their roles say the most.
"""

import shlex
from pathlib import Path
from typing import Any

import torch
from pydantic import Field
from torch.nn.functional import normalize

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training.recipes import Job, Settings
from ccgcomp.training.sources import base_lexicon
from ccgcomp_data.trainers.wordnet import WordNet

_AGENTS = (5, 14, 18)  # the files of animals, groups and people, in lexnames(5)


class Agency(Settings):
    lemmas: int = Field(default=15_000, ge=2)
    """The nouns among so many of the commonest lemmas are the examples."""
    scale: float = Field(default=6, gt=0)
    """About how much more an agent's dot product with the direction is than another noun's."""
    wordnet: Path = Field(default=Path("/usr/share/wordnet"), exclude=True)


def train(values: dict[str, Any], job: Job) -> str:
    """Fit by ridge regression whether each noun's commonest sense is an agent."""
    settings, lexicon = Agency.read(values), base_lexicon(job, ["agency"])
    wordnet = WordNet(settings.wordnet)
    nouns = [key for key in lexicon.vectors.keys[: settings.lemmas] if ("n", key) in wordnet.senses]
    if not nouns:
        raise CcgcompError("WordNet has none of the lexicon's words as a noun")
    vectors = normalize(lexicon.word_vectors(nouns))
    files = [wordnet.synsets[wordnet.senses["n", noun][0]].file for noun in nouns]
    is_agent = torch.tensor([file in _AGENTS for file in files]).float()
    gram = vectors.T @ vectors + torch.eye(lexicon.dim)
    direction = torch.linalg.solve(gram, vectors.T @ (is_agent - is_agent.mean()))
    provenance = {"method": "agency", **settings.model_dump()}
    table = Dense([""], {"weights": settings.scale * direction[None]}, provenance)
    write_tables(job.output, {"agency": table}, lexicon.folder)
    return f'ccgcomp compose --lexicon {shlex.quote(str(job.output))} "dogs chase cats"'
