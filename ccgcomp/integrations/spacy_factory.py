"""spaCy imports this whenever it makes a pipeline, so it stays light."""

from typing import Any

from spacy.language import Language

_DEFAULTS: dict[str, Any] = {
    "model": "default",
    "lexicon": None,
    "parser": "builtin",
    "device": "cpu",
    "params": {},
}


@Language.factory("ccgcomp", default_config=_DEFAULTS)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    lexicon: str | None,
    parser: str,
    device: str | None,
    params: dict[str, float],
) -> Any:
    from ccgcomp.composer import Composer
    from ccgcomp.integrations.spacy_component import Component

    return Component(
        Composer.load(model, lexicon, parser, device, params), name, nlp.default_error_handler
    )
