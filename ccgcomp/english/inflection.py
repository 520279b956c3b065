"""What the form of a word shows: its number, its tense, and the words that it is made from."""

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.lists import words

_UNMARKED_PLURALS = words("people police cattle others some many few several")
_PLURAL_AGREEMENT = words("i you we they")
_PRESENT_FORMS = words("am are 'm 're 've ’m ’re ’ve ai")
COLLECTIVE_PLURALS = {"people": "person"}
PREFIXES = words("anti co de e ex inter mid multi post pre re semi sub un")
"""A hyphen after one of these may be left out."""
FUSED_PREFIXES = words("anti co de dis im in mis non pre re sub un")
SUFFIXES = words(
    "able al ally ance ate ation ed en ence er es esque est ful ian ible ic ical ify ing ion ise"
    " ish ism ist ity ive ization ize less like ly ment ness or ous s y"
)


def is_plural(form: str, lemma: str) -> bool:
    """Tell whether a noun is plural.

    >>> is_plural("mice", "mouse"), is_plural("police", "police"), is_plural("fishing", "fish")
    (True, True, False)
    """
    return form in _UNMARKED_PLURALS or (form != lemma and not is_participle(form))


def takes_bare_present(form: str, lemma: str) -> bool:
    """Tell whether a subject's verb has no "-s" in the present tense."""
    return form in _PLURAL_AGREEMENT or is_plural(form, lemma)


PAST = "past"
"""The name of the tense."""


def is_past(form: str) -> bool:
    """Tell whether a finite verb that differs from its lemma is in the past tense."""
    return form == "was" or not (form.endswith("s") or form in _PRESENT_FORMS)


def is_comparative(form: str) -> bool:
    """Tell whether an adjective or an adverb ends as a comparative does."""
    return form.endswith("er")


def verb_form(form: str, lemma: str) -> str:
    """Say which form a verb is, by its spelling: `bare`, `ing`, `past` or `present`."""
    if form == lemma or form.endswith("ing"):
        return "bare" if form == lemma else "ing"
    return "past" if is_past(form) else "present"


def has_degree(form: str) -> bool:
    """Tell whether an adjective or an adverb looks like a comparative or a superlative."""
    return form.endswith(("er", "est")) or form in ("worse", "worst", "less", "more", "most")


def is_participle(form: str) -> bool:
    """Tell whether a word ends as a regular participle does."""
    return form.endswith(("ed", "ing"))


def is_gerund(form: str) -> bool:
    """Tell whether a word is the form of a verb in "-ing"."""
    return form.endswith("ing") and form not in dictionary_lemmas(form).get("VERB", (form,))


def are_two_parties(first: str, second: str) -> bool:
    """Tell whether two words name those who give and take one thing: "payer" and "payee"."""
    endings = {first[-2:], second[-2:]}
    return first[:-2] == second[:-2] and len(first) > 4 and endings in ({"ee", "er"}, {"ee", "or"})


def denied(form: str, lemma: str) -> list[str]:
    """Return a finite main verb with "not", and the "do" that carries its tense."""
    return ["do" if form == lemma else "did" if is_past(form) else "does", "not", lemma]


def infinitive(form: str, lemma: str) -> list[str]:
    """Return a finite verb as it would be after a modal, where the past needs "have"."""
    from lemminflect import getInflection

    is_perfect = form != lemma and is_past(form)
    return ["have", *(getInflection(lemma, "VBN") or [lemma])[:1]] if is_perfect else [lemma]


HYPHENATED = words(
    "re-collect re-count re-cover re-create re-dress re-form re-fuse re-lay re-lease re-mark"
    " re-move re-pair re-place re-present re-press re-search re-sent re-serve re-side re-sign"
    " re-solve re-sort re-store re-treat co-op un-ionised un-ionized"
)
"""Without its hyphen, each of these is another word."""
