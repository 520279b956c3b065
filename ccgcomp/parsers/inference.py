"""The forward pass of a trained network, compiled, for sentences of any lengths at once.

numba's cache watches only this file, so it must change whenever `products` does.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from ccgcomp.parsers.network import BANDS, FORBIDDEN, Weights
from ccgcomp.parsers.products import LEVELS, Linear, multiply, quantised
from ccgcomp.support.kernels import kernel, subroutine

_GROUP_WORDS = 320  # sentences step together in groups whose buffers stay in the processor's cache
_NEGLIGIBLE = 12.0  # a logit this far below the best adds nothing to a softmax's sum


class _Buffers(NamedTuple):
    """What one thread works in. Each has a row for every word of a group."""

    levels: NDArray[np.int16]
    """The inputs of the next product."""
    sizes: NDArray[np.float32]
    """The value that the highest level stands for, in each row of `levels`."""
    sources: NDArray[np.int64]
    """The row of `levels` that belongs to each word."""
    sums: NDArray[np.int32]
    states: NDArray[np.int16]
    """The outputs of an LSTM layer."""
    hidden: NDArray[np.int16]
    recurrent: NDArray[np.int32]
    cells: NDArray[np.float32]
    values: NDArray[np.float32]


class CompiledNetwork:
    """A copy of a network's weights that gives log-probabilities, without torch or the GIL."""

    def __init__(self, stored: Weights, layers: int) -> None:
        def linear(*names: str) -> Linear:
            parts = ([stored[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
            return quantised(*map(np.concatenate, parts))

        self._lstm = tuple(
            quantised(stored[f"lstm.weight_{name}"], stored[f"lstm.bias_{name}"])
            for layer in range(layers)
            for direction in ("", "_reverse")
            for name in (f"ih_l{layer}{direction}", f"hh_l{layer}{direction}")
        )
        self._outputs = linear("tag"), linear("arcs"), linear("biaffine", "distance")
        self._spellings = stored["spelling.weight"].copy()
        self._spellings[0] = 0

    def task(
        self,
        vectors: NDArray[np.float32],
        spellings: NDArray[np.int64],
        words: NDArray[np.int64],
        lengths: Sequence[int],
    ) -> Callable[[], tuple[NDArray[np.float32], NDArray[np.float32]]]:
        """Return a function that scores sentences, and needs the GIL only to start and to end.

        The sentences are laid end to end, longest first. `vectors` and `spellings` have a row for
        each distinct word, and `words` holds the row of each word in turn. The results are the
        tags, (words, categories), and every sentence's heads, (words, 1 + words), flat and joined.
        """
        counts = np.array([0, *lengths])
        starts, head_starts = counts.cumsum(), (counts * (counts + 1)).cumsum()
        tags = np.empty((len(words), len(self._outputs[0].bias)), float32)
        heads = np.empty(head_starts[-1], float32)
        firsts = np.flatnonzero(np.diff(starts[:-1] // _GROUP_WORDS, prepend=-1))
        groups = np.stack([firsts, [*firsts[1:], len(lengths)]], 1)
        bands = np.searchsorted(BANDS, np.arange(lengths[0]))
        inputs = groups, vectors, spellings, self._spellings, words, starts
        rows = int(np.diff(starts[groups]).max())

        def score() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
            outputs = self._buffers(rows), tags, heads, head_starts
            _score_groups(*inputs, self._lstm, self._outputs, bands, *outputs)
            return tags, heads

        return score

    def _buffers(self, rows: int) -> _Buffers:
        shapes = [layer.weights.shape for layer in (*self._lstm, *self._outputs)]
        inputs = rows, max(2 * pairs for _, pairs, _, _ in shapes)
        outputs = rows, max(tiles * columns for tiles, _, columns, _ in shapes)
        return _Buffers(
            levels=np.empty(inputs, np.int16),
            sizes=np.empty(rows, float32),
            sources=np.empty(rows, np.int64),
            sums=np.empty(outputs, np.int32),
            states=np.empty(inputs, np.int16),
            hidden=np.empty(inputs, np.int16),
            recurrent=np.empty(outputs, np.int32),
            cells=np.empty(inputs, float32),
            values=np.empty((rows, max(inputs[1], outputs[1])), float32),
        )


@kernel
def _score_groups(
    groups: Any,
    vectors: Any,
    spellings: Any,
    embeddings: Any,
    words: Any,
    starts: Any,
    lstm: Any,
    outputs: Any,
    bands: Any,
    buffers: Any,
    tags: Any,
    heads: Any,
    head_starts: Any,
) -> None:
    """Score each group, which is given as its first sentence and the one after its last."""
    tagger, arcs, biaffine = outputs
    for group in range(len(groups)):
        first, last = groups[group, 0], groups[group, 1]
        own_starts, offset = starts[first : last + 1], starts[first]
        count = starts[last] - offset
        rows = _embed(words[offset : offset + count], vectors, spellings, embeddings, buffers)
        for layer in range(0, len(lstm), 4):
            for direction in range(2):
                feed, recur = lstm[layer + 2 * direction], lstm[layer + 2 * direction + 1]
                multiply(buffers.levels, rows, feed.weights, buffers.sums)
                _recur(feed, recur, direction, own_starts, buffers)
            rows = count
            for word in range(count):
                buffers.sources[word], buffers.sizes[word] = word, 1
                for i in range(buffers.levels.shape[1]):
                    buffers.levels[word, i] = buffers.states[word, i]
        _apply(tagger, count, buffers, tags[offset:])
        for word in range(offset, offset + count):
            _log_softmax(tags[word])
        _score_heads(arcs, biaffine, bands, own_starts, buffers, heads[head_starts[first] :])


@subroutine
def _embed(words: Any, vectors: Any, spellings: Any, embeddings: Any, buffers: Any) -> int:
    """Make a row of inputs for each distinct word, and return how many there are."""
    width, rows = vectors.shape[1], 0
    values = buffers.values[0][: width + embeddings.shape[1]]
    spelt = values[width:]
    for position in range(len(words)):
        word, earlier = words[position], 0
        while words[earlier] != word:
            earlier += 1
        if earlier < position:
            buffers.sources[position] = buffers.sources[earlier]
            continue
        for i in range(width):
            values[i] = vectors[word, i]
        for i in range(len(spelt)):
            spelt[i] = 0
        for feature in range(spellings.shape[1]):
            row = spellings[word, feature]
            for i in range(len(spelt)):
                spelt[i] += embeddings[row, i]
        buffers.sizes[rows] = _quantise(values, buffers.levels[rows])
        buffers.sources[position] = rows
        rows += 1
    return rows


@subroutine
def _recur(feed: Any, recur: Any, direction: int, starts: Any, buffers: Any) -> None:
    """Run one direction of an LSTM layer, whose inputs' products are in the buffers' sums."""
    width, active = len(recur.bias) // 4, len(starts) - 1
    hidden, cells, gates = buffers.hidden, buffers.cells, buffers.values[0]
    sums, recurrent = buffers.sums, buffers.recurrent
    feed_scales, feed_bias, scales, bias = feed.scales, feed.bias, recur.scales, recur.bias
    admit, forget, news, emit = gates, gates[width:], gates[2 * width :], gates[3 * width :]
    for sentence in range(active):
        for i in range(width):
            cells[sentence, i] = 0
        for i in range(4 * width):
            recurrent[sentence, i] = 0
    for step in range(starts[1] - starts[0]):
        while starts[active] - starts[active - 1] <= step:
            active -= 1
        if step:
            multiply(hidden, active, recur.weights, recurrent)
        for sentence in range(active):
            word = starts[sentence + 1] - 1 - step if direction else starts[sentence] + step
            source = buffers.sources[word - starts[0]]
            size = buffers.sizes[source]
            for i in range(4 * width):
                fed = float32(sums[source, i]) * feed_scales[i] * size + feed_bias[i]
                gates[i] = fed + float32(recurrent[sentence, i]) * scales[i] + bias[i]
            for i in range(width):
                kept = _sigmoid(forget[i]) * cells[sentence, i]
                cells[sentence, i] = kept + _sigmoid(admit[i]) * _tanh(news[i])
            for i in range(width):
                output = _sigmoid(emit[i]) * _tanh(cells[sentence, i])
                hidden[sentence, i] = np.int32(np.rint(output * float32(LEVELS)))
            states = buffers.states[word - starts[0]][direction * width :]
            for i in range(width):
                states[i] = hidden[sentence, i]


@subroutine
def _score_heads(arcs: Any, biaffine: Any, bands: Any, starts: Any, buffers: Any, out: Any) -> None:
    """Write the log-probability of each word's every head, from the last layer's states."""
    count, width = starts[-1] - starts[0], len(arcs.bias) // 2
    values, as_heads = buffers.values, buffers.cells
    _apply(arcs, count, buffers, values)
    for word in range(count):
        row = values[word]
        for i in range(2 * width):
            row[i] = _elu(row[i])
        as_head = row[width:]
        for i in range(width):
            as_heads[word, i] = as_head[i]
        buffers.sizes[word] = _quantise(row[:width], buffers.levels[word])
    _apply(biaffine, count, buffers, values)
    written = 0
    for sentence in range(len(starts) - 1):
        first, length = starts[sentence] - starts[0], starts[sentence + 1] - starts[sentence]
        for word in range(length):
            scores = out[written : written + length + 1]
            written += length + 1
            for i in range(length + 1):
                scores[i] = FORBIDDEN
            for head in range(word):
                score = values[first + word, width + bands[word - head]]
                for i in range(width):
                    score += values[first + word, i] * as_heads[first + head, i]
                scores[1 + head] = score
            _log_softmax(scores[: word + 1])


@subroutine
def _apply(layer: Any, count: int, buffers: Any, out: Any) -> None:
    """Apply a linear layer to the first `count` rows of the buffers' levels."""
    sums, scales, bias = buffers.sums, layer.scales, layer.bias
    multiply(buffers.levels, count, layer.weights, sums)
    for row in range(count):
        size = buffers.sizes[row]
        for i in range(len(bias)):
            out[row, i] = float32(sums[row, i]) * scales[i] * size + bias[i]


@subroutine
def _quantise(values: Any, levels: Any) -> Any:
    """Round a row to levels, and return the value that the highest level stands for."""
    size = float32(1e-20)
    for i in range(len(values)):
        size = abs(values[i]) if abs(values[i]) > size else size
    scale = float32(LEVELS) / size
    for i in range(len(values)):
        levels[i] = np.int32(np.rint(values[i] * scale))
    return size


@subroutine
def _log_softmax(logits: Any) -> None:
    best, total = logits[0], float32(0)
    for i in range(len(logits)):
        best = logits[i] if logits[i] > best else best
    for i in range(len(logits)):
        if logits[i] > best - float32(_NEGLIGIBLE):
            total += np.exp(logits[i] - best)
    shift = best + np.log(total)
    for i in range(len(logits)):
        logits[i] -= shift


@subroutine
def _tanh(x: Any) -> Any:
    """Return Lambert's continued fraction, which is within 1e-4 and, unlike libm's, vectorises."""
    limit = float32(4.97)
    x = limit if x > limit else -limit if x < -limit else x
    y = x * x
    above = float32(135135) + y * (float32(17325) + y * (float32(378) + y))
    return (
        x * above / (float32(135135) + y * (float32(62370) + y * (float32(3150) + y * float32(28))))
    )


@subroutine
def _sigmoid(x: Any) -> Any:
    return float32(0.5) + float32(0.5) * _tanh(float32(0.5) * x)


@subroutine
def _elu(x: Any) -> Any:
    half = _tanh(float32(-0.5) * abs(x))
    return x if x > 0 else (half + half) / (float32(1) - half)
