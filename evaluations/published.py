"""The benchmarks that `datasets.toml` lists, read from their published files or generated.

`ccgcomp eval` calls `load`. Most readers turn a row's fields into a rating.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations, product
from pathlib import Path
from random import Random
from typing import TypeVar

from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.paraphrases import Edit, read_inferences, read_sugarcrepe
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.datasets import of_edits, of_inferences, of_triples
from ccgcomp.evaluation.pairs import Dataset, Pair, Rating, pooled
from ccgcomp.support.resources import shipped
from ccgcomp.support.text_files import read_text
from ccgcomp.syntax.derivation import Derivation

from . import structures as s

T = TypeVar("T")
Reader = Callable[[Sequence[Path]], list[Rating]]

_PEOPLE = "actor baker coach dentist driver guard manager neighbour nurse pilot sailor student"
_VERBS = "admired blamed called followed greeted helped invited praised pushed rescued sued warned"
_SENTENCES = 50


def load(name: str, reader: str, paths: Sequence[Path]) -> Dataset:
    """Return a benchmark, given the name of its reader and its files."""
    match reader:
        case "role-swap":
            return _role_swap()
        case "held-out-triples":
            return _held_out_triples()
        case "paws":
            return of_edits(name, read_paws(*paths), "auc")
        case "sugarcrepe":
            return of_triples(name, read_sugarcrepe(*paths))
        case "inferences":
            return of_inferences(name, read_inferences(paths[0], is_rated=True))
    ratings = READERS[reader](paths)
    # Where a file has a row for each pair, a pair that comes twice counts twice, as published.
    has_raters = any(rating.rater for rating in ratings)
    pairs = pooled(ratings) if has_raters else [Pair(a, b, [("", x)]) for a, b, x, _ in ratings]
    return Dataset(name, pairs, "map" if reader == "relpron" else "spearman")


def _role_swap() -> Dataset:
    """Generate a set that asks if a sentence is nearer its passive than its roles swapped."""
    random = Random(0)
    pairs = []
    for one, other in random.sample(list(permutations(_PEOPLE.split(), 2)), _SENTENCES):
        verb = random.choice(_VERBS.split())
        sentence = f"The {one} {verb} the {other}."
        pairs.append(Pair(sentence, f"The {other} was {verb} by the {one}.", [("", 1.0)]))
        pairs.append(Pair(sentence, f"The {other} {verb} the {one}.", [("", 0.0)]))
    return Dataset("role-swap", pairs, "accuracy", is_generated=True)


def _held_out_triples() -> Dataset:
    """Return a set that asks if a subject and its verb are nearer their object than another's.

    The triples are of text that no shipped table was trained on.
    """
    counts = Counts.load(shipped("lexicon") / "held-out-counts.npz")
    objects: dict[tuple[str, str], list[str]] = {}
    for verb, obj, subject in (map(counts.lemmas.__getitem__, row) for row in counts.rows.tolist()):
        objects.setdefault((subject, verb), []).append(obj)
    random, pairs = Random(0), []
    chosen = [random.choice(own) for own in objects.values()]
    rivals = random.sample(chosen, len(chosen))  # so that a noun is as often wrong as right
    for (phrase, seen), right, wrong in zip(objects.items(), chosen, rivals, strict=True):
        for word, rating in ((right, 1.0), (wrong, 0.0)) if wrong not in seen else ():
            pairs.append(Pair(s.gapped(*phrase), s.noun(word), [("", rating)]))
    return Dataset("held-out-triples", pairs, "accuracy")


def read_paws(path: Path) -> list[Edit]:
    """Read a published file of PAWS, whose quotation marks are all part of its texts."""
    edits = []
    for number, line in enumerate(read_text(path).rstrip().split("\n")[1:], 2):
        match line.strip().split("\t"):
            case [_, first, second, "0" | "1" as label]:
                edits.append(Edit(first, second, label == "1"))
            case _:
                raise CcgcompError(f"{path}:{number}: not a row of PAWS")
    return edits


def _number(text: str) -> float:
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def _rows(path: Path, separator: str | None, header: str, read: Callable[..., T]) -> Iterator[T]:
    """Give each row's fields to `read`. `header` is the header's first field, if there is one."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = [field.strip() for field in line.split(separator)]
        if not any(fields) or (header and fields[0].lower() == header):
            continue
        try:
            yield read(*fields)
        except (KeyError, TypeError, ValueError):
            raise CcgcompError(
                f"{path}:{number}: not a row of this benchmark's published file"
            ) from None


@dataclass(frozen=True)
class _Table:
    read: Callable[..., Rating | None]
    separator: str | None = None
    header: str = ""

    def __call__(self, paths: Sequence[Path]) -> list[Rating]:
        return list(filter(None, _rows(paths[0], self.separator, self.header, self.read)))


def _ml2008(rater: str, verb: str, noun: str, landmark: str, score: str, _: str) -> Rating:
    return Rating(s.subject_verb(noun, verb), s.subject_verb(noun, landmark), _number(score), rater)


def _ml2010(kind: str, rater: str, group: str, _: str, *rest: str) -> Rating | None:
    a, b, c, d, score = rest
    if group != kind:
        return None
    if kind == "verbobjects":  # which are listed noun first
        return Rating(s.verb_object(b, a), s.verb_object(d, c), _number(score), rater)
    return Rating(s.modified(a, b), s.modified(c, d), _number(score), rater)


def _gs2011(
    rater: str, verb: str, subject: str, obj: str, landmark: str, score: str, _: str
) -> Rating:
    first, second = (s.transitive(subject, word, obj) for word in (verb, landmark))
    return Rating(first, second, _number(score), rater)


def _ks2013(*fields: str) -> Rating:
    """Read a set whose ambiguous verb is in the column called "landmark"."""
    _, rater, _, subject, verb, paraphrase, _, obj, score = fields
    return _gs2011(rater, verb, subject, obj, paraphrase, score, "")


def _ks2014(rater: str, *rest: str) -> Rating:
    a, b, c, d, e, f, score = rest
    return Rating(s.transitive(a, b, c), s.transitive(d, e, f), _number(score), rater)


def _ellipsis(rater: str, first: str, second: str, score: str) -> Rating:
    return Rating(s.elliptical(first), s.elliptical(second), _number(score), rater)


def _men_verbs(first: str, second: str, score: str) -> Rating | None:
    are_verbs = first.endswith("-v") and second.endswith("-v")
    return Rating(s.verb(first[:-2]), s.verb(second[:-2]), _number(score)) if are_verbs else None


def _words(parts: str, first: str, second: str, part: str, score: str, *_: str) -> Rating | None:
    phrase = {"A": s.adjective, "N": s.noun, "V": s.verb}[part]
    return Rating(phrase(first), phrase(second), _number(score)) if part in parts else None


def _stsb(*fields: str) -> Rating:
    score, first, second = fields[4:7]
    return Rating(first, second, _number(score))


def _sts3k(part: str, paths: Sequence[Path]) -> list[Rating]:
    rows = _Table(lambda first, second, score: Rating(first, second, _number(score)), ";")(paths)
    kept = [i for i in range(len(rows)) if part == "all" or (i // 100 % 2 == 0) == (part == "dev")]
    adversarial = set(_rows(paths[1], None, "", int)) if part == "adversarial" else set(kept)
    return [rows[i] for i in kept if i in adversarial]


def _relpron(paths: Sequence[Path]) -> list[Rating]:
    """Pair every term with every property, rated 1 if the property is the term's."""

    def read(role: str, *tagged: str) -> tuple[str, Derivation]:
        term, head, _, a, b = (word.rstrip(":").rsplit("_", 1)[0] for word in tagged)
        return term, s.relative(head, {"SBJ": s.verb_object, "OBJ": s.gapped}[role](a, b))

    rows = list(_rows(paths[0], None, "", read))
    terms = {term: s.noun(term) for term, _ in rows}
    return [Rating(terms[t], clause, float(t == own)) for t, (own, clause) in product(terms, rows)]


READERS: dict[str, Reader] = {
    "ml2008": _Table(_ml2008, None, "participant"),
    "ml2010-an": _Table(partial(_ml2010, "adjectivenouns"), None, "participant"),
    "ml2010-nn": _Table(partial(_ml2010, "compoundnouns"), None, "participant"),
    "ml2010-vo": _Table(partial(_ml2010, "verbobjects"), None, "participant"),
    "gs2011": _Table(_gs2011, None, "participant"),
    "ks2013": _Table(_ks2013, None, "sentence_id"),
    "ks2014": _Table(_ks2014, None, "annotator"),
    "ellipsis": _Table(_ellipsis, "\t", "participant"),
    "men-verbs": _Table(_men_verbs),
    "simlex": _Table(partial(_words, "ANV"), "\t", "word1"),
    "simlex-verbs": _Table(partial(_words, "V"), "\t", "word1"),
    "simverb": _Table(partial(_words, "V"), "\t"),
    "verbsim": _Table(lambda _, a, b, score: _words("V", a, b, "V", score), "\t", "rank"),
    "sick": _Table(lambda _, a, b, score, *__: Rating(a, b, _number(score)), "\t", "pair_id"),
    "stsb": _Table(_stsb, "\t"),
    "relpron": _relpron,
    "sts3k": partial(_sts3k, "all"),
    "sts3k-dev": partial(_sts3k, "dev"),
    "sts3k-test": partial(_sts3k, "test"),
    "sts3k-adversarial": partial(_sts3k, "adversarial"),
}
