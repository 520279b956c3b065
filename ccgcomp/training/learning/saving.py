"""The lexicon that learning starts from, and the folder that it ends in."""

import csv
import logging
from pathlib import Path

import torch

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.lexicon.files import read_table, write_tables
from ccgcomp.lexicon.manifest import read_listings
from ccgcomp.lexicon.owners import PARAMETERS, owner_name, split_name, stored_name
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.nn import HEAD, HIDDEN
from ccgcomp.support.atomic import replacing
from ccgcomp.support.devices import pick_device
from ccgcomp.training.fitting import Epoch
from ccgcomp.training.learning.experiment import Learnt
from ccgcomp.training.learning.settings import Learning
from ccgcomp.training.recipes import Job
from ccgcomp.training.sources import base_lexicon

log = logging.getLogger(__name__)


class Destination:
    """A job's output. If that cannot take the result, it is an error now, before training."""

    def __init__(self, job: Job, model: Model, settings: Learning) -> None:
        self.job, self.model, self.settings = job, model, settings
        self.owner = owner_name(model.name, model.source)
        self.replaced = [n for n in read_listings(job.output) if split_name(n)[0] == self.owner]
        plain = [tensor.name for tensor in model.tensors if settings.for_all_models]
        self.extends = base_lexicon(job, [*self.replaced, *plain]).folder
        lexicon = Lexicon.open(self.extends, pick_device(job.device))
        self.start = lexicon.for_model(self.owner) if job.lexicon else lexicon
        """What the model learnt before counts only if the job names its lexicon."""

    def check_labels(self, labels: set[str]) -> None:
        """Refuse to replace the model's classifier by a classifier of other labels."""
        if (name := stored_name(self.owner, HEAD)) in self.replaced:
            old = read_table(self.job.output, read_listings(self.job.output)[name]).keys
            if set(old) != labels:
                raise CcgcompError(
                    f"{self.job.output} has a classifier for model {self.model.name} with other"
                    f" labels ({', '.join(old[:5])}), which would be lost: choose another --output"
                )

    def save(self, learnt: Learnt, method: str, sources: list[str]) -> None:
        """Write the lexicon with the learnt tables, and the learning curve beside them."""
        run, start = learnt.runs[0], self.start
        losses = [run.curve[0].held_out_loss, run.kept.held_out_loss]
        provenance = self.job.provenance(method, losses, self.settings) | {"corpus": sources}
        tables = {name: table.to("cpu") for name, table in learnt.tables.items()}
        if learnt.params:
            values = torch.tensor(list(learnt.params.values()))[:, None]
            tables[PARAMETERS] = Dense(list(learnt.params), {"weights": values})
        for table in tables.values():
            table.provenance = provenance | {
                k: v for k, v in table.provenance.items() if k == "texts"
            }
        # A head is of no use once the vectors that it reads have changed.
        earlier = [name for name in start.tables if start.stored_name(name) != name]
        kept = {name: start.tables[name] for name in earlier if name not in (HEAD, HIDDEN)}
        stored = {
            name if self._is_for_all(name, learnt) else stored_name(self.owner, name): table
            for name, table in (kept | tables).items()
        }
        inherited = [
            name for name in map(start.stored_name, earlier) if split_name(name)[0] == self.owner
        ]
        write_tables(self.job.output, stored, self.extends, without=[*self.replaced, *inherited])
        _write_curve(self.curve(method), learnt)
        had_head = HEAD in earlier or stored_name(self.owner, HEAD) in self.replaced
        if had_head and HEAD not in tables:
            message = "model %s has other vectors now, so %s has no classifier for it"
            log.warning(message, self.model.name, self.job.output)

    def curve(self, method: str) -> Path:
        return self.job.output / f"{self.model.name}-{method}-curve.csv"

    def _is_for_all(self, name: str, learnt: Learnt) -> bool:
        return self.settings.for_all_models and name in learnt.tables and name not in (HEAD, HIDDEN)


def _write_curve(path: Path, learnt: Learnt) -> None:
    columns = [*Epoch._fields[:-1], *[f"held_out_{learnt.metric}"] * bool(learnt.metric)]
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["seed", *columns])
        for run in learnt.runs:
            for number, *figures in run.curve:
                cells = ["" if x is None else f"{x:.6g}" for x in figures[: len(columns) - 1]]
                writer.writerow([run.seed, number, *cells])
