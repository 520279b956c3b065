"""The closed classes of English that resolution and relations depend on, as lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODALS = _words("can could may might must ought shall should will would")
AUXILIARIES = _words("be do have to") | MODALS
ARTICLES = _words("a an the")
CONJUNCTIONS = _words("and but nor or & , ;")
NEGATIONS = _words("not never")

# These mark an ellipsis and mean nothing more.
ELLIPSIS_MARKERS = _words("too also so either likewise")
INVERTERS = _words("so neither nor")

# Their infinitive is about their subject, though they have an object.
SUBJECT_CONTROL = _words("promise")

# "Give a book to Ben" is "give Ben a book".
DATIVE_VERBS = _words(
    "allocate allot assign award bequeath bring email fax feed forward give grant guarantee hand"
    " issue lease lend loan mail offer owe pass pay post promise read rent repay sell send serve"
    " ship show sing teach tell throw toss write"
)
