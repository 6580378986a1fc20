"""Machine operations that Numba has no word for. LLVM supplies each of them on every processor."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def _integer_operation(build: Callable[..., Any]) -> Callable[..., int]:
    """An intrinsic from int64s to an int64, given a function that writes its LLVM code."""

    def declare(typing_context: Any, *arguments: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return build(builder, *(builder.extract_value(values[0], i) for i in range(len(arguments))))

        return types.int64(types.StarArgTuple([types.int64] * len(arguments))), generate

    operation: Callable[..., int] = intrinsic(declare)
    return operation


def _prefetch(builder: Any, address: Any) -> Any:
    pointer_type = ir.IntType(8).as_pointer()
    function_type = ir.FunctionType(ir.VoidType(), [pointer_type, _INT32, _INT32, _INT32])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=function_type)
    read, keep_in_every_cache, data = _INT32(0), _INT32(3), _INT32(1)
    builder.call(function, [builder.inttoptr(address, pointer_type), read, keep_in_every_cache, data])
    return address


def _load_shared(builder: Any, address: Any) -> Any:
    return builder.load_atomic(builder.inttoptr(address, _INT64.as_pointer()), "monotonic", 8, typ=_INT64)


def _store_shared(builder: Any, address: Any, value: Any) -> Any:
    builder.store_atomic(value, builder.inttoptr(address, _INT64.as_pointer()), "monotonic", 8)
    return value


def _call_address(builder: Any, address: Any, *arguments: Any) -> Any:
    function_type = ir.FunctionType(_INT64, [_INT64] * len(arguments))
    return builder.call(builder.inttoptr(address, function_type.as_pointer()), arguments)


def _natural(builder: Any, number: Any) -> Any:
    return builder.and_(number, _INT64(0xFFFFFFFF))


popcount = _integer_operation(lambda builder, bits: builder.ctpop(bits))
# The argument of these two must not be zero.
trailing_zeros = _integer_operation(lambda builder, bits: builder.cttz(bits, ir.IntType(1)(1)))
leading_zeros = _integer_operation(lambda builder, bits: builder.ctlz(bits, ir.IntType(1)(1)))
reverse_bits = _integer_operation(lambda builder, bits: builder.bitreverse(bits))
# `>>` copies the sign bit; this shifts in zeros.
shift_right = _integer_operation(lambda builder, bits, count: builder.lshr(bits, count))
# The same small number, now known not to be negative. Numba tests every other index for that.
natural = _integer_operation(_natural)
prefetch = _integer_operation(_prefetch)
# A whole aligned word that other threads write too: never torn, and never hoisted out of a loop.
load_shared = _integer_operation(_load_shared)
store_shared = _integer_operation(_store_shared)
# Call the C function at an address, with the remaining arguments.
call_address = _integer_operation(_call_address)


def _declare_pointer(typing_context: Any, address: Any, element: Any) -> Any:
    """`pointer(address, np.uint8)[i]` reaches raw memory, with no check and no negative indices."""
    pointer_type = types.CPointer(element.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(pointer_type))

    return pointer_type(types.int64, element), generate


pointer: Callable[[int, Any], Any] = intrinsic(_declare_pointer)


def _declare_record(typing_context: Any, address: Any, layout: Any) -> Any:
    """`record_at(address, dtype)` is the element of a structured array that lies there."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(layout.dtype))

    return layout.dtype(types.int64, layout), generate


record_at: Callable[[int, Any], Any] = intrinsic(_declare_record)
