"""spaCy imports this whenever it makes a pipeline, so it stays light."""

from typing import Any

from spacy.language import Language

_DEFAULTS = {"model": "default", "lexicon": None, "parser": "builtin", "device": "auto"}


@Language.factory("ccgcomp", default_config=_DEFAULTS)
def make_component(
    nlp: Language, name: str, model: str, lexicon: str | None, parser: str, device: str
) -> Any:
    from ccgcomp.composer import Composer
    from ccgcomp.spacy_component import Component

    return Component(Composer.load(model, lexicon, parser, device))
