"""What composing a text gives: its vector, and how that came about."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.drawing.figure import Figure
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text
from ccgcomp.language.model import AtomTypes
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.parsers.confidence import confidence
from ccgcomp.parsers.tokens import offsets
from ccgcomp.reading.events import Event, events
from ccgcomp.reading.graph import Reading
from ccgcomp.reading.monotonicity import NAMES
from ccgcomp.reading.passes import read
from ccgcomp.reading.views import Reference, Relation, as_networkx, references, relations
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.term import ResolvedEllipsis, Term

if TYPE_CHECKING:
    from networkx import MultiDiGraph


class Token(NamedTuple):
    """A word of a composed text."""

    word: str
    lemma: str
    category: str
    backoff: str | None
    """Which of its tensors the lexicon lacks, if any."""


@dataclass(eq=False)
class Composition:
    """A text's vector, with its derivation and its meaning. It pickles, and draws itself.

    >>> from ccgcomp import Composer
    >>> composition = Composer.load().compose("The ball was kicked by a child.")
    >>> [tuple(relation) for relation in composition.relations]
    [('kick', 'subject', 'child'), ('kick', 'object', 'ball')]
    """

    text: str
    vector: NDArray[np.float32]
    term: Term = field(repr=False)
    """The derivation with its ellipses, passives and datives resolved."""
    _missing: Mapping[int, Sequence[str]] = field(repr=False)
    _atoms: AtomTypes = field(repr=False)
    _parser: str | None = field(default=None, repr=False)
    """The name of the parser, or None if the derivation was given."""
    _word_scores: NDArray[np.float32] | None = field(default=None, repr=False)

    @property
    def derivation(self) -> Derivation:
        """The parse of the text as it is written, before any ellipsis is resolved."""
        return self.term.derivation

    @property
    def fallback(self) -> bool:
        """Whether fragments were composed, for want of a full parse.

        >>> from ccgcomp import Composer
        >>> Composer.load().compose("dogs bark").fallback
        False
        """
        return self.derivation.fallback

    @cached_property
    def confidence(self) -> float:
        """The chance, from 0 to 1, that the parse is right.

        It is 0 for fragments, and otherwise 1 for a derivation that was given in place of a text.

        >>> from ccgcomp import Composer
        >>> Composer.load().compose("The court fined the bank.").confidence > 0.9
        True
        """
        return confidence(self.derivation, self._parser, self._word_scores)

    @property
    def ellipses(self) -> list[ResolvedEllipsis]:
        """Each place where words are left out, with what they were taken to be.

        >>> from ccgcomp import Composer
        >>> (ellipsis,) = Composer.load().compose("Anna sings and Ben does too.").ellipses
        >>> print(ellipsis)
        verb phrase ellipsis: "does too" is "sings"
        """
        return list(self.term.ellipses)

    @cached_property
    def reading(self) -> Reading:
        """What the text says. `relations`, `events`, `references` and `graph` are its views."""
        return read(self.term, self.text, self.offsets)

    @property
    def graph(self) -> MultiDiGraph:
        """The reading as a new `networkx.MultiDiGraph`, with a node for each content word.

        >>> from ccgcomp import Composer
        >>> graph = Composer.load().compose("Anna did not pay.").graph
        >>> list(graph.edges(data="role")), graph.nodes[3]["negated"], graph.nodes[3]["sources"]
        ([(3, 0, 'subject')], True, {'tense': [1], 'polarity': [2], 'punctuation': [4]})
        """
        return as_networkx(self.reading)

    @property
    def monotonicity(self) -> list[str]:
        """For each token: `up` if a wider word keeps the text true, `down` if a narrower, `none`.

        >>> from ccgcomp import Composer
        >>> Composer.load().compose("Every dog barks").monotonicity
        ['up', 'down', 'up']
        """
        return [NAMES[node.monotonicity] for node in self.reading.tokens]

    @cached_property
    def relations(self) -> list[Relation]:
        """Who did what to whom, with passives, relative clauses and ellipsis resolved.

        >>> from ccgcomp import Composer
        >>> [tuple(each) for each in Composer.load().compose("the dog that barked").relations]
        [('bark', 'subject', 'dog')]
        """
        return relations(self.reading)

    @cached_property
    def events(self) -> list[Event]:
        """Each use of a predicate, with its arguments, polarity, tense, modality and links.

        Offsets count in `text`, which for an imported derivation is its words with spaces between.

        >>> from ccgcomp import Composer
        >>> (event,) = Composer.load().compose("The tenant did not pay the rent.").events
        >>> event.predicate, event.negated, [argument.text for argument in event.arguments]
        ('pay', True, ['The tenant', 'the rent'])
        """
        return events(self.reading)

    @cached_property
    def tokens(self) -> list[Token]:
        """Each word with its lemma, its category and any back-off.

        >>> from ccgcomp import Composer
        >>> [token.lemma for token in Composer.load().compose("children play ball").tokens]
        ['child', 'play', 'ball']
        """
        return [
            Token(leaf.word, leaf.lemma, str(leaf.category), _backoff(self._missing.get(index, ())))
            for index, leaf in enumerate(self.term.leaves)
        ]

    @cached_property
    def offsets(self) -> list[tuple[int, int]] | None:
        """Each token's start and exclusive end in `text`, or None for an imported derivation.

        >>> from ccgcomp import Composer
        >>> Composer.load().compose("Dogs  don't bark").offsets
        [(0, 4), (6, 8), (8, 11), (12, 16)]
        """
        words = [leaf.word for leaf in self.term.leaves]
        return offsets(self.text, words) if self._parser else None

    @cached_property
    def references(self) -> list[Reference]:
        """Each third-person or reflexive pronoun, with its antecedent or None.

        >>> from ccgcomp import Composer
        >>> composition = Composer.load().compose("Anna sold the car because it was old.")
        >>> [(each.text, each.antecedent.text) for each in composition.references]
        [('it', 'the car')]
        """
        return references(self.reading)

    @property
    def unknown_words(self) -> list[str]:
        """The words that have no base vector in the lexicon.

        >>> from ccgcomp import Composer
        >>> Composer.load().compose("Norvex sued the bank").unknown_words
        ['Norvex']
        """
        missing = sorted(self._missing.items())
        return [self.term.leaves[index].word for index, tables in missing if VECTORS in tables]

    def figure(self, *, monotonicity: bool = False) -> Figure:
        """Return the derivation as a figure, with notes on its ellipses and back-offs.

        Args:
            monotonicity: Whether to show each word's monotonicity under it.
        """
        notes = ["fallback: no full parse was found, so fragments were composed"] * self.fallback
        notes += map(str, self.ellipses)
        words: dict[str, dict[str, None]] = {}
        for token in self.tokens:
            if token.backoff:
                words.setdefault(token.backoff, {})[token.word] = None
        notes += [f"back-off: {', '.join(each)}: {cause}" for cause, each in words.items()]
        return Figure(
            self.derivation, self._atoms.space_of, notes, self.monotonicity if monotonicity else ()
        )

    def __getstate__(self) -> dict[str, Any]:
        # A reading's nodes are linked too deeply to pickle, and it is quickly made again.
        return {name: value for name, value in vars(self).items() if name != "reading"}

    def __str__(self) -> str:
        return draw_text(self.figure())

    def _repr_svg_(self) -> str:
        return draw_svg([self.figure()])


def _backoff(tables: Sequence[str]) -> str | None:
    if VECTORS in tables:
        return "unknown word: its vector is made from its spelling"
    return f"no {' or '.join(tables)} in the lexicon" if tables else None
