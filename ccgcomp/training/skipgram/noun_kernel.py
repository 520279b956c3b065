"""Plain skipgram's inner loop, compiled. Its steps are too small for torch to be quick at on a CPU.

Threads never share a row, so a seed gives the same vectors every time. Words are dealt into as
many lanes as there are threads. In each round a thread trains the vectors of one lane against
the context vectors of another, and over the rounds every lane meets every lane.
"""

from typing import Any

import numpy as np
from numba import njit


@njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
def train_lane(
    vectors: Any,
    contexts: Any,
    tokens: Any,
    starts: Any,
    ends: Any,
    lanes: Any,
    lane: int,
    centres: Any,
    noise: Any,
    negatives: int,
    rate: float,
    seed: int,
) -> None:
    """Train the words of `lane` in each centre's window, `starts` to `ends`, to predict it.

    They share the centre's negatives, whose rows then stay in the cache.
    """
    dim = vectors.shape[1]
    targets = np.empty(negatives + 1, np.int64)
    errors = np.empty(negatives + 1, np.float32)
    change = np.empty(dim, np.float32)
    state = np.uint64(seed)
    for centre in centres:
        count = 0
        for position in range(starts[centre], ends[centre]):
            if lanes[position] != lane or position == centre:
                continue
            if count == 0:
                targets[0], count = tokens[centre], 1
                for _ in range(negatives):
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    targets[count] = noise[
                        ((state >> np.uint64(32)) * np.uint64(len(noise))) >> np.uint64(32)
                    ]
                    count += targets[count] != targets[0]
            vector = vectors[tokens[position]]
            for k in range(count):
                context, score = contexts[targets[k]], np.float32(0)
                for i in range(dim):
                    score += vector[i] * context[i]
                errors[k] = score
            for k in range(count):
                chance = np.float32(1) / (
                    np.float32(1) + np.exp(-min(max(errors[k], np.float32(-20)), np.float32(20)))
                )
                errors[k] = (np.float32(k == 0) - chance) * np.float32(rate)
            change[:] = 0
            for k in range(count):
                context, error = contexts[targets[k]], errors[k]
                for i in range(dim):
                    change[i] += error * context[i]
                    context[i] += error * vector[i]
            for i in range(dim):
                vector[i] += change[i]
