"""The simple clauses of a treebank, sorted by the constructions that they can fill."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import isqrt

from ccgcomp.english.verbs import intransitive_verbs, transitivity
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp_data.trainers.supertagger.trees import Tree, nested, word

SUBJECTS = ("nsubj", "nsubjpass")
NOUNS = ("NOUN", "PROPN")
ACTOR_ENDINGS = ("er", "or", "ist", "ian", "ant", "ee", "man")

_LONGEST = 16
_MOST_USES = 4  # of one noun as an actor, or a corpus's favourite name would be half of them
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_ASIDES = "acl advcl appos cc conj intj mark parataxis preconj punct relcl".split()  # noqa: SIM905
_UNUSABLE = ("ccomp", "csubj", "dep", "expl", "meta")
_REPORTING = ["argue", "believe", "claim", "estimate", "expect", "fear", "feel", "hope", "insist"]
_REPORTING += ["know", "say", "suspect", "think"]
_SPEAKING = [*_REPORTING, "agree", "announce", "ask", "buy", "decide", "pay", "tell", "want"]
_PERIODS = ("minute", "hour", "day", "week", "month", "year")
_TIMES = (*_PERIODS, "morning", "night", "time", "today", "tomorrow", "yesterday")
_UNITS = ("gram", "litre", "liter", "mole", "ounce", "tonne", "unit")
_DEED_ENDINGS = ("tion", "sion", "ment", "val", "sal", "ure", "ase", "over", "ery")


class Clauses:
    """Finite clauses, cut down to their verb and its phrases. The subject is first."""

    def __init__(self, trees: Iterable[DependencyTree]) -> None:
        self.pools: dict[str, list[Tree]] = defaultdict(list)
        """Clauses and phrases by their kind."""
        self.about: dict[tuple[str, str], list[Tree]] = defaultdict(list)
        """Clauses by the label and lemma of their subject or object."""
        self.objects: dict[str, list[Tree]] = defaultdict(list)
        """The objects of each verb."""
        self.subjects: dict[str, list[Tree]] = defaultdict(list)
        """The subjects that each verb has without an object."""
        self.sentences: dict[str, list[Tree]] = defaultdict(list)
        """Whole sentences, by each of their nouns that nothing follows in its phrase."""
        self._actors: Counter[str] = Counter()
        self._roles: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in map(nested, trees):
            is_whole = bool(sentence.right) and sentence.right[-1].word == "."
            for phrase in sentence.subtrees():
                if is_whole and phrase.pos == "NOUN" and not phrase.right:
                    self.sentences[phrase.lemma].append(sentence)
                if phrase.pos == "VERB":
                    self._add_verb(phrase)
                elif phrase.pos in NOUNS or phrase.tag == "CD":
                    self._add_noun(phrase)
        self.pools["intransitive verb"] = [word(v, "VB", "root") for v in intransitive_verbs()]
        for noun in {noun.word: noun for noun in self.pools["plural"]}.values():
            roles = self._roles[noun.lemma]
            does, undergoes = roles["nsubj"], roles["dobj"] + roles["nsubjpass"]
            # A plural that seldom does anything is likelier to start a compound than a clause.
            if kind := "people" * (does > 1.2 * undergoes) or "things" * (undergoes > 2 * does):
                self.pools[kind] += [noun] * isqrt(max(does, undergoes) // 2)

    def _add_noun(self, noun: Tree) -> None:
        if noun.pos == "NOUN" and noun.word.isalpha() and noun.word.islower():
            self.pools["word"].append(noun._replace(left=(), right=()))
        labels = [child.label for child in noun.left]
        self._roles[noun.lemma][noun.label] += 1
        if noun.tag == "NN" and labels[-1:] == ["compound"] and noun.left[-1].pos == "NOUN":
            head, modifier = (n._replace(left=(), right=()) for n in (noun, noun.left[-1]))
            self.pools["compound head"].append(head)
            self.pools["plural compound"] += [head.after(modifier)] * (modifier.tag == "NNS")
        if noun.label == "npadvmod" and noun.lemma in _TIMES and _is_usable(_pruned(noun), 3):
            self.pools["time"] += [_pruned(noun)] * (bool(labels) or noun.lemma not in _PERIODS)
        if noun.pos == "NOUN" and noun.lemma.endswith(ACTOR_ENDINGS) and noun.label == "nsubj":
            self._add_actor(noun)
        is_compound = noun.pos == "NOUN" and labels in (["compound"], ["det", "compound"])
        if is_compound and noun.label == "pobj" and noun.left[-1].word.endswith("ing"):
            self.pools["-ing compound"].append(noun._replace(right=()))
        if noun.tag == "NNS" and noun.word.islower():
            self.pools["plural"].append(noun._replace(left=(), right=()))
        if noun.pos == "PROPN" and noun.label != "compound" and _is_usable(_pruned(noun), 4):
            title = _pruned(noun).changed(lambda child: child._replace(word=child.word.title()))
            self.pools["title"].append(title)
        if labels == ["nummod"] and noun.lemma in _PERIODS:
            self.pools["duration"].append(noun._replace(right=()))
        if noun.tag == "NN" and noun.word.endswith(_DEED_ENDINGS) and _has_of(noun):
            deed = _pruned(noun._replace(right=noun.right[:1]))
            self.pools["deed"] += [deed] * _is_usable(deed, 7)
        if noun.pos == "NOUN" and _has_of(noun) and noun.right[0].child("pcomp"):
            self.pools["plan"] += [_pruned(noun)] * _is_usable(_pruned(noun), 9)
        if (
            (relative := noun.child("relcl"))
            and relative.left[:1]
            and relative.left[0].word == "who"
        ):
            self._add_actor(noun)
        is_unit = len(noun.word) < 4 or noun.lemma in _UNITS
        if labels == ["nummod"] and is_unit and noun.left[0].word.isdigit():
            self.pools["measure"].append(noun._replace(right=()))
        elif noun.left and noun.left[0].tag == "$":
            self.pools["money"].append(noun._replace(right=()))
        elif noun.tag == "NNPS" and labels == ["compound"]:
            self.pools["plural name"].append(noun._replace(left=(), right=()))

    def _add_actor(self, noun: Tree) -> None:
        noun = _pruned(noun._replace(right=()))
        if noun.pos in NOUNS and noun.word.isalpha() and _is_usable(noun, 3):
            self._actors[noun.lemma] += 1
            if self._actors[noun.lemma] > _MOST_USES:
                return
            self.pools["actor"].append(noun)
            self.pools["role" if noun.pos == "NOUN" else "name"].append(noun)

    def _add_verb(self, verb: Tree) -> None:
        if (noun := verb.child("dobj", "nsubjpass")) and noun.pos == "NOUN":
            noun = _pruned(noun._replace(right=()))
            self.objects[verb.lemma] += [noun] * _is_usable(noun, 4)
        if verb.lemma in _SPEAKING and (speaker := verb.child("nsubj")):
            self._add_actor(speaker)
        if (agent := verb.child("agent")) and (noun := agent.child("pobj")) and noun.pos == "PROPN":
            self._add_actor(noun)
        for child in verb.right + verb.left:
            is_by = child.label == "prep" and child.lemma == "by" and child.child("pobj")
            if is_by and _is_usable(phrase := _pruned(child)):
                self.pools["circumstance"].append(phrase)
        subject = verb.child(*SUBJECTS)
        if subject is None or not any(child is subject for child in verb.left):
            return
        if (verb.child("aux", "auxpass") or verb).tag not in _FINITE:
            return
        clause = verb._replace(left=verb.left[verb.left.index(subject) :], label="root")
        if verb.lemma in _REPORTING and verb.child("ccomp"):
            report = _pruned(clause._replace(right=()))
            self.pools["report"] += [report] * _is_usable(report, 5)
        clause = _pruned(clause)
        if _is_usable(clause) and verb.label != "relcl":
            for kind in _kinds(clause):
                self.pools[kind].append(clause)
                if kind == "objectless":
                    self.subjects[verb.lemma].append(clause.left[0])
            for noun in clause.left[:1] + clause.right:
                if noun.label in (*SUBJECTS, "dobj") and noun.pos == "NOUN":
                    self.about[noun.label, noun.lemma].append(clause)


def _has_of(noun: Tree) -> bool:
    return bool(noun.right) and noun.right[0].word == "of"


def _kinds(clause: Tree) -> list[str]:
    labels = [child.label for child in clause.right]
    has_noun, has_object = clause.left[0].pos in NOUNS, labels[:1] == ["dobj"]
    is_passive = bool(clause.child("auxpass"))
    is_transitive = has_object and not is_passive and clause.right[0].pos in NOUNS
    is_intransitive = has_noun and not is_passive and {*labels} <= {"advmod", "npadvmod", "prep"}
    holds = {
        "any": True,
        "with noun": has_noun,
        "transitive": is_transitive,
        "intransitive": is_intransitive,
        "objectless": is_intransitive and (not labels or transitivity(clause.lemma) < 0.3),
        "passive": has_noun and is_passive,
        "ditransitive": labels[:2] == ["dative", "dobj"] and not clause.right[0].right,
        "phrasal": labels[:2] == ["prt", "dobj"],
        "naming": "oprd" in labels,
        "prepositional": labels[-1:] == ["prep"] and bool(clause.right[-1].child("pobj")),
        "object and phrase": is_transitive and labels == ["dobj", "prep"],
        "raising": labels == ["xcomp"] and not is_passive and bool(clause.right[0].child("aux")),
        "measured": "npadvmod" in labels,
    }
    return [kind for kind, is_held in holds.items() if is_held]


def _pruned(tree: Tree) -> Tree:
    return tree.changed(
        lambda child: None if child.label in _ASIDES and child.tag != "HYPH" else _pruned(child)
    )


def _is_usable(tree: Tree, longest: int = _LONGEST) -> bool:
    """Tell whether a phrase is short, and whole with no question word or clause to complete it."""
    words = list(tree.subtrees())
    return len(words) <= longest and not any(
        w.tag[0] == "W" or w.label in _UNUSABLE or (w.label == "prep" and not w.right)
        for w in words
    )
