"""The method `agreement`: learn which words agree, and tabulate it.

A teacher judges short sentences that differ in one word. A small network learns those verdicts
from WordNet and the words' vectors, and then judges every related pair.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from ccgcomp.comparison.agreement import LEVELS, RELATIONS, Agreement, Floats, Indices
from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.negation import is_negated_form
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.comparison.teacher import CONTRADICTION, ENTAILMENT, Teacher
from ccgcomp_data.trainers.comparison.thesaurus import Thesaurus, read_sense_counts, shared_start
from ccgcomp_data.trainers.comparison.traits import VERB, Usage, converses, past, word_traits
from ccgcomp_data.trainers.wordnet import WordNet

log = logging.getLogger("ccgcomp.trainers")

_FRAMES = "the {}", "They {} it", "It is {}", "done {}", "{}"  # by part of speech, and for none
_COUPLES = "they", "two", "couple", "pair"
_AFTER_NO_OBJECT = "in", "on", "at", "again", ".", ","
_TRUST = 0.65  # the share of the teacher's own verdict on a pair, beside the network's
_CHUNK = 50_000


class AgreementSettings(Settings):
    teacher: str = "cross-encoder/nli-deberta-v3-xsmall"
    wordnet: Path = Path("/usr/share/wordnet")
    common: PositiveInt = 22_000
    """At least one word of a pair is among this many of the commonest."""
    random_pairs: PositiveInt = 12_000
    judged_pairs: PositiveInt = 52_000
    """The teacher is asked about random pairs, and then about the common pairs of which the network
    is least sure, up to this total. Pairs that an earlier run has cached count towards both."""
    converse_pairs: PositiveInt = 1200
    epochs: PositiveInt = 6


def train(values: dict[str, Any], job: Job) -> str:
    settings, random = AgreementSettings.read(values), np.random.default_rng(job.seed)
    torch.manual_seed(job.seed)
    wordnet, teacher = WordNet(settings.wordnet), Teacher(settings.teacher)
    usage = _usage(job.corpus, wordnet)
    sense_counts, lexicon = read_sense_counts(settings.wordnet), Lexicon.open(job.lexicon)
    thesaurus = Thesaurus(wordnet, sense_counts, lexicon, usage.phrases, settings.common)
    pairs = thesaurus.candidates()
    log.info("%d lemmas, in %d related pairs", len(thesaurus.lemmas), len(pairs))
    verdicts = _verdicts(thesaurus, pairs, teacher, settings, random)

    first, second = pairs.T
    spellings = [(thesaurus.lemmas[a], thesaurus.lemmas[b]) for a, b in pairs.tolist()]
    exclusive = verdicts[:, :, CONTRADICTION].mean(1)
    antonym = np.maximum.reduce(
        [
            2 * thesaurus.strength("antonym", first, second) ** 0.5,
            thesaurus.strength("nearly antonym", first, second) ** 0.5,
            np.array([is_negated_form(*pair) for pair in spellings]),
        ]
    )
    is_derived = np.array([_share_stem(*pair) for pair in spellings]) & (
        thesaurus.strength("derived", first, second) + thesaurus.strength("derived", second, first)
        > 0.05
    )
    columns = {
        "synonym": verdicts[:, :, ENTAILMENT].min(1),
        "wider": verdicts[:, :, ENTAILMENT].max(1),
        "exclusive": exclusive,
        "opposite": antonym.clip(0, 1) * exclusive**0.5,
        "derived": is_derived,
        "converse": np.zeros(len(pairs)),
    }
    cosines = np.concatenate([_cosines(thesaurus, some) for some in _pieces(pairs)])
    promise = (antonym.clip(0, 1) + cosines**2) * (1 - columns["synonym"]) / np.log(second + 50)
    are_verbs = (thesaurus.parts[pairs, VERB].min(1) > 0.3) & (second < 6000)
    asked = np.argsort(-promise * are_verbs)[: settings.converse_pairs]
    columns["converse"][asked] = converses(thesaurus.lemmas, pairs[asked], teacher)

    Agreement(
        thesaurus.lemmas,
        _roots(thesaurus, pairs[is_derived & (exclusive < 0.5)]),
        _levels(word_traits(thesaurus, usage, teacher)),
        first * len(thesaurus.lemmas) + second,
        _levels(np.stack([columns[name] for name in RELATIONS], 1)),
    ).save(job.output)
    return f"ccgcomp train-lexicon --recipe comparison --output {job.output}"


def _usage(corpus: Iterable[Path], wordnet: WordNet) -> Usage:
    """Count words, with verbs as lemmas, in the first 1.5 million characters of each file."""

    @cache
    def verb(word: str) -> str | None:
        return dictionary_lemmas(word).get("VERB", (None,))[0]

    listed = {tuple(lemma.split("_")) for _, lemma in wordnet.senses if lemma.count("_") == 1}
    usage = Usage(Counter(), Counter(), Counter(), Counter())
    for path in corpus_files(corpus):
        text = "\n".join(next(chunks(path, 1_500_000)).lines)
        words = re.findall(r"[a-z]+(?:-[a-z]+)*|[.,;]", text.lower())
        lemmas = [verb(word) or word for word in words]
        usage.phrases.update(lemmas)
        for index, pair in enumerate(pairwise(words[:-1])):
            for phrase in {pair, (lemmas[index], pair[1])} & listed:
                usage.phrases[" ".join(phrase)] += 1
            if pair[1] == "to" and verb(words[index + 2]) == words[index + 2]:
                usage.infinitive[lemmas[index]] += 1
            elif pair[0] in _COUPLES and words[index + 2] in _AFTER_NO_OBJECT:
                usage.collective[lemmas[index + 1]] += 1
            elif pair in (("each", "other"), ("one", "another")):
                usage.reciprocal[lemmas[index - 1 - (words[index - 1] in ("to", "with"))]] += 1
    return usage


def _verdicts(
    thesaurus: Thesaurus,
    pairs: Indices,
    teacher: Teacher,
    settings: AgreementSettings,
    random: np.random.Generator,
) -> Floats:
    """Return three probabilities for each pair in each direction."""
    both_ways = np.stack([pairs, pairs[:, ::-1]], 1)
    described = [thesaurus.features(*some.T) for some in _pieces(both_ways.reshape(-1, 2))]
    features = torch.from_numpy(np.concatenate(described)).unflatten(0, (-1, 2))
    rows, vectors = torch.from_numpy(both_ways), torch.from_numpy(thesaurus.vectors)
    shared_parts = thesaurus.parts[pairs[:, 0]] * thesaurus.parts[pairs[:, 1]]
    # How often the pair may turn up in two texts, very roughly.
    use = np.prod(thesaurus.frequency[pairs].clip(1e-7, 2e-4), 1, float) ** 0.5
    use *= (shared_parts.max(1) + 0.02) ** 0.5 * features[:, 0, -3].numpy().clip(0.2, None)

    parts = np.where(shared_parts.max(1) > 0.02, shared_parts.argmax(1), -1).tolist()
    sentences = [
        (_sentence(thesaurus.lemmas[a], part), _sentence(thesaurus.lemmas[b], part))
        for (a, b), part in zip(pairs.tolist(), parts, strict=True)
    ]

    def ask(chosen: Indices) -> Tensor:
        claims = [sentences[index][::step] for index in chosen.tolist() for step in (1, -1)]
        return torch.from_numpy(teacher.verdicts(claims)).unflatten(0, (-1, 2))

    def predictions(asked: Indices, answers: Tensor) -> Tensor:
        student = _Student(features.shape[-1], vectors)
        student.fit(features[asked], rows[asked], answers, settings.epochs)
        with torch.no_grad():
            pieces = zip(features.split(_CHUNK), rows.split(_CHUNK), strict=True)
            return torch.cat([student(*piece).softmax(-1) for piece in pieces])

    is_new = np.array([not teacher.has_judged(*pair) for pair in sentences])
    keys = is_new * random.exponential(size=len(pairs)) / use**0.5
    asked = np.argsort(keys)[: max(settings.random_pairs, np.sum(~is_new))]
    guesses = predictions(asked, ask(asked))
    entailed = guesses[:, :, ENTAILMENT].amax(1).numpy()
    doubt = use * (entailed * (1.1 - entailed))
    doubt[asked] = 0
    doubtful = np.argsort(-doubt)[: max(0, settings.judged_pairs - len(asked))]
    asked = np.concatenate([asked, doubtful])
    answers = ask(asked)
    verdicts = predictions(asked, answers)
    verdicts[asked] = verdicts[asked].lerp(answers, _TRUST)
    return verdicts.numpy()


@cache
def _sentence(lemma: str, part: int) -> str:
    return _FRAMES[part].format(past(lemma) if part == VERB else lemma)


class _Student(nn.Module):
    def __init__(self, features: int, vectors: Tensor, width: int = 128) -> None:
        super().__init__()
        self.vectors = vectors * vectors.shape[1] ** 0.5
        self.project = nn.Sequential(nn.Dropout(0.2), nn.Linear(vectors.shape[1], 32))
        self.layers = nn.Sequential(
            *(nn.Linear(features + 3 * 32, width), nn.GELU(), nn.Dropout(0.1)),
            *(nn.Linear(width, width // 2), nn.GELU(), nn.Linear(width // 2, 3)),
        )

    def forward(self, features: Tensor, rows: Tensor) -> Tensor:
        """Return logits for pairs in both directions: (pairs, 2, ...) in each argument."""
        first = 0.3 * self.project(self.vectors[rows[..., 0]])
        second = first.flip(1)
        return self.layers(torch.cat([features, first, second, first * second], -1))

    def fit(self, features: Tensor, rows: Tensor, answers: Tensor, epochs: int) -> None:
        held_out, rest = torch.randperm(len(rows)).tensor_split([len(rows) // 25])
        batches = [b for _ in range(epochs) for b in rest[torch.randperm(len(rest))].split(128)]
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, len(batches))
        for batch in batches:
            logits = self(features[batch], rows[batch])
            optimiser.zero_grad()
            (-(logits.log_softmax(-1) * answers[batch]).sum(-1).mean()).backward()
            optimiser.step()
            schedule.step()
        guesses = self.eval()(features[held_out], rows[held_out]).argmax(-1)
        right = (guesses == answers[held_out].argmax(-1)).float().mean()
        log.info("the network gives %.0f%% of the teacher's held-out verdicts", 100 * right)


def _share_stem(first: str, second: str) -> bool:
    shortest = min(len(first), len(second))
    is_single = " " not in first + second
    return is_single and shared_start(first, second) >= max(min(shortest, 3), shortest - 3)


def _roots(thesaurus: Thesaurus, derived: Indices) -> Indices:
    """Return for each lemma the commonest shorter word that it is derived from, or itself."""
    lengths = np.array([len(lemma) for lemma in thesaurus.lemmas])
    roots = np.arange(len(lengths))
    both_ways = np.concatenate([derived, derived[:, ::-1]])
    for root, word in sorted(both_ways.tolist(), reverse=True):
        if lengths[root] < lengths[word] and root < thesaurus.common:
            roots[word] = root
    return roots


def _pieces(pairs: Indices) -> list[Indices]:
    return np.split(pairs, range(_CHUNK, len(pairs), _CHUNK))


def _cosines(thesaurus: Thesaurus, pairs: Indices) -> Floats:
    return np.einsum("ij,ij->i", *thesaurus.vectors[pairs.T])


def _levels(values: Floats) -> Any:
    return np.rint(values * LEVELS).astype(np.uint8)
