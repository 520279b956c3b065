"""Times a model's training steps on the sentences of standard input, under any version."""

import json
import sys
import time
from statistics import median

import torch

from ccgcomp import Composer
from ccgcomp.nn import ComposerModule

BATCH = 128


def main() -> None:
    texts = json.load(sys.stdin)
    composer = Composer.load(sys.argv[1], device="cpu")
    module = ComposerModule(composer)
    optimiser = torch.optim.Adam(module.parameters(), fused=True)
    # Each version prepares its texts as far as it can before training starts.
    if hasattr(composer, "compile"):
        prepared = composer.compile(texts)
    else:
        prepared = [composer.compose(text).derivation for text in texts]  # type: ignore[assignment]
    gradients, updates = [], []
    for first in range(0, len(texts), BATCH):
        start = time.perf_counter()
        optimiser.zero_grad()
        module(prepared[first : first + BATCH]).sum().backward()
        gradients.append(time.perf_counter() - start)
        optimiser.step()
        updates.append(time.perf_counter() - start)
    print(json.dumps([median(gradients[1:]), median(updates[1:])]))  # the first step warms up


if __name__ == "__main__":
    main()
