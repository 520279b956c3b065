"""Sentences as users type them and corpora do not: bare, in lower case, or only a phrase."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from random import Random

from ccgcomp.english.casing import with_plain_quotes
from ccgcomp.parsers.dependency import ROOT, DependencyTree
from ccgcomp_data.trainers.supertagger.examples import Example

_DASH_TAGS = (":", ",", ".", "NFP", "SYM")
_NOUN_MODIFIERS = ("amod", "compound")


def retyped(example: Example, random: Random) -> Example:
    """Return an example perhaps in another case, and perhaps without its full stop."""
    words, categories, heads = example
    words = with_plain_quotes(list(words))
    if len(words) > 1 and words[-1] in (".", "?", "!") and random.random() < 0.4:
        words, categories, heads = words[:-1], categories[:-1], heads[:-1]
    chance = random.random()
    if chance < 0.15:
        words = [word.lower() for word in words]
    elif chance < 0.16:
        words = [word.title() if word.isalpha() else word for word in words]
    elif chance < 0.85:
        words = [words[0][:1].upper() + words[0][1:], *words[1:]]
    if 0.16 <= chance < 0.18:  # what is left of a title's capitals, once `recased` has read it
        words = [word.upper() if len(word) == 1 else word for word in words]
    return Example(words, categories, heads)


def only(tree: DependencyTree, kept: Collection[int]) -> DependencyTree:
    """Return the tree of some words. A word whose head is not among them is the root."""
    positions = {old: new for new, old in enumerate(sorted(kept))}
    heads = tuple(positions.get(tree.heads[old], ROOT) for old in positions)
    columns = {
        name: tuple(getattr(tree, name)[old] for old in positions)
        for name in ("words", "lemmas", "pos", "tags", "labels")
    }
    labels = tuple(
        "root" if h == ROOT else x for h, x in zip(heads, columns["labels"], strict=True)
    )
    return DependencyTree(**{**columns, "labels": labels}, heads=heads, scheme=tree.scheme)


def hyphenated(tree: DependencyTree) -> DependencyTree:
    """Return the tree with "well - known" as one word, which is how the tokeniser gives it."""
    runs: list[list[int]] = []
    for index, triple in enumerate(zip(tree.words, tree.words[1:], tree.words[2:], strict=False)):
        before, hyphen, after = triple
        is_join = hyphen == "-" and tree.tags[index + 1] not in _DASH_TAGS
        if is_join and before[-1].isalnum() and after[0].isalnum() and not after[0].isdigit():
            run = runs.pop() if runs and runs[-1][-1] == index else [index]
            runs.append([*run, index + 1, index + 2])
    if not runs:
        return tree
    words, lemmas, owners = list(tree.words), list(tree.lemmas), list(range(len(tree)))
    for run in runs:
        kept = min(reversed(run[::2]), key=lambda index: _depth(tree, index))
        words[kept] = lemmas[kept] = "".join(tree.words[index] for index in run)
        owners[run[0] : run[-1] + 1] = [kept] * len(run)
    heads = tuple(ROOT if head == ROOT else owners[head] for head in tree.heads)
    if any(heads[owner] == owner for owner in owners):
        return tree  # a hyphen was the head
    return only(replace(tree, words=tuple(words), lemmas=tuple(lemmas), heads=heads), set(owners))


def _depth(tree: DependencyTree, index: int) -> int:
    depth = 0
    while (index := tree.heads[index]) != ROOT:
        depth += 1
    return depth


def _without_articles(tree: DependencyTree) -> DependencyTree:
    is_article = [
        w.lower() in ("a", "an", "the") and i not in tree.heads for i, w in enumerate(tree.words)
    ]
    return only(tree, [i for i in range(len(tree)) if not is_article[i]])


def _as_lemmas(tree: DependencyTree) -> DependencyTree:
    """Return the tree with its nouns and its finite verbs uninflected."""
    words = tuple(
        lemma if pos in ("NOUN", "VERB") and tag not in ("VBG", "VBN") else word
        for word, lemma, pos, tag in zip(tree.words, tree.lemmas, tree.pos, tree.tags, strict=True)
    )
    return replace(tree, words=words)


def subtree(children: list[list[int]], head: int) -> list[int]:
    indices = [head]
    for word in indices:
        indices += children[word]
    return indices


def shortened(tree: DependencyTree, random: Random) -> Iterator[DependencyTree]:
    """Yield some of a tree's noun phrases, and now and then the tree without its articles."""
    yield from _noun_phrases(tree, random)
    if 2 < len(tree) < 20 and random.random() < 0.4:
        tree = _without_articles(tree)
        yield _as_lemmas(tree) if random.random() < 0.3 else tree


def _noun_phrases(tree: DependencyTree, random: Random) -> Iterator[DependencyTree]:
    """Yield some noun phrases, whole or cut down to their adjectives and compounds."""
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
