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
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 128

_INT = ir.IntType(32)


def rows(count: int, width: int) -> np.ndarray:
    """An uninitialised array of vectors that starts on a cache line."""
    dtype = np.dtype([("lane", np.int32, (width,))])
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


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, index = signature.args[:2]
    data = context.make_array(array)(context, builder, args[0]).data
    first = builder.bitcast(data, _INT.as_pointer())
    width = array.dtype.size // 4
    row = context.cast(builder, args[1], index, types.intp)
    offset = builder.mul(row, context.get_constant(types.intp, width))
    return builder.bitcast(builder.gep(first, [offset]), ir.VectorType(_INT, width).as_pointer())


def _vectors(context: Any, builder: Any, kinds: Any, values: Any, width: int) -> list[Any]:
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
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _Lanes(array.dtype.size // 4)(array, index), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        [vector] = _vectors(context, builder, [value], args[2:], array.dtype.size // 4)
        builder.store(vector, _address(context, builder, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(array, index, value), emit


@intrinsic
def any_above(typing: Any, a: Any, b: Any) -> Any:
    """Whether a > b in any lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.icmp_signed(">", *_vectors(context, builder, (a, b), args, a.width))
        mask = ir.IntType(a.width)
        return builder.icmp_unsigned("!=", builder.bitcast(above, mask), mask(0))

    return types.boolean(a, b), emit


@intrinsic
def if_above(typing: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes where a > b, and `no` in the others."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = _vectors(context, builder, signature.args, args, a.width)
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
        return instruction(builder, *_vectors(context, builder, signature.args, args, width))

    return emit


def _define(symbol: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    type_callable(symbol)(lambda context: lambda a, b: a if isinstance(a, _Lanes) else None)
    for right in (_Lanes, types.Integer):
        lower_builtin(symbol, _Lanes, right)(_lanewise(instruction))


_define(operator.add, ir.IRBuilder.add)
_define(operator.iadd, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
