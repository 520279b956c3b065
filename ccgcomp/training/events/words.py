"""Classes of words, from WordNet, a corpus and LemmInflect's dictionary."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.events.english import PARTICLES
from ccgcomp.parsers.lemmas import dictionary_lemmas
from ccgcomp.training.wordnet import WordNet

_COMMUNICATION, _COGNITION = 32, 31  # files of verbs, in lexnames(5)
_TAKES_A_CLAUSE = 26, 34  # frames, in wninput(5)
_SENSES = 3  # of a verb, the commonest that count
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?! [A-Z])")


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
