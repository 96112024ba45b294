"""What a tokenizer has learned, compiled for the kernels, and its stored form."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files.storage import Arrays, Format, pack_strings, unpack_strings
from ..kernels import bind
from ..kernels.hashing import keys_of
from ..network import Network
from ..text.batch import decode
from ..text.characters import KINDS, character_table, kind_ranges
from ..text.folding import CODE_POINTS, Folding, from_codes
from . import decoders
from .decoders import NO_WORD, UNIT, UNKNOWN_FITNESS
from .ngrams import Ngrams
from .phrases import Phrases
from .reviser import Reviser
from .table import IDIOM_FLAG, MAX_LENGTH, find_ngrams, lay_out, single_slots, slots_of, weights_of

MODES = ("trained", "lattice", "greedy")
_ROOM = decoders.Room()
FINDER_ATTRIBUTES, FINDER_VALUES = 27, 600
_FINDER = Format("finder of new words", 1)


def _without_networks(arrays: Arrays) -> Arrays:
    return arrays | Reviser.idle().arrays() | {"finder": np.zeros(0, np.uint8)}


FORMAT = Format("tokenizer model", 2, migrations={1: _without_networks})
_SCHEMA = {
    "folding": (np.uint32, 2),
    "kinds": (np.uint32, 2),
    "pilots": (np.uint16, 1),
    "entries": (np.uint64, 1),
    "idioms": (np.uint8, 1),
    "ngrams": (np.uint8, 1),
    "finder": (np.uint8, 1),
} | Reviser.schema()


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
    reviser: Reviser
    packed_finder: np.ndarray  # bytes, or none

    @classmethod
    def compile(
        cls, folding: Folding, ngrams: Ngrams, idioms: list[str], idiom_starts: np.ndarray
    ) -> "Model":
        """One without weights. `idiom_starts` chooses among `ngrams`."""
        pilots, entries, slots = lay_out(ngrams.symbols)
        entries[slots[idiom_starts]] |= IDIOM_FLAG
        packed = pack_strings(idioms), np.frombuffer(ngrams.to_bytes(), np.uint8)
        return cls(
            folding, kind_ranges(), pilots, entries, *packed, None, Reviser.idle(), packed[0][:0]
        )

    def weighted(self, slots: np.ndarray, weights: np.ndarray, bias: float | None) -> "Model":
        """With these log-odds for the n-grams in `slots`."""
        entries = self.entries.copy()
        weights_of(entries)[slots] = (weights * UNIT).round().clip(-127, 127)
        return replace(self, entries=entries, bias=None if bias is None else round(bias * UNIT))

    @functools.cached_property
    def characters(self) -> np.ndarray:
        return character_table(self.kinds, self.folding)

    @property
    def idioms(self) -> list[str]:
        """The phrases that are one token where they fit: idioms, and words such as T恤."""
        return unpack_strings(self.packed_idioms)

    @functools.cached_property
    def _trained(self) -> Callable[..., None]:
        idioms = Phrases.of(self.idioms, self.characters)
        singles = single_slots(self.pilots, self.entries)
        table = decoders.Table(self.pilots, self.entries, singles, self.bias or 0)
        return bind(decoders.trained, table, idioms, self.reviser)

    @property
    def finder(self) -> Network | None:
        """The network that tells which n-grams of the user's texts are new words."""
        if not len(self.packed_finder):
            return None
        arrays, _ = _FINDER.unpack(self.packed_finder.tobytes(), Network.schema())
        return Network.checked(_FINDER, arrays, "", (FINDER_ATTRIBUTES, range(1), 2))

    def with_finder(self, finder: Network) -> "Model":
        return replace(self, packed_finder=np.frombuffer(_FINDER.pack(finder.arrays()), np.uint8))

    @functools.cached_property
    def corpus_size(self) -> int:
        """About how many Han characters the frequencies were counted in."""
        sheet = decode([from_codes(np.arange(0x4E00, 0xA000))], self.characters).sheet
        return int(self.statistics.frequency[np.unique(self.slots(sheet)[0])].sum())

    def cut(self, sheet: np.ndarray, mode: str) -> None:
        """Score and settle the gaps of a sheet that has the rules' verdicts."""
        if mode == "trained":
            self._trained(sheet, *_ROOM.arrays)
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
        return ngrams, self.slots_of(ngrams)

    def slots_of(self, ngrams: Ngrams) -> np.ndarray:
        return slots_of(keys_of(ngrams.symbols), self.pilots, len(self.entries))

    def to_bytes(self) -> bytes:
        arrays = {
            "folding": self.folding.pairs,
            "kinds": self.kinds,
            "pilots": self.pilots,
            "entries": self.entries,
            "idioms": self.packed_idioms,
            "ngrams": self.packed_ngrams,
            "finder": self.packed_finder,
        }
        return FORMAT.pack(arrays | self.reviser.arrays(), {"bias": self.bias}, compress=False)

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
            Reviser.checked(FORMAT, arrays),
            arrays["finder"],
        )

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Model.load, (self.to_bytes(),)


def _are_kind_ranges(ranges: np.ndarray) -> bool:
    if ranges.shape[1] != 2 or not len(ranges):
        return False
    starts, kinds = ranges.astype(np.int64).T
    ascending = (np.diff(starts, append=CODE_POINTS) > 0).all()
    return bool(starts[0] == 0 and ascending and (kinds < KINDS).all())
