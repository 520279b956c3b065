"""Classes of main verbs, by what they take."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from ccgcomp.english.lists import words
from ccgcomp.support.resources import shipped

DATIVE_VERBS = words(
    "allocate allot assign award bequeath bring email fax feed forward give grant guarantee hand"
    " issue lease lend loan mail offer owe pass pay post promise read rent repay sell send serve"
    " ship show sing teach tell throw toss write"
)
"""With these verbs, "give a book to Ben" is "give Ben a book"."""
BENEFACTIVE_VERBS = words(
    "bake book build buy cook fetch find knit make order pour prepare reserve"
)
"""With these verbs, "buy a book for Ben" is "buy Ben a book"."""
ASKING = words(
    "ask care consider decide describe determine discover discuss doubt explain figure find forget"
    " guess hear imagine know learn matter predict realise realize recall remember say see show"
    " tell think understand wonder"
)
"""After any other verb, "what she wrote" is a noun phrase and no question."""
SKILLS = words(
    "be become convert cook cure draw gain install learn lose overcome pronounce quit reset"
    " say solve spell"
)
"""Before these verbs, the "you" of "how do you" is anyone."""
TASKS = words(
    "add build change clean create delete find fix get improve increase make play prepare recover"
    " remove start stop write"
)
"""Before these, it is anyone only if "a" or "your" follows: not in "how do you make money"."""
SAYING = words(
    "add announce answer ask decide declare reply respond say shout tell vote warn write"
)
"""After one of these verbs, a colon brings in speech."""
SPENDING = words("choose cite describe find give have lose need spend take use visit waste")
"""These verbs can have a time or a place for their object: "the day she lost"."""
EITHER_COMPLEMENT = words("begin bother continue hate intend like love plan prefer propose start")
"""After these verbs, an infinitive and a gerund say the same."""
CONTROL_PREPOSITIONS = words("about against as for from in into of on over to with")
"""After one of these, a gerund may be about the verb's object: "blamed him for losing"."""
CONTROL_FILE = "object-control.tsv"
TRANSITIVITY_FILE = "transitivity.tsv"
OBJECTS_FILE = "objects.tsv"
_HARDLY_EVER, _SELDOM, _NEARLY_ALWAYS = 0.25, 0.45, 0.9
_USUAL_TRANSITIVITY = 0.65  # most rare verbs take an object


@cache
def object_control() -> Mapping[str, Mapping[str, int]]:
    """Return, for each verb, the prepositions after which a gerund is about the verb's object.

    Each has the number of times that a corpus showed it.
    """
    table: dict[str, dict[str, int]] = defaultdict(dict)
    for line in (shipped("lexicon") / "supertagger" / CONTROL_FILE).read_text("utf-8").splitlines():
        verb, preposition, count = line.split("\t")
        table[verb][preposition] = int(count)
    return dict(table)


def transitivity(verb: str) -> float:
    """Return the share of a verb's uses that have an object.

    >>> transitivity("arrive") < transitivity("open") < transitivity("buy")
    True
    """
    return _transitivities().get(verb, _USUAL_TRANSITIVITY)


def is_intransitive(verb: str) -> bool:
    """Tell whether a verb seldom has an object, as the first of "turned and left the room"."""
    return transitivity(verb) <= _SELDOM


def stands_alone(verb: str, noun: str) -> bool:
    """Tell whether a verb is likelier to have no object than to share a noun with the next verb.

    >>> stands_alone("sing", "guitar"), stands_alone("sing", "song"), stands_alone("tune", "guitar")
    (True, False, False)
    """
    if verb in _usual_objects() and transitivity(verb) < _NEARLY_ALWAYS:
        return noun not in _usual_objects()[verb].split()
    return transitivity(verb) <= _HARDLY_EVER


@cache
def _usual_objects() -> dict[str, str]:
    lines = (shipped("lexicon") / "supertagger" / OBJECTS_FILE).read_text("utf-8").splitlines()
    return {verb: nouns for verb, _, nouns in (line.partition("\t") for line in lines)}


def intransitive_verbs() -> list[str]:
    return list(filter(is_intransitive, _transitivities()))


@cache
def _transitivities() -> dict[str, float]:
    lines = (shipped("lexicon") / "supertagger" / TRANSITIVITY_FILE).read_text("utf-8").splitlines()
    return {verb: float(share) for verb, share in map(str.split, lines)}
