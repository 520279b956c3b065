"""The commonest operations as one kernel, which reads and writes the CPU's buffers in place.

Through torch, each would copy its operands and its result, and cost several calls.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.graph import Indices
from ccgcomp.compiler.operations import Operation
from ccgcomp.support.kernels import jit

Buffer = NDArray[np.float32]

_ADD, _SUBTRACT, _MULTIPLY, _UNIT = range(4)
_CODES = {"add": _ADD, "subtract": _SUBTRACT, "multiply": _MULTIPLY, "unit": _UNIT}


def run_fused(
    operation: Operation, buffers: Mapping[int, Buffer], slot: int, size: int, operands: Indices
) -> bool:
    """Run a batch if the kernel has its operation, and tell whether it did.

    `operands` starts with the slots of each node's first operand, and then those of its second.
    """
    name, width, _, inputs = operation
    code = _CODES.get(name)
    if code is None or (code != _MULTIPLY and min(inputs) != width):
        return False
    first, second = operands, operands[size:] if code != _UNIT else operands
    left, right = buffers[inputs[0]], buffers[inputs[-1]]
    if inputs[0] < width:  # a scalar factor goes second
        left, right, first, second = right, left, second, first
    _run(code, buffers[width][slot : slot + size], left, first, right, second)
    return True


@partial(jit, fastmath={"reassoc"})
def _run(
    code: int, results: Buffer, left: Buffer, first: Indices, right: Buffer, second: Indices
) -> None:
    width = results.shape[1]
    for node in range(len(results)):
        result, a, b = results[node], left[first[node]], right[second[node]]
        if code == _ADD:
            for i in range(width):
                result[i] = a[i] + b[i]
        elif code == _SUBTRACT:
            for i in range(width):
                result[i] = a[i] - b[i]
        elif code == _UNIT:
            total = 0.0  # in float64, where no square of a float32 overflows or vanishes
            for i in range(width):
                total += np.float64(a[i]) * a[i]
            scale = 1 / np.sqrt(total) if total else 0.0
            for i in range(width):
                result[i] = a[i] * scale
        elif len(b) < width:
            factor = b[0]
            for i in range(width):
                result[i] = a[i] * factor
        else:
            for i in range(width):
                result[i] = a[i] * b[i]
