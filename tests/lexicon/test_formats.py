"""Lexicons that a release saved. They are never made again, and must always open."""

from pathlib import Path

import pytest
import torch

from ccgcomp.lexicon.store import Lexicon

MATRICES = torch.tensor([[[1.0, 2], [2, 4]], [[-3, -6], [-6, -12]]])


@pytest.mark.parametrize("precision", ["float32", "float16", "int8"])
@pytest.mark.parametrize("form", ["dense", "low_rank", "shared_factor"])
def test_format_1(form, precision):
    lexicon = Lexicon.open(Path(__file__).with_name("format-1"))
    assert lexicon.word_vectors(["café"]).tolist() == [[0.5, -2]]
    table = lexicon.tables[f"{form}_{precision}"]
    assert (table.keys, table.provenance) == (["dog", "café"], {"seed": 7})
    assert torch.allclose(table.whole(), MATRICES, rtol=0.02)
