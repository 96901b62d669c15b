"""Slices without Python's checks of their bounds, which are slow to compile and to run."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from convbook.training.lanes.compiled import intrinsic


def _view(context: Any, llvm: Any, kind: Any, array: Any, at: Any, length: Any) -> Any:
    view = context.make_array(kind)(context, llvm, array)
    view.data = llvm.gep(view.data, [at], inbounds=True)
    view.nitems = length
    view.shape = cgutils.pack_array(llvm, [length])
    return view._getvalue()


@intrinsic
def stretch(_: Any, array: Any, at: Any, length: Any) -> Any:
    """array[at : at + length]"""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        return _view(context, llvm, array, *values)

    return array(array, types.intp, types.intp), emit


@intrinsic
def part(_: Any, array: Any, span: Any, times: Any) -> Any:
    """array[start : start + size × times], where `span` is a record of start and size."""

    def emit(context: Any, llvm: Any, signature: Any, values: Any) -> Any:
        whole, record, count = values
        pair = llvm.load(llvm.bitcast(record, ir.ArrayType(count.type, 2).as_pointer()), align=1)
        start, size = cgutils.unpack_tuple(llvm, pair)
        return _view(context, llvm, array, whole, start, llvm.mul(size, count))

    return array(array, span, types.intp), emit
