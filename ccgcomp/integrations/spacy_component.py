"""`nlp.add_pipe("ccgcomp")`: a document's vector and similarity become the composer's."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch, raise_error

from ccgcomp.composer import Composer, Composition
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.events import Event
from ccgcomp.reading.events import event_from_json, event_to_json

Words = Doc | Span | Token
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

_EVENTS, _TEXT = "ccgcomp.events", "ccgcomp.text"


class Component:
    """Sets the vector and the similarity of a document and of its spans.

    It also sets `doc._.vector`, `doc._.relations` to (predicate, role, argument), and
    `doc._.events`, whose offsets suit `doc.char_span`. Only these attributes survive saving, or
    `nlp.pipe(texts, n_process=2)`, as spaCy then drops all hooks.
    """

    def __init__(
        self, composer: Composer, name: str = "ccgcomp", on_error: ErrorHandler = raise_error
    ) -> None:
        self.composer, self.name, self._on_error = composer, name, on_error
        for attribute in ("relations", "vector"):
            Doc.set_extension(attribute, default=None, force=True)
        Doc.set_extension("events", getter=_events, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        # A new process has to register the attributes too.
        return Component, (self.composer, self.name, self._on_error)

    def set_error_handler(self, on_error: ErrorHandler) -> None:
        """Take the handler of `nlp.set_error_handler`, which spaCy leaves to `pipe` to call."""
        self._on_error = on_error

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self._compose(doc))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate documents in batches, which is several times as fast as one by one."""
        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch if _has_words(doc)]
            results = self.composer.pipe(texts, return_errors=True)
            for doc in batch:
                try:
                    self._annotated(doc, unless_error(next(results)) if _has_words(doc) else None)
                except CcgcompError as error:
                    self._on_error(self.name, self, [doc], error)
                else:
                    yield doc

    def _annotated(self, doc: Doc, composition: Composition | None) -> Doc:
        doc._.vector = composition.vector if composition else self._zeros()
        doc._.relations = composition.relations if composition else []
        doc.user_data[_EVENTS] = list(map(event_to_json, composition.events)) if composition else []
        doc.user_data[_TEXT] = doc.text
        for hooks in (doc.user_hooks, doc.user_span_hooks):
            hooks.update(vector=self._vector, similarity=self._similarity, has_vector=_has_words)
        return doc

    def _vector(self, words: Words) -> Any:
        """Return a document's vector. A span or a token is composed as a text of its own."""
        # `Span.as_doc` gives a document its parent's hooks, and may give it the same data.
        if (
            isinstance(words, Doc)
            and words.user_hooks.get("vector") == self._vector
            and words.user_data.get(_TEXT) == words.text
        ):
            return words._.vector
        composition = self._compose(words)
        return composition.vector if composition else self._zeros()

    def _similarity(self, first: Words, second: Words) -> float:
        return float(self.composer.similarity(self._vector(first), self._vector(second))[0, 0])

    def _compose(self, words: Words) -> Composition | None:
        return self.composer.compose(words.text) if _has_words(words) else None

    def _zeros(self) -> Any:
        return np.zeros(self.composer.dim, np.float32)


def _events(doc: Doc) -> list[Event] | None:
    """Return a document's events, which it holds as plain data so that spaCy can save them."""
    return list(map(event_from_json, doc.user_data[_EVENTS])) if _EVENTS in doc.user_data else None


def _has_words(words: Words) -> bool:
    return bool(words.text.strip())
