"""What `kernels.insides` assumes of Numba."""

from typing import NamedTuple

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qie.kernels import allocating_kernel, bind, kernel, prefetch
from spacy_qie.kernels.insides import LANES, equal_bits, top_bit
from spacy_qie.kernels.key_table import NO_ROW, phrase_table, row_of
from spacy_qie.text.folding import to_codes


class Pair(NamedTuple):
    values: np.ndarray
    factor: int


def scaled(pair, index):
    prefetch(pair.values, index + 10**12)
    return pair.values[index] * pair.factor


def zeros(count):
    return np.zeros(count)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_a_bound_kernel_finds_its_types_once(monkeypatch):
    bound = bind(kernel(scaled), Pair(np.arange(5), 3))
    assert bound(2) == 6
    monkeypatch.delattr(numba, "typeof")
    assert bound(4) == 12


def test_prefetch_reaches_the_compiled_code_and_no_references_are_counted():
    compiled = kernel(scaled)
    compiled(Pair(np.arange(5), 3), 1)
    [code] = compiled.inspect_llvm().values()
    assert "llvm.prefetch" in code
    assert "NRT_incref" not in code and "NRT_decref" not in code


def test_only_an_allocating_kernel_allocates_and_it_comes_back_from_the_cache():
    first, second = allocating_kernel(zeros), allocating_kernel(zeros)
    with pytest.raises(numba.TypingError):
        kernel(zeros)(2)
    assert first(2).tolist() == second(2).tolist() == [0, 0]
    assert (bool(first.stats.cache_hits), bool(second.stats.cache_hits)) == (False, True)


@kernel
def last_place(values, value):
    return top_bit(equal_bits(values, np.int64(1), value))


@given(st.lists(st.integers(0, 40), min_size=LANES + 1, max_size=LANES + 1), st.integers(0, 40))
def test_lanes_are_compared_at_once(values, value):
    places = [k for k, each in enumerate(values[1:]) if each == value]
    assert last_place(np.array(values, np.uint16), np.uint16(value)) == max(places, default=0)


phrases = st.text("甲乙a", min_size=1, max_size=4)


@given(st.lists(phrases, max_size=60), phrases)
def test_a_key_table_gives_the_first_row_of_a_phrase(listed, sought):
    table = phrase_table(to_codes("".join(listed)), np.array(list(map(len, listed))))
    assert row_of(table, to_codes(sought)) == (listed.index(sought) if sought in listed else NO_ROW)
