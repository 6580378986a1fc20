"""Vectors of numbers as values in kernels, with arithmetic and bitwise operators that work lane by lane.

They are plain LLVM vectors of any length, which the compiler cuts to fit the processor's registers: AVX-512,
AVX2, SSE or NEON. Lengths must be constants. A number beside a vector stands for itself in every lane.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vector: TypeAlias = Any


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, length: int) -> None:
        self.element, self.length = element, length
        self.is_float = isinstance(element, types.Float)
        super().__init__(name=f"vector({element}, {length})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.length))


def _operation(declare: Callable[..., Any]) -> Callable[..., Any]:
    operation: Callable[..., Any] = intrinsic(prefer_literal=True)(declare)
    return operation


def _shuffle(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    picked = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(picked))(picked))


def _spread(context: Any, builder: Any, value: Any, given: Any, wanted: VectorType) -> Any:
    if isinstance(given, VectorType):
        return value
    single = ir.VectorType(context.get_value_type(wanted.element), 1)(ir.Undefined)
    number = context.cast(builder, value, given, wanted.element)
    return _shuffle(builder, builder.insert_element(single, number, ir.IntType(32)(0)), [0] * wanted.length)


def _address(context: Any, builder: Any, array_type: Any, array: Any, start: Any, vector: VectorType) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), context.get_value_type(vector).as_pointer())


@_operation
def load(typing_context: Any, array: Any, start: Any, length: Any) -> Any:
    """`length` elements of a contiguous array from `start`, counted through all its dimensions."""
    vector = VectorType(array.dtype, length.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, values[0], values[1], vector)
        return builder.load(address, align=1, typ=context.get_value_type(vector))

    return vector(array, types.int64, length), generate


@_operation
def store(typing_context: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, values[0], values[1], vector), align=1)
        return context.get_dummy_value()

    return (types.none(array, types.int64, vector), generate) if array.dtype == vector.element else None


@_operation
def zeros(typing_context: Any, element: Any, length: Any) -> Any:
    vector = VectorType(element.dtype, length.literal_value)
    return vector(element, length), lambda context, builder, *_: context.get_value_type(vector)(None)


@_operation
def convert(typing_context: Any, vector: Any, element: Any) -> Any:
    """Integers as wider integers or as floats."""
    result = VectorType(element.dtype, vector.length)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return (builder.sitofp if result.is_float else builder.sext)(
            values[0], context.get_value_type(result)
        )

    return result(vector, element), generate


@_operation
def part(typing_context: Any, vector: Any, start: Any, length: Any) -> Any:
    picked = range(start.literal_value, start.literal_value + length.literal_value)
    result = VectorType(vector.element, len(picked))
    return result(vector, start, length), lambda _, builder, __, values: _shuffle(builder, values[0], picked)


@_operation
def tile(typing_context: Any, vector: Any, times: Any) -> Any:
    picked = list(range(vector.length)) * times.literal_value
    result = VectorType(vector.element, len(picked))
    return result(vector, times), lambda _, builder, __, values: _shuffle(builder, values[0], picked)


@_operation
def add_pairs(typing_context: Any, vector: Any) -> Any:
    """The sums of neighbouring integers. After a widening product this becomes one multiply-add."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.add(*(_shuffle(builder, values[0], range(n, vector.length, 2)) for n in (0, 1)))

    return VectorType(vector.element, vector.length // 2)(vector), generate


@_operation
def total(typing_context: Any, vector: Any) -> Any:
    """The sum of a power of two of numbers, in an order that is the same on every processor."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, half = values[0], vector.length // 2
        add = builder.fadd if vector.is_float else builder.add
        while half:
            sums = add(*(_shuffle(builder, sums, range(n, n + half)) for n in (0, half)))
            half //= 2
        return builder.extract_element(sums, ir.IntType(32)(0))

    return vector.element(vector), generate


@_operation
def largest(typing_context: Any, vector: Any) -> Any:
    """The largest of the integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.smax.v{vector.length}i{vector.element.bitwidth}"
        function_type = ir.FunctionType(values[0].type.element, [values[0].type])
        best = builder.call(builder.module.declare_intrinsic(name, fnty=function_type), values)
        return context.cast(builder, best, vector.element, types.int64)

    return types.int64(vector), generate


@_operation
def lane_bits(typing_context: Any, vector: Any) -> Any:
    """A bit for each of up to 64 integers, set where it is not zero."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.icmp_signed("!=", values[0], values[0].type(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.length)), ir.IntType(64))

    return types.int64(vector), generate


class _LaneByLane(NamedTuple):
    """An operation on a vector and another or a number, given the functions that write its LLVM code."""

    for_integers: Any
    for_floats: Any = None

    def result_type(self, vector: Any, other: Any) -> Any:
        fits = isinstance(vector, VectorType) and (other == vector or isinstance(other, types.Number))
        return vector if fits and self._build(vector) else None

    def generate(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, other = signature.args
        return self._build(vector)(builder, values[0], _spread(context, builder, values[1], other, vector))

    def as_function(self) -> Callable[..., Any]:
        def declare(typing_context: Any, vector: Any, other: Any) -> Any:
            return (vector(vector, other), self.generate) if self.result_type(vector, other) else None

        return _operation(declare)

    def as_operator(self, name: str) -> None:
        for symbol in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
            type_callable(symbol)(lambda context: self.result_type)
            lower_builtin(symbol, VectorType, types.Any)(self.generate)

    def _build(self, vector: VectorType) -> Any:
        return self.for_floats if vector.is_float else self.for_integers


def _choice(comparison: str) -> Callable[..., Any]:
    def build(compare: Callable[..., Any]) -> Callable[..., Any]:
        return lambda builder, a, b: builder.select(compare(builder, comparison, a, b), a, b)

    return _LaneByLane(build(ir.IRBuilder.icmp_signed), build(ir.IRBuilder.fcmp_ordered)).as_function()


minimum = _choice("<")
maximum = _choice(">")
# Shifts in zeros, so it reads each lane as unsigned.
shift_down = _LaneByLane(ir.IRBuilder.lshr).as_function()
# All ones where the first integer is the greater, and zero elsewhere.
above = _LaneByLane(lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), a.type)).as_function()
# 1.0 where the floats are equal, and 0.0 elsewhere.
equal = _LaneByLane(
    None, lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("==", a, b), a.type)
).as_function()

_LaneByLane(ir.IRBuilder.add, ir.IRBuilder.fadd).as_operator("add")
_LaneByLane(ir.IRBuilder.sub, ir.IRBuilder.fsub).as_operator("sub")
_LaneByLane(ir.IRBuilder.mul, ir.IRBuilder.fmul).as_operator("mul")
_LaneByLane(ir.IRBuilder.and_).as_operator("and")
_LaneByLane(ir.IRBuilder.or_).as_operator("or")
_LaneByLane(ir.IRBuilder.xor).as_operator("xor")
_LaneByLane(ir.IRBuilder.shl).as_operator("lshift")
