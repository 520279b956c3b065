"""The closed classes of English that resolution and relations depend on, as lemmas."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from ccgcomp.support.resources import shipped


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODALS = _words("can could may might must ought shall should will would")
AUXILIARIES = _words("be do have to") | MODALS
ARTICLES = _words("a an the")
CONJUNCTIONS = _words("and but nor or & , ;")
NEGATIONS = _words("not never")

PREPOSITIONS = _words(
    "@ aboard about above across after against along alongside amid amidst among amongst around as"
    " astride at atop barring before behind below beneath beside besides between beyond by circa"
    " concerning considering despite down during except excluding following for from given in"
    " including inside into like minus near notwithstanding of off on onto opposite out outside"
    " over past pending per plus regarding round save since than through throughout thru till to"
    " toward towards under underneath unlike until unto up upon v v. versus via vs vs. with within"
    " without worth"
)
SUBORDINATORS = _words(
    "albeit although because cause how if lest once provided so that though unless when whenever"
    " where whereas whereby wherein whereupon wherever whether while whilst why yet"
)
COMPOUND_PREPOSITIONS = frozenset(
    (first, last)
    for last, firsts in {
        "as": "such",
        "for": "except",
        "from": "apart aside",
        "of": "ahead as because inside instead irrespective out outside regardless",
        "than": "other rather",
        "to": "according contrary due next owing prior pursuant thanks",
        "with": "along together",
    }.items()
    for first in firsts.split()
)

# No "by" phrase with one of these for its head names an agent.
TIMES_AND_AMOUNTS = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may"
    " june july august september october november december today tonight tomorrow yesterday noon"
    " midday midnight now then a.m. p.m. am pm o'clock % percent $ £ € ¥"
)

# Their infinitive is about their subject, though they have an object.
SUBJECT_CONTROL = _words("promise")

# After one of these, a gerund may be about the verb's object: "blamed him for losing".
CONTROL_PREPOSITIONS = _words("about against as for from in into of on over to with")
CONTROL_FILE = "object-control.tsv"

# "Give a book to Ben" is "give Ben a book".
DATIVE_VERBS = _words(
    "allocate allot assign award bequeath bring email fax feed forward give grant guarantee hand"
    " issue lease lend loan mail offer owe pass pay post promise read rent repay sell send serve"
    " ship show sing teach tell throw toss write"
)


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
