"""The method `events`, which writes the two files of `lexicon/events`."""

import json
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import Field

from ccgcomp.composer import Composer, Composition
from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.english.numbers.units import UNITS_FILE
from ccgcomp.errors import CcgcompError
from ccgcomp.reading.knowledge import NOUNS_FILE, WORDS_FILE, shipped_folder
from ccgcomp.support.atomic import replacing
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.events import words
from ccgcomp_data.trainers.events.answers import read_marked
from ccgcomp_data.trainers.events.nouns import event_nouns, noun_classes
from ccgcomp_data.trainers.events.units import unit_spellings
from ccgcomp_data.trainers.events.weights import examples, fitted
from ccgcomp_data.trainers.wordnet import WordNet

log = logging.getLogger("ccgcomp.trainers")


class Events(Settings):
    wordnet: Path
    questions: Path
    """QANom's training split, from the data folder."""
    event_penalty: float = Field(default=1, gt=0)
    role_penalty: float = Field(default=3, gt=0)


def train(values: dict[str, Any], job: Job) -> str:
    """Write the classes of words, and the models of nouns."""
    settings = Events.read(values)
    if not all(map(find_spec, ("babel", "pint", "sklearn"))):
        raise CcgcompError("the method events needs more: pip install 'ccgcomp[recipes]'")
    wordnet, counts = WordNet(settings.wordnet), Counts.load(shipped_counts())
    marked = read_marked(job.data_dir / settings.questions)
    lists = words.word_classes(wordnet, job.corpus)
    nouns, classes = event_nouns(wordnet, counts, marked), noun_classes(wordnet, counts)
    sentences = list(dict.fromkeys(noun.sentence for noun in marked))
    log.info("Parsing %s sentences.", f"{len(sentences):,}")
    results = Composer.load("additive", device="cpu").pipe(sentences, return_errors=True)
    compositions = (each for each in results if isinstance(each, Composition))
    events, roles = examples(marked, compositions, nouns, classes)
    if len({label for _, label in events}) < 2 or len({label for _, label in roles}) < 3:
        raise CcgcompError(f"{settings.questions} has too few kinds of answer to learn from")
    model = {
        "nouns": nouns,
        "classes": {
            name: " ".join(sorted(noun for noun in classes if classes[noun] == name))
            for name in sorted(set(classes.values()))
        },
        "event_weights": {name: row[0] for name, row in fitted(events, settings.event_penalty)},
        "role_weights": dict(fitted(roles, settings.role_penalty)),
    }
    job.output.mkdir(parents=True, exist_ok=True)
    write_fields(job.output / WORDS_FILE, lists)
    write_fields(job.output / NOUNS_FILE, model)
    write_fields(job.output / UNITS_FILE, unit_spellings())
    return f"cp {job.output}/*.json {shipped_folder()}"


def write_fields(path: Path, fields: dict[str, Any]) -> None:
    """Write a JSON object with each of its fields on a line."""
    compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    lines = ",\n".join(f"{compact(name)}:{compact(value)}" for name, value in fields.items())
    with replacing(path) as partial:
        partial.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
