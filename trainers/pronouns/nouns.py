"""Which pronoun goes with which word: from WordNet for common nouns, and from text for names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from math import exp, log

from ccgcomp.english.nouns import Kind
from ccgcomp.english.pronouns import THIRD_PERSON
from ccgcomp_data.trainers.wordnet import Key, WordNet

_SENSES = 3
_FEMALE = {"woman", "female", "girl", "mother", "wife", "sister", "daughter", "lady"}
_MALE = {"male", "boy", "father", "husband", "brother", "son", "man"}
# The first of these that is a hypernym of a sense gives its kind. Each is a word and its sense.
_KINDS = {
    ("person", 0): Kind(1, 0.5, 0, 0),
    ("spiritual_being", 0): Kind(1, 0.5, 0.3, 0),
    ("animal", 0): Kind(0.2, 0.5, 1, 0),
    ("social_group", 0): Kind(0, 0.5, 1, 0.5),
    ("time_period", 0): Kind(0, 0.5, 0.1, 0),
    ("time_unit", 0): Kind(0, 0.5, 0.1, 0),
    ("unit_of_measurement", 0): Kind(0, 0.5, 0.1, 0),
}
_THING = Kind(0, 0.5, 1, 0)

_NAME = re.compile(r"(?:\b(\w+) )?\b([A-Z][^\W\d]+(?: [A-Z][^\W\d]+)*)")
_NEXT_PRONOUN = re.compile(rf",? (who|which)\b|[^A-Z]{{0,90}}?\b((?ai:{'|'.join(THIRD_PERSON)}))\b")
_BEFORE_THINGS = frozenset(["in", "at", "the", "a", "near"])
_BEFORE_OBJECTS = frozenset(["of", "to", "from", "on", "for", "with", "into", "as", "by"])


def common_nouns(wordnet: WordNet, words: Iterable[str]) -> dict[str, Kind]:
    """Return the kind of each word that is a noun, as a mean over its commonest senses."""
    roots = {wordnet.senses["n", word][sense]: kind for (word, sense), kind in _KINDS.items()}

    @cache
    def hypernyms(key: Key) -> frozenset[Key]:
        parents = (other for symbol, other in wordnet.synsets[key].pointers if symbol == "@")
        return frozenset([key]).union(*map(hypernyms, parents))

    def kind_of(key: Key) -> Kind:
        kind = next((kind for root, kind in roots.items() if root in hypernyms(key)), _THING)
        synset = wordnet.synsets[key]
        clues = {*synset.definition[:4], synset.words[0]}
        is_female, is_male = bool(clues & _FEMALE), bool(clues & _MALE)
        return kind._replace(female=float(is_female)) if is_female != is_male else kind

    def is_common(key: Key) -> bool:
        return all(symbol != "@i" for symbol, _ in wordnet.synsets[key].pointers)

    kinds = {}
    for word in words:
        senses = list(map(kind_of, filter(is_common, wordnet.senses.get(("n", word), []))))
        if senses := senses[:_SENSES]:
            weights = [1 / rank**2 for rank in range(1, len(senses) + 1)]
            means = (
                sum(x * weight for x, weight in zip(values, weights, strict=True)) / sum(weights)
                for values in zip(*senses, strict=True)
            )
            female = max(senses, key=lambda kind: kind.person).female
            kinds[word] = Kind(*means)._replace(female=female)
    return kinds


class NameCounts:
    """For each capitalised word, which pronouns follow the names that it starts or ends."""

    def __init__(self) -> None:
        self.clues: dict[str, Counter[str]] = defaultdict(Counter)
        self.lower_case: Counter[str] = Counter()

    def add(self, paragraph: str) -> None:
        self.lower_case.update(re.findall(r"\b[a-z]+\b", paragraph))
        for match in _NAME.finditer(paragraph):
            before, words = match[1] or "", match[2].split()
            if words[0].lower() in _BEFORE_THINGS | _BEFORE_OBJECTS and len(words) > 1:
                before = words.pop(0).lower()
            following = _NEXT_PRONOUN.match(paragraph, match.end())
            if before in _BEFORE_THINGS:
                clue = "article"
            elif following and following[1]:
                clue = following[1]
            elif following and before not in _BEFORE_OBJECTS:
                clue = THIRD_PERSON[following[2].lower()]
            else:
                continue
            for word in {words[0], words[-1]}:
                # A surname says that this is a person, but not which gender others of the name are.
                is_surname = clue in ("he", "she") and word != words[0]
                self.clues[word]["who" if is_surname else clue] += 1

    def kinds(self, min_count: int) -> dict[str, Kind]:
        """Return the kind of each word that has enough clues, and is mostly a name."""
        kinds = {}
        for word, clues in self.clues.items():
            if clues.total() < min_count or self.lower_case[word.lower()] > 60 * clues.total():
                continue
            persons = clues["he"] + clues["she"] + clues["who"]
            things = clues["it"] + clues["which"] + clues["article"] / 2
            person = _posterior(persons, things, rates=(0.7, 0.2), most=6)
            female = _posterior(clues["she"], clues["he"], rates=(0.6, 0.1), most=12)
            # A word that mostly ends names is a surname, which either gender may bear.
            surname = min(1, max(0, clues["who"] / (persons + 1) - 0.25) / 0.3)
            female += surname * (0.4 - female)
            is_team = word.endswith("s") and clues["they"] > persons
            kinds[word] = Kind(person, female, 1 - person, (1 - person) * (1 if is_team else 0.3))
        return kinds


def _posterior(yes: float, no: float, rates: tuple[float, float], most: int) -> float:
    """Return the probability that the first of two rates of "yes" gave these counts.

    Clues are not independent, so they count for `most` at most.
    """
    first, second = rates
    evidence = yes * log(first / second) + no * log((1 - first) / (1 - second))
    return 1 / (1 + exp(-evidence * min(1, most / (yes + no + 1))))
