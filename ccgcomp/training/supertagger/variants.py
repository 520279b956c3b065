"""Sentences as users type them and corpora do not: bare, in lower case, or only a phrase."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from random import Random

from ccgcomp.parsers.dependency import ROOT, DependencyTree
from ccgcomp.training.supertagger.examples import Example

_NOUN_MODIFIERS = ("amod", "compound")


def retyped(example: Example, random: Random) -> Example:
    """Perhaps in another case, and perhaps without its full stop."""
    words, categories, heads = example
    if len(words) > 1 and words[-1] in (".", "?", "!") and random.random() < 0.4:
        words, categories, heads = words[:-1], categories[:-1], heads[:-1]
    chance = random.random()
    if chance < 0.2:
        words = [word.lower() for word in words]
    elif chance < 0.23:
        words = [word.title() if word.isalpha() else word for word in words]
    elif chance < 0.24:
        words = [word.upper() for word in words]
    elif chance < 0.5:
        words = [words[0][:1].upper() + words[0][1:], *words[1:]]
    return Example(words, categories, heads)


def only(tree: DependencyTree, kept: Collection[int]) -> DependencyTree:
    """The tree of some words. One whose head is not among them is the root."""
    places = {old: new for new, old in enumerate(sorted(kept))}
    heads = tuple(places.get(tree.heads[old], ROOT) for old in places)
    columns = {
        name: tuple(getattr(tree, name)[old] for old in places)
        for name in ("words", "lemmas", "pos", "tags", "labels")
    }
    labels = tuple(
        "root" if h == ROOT else x for h, x in zip(heads, columns["labels"], strict=True)
    )
    return DependencyTree(**{**columns, "labels": labels}, heads=heads, scheme=tree.scheme)


def without_articles(tree: DependencyTree) -> DependencyTree:
    is_article = [
        w.lower() in ("a", "an", "the") and i not in tree.heads for i, w in enumerate(tree.words)
    ]
    return only(tree, [i for i in range(len(tree)) if not is_article[i]])


def as_lemmas(tree: DependencyTree) -> DependencyTree:
    """Its nouns and its finite verbs uninflected."""
    words = tuple(
        lemma if pos in ("NOUN", "VERB") and tag not in ("VBG", "VBN") else word
        for word, lemma, pos, tag in zip(tree.words, tree.lemmas, tree.pos, tree.tags, strict=True)
    )
    return replace(tree, words=words)


def subtree(children: list[list[int]], head: int) -> list[int]:
    found = [head]
    for word in found:
        found += children[word]
    return found


def noun_phrases(tree: DependencyTree, random: Random) -> Iterator[DependencyTree]:
    """Whole, or cut down to their adjectives and compounds."""
    children = tree.children()
    for noun, pos in enumerate(tree.pos):
        if pos != "NOUN" or tree.labels[noun] not in ("nsubj", "dobj", "pobj", "attr"):
            continue
        whole = subtree(children, noun)
        is_relative = any(tree.labels[child] in ("relcl", "acl") for child in children[noun])
        if 1 < len(whole) < 12 and random.random() < (0.6 if is_relative else 0.04):
            yield only(tree, whole)
        modifiers = [c for c in children[noun] if tree.labels[c] in _NOUN_MODIFIERS]
        bare = [noun, *(word for child in modifiers for word in subtree(children, child))]
        is_plain = all(tree.words[word].isalpha() for word in bare)
        if is_plain and random.random() < {1: 0.01, 2: 0.2, 3: 0.6, 4: 0.5}.get(len(bare), 0):
            yield only(tree, bare)
