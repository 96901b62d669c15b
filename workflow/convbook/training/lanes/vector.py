"""A vector of numbers that the processor treats as one. Its lanes hold neighbouring channels.

Vectors have +, * and comparisons. Each function here is one instruction where the processor has
it, and LLVM splits it up where it has not, so the code is right on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from convbook.training.lanes.compiled import intrinsic

_, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()  # that Numba compiles for
LANES = 16 if "+avx512f" in _FEATURES else 8  # as many as one register holds

_NUMBERS = ir.VectorType(ir.FloatType(), LANES)
_TRUTHS = ir.VectorType(ir.IntType(1), LANES)


class Lanes(types.Type):
    pass


vector = Lanes("vector")
mask = Lanes("mask")  # a truth for each lane


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _NUMBERS if kind == vector else _TRUTHS)


def _operator(symbol: Callable, result: Lanes, emit: Callable) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if a == b == vector else None)
    lower_builtin(symbol, Lanes, Lanes)(lambda _, llvm, __, values: emit(llvm, *values))


# "contract" lets a product and a sum become one instruction.
_operator(operator.add, vector, lambda llvm, a, b: llvm.fadd(a, b, flags=["contract"]))
_operator(operator.mul, vector, lambda llvm, a, b: llvm.fmul(a, b, flags=["contract"]))
_operator(operator.gt, mask, lambda llvm, a, b: llvm.fcmp_ordered(">", a, b))
_operator(operator.eq, mask, lambda llvm, a, b: llvm.fcmp_ordered("==", a, b))


def _address(context: Any, llvm: Any, signature: Any, values: Any, kind: ir.Type) -> Any:
    """Of array[at], where those are the first two arguments. There is no check of bounds."""
    array, at, *_ = values
    data = context.make_array(signature.args[0])(context, llvm, array).data
    return llvm.bitcast(llvm.gep(data, [at], inbounds=True), kind.as_pointer())


def _in_every_lane(llvm: Any, number: Any) -> Any:
    first = llvm.insert_element(_NUMBERS(ir.Undefined), number, ir.IntType(32)(0))
    return llvm.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """array[at : at + LANES]"""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        return llvm.load(_address(context, llvm, signature, values, _NUMBERS), align=4)

    return vector(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, value: Any) -> Any:
    """array[at : at + LANES] = value"""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> None:
        llvm.store(values[2], _address(context, llvm, signature, values, _NUMBERS), align=4)

    return types.none(array, types.intp, vector), emit


@intrinsic
def add_to(_: Any, array: Any, at: Any, value: Any) -> Any:
    """array[at : at + LANES] += value"""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> None:
        address = _address(context, llvm, signature, values, _NUMBERS)
        total = llvm.fadd(llvm.load(address, align=4), values[2], flags=["contract"])
        llvm.store(total, address, align=4)

    return types.none(array, types.intp, vector), emit


@intrinsic
def spread(_: Any, array: Any, at: Any) -> Any:
    """array[at] in every lane"""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        address = _address(context, llvm, signature, values, ir.FloatType())
        return _in_every_lane(llvm, llvm.load(address))

    return vector(array, types.intp), emit


@intrinsic
def zeros(_: Any) -> Any:
    return vector(), lambda *_: _NUMBERS(None)


@intrinsic
def where(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    return vector(mask, vector, vector), lambda _, llvm, __, values: llvm.select(*values)


def _call(llvm: Any, name: str, result: ir.Type, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return llvm.call(cgutils.get_or_insert_function(llvm.module, kind, name), arguments, **options)


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(llvm, name, ir.FloatType(), ir.FloatType()(0), *values, fastmath=["reassoc"])

    return types.float32(vector), emit


@intrinsic
def nonzero_bits(_: Any, value: Any) -> Any:
    """A number whose bit n is set if lane n is not zero."""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        truths = llvm.fcmp_unordered("!=", *values, _NUMBERS(None))
        return llvm.zext(llvm.bitcast(truths, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(vector), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return bits(bits), lambda _, llvm, __, values: llvm.cttz(*values, ir.IntType(1)(1))


@intrinsic(prefer_literal=True)
def registers(_: Any, count: Any) -> Any:
    """An array for a constant count of vectors. LLVM keeps so small a one out of memory."""
    kind = types.Array(types.float32, 1, "C")

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(kind)(context, llvm)
        room = cgutils.alloca_once(llvm, ir.ArrayType(_NUMBERS, count.literal_value))
        array.data = llvm.bitcast(room, array.data.type)
        return array._getvalue()

    return kind(count), emit
