"""The relations that treebanks and corpora state, and those that a parse misses or invents."""

import gzip
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ccgcomp.errors import unless_error
from ccgcomp.parsers.conversion import convert
from ccgcomp.parsers.dependency import DependencyTree, read_conllu
from ccgcomp.reading.passes import read
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.resolve import resolve
from ccgcomp.training.recipes import read_recipe
from ccgcomp_data.trainers.supertagger.silver import Parsed, Silver, held_out_trees

Arc = tuple[int, str, int]

CORE_ROLES = ("subject", "object")

_ROLES = {
    **dict.fromkeys(["nsubj"], ("subject",)),
    **dict.fromkeys(["obj", "dobj"], ("object",)),
    **dict.fromkeys(["nsubj:pass", "nsubjpass"], ("object", "indirect-object")),
}
_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
_UNALIGNED = re.compile(r"-[LR][RSC]B-|[^\w%$£€#&]")


class Stated(NamedTuple):
    """A relation between words of a sentence. Any of the roles and any of the arguments will do."""

    predicate: int
    roles: tuple[str, ...]
    arguments: tuple[int, ...]


class Sentence(NamedTuple):
    text: str
    words: Sequence[str]
    stated: list[Stated]
    arcs: set[Arc]
    """Every subject and object that a parse may give."""


def web_treebank(data_dir: Path, split: str) -> list[Parsed]:
    """Return the sentences of a split of UD EWT that have up to 40 words, with their trees."""
    path = data_dir / f"corpora/ud-ewt/en_ewt-ud-{split}.conllu.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    trees = map(unless_error, read_conllu(lines))
    return [Parsed(text, tree) for text, tree in zip(texts, trees, strict=True) if len(tree) <= 40]


def silver_treebank(data_dir: Path) -> list[Parsed]:
    """Return the news and Wikipedia sentences that the supertagger's recipe holds out."""
    return held_out_trees(Silver(**read_recipe("supertagger")["silver"]), data_dir)


def aligned(derivation: Derivation, words: Sequence[str]) -> list[list[int]]:
    """Return, for each word of a derivation, the indices of the given words that it overlaps."""
    owners = [index for index, word in enumerate(words) for _ in _UNALIGNED.sub("", word)]
    overlaps, offset = [], 0
    for leaf in derivation.leaves():
        length = len(_UNALIGNED.sub("", leaf.word))
        overlaps.append(sorted(set(owners[offset : offset + length])))
        offset += length
    return overlaps


def missed(sentence: Sentence, derivation: Derivation) -> list[Stated]:
    """Return the sentence's stated relations that the derivation lacks."""
    overlaps = aligned(derivation, sentence.words)
    given = {
        (head, part, dependant)
        for predicate, role, argument in arcs_of(derivation)
        for part in role.split()  # a treebank names "out of" by one of its words
        for head in overlaps[predicate]
        for dependant in overlaps[argument]
    }
    return [
        stated
        for stated in sentence.stated
        if not any((stated[0], r, a) in given for r in stated.roles for a in stated.arguments)
    ]


def invented(sentence: Sentence, derivation: Derivation) -> list[Arc]:
    """Return the derivation's subjects and objects that the sentence does not have."""
    overlaps = aligned(derivation, sentence.words)
    return [
        (predicate, role, argument)
        for predicate, role, argument in sorted(core_arcs(derivation))
        if sentence.arcs.isdisjoint(product(overlaps[predicate], [role], overlaps[argument]))
    ]


def is_right(sentence: Sentence, derivation: Derivation) -> bool:
    return not (missed(sentence, derivation) or invented(sentence, derivation))


def core_arcs(derivation: Derivation) -> set[Arc]:
    """Return a derivation's subjects and objects, by the positions of its words."""
    return {arc for arc in arcs_of(derivation) if arc[1] in CORE_ROLES}


@lru_cache(maxsize=1 << 12)
def arcs_of(derivation: Derivation) -> set[Arc]:
    """Return a derivation's `relations`, by the positions of its words."""
    nodes = read(resolve(derivation), " ".join(leaf.word for leaf in derivation.leaves())).nodes
    return {
        (head.token, role, node.token)
        for head in nodes
        for role, node in head.dependants
        if node.token != head.token
    }


def treebank_sentence(tree: DependencyTree, text: str = "") -> Sentence:
    """State a tree's subjects, objects and prepositional phrases of verbs, but "by" and "to".

    A parse may also give what the converted tree gives, such as a controlled subject.
    """
    children = tree.children()

    def labelled(head: int, *labels: str) -> list[int]:
        return [child for child in children[head] if tree.labels[child] in labels]

    def heads_of(verb: int, noun: int) -> tuple[int, ...]:
        """Return a noun's heads: any word of a name, an amount's sign, a relative's noun."""
        if tree.words[noun].lower() in _RELATIVE_PRONOUNS:
            while tree.labels[verb] in ("conj", "xcomp", "ccomp"):
                verb = tree.heads[verb]
            if tree.labels[verb].endswith("relcl"):
                return noun, tree.heads[verb], *labelled(tree.heads[verb], "flat")
        signs = (child for child in children[noun] if tree.tags[child] == "$")
        return noun, *labelled(noun, "flat"), *signs

    stated = []
    for verb in (index for index, pos in enumerate(tree.pos) if pos == "VERB"):
        if tree.words[verb] in ("'s", "’s"):
            continue  # a copula, which spaCy takes for a full verb
        for child in children[verb]:
            label = tree.labels[child]
            if label in _ROLES:
                stated.append(Stated(verb, _ROLES[label], heads_of(verb, child)))
            elif label in ("obl", "prep"):
                cases = [child] if label == "prep" else labelled(child, "case")
                nouns = labelled(child, "pobj") if label == "prep" else [child]
                roles = tuple(tree.words[case].lower() for case in cases)
                if nouns and roles and not {"by", "to"} & {*roles}:
                    stated.append(Stated(verb, roles, heads_of(verb, nouns[0])))
    return Sentence(text or " ".join(tree.words), tree.words, stated, core_arcs(convert(tree)))


def unbounded_sentences(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of one file of Rimell, Clark and Steedman's corpus.

    Only unbounded subjects and objects are stated, so a parse rightly has others.
    """
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        _, text, *lines = block.splitlines()
        stated = []
        for label, *ends in map(str.split, lines):
            if label in _ROLES:
                predicate, argument = (int(end.rpartition("_")[2]) for end in ends)
                stated.append(Stated(predicate, _ROLES[label], (argument,)))
        arcs = {(s.predicate, role, s.arguments[0]) for s in stated for role in s.roles}
        yield Sentence(text, text.split(), stated, arcs)
