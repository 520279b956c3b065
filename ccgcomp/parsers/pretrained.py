"""depccg's own pretrained supertaggers."""

import json
import pickle
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.decoder import Scores
from ccgcomp.syntax.category import parse_category


class DepccgTagger:
    """A depccg model, and the file of its grammar: a tag dictionary and unary rules."""

    def __init__(self, folder: Path, grammar: Path) -> None:
        from depccg.torch_allennlp import load_allennlp_tagger
        from depccg.torch_supertagger import MODEL_FILENAME, load_torch_tagger

        load = load_torch_tagger if (folder / MODEL_FILENAME).exists() else load_allennlp_tagger
        try:
            self._tagger = load(folder, -1)
            _, names = self._tagger.predict_doc([["."]])
        except (KeyError, OSError, RuntimeError, ValueError, pickle.UnpicklingError) as error:
            cause = str(error).partition("\n")[0]
            raise CcgcompError(f"depccg cannot load a model from {folder}: {cause}") from None
        # Two of its spellings may be one category here.
        self._columns = {parse_category(name): i for i, name in reversed(list(enumerate(names)))}
        self.categories = list(self._columns)
        settings = json.loads(grammar.read_text(encoding="utf-8"))
        self._dictionary: dict[str, list[str]] = settings.get("cat_dict", {})
        self.unary_rules = [
            (parse_category(a), parse_category(b)) for a, b in settings["unary_rules"]
        ]

    def scores(self, sentences: Iterable[Sequence[str]]) -> list[Scores]:
        columns = list(self._columns.values())
        results = []
        for words in sentences:  # it masks no padding, so in a batch one would sway another
            ((tags, heads),), _ = self._tagger.predict_doc([list(words)])
            tags = tags[:, columns].copy(order="C")
            for word, row in zip(words, tags, strict=True):
                self._forbid_unseen(word, row)
            results.append(Scores(words, tags, heads.copy(order="C")))
        return results

    def _forbid_unseen(self, word: str, row: NDArray[np.float32]) -> None:
        """Leave a word that is in the tag dictionary only the categories that it has there."""
        seen = set(map(parse_category, self._dictionary.get(word, ())))
        if not seen.isdisjoint(self._columns):
            row[[category not in seen for category in self.categories]] = -np.inf


def depccg_parser(model: str = "") -> CcgParser:
    """Return a parser with a depccg model: a downloaded one by its name, or a folder."""
    from depccg.instance_models import MODEL_DIRECTORY, MODELS

    config = MODELS.get("en" if model in ("", "en", "basic") else f"en[{model}]")
    folder = MODEL_DIRECTORY / config.name if config else Path(model).expanduser()
    if config and not folder.is_dir():
        command = f"depccg_en download {model if model not in ('en', 'basic') else ''}".strip()
        raise CcgcompError(f"depccg's model is not in {folder}: run `{command}`")
    if not folder.is_dir():
        raise CcgcompError(f"{model!r} is not a folder, nor one of depccg's: basic, elmo or rebank")
    config = config or MODELS["en[rebank]" if "rebank" in folder.name else "en"]  # as depccg does
    tagger = DepccgTagger(folder, config.config)
    return CcgParser(tagger, depccg_decoder=True, unary_rules=tagger.unary_rules)
