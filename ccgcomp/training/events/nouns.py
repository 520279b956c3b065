"""Which noun goes with which verb, and what is known of each before any sentence is seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ccgcomp.corpus.counts import Counts
from ccgcomp.events.knowledge import Noun
from ccgcomp.training.events.answers import MarkedPredicate
from ccgcomp.training.events.words import quarters, transitivity
from ccgcomp.training.wordnet import WordNet

# Files of nouns, in lexnames(5).
_HAPPENINGS = 4, 11, 22  # acts, events and processes
_ABSTRACTIONS = 7, 9, 10, 12, 21, 24, 26  # such as thoughts, messages, feelings and states
_AGENTS = 14, 18  # groups and people


def event_nouns(
    wordnet: WordNet, counts: Counts, marked: Iterable[MarkedPredicate]
) -> dict[str, Noun]:
    """Return each noun that may name an event. A verb that people chose beats WordNet's."""
    uses = dict(zip(counts.lemmas, np.bincount(counts.rows[:, 0], counts.counts), strict=False))
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (part, lemma), keys in wordnet.senses.items():
        if part != "n" or not lemma.replace("-", "").isalpha():
            continue
        for rank, synset in enumerate(map(wordnet.synsets.__getitem__, keys), 1):
            weight = 1 if synset.file in _HAPPENINGS else 0.3 * (synset.file in _ABSTRACTIONS)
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


def agent_nouns(wordnet: WordNet, counts: Counts) -> list[str]:
    """Return the corpus's nouns whose commonest sense is a person or a group."""
    senses = ((lemma, wordnet.senses.get(("n", lemma))) for lemma in counts.lemmas)
    return sorted(
        noun for noun, keys in senses if keys and wordnet.synsets[keys[0]].file in _AGENTS
    )


def _happening(wordnet: WordNet, noun: str) -> int:
    """Return the share of a noun's senses that are happenings."""
    keys = wordnet.senses.get(("n", noun), [])
    return quarters([wordnet.synsets[key].file in _HAPPENINGS for key in keys])
