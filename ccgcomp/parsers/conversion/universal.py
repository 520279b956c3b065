"""Universal Dependencies rearranged as spaCy has it, with prepositions and copulas as heads."""

from ccgcomp.parsers.conversion.words import Word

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


def from_universal(words: list[Word]) -> None:
    for word in words:
        base = word.label.partition(":")[0]
        word.label = _LABELS.get(word.label) or _LABELS.get(base, base)
        word.tag = _TAGS.get(word.pos, "NN") if word.tag == "_" else word.tag
        if word.label == "mark" and word.lemma == "to" and word.pos == "PART":
            word.label = "aux"
        elif word.label == "advmod" and word.lemma == "not":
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
    if preposition.label in ("npadvmod", "nmod", "attr"):
        preposition.label = "prep"
    for child in list(noun.children):
        if child.index < preposition.index or (child.label == "conj" and child.child("case")):
            child.attach(preposition)
