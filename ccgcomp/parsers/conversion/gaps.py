"""Words that stand away from their verb: question words, relative pronouns and shared objects."""

from ccgcomp.english import pronouns, verbs
from ccgcomp.english.connectives import COMPLEMENTISER
from ccgcomp.english.nouns import CIRCUMSTANCES
from ccgcomp.parsers.conversion.words import HELPERS, SUBJECTS, Word

_QUESTION_TAGS = ("WDT", "WP", "WP$", "WRB")
_OBJECTS = ("dobj", "attr", "dative", "pobj", "oprd")
_PREAMBLES = ("advcl", "discourse", "intj", "vocative")
_CLAUSES = "root relcl ccomp pcomp advcl csubj xcomp acl parataxis conj".split()  # noqa: SIM905


def mark_gaps(root: Word) -> None:
    """Label `fronted` what opens each question and relative clause, and set `gap` at its origin."""
    for word in root.descendants():
        _relative_of_cleft(word)
        if word.label == "relcl":
            word = _raise_report(word)
        if word.label in _CLAUSES and (word.pos in ("VERB", "AUX") or word.child(*SUBJECTS)):
            _front(word)


def share_dependants(first: Word) -> None:
    """Move what two verbs share from the last, where spaCy hangs it: "wrote and sang it"."""
    conjuncts = _bare_conjuncts(first, unless_last=True)
    if not conjuncts or first.right[-1] is not conjuncts[-1]:
        return
    last = conjuncts[-1]
    is_stranded = bool(_stranded(first))
    if last.child("dobj"):
        is_shared = is_stranded or not verbs.is_intransitive(first.lemma)
        is_shared &= not first.child("auxpass") and not last.child("dative", "prt", "xcomp")
    else:
        is_shared = not is_stranded and all(c.label in ("prep", "agent") for c in last.right)
    if is_shared:
        for child in last.right:
            child.attach(first)


def mark_shared_object(first: Word) -> None:
    """Label `shared` an object that follows several verbs, each of which then has a gap."""
    noun, conjuncts = first.child("dobj"), _bare_conjuncts(first, unless_last=False)
    if noun and conjuncts and conjuncts[-1].index < noun.index:
        noun.label = "shared"
        for verb in (first, *conjuncts):
            (_stranded(verb) or verb).gap = True


def _bare_conjuncts(first: Word, *, unless_last: bool) -> list[Word]:
    """Return a verb's conjuncts, if none but perhaps the last has a phrase of its own."""
    if first.pos != "VERB" or first.label in ("conj", "amod") or first.gap:
        return []
    conjuncts = [child for child in first.right if child.label == "conj"]
    if not conjuncts or any(c.tag != first.tag or c.gap for c in conjuncts):
        return []
    if any(conjunct.child(*SUBJECTS, *HELPERS, "fronted") for conjunct in conjuncts):
        return []
    between = [child for child in first.right if child.index < conjuncts[0].index]
    for conjunct in conjuncts[: -1 if unless_last else None]:
        between += conjunct.right
    return conjuncts if all(c.label == "prep" and not c.children for c in between) else []


def _stranded(head: Word) -> Word | None:
    stranded = [c for c in head.right if c.label in ("prep", "agent") and not c.children]
    return stranded[-1] if stranded else None


def _relative_of_cleft(verb: Word) -> None:
    """Make the clause of "it is the need that I stress" a relative clause of the noun."""
    if verb.label != "ccomp" or not verb.head or not verb.left:
        return
    opener, noun = verb.left[0], verb.head.child("attr", "dobj")
    is_relative = opener.lemma in pronouns.RELATIVES and opener.tag in ("WDT", "WP")
    if not (is_relative and noun and noun.index < opener.index and noun.pos in ("NOUN", "PROPN")):
        return
    if noun.label == "attr" or opener.lemma == COMPLEMENTISER:
        verb.attach(noun, "relcl")


def _raise_report(verb: Word) -> Word:
    """Make "said" the head of the clause in "the loan which he said was made"."""
    report = next((child for child in verb.left if child.label == "parataxis"), None)
    if not report or report.right or not report.child("nsubj"):
        return verb
    if not any(word.index == report.index + 1 for word in verb.descendants()):
        return verb  # commas set it off
    report.promote("ccomp")
    return report


def _front(verb: Word) -> None:
    if verb.child("fronted"):
        return
    # The question of "if it rains, what will you do?" starts after its first clause.
    parts = (child for child in verb.children if child.label not in _PREAMBLES)
    words = sorted((w for part in parts for w in part.descendants()), key=lambda word: word.index)
    opening = [word for word in words[:4] if word.index < verb.index and word.label != "joiner"]
    for word in opening:
        is_that = word.lemma == COMPLEMENTISER and verb.label == "relcl" and word is opening[0]
        if word.tag in _QUESTION_TAGS or is_that:
            break
    else:
        if verb.label == "relcl" and verb.child(*SUBJECTS) and not _find_gap(verb):
            verb.label = "content"
        return
    phrase = word
    while phrase.head and phrase.head.index < verb.index and phrase.head is not verb:
        if phrase.head.pos in ("VERB", "AUX") or phrase.label == "fronted":
            return  # it opens a clause of its own
        phrase = phrase.head
    if phrase.label == "fronted" or not phrase.head or phrase.pos == "VERB":
        return
    is_preposition = bool(phrase.child("pobj"))
    is_partitive = verb.label == "relcl" and word.label == "pobj" and phrase is not word
    if (is_partitive and not is_preposition) or (
        verb.label == "advcl" and word.lemma == pronouns.CLAUSAL_RELATIVE
    ):
        verb.label = "parataxis"  # "some of which sank" and "which was a pity" are whole clauses
        return
    is_nominal = phrase.label in _OBJECTS or (phrase.label, phrase.pos) == ("dep", "NOUN")
    if not is_preposition and (word.tag != "WRB" or is_nominal):  # "how many cats"
        _leave_gap(verb, phrase)
    phrase.attach(verb, "fronted")
    if word.lemma in pronouns.FREE_RELATIVES and word is phrase and verb.head:
        is_object = verb.label == "ccomp" and verb.head.index < verb.index
        if verb.label == "pcomp" or (is_object and verb.head.lemma not in verbs.ASKING):
            verb.label = "pobj" if verb.label == "pcomp" else "free"


def _leave_gap(verb: Word, phrase: Word) -> None:
    """Set the gap that a fronted noun phrase leaves, unless it is the verb's own subject."""
    origin = phrase.head
    assert origin
    has_subject = any(child.label in SUBJECTS for child in verb.children if child is not phrase)
    if phrase.label in SUBJECTS and origin is verb and has_subject:
        phrase.label = "fronted"  # a verb has one subject
        _find_gap(verb)
    elif phrase.label in SUBJECTS and origin is not verb and origin.head:
        if origin.label in ("ccomp", "xcomp"):  # "the man who she said had left"
            origin.head.gap = True
    elif phrase.label == "pobj" and origin.pos == "VERB" and (preposition := _stranded(origin)):
        preposition.gap = True  # spaCy hangs the "who" of "who did she write to" from the verb
    elif phrase.label in _OBJECTS and (phrase.label != "dobj" or not origin.child("ccomp")):
        if has_subject or verb.child("aux"):
            _set_gap(origin)
    elif has_subject and phrase.label not in ("npadvmod", "acomp") and not verb.child("expl"):
        phrase.label = "fronted"
        _find_gap(verb)


def _find_gap(verb: Word) -> bool:
    """Set a gap after the deepest stranded preposition, or else the deepest verb with no object."""
    chain = [verb]
    while inner := next(
        (c for c in chain[-1].right if c.label in ("xcomp", "ccomp", "acomp")), None
    ):
        chain.append(inner)
        is_finite = inner.label == "ccomp" or (inner.child(*HELPERS) or inner).tag == "MD"
        if is_finite and not inner.child(*SUBJECTS, "mark"):
            chain[-2].gap = True
            return True
    for head in reversed(chain):
        if preposition := _stranded(head):
            preposition.gap = True
            return True
    noun = verb.head if verb.label == "relcl" else None
    if noun and noun.lemma in CIRCUMSTANCES and chain[-1].lemma not in verbs.SPENDING:
        return False
    for head in reversed(chain):
        is_full = head.child("dobj", "attr", "acomp", "ccomp", "auxpass")
        if head.pos in ("VERB", "AUX") and not is_full:
            _set_gap(head)
            return True
    return False


def _set_gap(head: Word) -> None:
    """Set a gap at a verb and its bare conjuncts: "the song she wrote and sang"."""
    head.gap = True
    for conjunct in head.right:
        is_full = conjunct.child(*SUBJECTS, "dobj", "ccomp", "xcomp", "auxpass")
        if conjunct.label == "conj" and conjunct.pos == head.pos == "VERB" and not is_full:
            (_stranded(conjunct) or conjunct).gap = True
