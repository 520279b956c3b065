"""Matrix products in 16-bit integers.

They are twice as fast as in float32. Their sums are exact, so a row's result is the same whatever
rows are multiplied with it.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from ccgcomp.support.kernels import subroutine

LEVELS = 4095
"""The integer that stands for an input of 1. No input may be larger."""

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
_LANES = 16 if "+avx512bw" in _FEATURES else 8  # 32-bit sums in a register
_TILE_COLUMNS = 2 * _LANES
_TILE_ROWS = 4

_INT32 = ir.IntType(32)
_SUMS = ir.VectorType(_INT32, _LANES)
_PAIRS = ir.VectorType(ir.IntType(16), 2 * _LANES)


class Linear(NamedTuple):
    """A linear layer, whose outputs are `scales * sums + bias` for the sums of `multiply`."""

    weights: NDArray[np.int16]
    """(tiles of outputs, pairs of inputs, outputs of a tile, 2), padded with zeros."""
    scales: NDArray[np.float32]
    bias: NDArray[np.float32]


def quantised(weights: NDArray[np.float32], bias: NDArray[np.float32]) -> Linear:
    """Round weights, (outputs, inputs), as finely as is possible with no sum overflowing."""
    outputs, inputs = weights.shape
    sizes = np.abs(weights)
    steps = np.maximum(sizes.max(1) / (2**15 - 1), sizes.sum(1) / (2**31 // LEVELS - inputs))
    steps = np.maximum(steps, np.float32(1e-20))
    levels = np.rint(weights / steps[:, None]).astype(np.int16)
    levels = np.pad(levels, ((0, -outputs % _TILE_COLUMNS), (0, inputs % 2)))
    tiles = levels.reshape(-1, _TILE_COLUMNS, levels.shape[1] // 2, 2).transpose(0, 2, 1, 3)
    return Linear(np.ascontiguousarray(tiles), steps / LEVELS, np.array(bias, np.float32))


def _pair_sums(builder: Any, left: Any, right: Any) -> Any:
    """Emit code that multiplies two registers lane by lane, and adds neighbouring products."""
    if "+avx2" in _FEATURES:
        signature = ir.FunctionType(_SUMS, [_PAIRS, _PAIRS])
        name = "llvm.x86.avx512.pmaddw.d.512" if _LANES == 16 else "llvm.x86.avx2.pmadd.wd"
        instruction = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.call(instruction, [left, right])
    wide = ir.VectorType(_INT32, 2 * _LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (_SUMS(list(range(first, 2 * _LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, m) for m in (even, odd)))


def _tile_product(height: int) -> Any:
    """Make the step that works out one tile for `height` rows, with its sums held in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, weights, sums = (
            (kind, context.make_array(kind)(context, builder, value))
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        first_row, tile = arguments[3:]
        index = tile.type

        def address(array: Any, element: Any, *indices: Any) -> Any:
            kind, value = array
            padded = [*indices, *[index(0)] * (kind.ndim - len(indices))]
            pointer = cgutils.get_item_pointer(context, builder, kind, value, padded)
            return builder.bitcast(pointer, element.as_pointer())

        def load(pointer: Any, offset: Any) -> Any:
            return builder.load(builder.gep(pointer, [offset]), align=2)

        rows = [builder.add(first_row, index(row)) for row in range(height)]
        lanes = range(0, _TILE_COLUMNS, _LANES)
        totals = [[cgutils.alloca_once_value(builder, _SUMS(None)) for _ in lanes] for _ in rows]
        pairs = [address(inputs, _INT32, row) for row in rows]
        registers = address(weights, _PAIRS, tile)
        with cgutils.for_range(builder, builder.extract_value(weights[1].shape, 1)) as loop:
            first = builder.mul(loop.index, index(len(lanes)))
            columns = [load(registers, builder.add(first, index(n))) for n in range(len(lanes))]
            for row_pairs, row_totals in zip(pairs, totals, strict=True):
                pair = load(row_pairs, loop.index)
                one = builder.insert_element(_SUMS(None), pair, _INT32(0))
                repeated = builder.bitcast(builder.shuffle_vector(one, one, _SUMS(None)), _PAIRS)
                for column, total in zip(columns, row_totals, strict=True):
                    products = _pair_sums(builder, repeated, column)
                    builder.store(builder.add(builder.load(total), products), total)
        first_column = builder.mul(tile, index(_TILE_COLUMNS))
        for row, row_totals in zip(rows, totals, strict=True):
            for lane, total in zip(lanes, row_totals, strict=True):
                target = address(sums, _SUMS, row, builder.add(first_column, index(lane)))
                builder.store(builder.load(total), target, align=4)

    def typed(_: Any, inputs: Any, weights: Any, sums: Any, row: Any, tile: Any) -> Any:
        return types.void(inputs, weights, sums, types.intp, types.intp), emit

    return intrinsic(typed)


_several_rows, _one_row = _tile_product(_TILE_ROWS), _tile_product(1)


@subroutine
def multiply(inputs: Any, count: int, weights: Any, sums: Any) -> None:
    """Multiply the first `count` rows of `inputs` by a layer's weights, into `sums`.

    Both arrays must be as wide as the padded weights, or wider.
    """
    whole = count - count % _TILE_ROWS
    for tile in range(len(weights)):
        for row in range(0, whole, _TILE_ROWS):
            _several_rows(inputs, weights, sums, row, tile)
        for row in range(whole, count):
            _one_row(inputs, weights, sums, row, tile)
