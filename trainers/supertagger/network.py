"""The built-in supertagger's network as a torch module, to train."""

import torch
from torch import Tensor, nn

from ccgcomp.parsers.network import BANDS, FORBIDDEN, Sizes, Weights


class Network(nn.Module):
    """Sentences of a batch have one length, so no padding makes one depend on another."""

    def __init__(self, sizes: Sizes, spellings: int, categories: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, width = sizes, 2 * sizes.hidden
        self.spelling = nn.EmbeddingBag(spellings, sizes.spelling, mode="sum", padding_idx=0)
        self.lstm = nn.LSTM(
            sizes.vector + sizes.spelling,
            sizes.hidden,
            sizes.layers,
            batch_first=True,
            bidirectional=True,
        )
        self.dropout = nn.Dropout(dropout)
        self.tag = nn.Linear(width, categories)
        self.arcs = nn.Linear(width, 2 * sizes.arc)
        self.biaffine = nn.Linear(sizes.arc, sizes.arc)
        self.distance = nn.Linear(sizes.arc, len(BANDS) + 1)
        nn.init.normal_(self.spelling.weight[1:], std=0.1)

    def forward(self, vectors: Tensor, spellings: Tensor) -> tuple[Tensor, Tensor]:
        """Return logits: tags as (batch, words, categories), heads as (batch, words, 1 + words)."""
        batch, length, _ = vectors.shape
        spelt = self.spelling(spellings.flatten(0, 1)).unflatten(0, (batch, length))
        states = self.dropout(self.lstm(self.dropout(torch.cat([vectors, spelt], 2)))[0])
        dependants, heads = nn.functional.elu(self.arcs(states)).chunk(2, 2)
        arcs = self.biaffine(dependants) @ heads.transpose(1, 2)
        positions = torch.arange(length, device=vectors.device)
        apart = positions[:, None] - positions
        bands = torch.bucketize(apart, positions.new_tensor(BANDS))
        arcs = arcs + self.distance(dependants).gather(2, bands.expand(batch, -1, -1))
        # The first word heads the sentence, and any other's head is to its left.
        root = torch.where(positions == 0, 0.0, FORBIDDEN).expand(batch, -1)[:, :, None]
        return self.tag(states), torch.cat([root, arcs.masked_fill(apart <= 0, FORBIDDEN)], 2)

    def weights(self) -> Weights:
        """Return the weights as the parser takes them."""
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
