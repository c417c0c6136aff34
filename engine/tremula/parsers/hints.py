"""Hints to the processor, for kernels. None changes a result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def prefetch(typing: Any, array: Any, index: Any, offset: Any) -> Any:
    """Start to bring into the cache what lies `offset` bytes into an item, or past the array.

    Processors drop such requests when some dozens are waiting, so they must come at an even pace.
    """

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, code, args[0]).data
        item = code.gep(data, [context.cast(code, args[1], index, types.intp)])
        byte = code.gep(code.bitcast(item, cgutils.voidptr_t), [args[2]])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(code.module, kind, "llvm.prefetch.p0")
        to_read, to_keep, is_data = word(0), word(3), word(1)
        code.call(call, [byte, to_read, to_keep, is_data])
        return context.get_dummy_value()

    return types.none(array, index, types.intp), emit


@intrinsic
def either(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, for a toss-up: the compiler will not make a branch of it."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        chosen = code.select(*args)
        chosen.set_metadata("unpredictable", code.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit
