"""Comparing many items in one step, which Numba has no function for. Any processor will do."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 32


@intrinsic
def equal_bits(_typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Bit k tells whether `array[index + k]` is `value`. All `LANES` of them must exist."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        vector, int32 = ir.VectorType(context.get_data_type(array.dtype), LANES), ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        one = builder.insert_element(vector(None), arguments[2], int32(0))
        copies = builder.shuffle_vector(one, one, ir.VectorType(int32, LANES)(None))
        same = builder.icmp_unsigned("==", builder.load(address, align=1), copies)
        return builder.zext(builder.bitcast(same, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(array, types.int64, array.dtype), generate


@intrinsic
def top_bit(_typing: Any, bits: Any) -> Any:
    """The number of the highest bit that is set, or 0 if none is."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int64 = arguments[0].type
        zeros = builder.ctlz(builder.or_(arguments[0], int64(1)), ir.IntType(1)(0))
        return builder.sub(int64(63), zeros)

    return types.int64(types.int64), generate
