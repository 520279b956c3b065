"""Frames: the words of a category in a shard, each with the heads of its arguments.

A frame is a row of token numbers: the word's, then its arguments' in the order that the category
takes them, with -1 for one that is missing. An argument that is a function has its head word there
too, and an argument that is only handed on to a function, as an adverb's subject is, has no column.
The common categories are read off the arrays.
"""

from contextlib import suppress

import numpy as np

from ccgcomp.corpus.shard import Ids, Mask, Shard
from ccgcomp.english.auxiliaries import SUBJECT_CONTROL
from ccgcomp.english.nouns import TIMES_AND_AMOUNTS
from ccgcomp.english.pronouns import RELATIVES
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.language.patterns import is_variable
from ccgcomp.semantics.scheme import plan_for
from ccgcomp.syntax.category import (
    ADVERB,
    NP,
    PP,
    VP,
    Atom,
    Category,
    Functor,
    N,
    S,
    parse_category,
)

INTRANSITIVE = VP
TRANSITIVE = Functor(VP, "/", NP)
DITRANSITIVE = Functor(TRANSITIVE, "/", NP)
ADJECTIVE = Functor(N, "/", N)
PREPOSITION = Functor(Functor(NP, "\\", NP), "/", NP)
VERB_PREPOSITION = Functor(ADVERB, "/", NP)
CONTROL = Functor(VP, "/", Functor(Atom("S", "to"), "\\", NP))

NAMED = {
    "noun": N,
    "adjective": ADJECTIVE,
    "verb": TRANSITIVE,
    "transitive": TRANSITIVE,
    "intransitive": INTRANSITIVE,
    "ditransitive": DITRANSITIVE,
    "preposition": PREPOSITION,
    "verb-preposition": VERB_PREPOSITION,
    "adverb": ADVERB,
    "control": CONTROL,
}
_ROLES: dict[Category, tuple[str, ...]] = {
    INTRANSITIVE: ("subject",),
    TRANSITIVE: ("object", "subject"),
    DITRANSITIVE: ("indirect", "object", "subject"),
    ADJECTIVE: ("noun",),
    PREPOSITION: ("object", "head"),
    Functor(PP, "/", NP): ("object",),
    VERB_PREPOSITION: ("object", "verb"),
    ADVERB: ("verb",),
    CONTROL: ("complement",),
}
_CHAIN = 4  # verbs through which a subject is handed down


def category_named(name: str) -> Category:
    """Return a category, given a plain name or written out."""
    key = name.strip().lower().removesuffix("s").replace("_", "-").replace(" ", "-")
    if key in NAMED:
        return NAMED[key]
    category = parse_category(name)
    if not category.arguments and category.bare not in (N, NP):
        raise CcgcompError(f"unknown category {name!r}: write one out, or use {', '.join(NAMED)}")
    if not category.arguments:
        return N
    if not is_trainable(category):
        raise CcgcompError(f"{category} is a pattern: write a category, with no variable and no |")
    plain = category.map_atoms(lambda a: a if a.name == "S" and a.feature != "dcl" else a.bare)
    return plain if plain in _ROLES else category


def is_trainable(pattern: Category) -> bool:
    """Tell whether a pattern is one category, which takes arguments."""
    is_closed = pattern.map_atoms(lambda atom: N if is_variable(atom) else atom) is pattern
    return is_closed and bool(pattern.arguments) and "|" not in str(pattern)


def tensed(category: Category) -> Category:
    """Return a verb's category with the feature of a statement, and any other as it is."""
    if isinstance(category, Functor) and plan_for(category).host is None:
        return Functor(tensed(category.result), category.slash, category.argument)
    return Atom("S", "dcl") if category is S else category


def positions(category: Category) -> list[int]:
    """Return the positions of the arguments that a category's frames have."""
    return sorted(part.position for part in plan_for(category).parts)


def roles(category: Category) -> tuple[str, ...]:
    """Name the arguments of a category's frames, in the order in which it takes them."""
    numbered = tuple(f"arg{position + 1}" for position in positions(category))
    named = _ROLES.get(category) or _ROLES.get(category.bare, ())
    return named if len(named) == len(numbered) else numbered


def frames(shard: Shard, category: Category) -> Ids:
    """Return a row of token indices for each use of a category: its word, then its arguments."""
    if category not in _ROLES:
        return _through_derivations(shard, category)
    tree = _Arcs(shard)
    if category is ADJECTIVE:
        words = np.flatnonzero(shard.labels.among("amod") & tree.is_noun[shard.heads])
        return _rows(words, shard.heads[words])
    if category is ADVERB:
        is_adverb = shard.labels.among("advmod") & shard.pos.among("ADV")
        words = np.flatnonzero(is_adverb & tree.is_verb[shard.heads])
        return _rows(words, shard.heads[words])
    if category is CONTROL:
        return tree.control_verbs()
    if category is VERB_PREPOSITION:
        rows = tree.prepositions()
        return rows[tree.is_verb[rows[:, 2]]]
    if category.target is not S:
        rows = tree.prepositions()
        return rows[tree.is_noun[rows[:, 2]]] if category is PREPOSITION else rows[:, :2]
    verbs = tree.verbs()
    _, indirect, obj, subject = verbs.T
    if category is INTRANSITIVE:
        return verbs[(obj < 0) & (subject >= 0)][:, [0, 3]]
    if category is DITRANSITIVE:
        return verbs[(obj >= 0) & (indirect >= 0)]
    return verbs[obj >= 0][:, [0, 2, 3]]


def _rows(*columns: np.ndarray) -> Ids:
    return np.stack(columns, 1).astype(np.int32)


class _Arcs:
    """Arguments under spaCy's labels or UD's. An array has an entry for each token."""

    def __init__(self, shard: Shard) -> None:
        self.shard, self.heads, self.label = shard, shard.heads, shard.labels.among
        self.is_noun = shard.pos.among("NOUN", "PROPN")
        self.is_verb = shard.pos.among("VERB")
        self.is_nominal = shard.pos.among("NOUN", "PROPN", "PRON")
        self.is_relative = shard.lemmas.among(*RELATIVES)

    def dependant(self, which: Mask) -> Ids:
        """Return each token's first dependant in a mask, or -1, and a last -1 for -1 to index."""
        words = np.flatnonzero(which & (self.heads != np.arange(len(self.heads))))[::-1]
        dependants = np.full(len(self.heads) + 1, -1, np.int32)
        dependants[self.heads[words]] = words
        return dependants

    def nominal(self, *labels: str) -> Ids:
        return self.dependant(self.label(*labels) & self.is_nominal)

    def verbs(self) -> Ids:
        """Return rows of verb, indirect object, object and subject."""
        heads, label = self.heads, self.label
        subject, obj = self.nominal("nsubj")[:-1], self.nominal("dobj", "obj")[:-1]
        patient = self.nominal("nsubjpass", "nsubj:pass")[:-1]
        after = self.nominal("pobj")
        agent = np.maximum(after[self.dependant(label("agent"))], self.nominal("obl:agent"))[:-1]
        agent[self.shard.lemmas.among(*TIMES_AND_AMOUNTS)[agent]] = -1
        indirect = np.maximum(
            after[self.dependant(label("dative"))], self.nominal("dative", "iobj")
        )[:-1]

        # A relative clause is about its noun: in place of its pronoun, or else in its gap.
        is_relative = label("relcl", "acl:relcl") & self.is_nominal[heads]
        is_reduced = label("acl") & self.is_nominal[heads]
        is_passive = (self.dependant(label("auxpass", "aux:pass"))[:-1] >= 0) | (patient >= 0)
        is_passive |= (is_reduced | label("conj")) & self.shard.tags.among("VBN") & (obj < 0)
        has_pronoun = np.zeros(len(heads), bool)
        for role in (subject, obj, patient):
            is_pronoun = is_relative & (role >= 0) & self.is_relative[role]
            role[is_pronoun] = heads[is_pronoun]
            has_pronoun |= is_pronoun
        is_other = self.shard.tags.among("WRB", "WDT", "WP", "WP$") | label("ccomp", "xcomp")
        has_other = self.dependant(is_other | (self.dependant(is_other)[:-1] >= 0))
        has_gap = is_relative & ~has_pronoun & (has_other[:-1] < 0) & ~is_passive
        first = np.where(patient >= 0, patient, subject)  # the subject, as the sentence has it
        obj = np.where(has_gap & (first >= 0) & (obj < 0), heads, obj)
        is_described = has_gap | (is_reduced & self.shard.tags.among("VBG", "VBN"))
        first = np.where(is_described & (first < 0), heads, first)

        # A conjunct shares the first verb's subject; an infinitive takes its object, or else that.
        is_controlled = label("xcomp")
        inherits = (label("conj") | is_controlled) & self.shard.pos.among("VERB", "AUX", "ADJ")[
            heads
        ]
        controller = np.where(
            is_controlled & ~self.shard.lemmas.among(*SUBJECT_CONTROL)[heads], obj[heads], -1
        )
        for _ in range(_CHAIN):
            inherited = np.where(controller >= 0, controller, first[heads])
            first = np.where(inherits & (first < 0), inherited, first)

        indirect = np.where(is_passive & (obj >= 0), first, indirect)
        obj = np.where(is_passive & (obj < 0), first, obj)
        subject = np.where(is_passive, agent, first)
        words = np.flatnonzero(self.is_verb)
        rows = _rows(words, indirect[words], obj[words], subject[words])
        return self._with_conjuncts(self._with_conjuncts(rows, 2), 3)

    def control_verbs(self) -> Ids:
        """Return rows of a verb that has no object, and the infinitive that shares its subject."""
        is_open = self.label("xcomp", "ccomp") & (self.dependant(self.label("nsubj"))[:-1] < 0)
        is_infinitive = is_open & self.is_verb & self.shard.tags.among("VB", "")
        complement, obj = self.dependant(is_infinitive)[:-1], self.nominal("dobj", "obj")[:-1]
        words = np.flatnonzero(self.is_verb & (complement >= 0) & (obj < 0))
        return _rows(words, complement[words])

    def prepositions(self) -> Ids:
        """Return rows of preposition, object, and the word that their phrase modifies."""
        heads = self.heads
        if self.shard.scheme == "ud":
            words = np.flatnonzero(self.label("case") & self.shard.pos.among("ADP"))
            return _rows(words, heads[words], heads[heads[words]])
        after = self.nominal("pobj")[:-1]
        words = np.flatnonzero(self.label("prep") & (after >= 0))
        return _rows(words, after[words], heads[words])

    def _with_conjuncts(self, rows: Ids, column: int) -> Ids:
        """Add a frame for each conjunct in a column, as for "pears" in "eats nuts and pears"."""
        is_conjunct = self.label("conj") & self.is_nominal
        conjuncts = np.flatnonzero(is_conjunct)
        firsts = self.heads[conjuncts]
        for _ in range(_CHAIN):  # spaCy hangs each conjunct from the one before
            firsts = np.where(is_conjunct[firsts], self.heads[firsts], firsts)
        order = np.argsort(firsts, kind="stable")
        starts, ends = (
            np.searchsorted(firsts[order], rows[:, column], s) for s in ("left", "right")
        )
        counts = ends - starts
        copies = np.repeat(rows, counts, 0)
        offsets = np.arange(len(copies)) - np.repeat(np.cumsum(counts) - counts, counts)
        copies[:, column] = conjuncts[order][np.repeat(starts, counts) + offsets]
        return np.concatenate([rows, copies])


def _through_derivations(shard: Shard, category: Category) -> Ids:
    """Return the frames of any category at all, though at the pace of a parser."""
    from ccgcomp.parsers import load_parser
    from ccgcomp.parsers.conversion import convert
    from ccgcomp.reading.dependencies import argument_heads
    from ccgcomp.syntax.resolve import resolve

    rows = []
    for start, tree in zip(shard.bounds.tolist(), shard.trees(), strict=False):
        with suppress(CcgcompError):  # a sentence that is past a limit
            if shard.is_partial:
                derivation = unless_error(load_parser("builtin").parse([" ".join(tree.words)])[0])
            else:
                derivation = convert(tree)
            if derivation.size == len(tree):
                heads = sorted(argument_heads(resolve(derivation), category))
                rows += [[index + start * (index >= 0) for index in frame] for frame in heads]
    return np.array(rows, np.int32).reshape(-1, 1 + len(roles(category)))
