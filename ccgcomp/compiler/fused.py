"""The commonest operations as kernels, which read and write the CPU's buffers in place.

Through numpy or torch, each would copy its operands and its result, and cost several calls.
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
    buffers: Mapping[int, Buffer],
    matrices: Mapping[str, Buffer],
    operation: Operation,
    slot: int,
    size: int,
    operands: Indices,
) -> bool:
    """Run a batch if a kernel has its operation, and tell whether it did.

    `matrices` has the tables that hold a float32 matrix for each word. `operands` starts with the
    slots of each node's first operand, and then those of its second.
    """
    name, width, detail, inputs = operation
    if name == "table" and detail in matrices and matrices[detail].shape[1:] == (width, *inputs):
        results = buffers[width][slot : slot + size]
        _apply_matrices(results, matrices[detail], buffers[inputs[0]], operands)
        return True
    code = _CODES.get(name)
    if code is None or (code != _MULTIPLY and min(inputs) != width):
        return False
    first, second = operands, operands[size:] if code != _UNIT else operands
    left, right = buffers[inputs[0]], buffers[inputs[-1]]
    if inputs[0] < width:  # a scalar factor goes second
        left, right, first, second = right, left, second, first
    _run(code, buffers[width][slot : slot + size], left, first, right, second)
    return True


@partial(jit, fastmath={"reassoc", "contract"})
def _apply_matrices(results: Buffer, matrices: Buffer, vectors: Buffer, indices: Indices) -> None:
    """Multiply a matrix by a vector for each result, with no copy of the matrix.

    `indices` starts with the row of each result's matrix, and then the slots of their vectors.
    """
    for node in range(len(results)):
        matrix, vector = matrices[indices[node]], vectors[indices[len(results) + node]]
        for row in range(len(matrix)):
            total = np.float32(0)
            for i in range(len(vector)):
                total += matrix[row, i] * vector[i]
            results[node, row] = total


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
