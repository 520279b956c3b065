"""`nlp.add_pipe("ccgcomp")`: a document's vector and similarity become the composer's."""

from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ccgcomp.composer import Composer, Composition


class Component:
    """Sets `doc.vector` and `span.vector`, and `doc._.relations` to (predicate, role, argument).

    spaCy cannot save the hooks behind those vectors, so `doc._.vector` holds the document's too.
    """

    def __init__(self, composer: Composer) -> None:
        self.composer = composer
        for name in ("relations", "vector"):
            Doc.set_extension(name, default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        found = self._composed(doc)
        vector = doc._.vector = self._vector(found)
        doc._.relations = found.relations if found else []
        doc.user_hooks["vector"] = lambda _: vector
        doc.user_span_hooks["vector"] = lambda span: self._vector(self._composed(span))
        for hooks in (doc.user_hooks, doc.user_span_hooks):
            hooks.update(similarity=self._similarity, has_vector=lambda s: bool(s.text.strip()))
        return doc

    def _similarity(self, one: Doc | Span, other: Doc | Span) -> float:
        texts = one.text, other.text
        return self.composer.similarity(*texts) if all(map(str.strip, texts)) else 0.0

    def _composed(self, words: Doc | Span) -> Composition | None:
        return self.composer.compose(words.text) if words.text.strip() else None

    def _vector(self, found: Composition | None) -> Any:
        return found.vector if found else np.zeros(self.composer.dim, np.float32)
