"""Which noun goes with which verb, and what is known of each before any sentence is seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ccgcomp.corpus.counts import Counts
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.reading.knowledge import Noun
from ccgcomp_data.trainers.events.answers import MarkedPredicate
from ccgcomp_data.trainers.events.words import quarters, transitivity
from ccgcomp_data.trainers.wordnet import Key, WordNet

# The files of nouns, as lexnames(5) names and numbers them.
_FIRST_FILE = 3
_CLASSES = """top act animal artifact attribute body cognition communication event feeling food
    group location motive object person phenomenon plant possession process quantity relation shape
    state substance time""".split()  # noqa: SIM905
_HAPPENINGS = "act", "event", "process"
_ABSTRACTIONS = (
    "attribute",
    "cognition",
    "communication",
    "feeling",
    "possession",
    "relation",
    "state",
)
_COMMON = 20_000


def event_nouns(
    wordnet: WordNet, counts: Counts, marked: Iterable[MarkedPredicate]
) -> dict[str, Noun]:
    """Return each noun that may name an event. A verb that people chose beats WordNet's."""
    uses = dict(zip(counts.lemmas, np.bincount(counts.rows[:, 0], counts.counts), strict=False))
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (part, lemma), keys in wordnet.senses.items():
        if part != "n" or not lemma.replace("-", "").isalpha():
            continue
        for rank, sense in enumerate(keys, 1):
            synset, name = wordnet.synsets[sense], _class(wordnet, sense)
            weight = 1 if name in _HAPPENINGS else 0.3 * (name in _ABSTRACTIONS)
            for symbol, source, key, target in synset.lexical if weight else ():
                if symbol == "+" and key[0] == "v" and synset.words[source] == lemma:
                    verb = wordnet.synsets[key].words[target].replace("_", " ")
                    votes[lemma][verb] += weight / rank * np.log(2 + uses.get(verb, 0))
    verbs = {noun: max(sorted(vote), key=vote.__getitem__) for noun, vote in votes.items()}

    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    for noun in marked:
        if noun.is_event and ("v", noun.verb) in wordnet.senses:
            chosen[noun.lemma][noun.verb] += 1
    for lemma, vote in chosen.items():
        best = vote.most_common(1)[0][0]
        if lemma not in verbs or (best in votes[lemma] and uses.get(best, 0) > 0):
            verbs[lemma] = best
    return {
        noun: Noun(verb, _happening(wordnet, noun), transitivity(wordnet, verb))
        for noun, verb in sorted(verbs.items())
    }


def noun_classes(wordnet: WordNet, counts: Counts) -> dict[str, str]:
    """Return the class of the commonest sense of each of the corpus's commoner nouns.

    Adjectives that stand for a noun, as "presidential" does, are a class too.
    """
    senses = ((lemma, wordnet.senses.get(("n", lemma))) for lemma in counts.lemmas[:_COMMON])
    relational = {
        synset.words[source]: "relational"
        for (part, _), synset in wordnet.synsets.items()
        for symbol, source, *_ in synset.lexical
        if (part, symbol) == ("a", "\\") and dictionary_lemmas(synset.words[source])
    }
    return relational | {noun: _class(wordnet, keys[0]) for noun, keys in senses if keys}


def _class(wordnet: WordNet, key: Key) -> str:
    return _CLASSES[wordnet.synsets[key].file - _FIRST_FILE]


def _happening(wordnet: WordNet, noun: str) -> int:
    """Return the share of a noun's senses that are happenings."""
    keys = wordnet.senses.get(("n", noun), [])
    return quarters([_class(wordnet, key) in _HAPPENINGS for key in keys])
