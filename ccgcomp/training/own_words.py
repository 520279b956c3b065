"""Vectors for a user's own words, from what a list says of them and from how a corpus uses them."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ccgcomp.corpus.glossaries import read_descriptions
from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.english.lemmas import base_form, normalised
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_output, write_extended
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.spelling import standard
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.support.progress import progress

log = logging.getLogger(__name__)

_WORD = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")
_WINDOW = 6  # words on each side
_COMMON = 1e-4  # a word this frequent counts half
_DESCRIPTION = 2.5  # the weight of a description, where a word's parts and spelling have 1
_CONTEXTS = 1.5  # the weight of a word's contexts, if it has many uses
_HALF = 3  # the number of uses at which they count half


def add_words(
    source: Path, output: Path, words: Path | None, corpus: Sequence[Path], min_count: int
) -> list[str]:
    """Write a lexicon with the words of a list or, with none, of a corpus. Return the new words."""
    check_output(source, output)
    lexicon, files = Lexicon.open(source), corpus_files(corpus)
    lexicon.tables.get("frequency")  # read now, as another run may replace its file
    listed = read_descriptions(words) if words else {}
    keys = _Keys(lexicon, listed)
    if known := [
        word for word in listed if lexicon.find(VECTORS, word, standard(word)) is not None
    ]:
        log.warning("%d words keep the vectors that they have, such as %r", len(known), known[0])
    counts = Counter(keys[word] for line in _lines(files) for word in line)
    frequent = [w for w, n in counts.most_common() if n >= min_count and re.search(r"[^\W\d]", w)]
    new = [
        word for word in listed or frequent if lexicon.find(VECTORS, word, standard(word)) is None
    ]
    if not new:
        wanted = "word of the list" if words else f"word that occurs {min_count} times or more"
        raise CcgcompError(f"the lexicon has every {wanted}, so there is nothing to add")
    if bare := [word for word in new if not (listed.get(word) or counts[word])]:
        message = "%d words have only their parts to go by, such as %r: describe them after a tab"
        log.warning(message + ", or give a --corpus that uses them", len(bare), bare[0])
    described = [Counter(keys[word] for word in _words(listed.get(each, ""))) for each in new]
    uses = torch.tensor([[counts[word] / (counts[word] + _HALF)] for word in new])
    spelt = lexicon.unknown(new)
    vectors = normalize(spelt) + _DESCRIPTION * _means(described, lexicon)
    vectors += _CONTEXTS * uses * _means(_contexts(new, files, keys), lexicon)
    additions = {
        VECTORS: Dense(new, {"weights": normalize(vectors) * spelt.norm(dim=1, keepdim=True)}),
        "frequency": Dense(new, {"weights": torch.zeros(len(new), 1)}),
    }
    sources = [path.name for path in (*filter(None, [words]), *corpus)]
    record = {"method": "lexicon add", "corpus": sources}
    terms = [word for word in new if " " in word]
    write_extended(source, output, additions, record | {"terms": terms} if terms else record)
    return new


class _Keys(dict[str, str]):
    """The key under which each word of a text is, or will be, in the lexicon."""

    def __init__(self, lexicon: Lexicon, listed: Collection[str]) -> None:
        self.lexicon, self.listed = lexicon, listed

    def __missing__(self, word: str) -> str:
        forms = [word, base_form(word, "NOUN"), base_form(word, "VERB")]
        listed = [form for form in forms if form in self.listed]
        row = self.lexicon.find(VECTORS, *forms)
        key = word if row is None else self.lexicon.vectors.keys[row]
        return self.setdefault(word, listed[0] if listed else key)


def _words(text: str) -> list[str]:
    return _WORD.findall(normalised(text))


def _lines(files: Sequence[Path]) -> Iterator[list[str]]:
    for file in progress(files, desc="reading", unit="file", delay=3):
        for chunk in chunks(file):
            yield from map(_words, [" ".join(chunk.texts())] if chunk.parsed else chunk.lines)


def _contexts(new: Sequence[str], files: Sequence[Path], keys: _Keys) -> list[Counter[str]]:
    """Count the words near each new word."""
    contexts: dict[str, Counter[str]] = {word: Counter() for word in new}
    for line in _lines(files):
        lemmas = [keys[word] for word in line]
        for index, lemma in enumerate(lemmas):
            if lemma in contexts:
                contexts[lemma].update(lemmas[max(0, index - _WINDOW) : index + _WINDOW + 1])
    return list(contexts.values())


def _means(bags: Sequence[Mapping[str, int]], lexicon: Lexicon) -> Tensor:
    """Return a unit vector for each bag's known words, of which rare ones count more; or zeros."""
    means, index = torch.zeros(len(bags), lexicon.dim), lexicon.vectors.index
    table = lexicon.tables.get("frequency")
    shares = dict(zip(table.keys, table.whole().flatten().tolist(), strict=True)) if table else {}
    for mean, bag in zip(means, bags, strict=True):
        if words := [word for word in bag if word in index]:
            weights = [bag[word] * _COMMON / (_COMMON + shares.get(word, 0)) for word in words]
            mean += torch.tensor(weights) @ normalize(lexicon.word_vectors(words))
    return normalize(means)
