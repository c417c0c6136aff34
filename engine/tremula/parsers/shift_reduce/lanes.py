"""Vectors of 32-bit integers as values in kernels: one lane for each sample.

An array of `rows(count, width)` holds such vectors. `load` takes one into registers, the operators
act on every lane at once, and `array[i].lane[k]` reaches a single number. LLVM maps the vectors to
whatever the processor has, so these loops never depend on its vectoriser. At width 1 the same
kernel compiles to plain scalar code.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 128

_INT = ir.IntType(32)


def rows(count: int, width: int, kind: type = np.int32) -> np.ndarray:
    """An uninitialised array of vectors that starts on a cache line.

    Rows of int16 take half the memory traffic; `load` widens them, and `store` does not take them.
    """
    dtype = np.dtype([("lane", kind, (width,))])
    memory = np.empty(count * dtype.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + count * dtype.itemsize].view(dtype)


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
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        [vector] = as_vectors(context, builder, [value], args[2:], array.dtype.size // 4)
        builder.store(vector, address(context, builder, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(array, index, value), emit


@intrinsic
def above(typing: Any, a: Any, b: Any) -> Any:
    """The lanes where a > b, as 64 bits: lane k sets bit k mod 64. So 0 if there are none."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.icmp_signed(">", *as_vectors(context, builder, (a, b), args, a.width))
        bits = builder.zext(builder.bitcast(lanes, ir.IntType(a.width)), ir.IntType(LANES))
        return builder.trunc(builder.or_(bits, builder.lshr(bits, bits.type(64))), ir.IntType(64))

    return types.int64(a, b), emit


@intrinsic
def if_above(typing: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes where a > b, and `no` in the others."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = as_vectors(context, builder, signature.args, args, a.width)
        return builder.select(builder.icmp_signed(">", *vectors[:2]), *vectors[2:])

    return a(a, b, yes, no), emit


@intrinsic
def maximum(typing: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(lambda code, a, b: code.select(code.icmp_signed(">", a, b), a, b))


@intrinsic
def minimum(typing: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lanewise(lambda code, a, b: code.select(code.icmp_signed("<", a, b), a, b))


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
