"""One analysis for each construction that treebanks and pipelines analyse in several ways.

Universal Dependencies are first rearranged as spaCy has it, with prepositions and copulas as heads.
"""

from itertools import pairwise

from ccgcomp.english import negation
from ccgcomp.english.auxiliaries import COPULA, INFINITIVE
from ccgcomp.english.connectives import PROVISOS
from ccgcomp.english.nouns import TIMES_AND_AMOUNTS
from ccgcomp.english.prepositions import COMPOUND_PREPOSITIONS, PREPOSITIONS
from ccgcomp.parsers.conversion.words import HELPERS, SUBJECTS, Word

_PREMODIFIERS = ("amod", "compound", "nmod", "nummod", "quantmod")
_NOMINALS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr")
_ADVERBIALS = ("advmod", "prt", "prep", "agent", "dative")
_LABELS = {
    "acl:relcl": "relcl",
    "advcl:relcl": "advcl",
    "aux:pass": "auxpass",
    "cc:preconj": "preconj",
    "compound:prt": "prt",
    "csubj:pass": "csubjpass",
    "det:predet": "predet",
    "iobj": "dative",
    "nmod:poss": "poss",
    "nsubj:outer": "outer",
    "csubj:outer": "outer",
    "nsubj:pass": "nsubjpass",
    "obj": "dobj",
    "obl": "npadvmod",
    "obl:agent": "agent",
}
# For treebanks that have no Penn tags.
_TAGS = {"VERB": "VBZ", "AUX": "VBZ", "PRON": "PRP", "DET": "DT", "ADJ": "JJ", "ADP": "IN"}
_OF_THE_CLAUSE = ("advcl", "parataxis", "discourse", "vocative", "nsubj", "csubj", "expl")


def standardise(root: Word) -> Word:
    """Rearrange a tree that has no punctuation in it, and return its root."""
    words = sorted(root.descendants(), key=lambda word: word.index)
    for first, second in pairwise(words):
        if (first.form.lower(), second.form.lower()) in COMPOUND_PREPOSITIONS:
            _join_preposition(first, second)
        elif first.tag == "$" and second.tag == "CD":
            _raise_currency(first)
        elif _are_halves(first, second):
            first.attach(second, "compound")
    for word in words:
        if word.label == "agent" and (noun := word.child("pobj")):
            is_number = noun.tag == "CD" and not noun.child("prep") and not noun.form.isalpha()
            if is_number or noun.lemma in TIMES_AND_AMOUNTS or _follows_active(word):
                word.label = "prep"
        elif word.label == "dative" and word.pos == "ADP" and not word.children:
            word.label = "prep"  # a stranded "to"
    for word in words:
        if word.form.lower() in PROVISOS:
            _open_proviso(word)
        if word.label == "prep" and word.pos == "VERB" and word.right[:1] == [word.child("prep")]:
            word.label = "advcl"  # "based on", "depending on"
        elif word.label == "prep":
            word.lemma = word.form.lower()  # "including" is no verb here
            _share_preposition(word)
        elif word.label == "mark" and word.head:
            for child in list(word.children):  # "so that", "even if"
                child.attach(word.head, "advmod" if child.index < word.index else "mark")
        elif word.tag in ("VBN", "VBD"):
            _mark_passive(word)
    while root.head:
        root = root.head
    for word in reversed(root.descendants()):
        _lift_from_adverbial(word)
    return _as_noun_phrase(root)


def _are_halves(first: Word, second: Word) -> bool:
    """Tell whether two words are one: spaCy gives each half of "e - mail" the whole's label."""
    is_alike = first.head is second.head and first.label == second.label
    return is_alike and first.label in _NOMINALS and second.index == first.index + 2


def _join_preposition(first: Word, second: Word) -> None:
    """Make the last word of "out of" or "rather than" the preposition, and the first its adverb."""
    if second.head is first:
        second.promote("advmod")
    elif first.head is second.head or first.head is second:
        first.attach(second, "advmod")
    else:
        return
    first.pos, first.lemma = "ADV", first.form.lower()
    for child in list(first.children):
        child.attach(second)
    head = second.head
    if second.label == "cc" and head:
        later = [c for c in head.children if c.label == "conj" and c.index > second.index]
        if head.label == "conj" and second.index < head.index:  # as Universal Dependencies has it
            second.promote("conj")
            later = [head]
        if later:
            later[0].attach(second, "pcomp" if later[0].pos in ("VERB", "AUX") else "pobj")
    if head and second.child("pobj", "pcomp"):
        second.label = "prep"


def _raise_currency(currency: Word) -> None:
    """Make the sign the head of "$ 5 million", as "%" is of "5 %"."""
    number = currency.head
    if not number or number.tag != "CD" or number.label in _PREMODIFIERS:
        return
    if any(child.tag == "$" and child.index > currency.index for child in number.left):
        return
    currency.promote("nummod")
    for child in list(number.children):
        if not currency.index < child.index < number.index:
            child.attach(currency)


def _follows_active(by: Word) -> bool:
    """Tell whether a "by" phrase's verb is plainly active, as in "she won the race by a yard"."""
    verb = by.head
    if not verb or verb.child("auxpass", "nsubjpass") or not verb.child("nsubj"):
        return False
    return verb.tag in ("VBZ", "VBP") or (verb.tag == "VBD" and by not in verb.right[:2])


def _open_proviso(opener: Word) -> None:
    """Make the "provided" of "provided that it rains" a preposition, and no verb."""
    clause = opener.child("ccomp", "pcomp")
    if clause and opener.label in ("prep", "advcl") and opener.children == [clause]:
        opener.pos, opener.tag, opener.label, clause.label = "ADP", "IN", "prep", "pcomp"


def _share_preposition(first: Word) -> None:
    """Give both prepositions of "in or near the town" its object."""
    second = first.child("conj")
    if second and not first.child("pobj", "pcomp") and (noun := second.child("pobj")):
        for child in second.right:
            if child.index >= noun.index:
                child.attach(first)


def _mark_passive(verb: Word) -> None:
    """Mark a passive with no auxiliary: "Man bitten by dog", "one was sold and one kept"."""
    if verb.child(*HELPERS) or not (subject := verb.child("nsubj")):
        return
    first = verb.head if verb.label == "conj" else None
    is_gapped = first and first.child("auxpass") and verb.tag == "VBN" and not verb.child("dobj")
    if is_gapped or verb.child("agent"):
        subject.label = "nsubjpass"


def _lift_from_adverbial(word: Word) -> None:
    """Attach "from" in "moved away from home" to the verb, where its category is far commoner."""
    head = word.head
    if not head or word.label not in _ADVERBIALS or head.pos not in ("VERB", "AUX"):
        return
    if head.lemma == COPULA and word.label == "prep":
        return
    complement = word.child("pobj", "pcomp")
    if word.label == "prep" and not complement:
        return  # "from under the bed"
    for child in reversed(word.right):
        if child.label not in ("prep", "advcl", "advmod", "npadvmod"):
            break
        child.attach(head)


def _as_noun_phrase(root: Word) -> Word:
    """Make a headline or caption with no finite verb a noun and its reduced relative clause."""
    subject = root.child("nsubj", "nsubjpass")
    helpers = [child for child in root.children if child.label in HELPERS]
    if not subject or root.left[:1] != [subject] or subject.tag in ("WP", "WDT", "PRP"):
        return root
    first = helpers[0] if helpers else root
    is_passive = first is root and subject.label == "nsubjpass"
    has_other_subject = sum(child.label in SUBJECTS for child in root.children) > 1
    if has_other_subject or not (is_passive or first.tag in ("VBG", "TO", "JJ")):
        return root
    root.tag = "VBN" if is_passive else root.tag
    subject.promote("acl")
    return subject


def from_universal(words: list[Word]) -> None:
    for word in words:
        base = word.label.partition(":")[0]
        word.label = _LABELS.get(word.label) or _LABELS.get(base, base)
        word.tag = _TAGS.get(word.pos, "NN") if word.tag == "_" else word.tag
        if word.label == "mark" and word.lemma == INFINITIVE and word.pos == "PART":
            word.label = "aux"
        elif word.label == "advmod" and word.lemma == negation.PLAIN:
            word.label = "neg"
        elif word.label == "npadvmod" and word.pos == "ADP":  # stranded
            word.label = "prep"
        elif word.label == "xcomp" and word.pos in ("NOUN", "PROPN") and not word.child("cop"):
            word.label = "oprd"
    for word in words:
        _raise_last_name(word)
        _raise_month(word)
    for word in words:
        if word.label == "cop" and word.head:
            _raise_copula(word, word.head)
    for word, following in pairwise(words):
        is_preposition = word.label == "mark" and word.lemma in PREPOSITIONS and word.head
        if is_preposition and following.tag in ("WP", "WDT"):  # "depends on what you want"
            word.promote("pcomp")
            word.label = "prep"
    for word in words:
        if word.label == "case" and word.head and word.tag != "POS":
            _raise_preposition(word, word.head)
        elif word.label == "outer":
            word.label = "nsubj"


def _raise_last_name(first: Word) -> None:
    if names := [child for child in first.right if child.label == "flat"]:
        names[-1].promote("compound")
        for child in list(first.children):
            child.attach(names[-1], "compound" if child.label == "flat" else None)


def _raise_month(day: Word) -> None:
    months = [c for c in day.children if c.pos == "PROPN" and abs(c.index - day.index) == 1]
    if day.pos == "NUM" and months and months[0].label == "nmod":
        months[0].promote("nummod")
        for child in list(day.children):
            child.attach(months[0], "appos" if child.label == "nmod" else None)


def _raise_copula(copula: Word, predicate: Word) -> None:
    outer = predicate.child("outer")
    is_clause = predicate.pos == "VERB" or bool(outer and outer.index < copula.index)
    copula.promote("ccomp" if is_clause else "acomp" if predicate.pos == "ADJ" else "attr")
    for child in list(predicate.children):
        if predicate.index < copula.index:  # "what is it", "how old are you"
            moves = child.index > copula.index or child.label in (*_OF_THE_CLAUSE, "aux", "mark")
        elif child.label == "conj":
            moves = child.pos in ("VERB", "AUX") or bool(child.child("cop", "nsubj"))
        else:
            is_its_own = is_clause and child.label != "parataxis"
            is_clausal = child.label in (*_OF_THE_CLAUSE, "neg") and not is_its_own
            is_adverb = child.label == "advmod" and predicate.pos != "ADJ" and not is_clause
            moves = child.index < copula.index or is_clausal or is_adverb
        if moves:
            child.attach(copula)


def _raise_preposition(preposition: Word, noun: Word) -> None:
    if preposition.index > noun.index:
        if noun.head and noun.index < noun.head.index < preposition.index:  # "who ... talk to"
            preposition.attach(noun.head, "prep")
            noun.attach(preposition, "pobj")
        return
    preposition.promote("pobj")
    if preposition.label in ("npadvmod", "nmod", "attr", "acomp"):
        preposition.label = "prep"
    for child in list(noun.children):
        if child.index < preposition.index or (child.label == "conj" and child.child("case")):
            child.attach(preposition)
