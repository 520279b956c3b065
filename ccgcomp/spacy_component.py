"""`nlp.add_pipe("ccgcomp")`: a document's vector and similarity become the composer's."""

from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ccgcomp.composer import Composer, Composition


class Component:
    """Sets `doc.vector` and `span.vector`, and `doc._.relations` to (predicate, role, argument)."""

    def __init__(self, composer: Composer) -> None:
        self.composer = composer
        Doc.set_extension("relations", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        found = self._composed(doc)
        vector = self._vector(found)
        doc._.relations = found.relations if found else []
        doc.user_hooks.update(vector=lambda _: vector, has_vector=lambda _: found is not None)
        doc.user_span_hooks["vector"] = lambda span: self._vector(self._composed(span))
        for hooks in (doc.user_hooks, doc.user_span_hooks):
            hooks["similarity"] = lambda one, other: self.composer.similarity(one.text, other.text)
        return doc

    def _composed(self, words: Doc | Span) -> Composition | None:
        return self.composer.compose(words.text) if words.text.strip() else None

    def _vector(self, found: Composition | None) -> Any:
        return found.vector if found else np.zeros(self.composer.dim, np.float32)
