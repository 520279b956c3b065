"""Classes of words, from WordNet, a corpus and LemmInflect's dictionary."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import PARTICLES
from ccgcomp_data.trainers.wordnet import WordNet

_COMMUNICATION, _COGNITION = 32, 31  # files of verbs, in lexnames(5)
_TAKES_A_CLAUSE = 26, 34  # frames, in wninput(5)
_TRANSITIVE = {5, 8, 9, 10, 11, *range(14, 22), 24, 25, 30, 31}
_SENSES = 3  # of a verb, the commonest that count
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?! [A-Z])")


def word_classes(wordnet: WordNet, corpus: Iterable[Path]) -> dict[str, Any]:
    """Return the words of each class that `ccgcomp.reading.knowledge.Knowledge` has."""
    builders = (
        phrasal_verbs,
        reporting_verbs,
        intransitive_verbs,
        present_participles,
        unchanged_pasts,
    )
    return {build.__name__: build(wordnet) for build in builders} | {
        "capitalised": capitalised(corpus)
    }


def phrasal_verbs(wordnet: WordNet) -> list[str]:
    """Return the verbs that are a word and a particle."""
    verbs = (lemma.split("_") for part, lemma in wordnet.senses if part == "v")
    return sorted(" ".join(words) for words in verbs if len(words) == 2 and words[1] in PARTICLES)


def reporting_verbs(wordnet: WordNet) -> list[str]:
    """Return the verbs of saying and thinking that take a clause."""
    return sorted(
        lemma.replace("_", " ")
        for (part, lemma), keys in wordnet.senses.items()
        if part == "v"
        and any(
            synset.file in (_COMMUNICATION, _COGNITION) and synset.frames & {*_TAKES_A_CLAUSE}
            for synset in map(wordnet.synsets.__getitem__, keys[:_SENSES])
        )
    )


def transitivity(wordnet: WordNet, verb: str) -> int:
    """Return the share of a verb's frames that have an object, in quarters."""
    frames = (wordnet.synsets[key].frames for key in wordnet.senses["v", verb.replace(" ", "_")])
    return quarters([len(each & _TRANSITIVE) / max(1, len(each)) for each in frames])


def quarters(senses: Sequence[float]) -> int:
    """Return a mean over senses, in which the commonest count most, in quarters; or -1 for none."""
    weights = 1 / np.arange(1, len(senses) + 1) ** 2
    return round(4 * float(np.average(senses, weights=weights))) if senses else -1


def intransitive_verbs(wordnet: WordNet) -> list[str]:
    """Return the verbs of one word that seldom have an object."""
    verbs = (lemma for part, lemma in wordnet.senses if part == "v" and dictionary_lemmas(lemma))
    return sorted(verb for verb in verbs if transitivity(wordnet, verb) == 0)


def present_participles(wordnet: WordNet) -> list[str]:
    """Return the verbs' forms in "-ing" that are adjectives, or else are no nouns."""
    from lemminflect import getAllInflections

    verbs = (lemma for part, lemma in wordnet.senses if part == "v" and dictionary_lemmas(lemma))
    forms = {form for verb in verbs for form in getAllInflections(verb, "VERB").get("VBG", ())}
    return sorted(f for f in forms if ("a", f) in wordnet.senses or ("n", f) not in wordnet.senses)


def unchanged_pasts(wordnet: WordNet) -> list[str]:
    """Return the verbs whose past tense is spelt as their lemma."""
    from lemminflect import getAllInflections

    verbs = [lemma for part, lemma in wordnet.senses if part == "v" and lemma.endswith(("t", "d"))]
    return sorted(v for v in verbs if getAllInflections(v, "VERB").get("VBD", ())[:1] == (v,))


def capitalised(corpus: Iterable[Path]) -> list[str]:
    """Return the dictionary's words that mostly have a capital within a sentence."""
    counts: Counter[str] = Counter()
    for path in corpus_files(corpus):
        for chunk in chunks(path):
            counts.update(_MID_SENTENCE.findall("\n".join(chunk.lines)))
    names = (word for word, n in counts.items() if n > 2 + counts[word.lower()])
    return sorted(word.lower() for word in names if dictionary_lemmas(word.lower()))
