"""Vectors of 32-bit integers as values in kernels: one lane for each sample.

An array of `rows(count, width)` holds such vectors. `load` takes one into registers, the operators
act on every lane at once, and `array[i].lane[k]` reaches a single number. LLVM maps the vectors to
whatever the processor has, so these loops never depend on its vectoriser.
"""

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

BLOCK = 16
"""The samples to a vector. Their 32-bit scores fill one cache line."""

BLOCKS = 8
LANES = BLOCK * BLOCKS
"""The most samples in one search."""

_INT = ir.IntType(32)


def rows(count: int, width: int, kind: type = np.int32) -> np.ndarray:
    """An uninitialised array of vectors that starts on a cache line.

    Rows of int16 take half the memory traffic; `load` widens them, and `store` cuts them.
    """
    dtype = _row_type(width, kind)
    memory = np.empty(count * dtype.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + count * dtype.itemsize].view(dtype)


@cache  # numba looks up the arrays' types at each call, and is slow where two are only equal.
def _row_type(width: int, kind: type) -> np.dtype:
    return np.dtype([("lane", kind, (width,))])


class _Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes({width})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(_INT, lanes.width))


def address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """For an intrinsic whose first arguments are an array and an index: that row's address."""
    array, index = signature.args[:2]
    table = context.make_array(array)(context, builder, args[0])
    lanes = array.dtype.typeof("lane")
    number = ir.IntType(lanes.dtype.bitwidth)
    row = context.cast(builder, args[1], index, types.intp)
    if context.enable_boundscheck:  # As under `make bounds`. numba checks only its own indexing.
        cgutils.do_boundscheck(context, builder, row, table.nitems)
    offset = builder.mul(row, context.get_constant(types.intp, lanes.nitems))
    first = builder.gep(builder.bitcast(table.data, number.as_pointer()), [offset])
    return builder.bitcast(first, ir.VectorType(number, lanes.nitems).as_pointer())


def as_vectors(context: Any, builder: Any, kinds: Any, values: Any, width: int) -> list[Any]:
    """The values as vectors: a plain number is repeated in every lane."""
    vector = ir.VectorType(_INT, width)

    def repeat(kind: Any, value: Any) -> Any:
        number = context.cast(builder, value, kind, types.int32)
        first = builder.insert_element(vector(ir.Undefined), number, _INT(0))
        return builder.shuffle_vector(first, vector(ir.Undefined), vector(None))

    return [
        value if isinstance(kind, _Lanes) else repeat(kind, value)
        for kind, value in zip(kinds, values, strict=True)
    ]


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    lanes = array.dtype.typeof("lane")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = ir.VectorType(ir.IntType(lanes.dtype.bitwidth), lanes.nitems)
        vector = builder.load(address(context, builder, signature, args), align=2, typ=held)
        return builder.sext(vector, ir.VectorType(_INT, lanes.nitems))

    return _Lanes(lanes.nitems)(array, index), emit


@intrinsic
def load_block(typing: Any, array: Any, index: Any, lane: Any) -> Any:
    """A `BLOCK` of lanes from `lane` on, which count from one row on into those that follow."""
    lanes = array.dtype.typeof("lane")
    number = ir.IntType(lanes.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row = builder.bitcast(address(context, builder, signature, args), number.as_pointer())
        held = ir.VectorType(number, BLOCK)
        first = builder.bitcast(builder.gep(row, [args[2]]), held.as_pointer())
        return builder.sext(builder.load(first, align=2, typ=held), ir.VectorType(_INT, BLOCK))

    return _Lanes(BLOCK)(array, index, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = array.dtype.typeof("lane")
        [vector] = as_vectors(context, builder, [value], args[2:], lanes.nitems)
        cut = builder.trunc(vector, ir.VectorType(ir.IntType(lanes.dtype.bitwidth), lanes.nitems))
        builder.store(cut, address(context, builder, signature, args), align=2)
        return context.get_dummy_value()

    return types.none(array, index, value), emit


@intrinsic
def above(typing: Any, a: Any, b: Any) -> Any:
    """The lanes where a > b, as bits: lane k sets bit k. So 0 if there are none."""
    return types.int64(a, b), _lanewise(partial(_compared, ">"))


@intrinsic
def equal(typing: Any, a: Any, b: Any) -> Any:
    """The lanes where a == b, as bits."""
    return types.int64(a, b), _lanewise(partial(_compared, "=="))


@intrinsic
def if_above(typing: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes where a > b, and `no` in the others."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = as_vectors(context, builder, signature.args, args, a.width)
        return builder.select(builder.icmp_signed(">", *vectors[:2]), *vectors[2:])

    return a(a, b, yes, no), emit


@intrinsic
def maximum(typing: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(_greater)


@intrinsic
def ranked(typing: Any, ranks: Any, value: Any) -> Any:
    """`ranks` is a tuple that falls in each lane. Put `value` in its place, and drop the last."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        held, value = cgutils.unpack_tuple(code, args[0]), args[1]
        offered = [value, *(_lesser(code, rank, value) for rank in held[:-1])]
        return context.make_tuple(code, ranks, list(map(partial(_greater, code), held, offered)))

    return ranks(ranks, value), emit


def _compared(symbol: str, code: Any, a: Any, b: Any) -> Any:
    bits = code.bitcast(code.icmp_signed(symbol, a, b), ir.IntType(a.type.count))
    return code.zext(bits, ir.IntType(64))


def _greater(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.icmp_signed(">", a, b), a, b)


def _lesser(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.icmp_signed("<", a, b), a, b)


def _lanewise(instruction: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        width = signature.args[0].width
        return instruction(builder, *as_vectors(context, builder, signature.args, args, width))

    return emit


def _define(symbol: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    type_callable(symbol)(lambda context: lambda a, b: a if isinstance(a, _Lanes) else None)
    for right in (_Lanes, types.Integer):
        lower_builtin(symbol, _Lanes, right)(_lanewise(instruction))


_define(operator.add, ir.IRBuilder.add)
_define(operator.iadd, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
