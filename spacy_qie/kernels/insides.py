"""All that rests on Numba's insides. `tests/kernels` fails if they change.

docs/speed.md says what each trick buys, as `benchmarks.tricks` measures it.
"""

import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite
import numba
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.extending import intrinsic, register_jitable

from . import cache

AHEAD = 12  # how many reads in advance to prefetch
LANES = 32  # items that one step of a vector takes, on any processor
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
# Without `_nrt`, code allocates nothing and counts no references. Its caller passes the arrays.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Any = None, **options: Any) -> Any:
    """Compile on first use, and keep the result on disk. It releases the GIL."""
    if function is None:
        return partial(kernel, **options)
    options = _OPTIONS | options
    compiled = numba.njit(function, nogil=True, **options)
    compiled._cache = _Cache(function, options["_nrt"])
    return compiled


allocating_kernel = partial(kernel, _nrt=True)


def helper(function: Any = None, **options: Any) -> Any:
    """A plain function that kernels can call too."""
    register = register_jitable(**_OPTIONS | options)
    return register(function) if function else register


def bind(compiled: Any, *fixed: Any) -> Callable[..., Any]:
    """A kernel with its first arguments fixed, whose types are checked on the first call only.

    Numba takes longer to find the type of a named tuple than a kernel takes for a sentence.
    The other arguments must be arrays or numbers whose types no caller chooses.
    """
    entry = None

    def call(*rest: Any) -> Any:
        nonlocal entry
        entry = entry or partial(compiled.compile(tuple(map(numba.typeof, fixed + rest))), *fixed)
        return entry(*rest)

    return call


class _Cache(NullCache):
    """Numba's own cache misses changes in other files, trusts damaged ones, and first sets up
    the whole compiler. Without that, a cached kernel must hash no strings."""

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        self._allocates = allocates
        self._function = function.__module__, function.__qualname__

    def load_overload(self, signature: Any, context: Any) -> Any:
        if data := cache.read(self._key(signature, context.codegen())):
            if self._allocates:
                rtsys.initialize(context)
            return CompileResult._rebuild(context, *pickle.loads(data))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # which are addresses in this process
            cache.write(self._key(signature, result.codegen), serialize.dumps(result._reduce()))

    def _key(self, signature: Any, codegen: Any) -> str:
        versions = numba.__version__, llvmlite.__version__, numba.config.BOUNDSCHECK
        return str((self._function, signature, codegen.magic_tuple(), versions))


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]`, so that cache misses overlap. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_near, is_data = map(int32, (0, 3, 1))
        builder.call(function, [address, for_reading, keep_near, is_data])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), generate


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

    return numba.int64(array, numba.int64, array.dtype), generate


@intrinsic
def top_bit(_typing: Any, bits: Any) -> Any:
    """The number of the highest bit that is set, or 0 if none is."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int64 = arguments[0].type
        zeros = builder.ctlz(builder.or_(arguments[0], int64(1)), ir.IntType(1)(0))
        return builder.sub(int64(63), zeros)

    return numba.int64(numba.int64), generate


def _float_lanes(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    """A row of `LANES` items of a contiguous array, as float32."""
    data = context.make_array(kind)(context, builder, array).data
    stored = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    lanes = builder.load(builder.gep(builder.bitcast(data, stored.as_pointer()), [row]), align=1)
    return lanes if stored == _FLOATS else builder.sitofp(lanes, _FLOATS)


@intrinsic
def rectified_sum(_typing: Any, table: Any, rows: Any, count: Any, out: Any) -> Any:
    """Add up the first `count` of these `rows` of a table that is `LANES` wide. The positive sums
    go to `out`, and 0 for the others. Numba would not keep the sums in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = context.make_array(rows)(context, builder, arguments[1]).data
        total = cgutils.alloca_once_value(builder, zeros := _FLOATS(None))
        with cgutils.for_range(builder, arguments[2]) as loop:
            row = builder.load(builder.gep(places, [loop.index]))
            lanes = _float_lanes(context, builder, table, arguments[0], row)
            builder.store(builder.fadd(builder.load(total), lanes), total)
        sums, target = builder.load(total), context.make_array(out)(context, builder, arguments[3])
        positive = builder.select(builder.fcmp_ordered(">", sums, zeros), sums, zeros)
        builder.store(positive, builder.bitcast(target.data, _FLOATS.as_pointer()), align=1)
        return context.get_dummy_value()

    return numba.void(table, rows, numba.int64, out), generate


@intrinsic
def dot_lanes(_typing: Any, table: Any, row: Any, vector: Any) -> Any:
    """The dot product of a row of such a table with a vector, rounded alike on every processor."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        terms = builder.fmul(
            _float_lanes(context, builder, table, *arguments[:2]),
            _float_lanes(context, builder, vector, arguments[2], arguments[1].type(0)),
        )
        while half := terms.type.count // 2:
            masks = [ir.VectorType(ir.IntType(32), half)([*range(k, k + half)]) for k in (0, half)]
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, mask) for mask in masks))
        return builder.extract_element(terms, ir.IntType(32)(0))

    return numba.float32(table, numba.int64, vector), generate
