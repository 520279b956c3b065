"""Fit a lexicon's verb maps to rated pairs:  python examples/fine_tune.py OUTPUT"""

import sys

import torch

from ccgcomp import Composer
from ccgcomp.nn import ComposerModule

PAIRS = [
    ("the firm bought the factory", "the factory was acquired by the company", 1.0),
    ("the firm bought the factory", "the firm sold the factory", 0.1),
    ("the tenant paid the rent", "the tenant settled the bill", 0.8),
    ("the tenant paid the rent", "the tenant owed the rent", 0.2),
]

composer = Composer.load("cas")
module = ComposerModule(composer, ["from_subject", "from_object"])
optimiser = torch.optim.Adam(module.parameters(), lr=0.002)

# The texts are parsed and compiled once, and the loop only runs the programs.
firsts = composer.compile(first for first, _, _ in PAIRS)
seconds = composer.compile(second for _, second, _ in PAIRS)
ratings = torch.tensor([rating for _, _, rating in PAIRS], device=composer.lexicon.device)

for epoch in range(31):
    cosines = torch.cosine_similarity(module(firsts), module(seconds))
    loss = (cosines - ratings).square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if epoch % 10 == 0:
        print(f"epoch {epoch}: loss {loss.item():.4f}")

module.save(sys.argv[1] if len(sys.argv) > 1 else "fine-tuned")
