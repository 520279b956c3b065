"""A user's own terms: those that are the same, and those that must never be."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgcomp.comparison.terms import read_terms
from ccgcomp.english.lemmas import base_form, normalised
from ccgcomp.errors import CcgcompError
from ccgcomp.reading.graph import Node

Term = tuple[str, ...]

_PIECE = re.compile(r"\w+|[^\w\s.-]")


@dataclass(frozen=True)
class Glossary:
    """Pairs of terms. A term matches in any letter case, and with its last word in the plural.

    >>> glossary = Glossary.of([("heart attack", "MI", True), ("MI", "angina", False)])
    >>> glossary.keeps_apart("heart attack", "angina")
    True
    """

    keys: dict[Term, str]
    """For each term, the one spelling that all the terms of its meaning have."""
    apart: frozenset[frozenset[str]]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, bool]]) -> Glossary:
        """Make a glossary from pairs of terms, each with whether the two are the same.

        Raises:
            CcgcompError: If some rows make two terms the same, and another keeps them apart.
        """
        from networkx.utils import UnionFind  # only now, as it is slow to import

        listed = [(_term(first), _term(second), is_same) for first, second, is_same in rows]
        groups = UnionFind(term for *terms, _ in listed for term in terms)
        for *terms, is_same in listed:
            groups.union(*terms if is_same else ())
        keys = {term: " ".join(min(group)) for group in groups.to_sets() for term in group}
        for first, second, is_same in listed:
            if not is_same and keys[first] == keys[second]:
                names = " and ".join(repr(" ".join(term)) for term in (first, second))
                raise CcgcompError(f"the glossary has {names} both as the same and as different")
        return cls(
            keys, frozenset(frozenset((keys[a], keys[b])) for a, b, same in listed if not same)
        )

    @classmethod
    def read(cls, path: str | Path) -> Glossary:
        """Read a table in which each row has two terms, and perhaps `same` or `different`."""
        return cls.of(read_terms(Path(path)))

    def keeps_apart(self, first: str, second: str) -> bool:
        """Tell whether two keys are those of terms that must never be the same."""
        return frozenset((first, second)) in self.apart

    def terms_in(self, tokens: Sequence[Node]) -> Iterator[tuple[range, str]]:
        """Yield the tokens and the key of each term in a text. Of two, the longer is taken."""
        longest, start = max(map(len, self.keys), default=0), 0
        while start < len(tokens):
            found, pieces = None, list[str]()
            for node in tokens[start : start + 2 * longest]:
                own = _PIECE.findall(normalised(node.word))
                if not (own or pieces):
                    break
                is_plural = node.spelling[:-1].isupper() and node.spelling.endswith("s")
                singular = _PIECE.findall(node.word[:-1] if is_plural else node.lemma)
                for last in (own, singular) if own else ():
                    if key := self.keys.get((*pieces, *last)):
                        found = range(start, node.token + 1), key
                pieces += own
            if found:
                yield found
            start = found[0].stop if found else start + 1


def _term(text: str) -> Term:
    *others, last = _PIECE.findall(normalised(text)) or [""]
    if not last:
        raise CcgcompError(f"the glossary has a term with no word: {text!r}")
    return *others, base_form(last, "NOUN", is_name=not text.islower())
