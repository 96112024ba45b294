"""What a tokenizer has learned, compiled for the kernels, and its stored form."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files.storage import Format, pack_strings, unpack_strings
from ..kernels import bind
from ..kernels.hashing import keys_of
from ..text.characters import KINDS, character_table, kind_ranges
from ..text.folding import CODE_POINTS, Folding
from . import decoders
from .decoders import NO_WORD, UNKNOWN_FITNESS
from .ngrams import Ngrams
from .phrases import Phrases
from .table import IDIOM_FLAG, MAX_LENGTH, find_ngrams, lay_out, slots_of, weights_of

MODES = ("trained", "lattice", "greedy")
_ROOM = decoders.Room()
FORMAT = Format("tokenizer model", 1)
_SCHEMA = {
    "folding": (np.uint32, 2),
    "kinds": (np.uint32, 2),
    "pilots": (np.uint16, 1),
    "entries": (np.uint64, 1),
    "idioms": (np.uint8, 1),
    "ngrams": (np.uint8, 1),
}


class Statistics(NamedTuple):
    """Those of `Ngrams`, by slot."""

    frequency: np.ndarray
    cpr: np.ndarray
    fitness: np.ndarray
    is_word: np.ndarray


@dataclass(eq=False)
class Model:
    folding: Folding
    kinds: np.ndarray
    pilots: np.ndarray
    entries: np.ndarray
    packed_idioms: np.ndarray
    packed_ngrams: np.ndarray  # bytes, unpacked on demand: mode `trained` needs only the weights
    bias: int | None  # None if there was no gold for mode `trained` to learn from

    @classmethod
    def compile(
        cls,
        folding: Folding,
        ngrams: Ngrams,
        weights: np.ndarray,
        bias: int | None,
        idioms: list[str],
        idiom_starts: np.ndarray,
    ) -> "Model":
        """`weights` has a row for each of `ngrams`, and `idiom_starts` chooses among them."""
        pilots, entries, slots = lay_out(ngrams.symbols)
        weights_of(entries)[slots] = weights
        entries[slots[idiom_starts]] |= IDIOM_FLAG
        return cls(
            folding,
            kind_ranges(),
            pilots,
            entries,
            pack_strings(idioms),
            np.frombuffer(ngrams.to_bytes(), np.uint8),
            bias,
        )

    @functools.cached_property
    def characters(self) -> np.ndarray:
        return character_table(self.kinds, self.folding)

    @property
    def idioms(self) -> list[str]:
        return unpack_strings(self.packed_idioms)

    @functools.cached_property
    def _trained(self) -> Callable[..., None]:
        idioms = Phrases.of(self.idioms, self.characters)
        return bind(decoders.trained, self.pilots, self.entries, self.bias, idioms)

    def cut(self, sheet: np.ndarray, mode: str) -> None:
        """Score and settle the gaps of a sheet that has the rules' verdicts."""
        if mode == "trained":
            self._trained(sheet, _ROOM.slots, _ROOM.keys)
        elif mode == "greedy":
            decoders.greedy(sheet, self.slots(sheet), self.statistics.cpr)
        else:
            decoders.lattice(sheet, self.slots(sheet), self.statistics.fitness)

    def slots(self, sheet: np.ndarray) -> np.ndarray:
        return find_ngrams(sheet, self.pilots, self.entries, MAX_LENGTH)

    @functools.cached_property
    def statistics(self) -> Statistics:
        ngrams, slots = self.ngrams()
        columns = {name: getattr(ngrams, name) for name in Statistics._fields}
        found = Statistics(*(np.zeros(len(self.entries), a.dtype) for a in columns.values()))
        found.fitness[:] = NO_WORD
        for by_slot, by_row in zip(found, columns.values(), strict=True):
            by_slot[slots] = by_row
        found.fitness[0] = UNKNOWN_FITNESS
        return found

    def ngrams(self) -> tuple[Ngrams, np.ndarray]:
        """The n-grams and their slots."""
        ngrams = Ngrams.from_bytes(self.packed_ngrams.tobytes())
        return ngrams, slots_of(keys_of(ngrams.symbols), self.pilots, len(self.entries))

    def to_bytes(self) -> bytes:
        arrays = {
            "folding": self.folding.pairs,
            "kinds": self.kinds,
            "pilots": self.pilots,
            "entries": self.entries,
            "idioms": self.packed_idioms,
            "ngrams": self.packed_ngrams,
        }
        return FORMAT.pack(arrays, {"bias": self.bias}, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "Model":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        FORMAT.require(len(arrays["pilots"]) and len(arrays["entries"]) > 1, "its table is empty")
        FORMAT.require(_are_kind_ranges(arrays["kinds"]), "its character kinds are out of range")
        bias = meta.get("bias", "")
        FORMAT.require(bias is None or bias in range(-(2**15), 2**15), "it has no bias")
        return cls(
            Folding(arrays["folding"]),
            arrays["kinds"],
            arrays["pilots"],
            arrays["entries"],
            arrays["idioms"],
            arrays["ngrams"],
            bias and int(bias),
        )

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Model.load, (self.to_bytes(),)


def _are_kind_ranges(ranges: np.ndarray) -> bool:
    if ranges.shape[1] != 2 or not len(ranges):
        return False
    starts, kinds = ranges.astype(np.int64).T
    ascending = (np.diff(starts, append=CODE_POINTS) > 0).all()
    return bool(starts[0] == 0 and ascending and (kinds < KINDS).all())
