"""Compositeness: how far an expression's vector lies from the senses of its characters."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..files.storage import Format, pack_strings
from .compoundness import han_characters, unpack_characters

FORMAT = Format("table of sense vectors", 1)
_SCHEMA = {
    "characters": (np.uint8, 1),
    "ids": (np.uint16, 1),
    "vectors": (np.float16, 2),
    "projected": (np.float32, 2),
    "normalisers": (np.float32, 1),
}


@dataclass
class SenseVectors:
    """One row for each sense, in the order of the characters."""

    characters: list[str]  # folded
    ids: np.ndarray  # Sense.id
    vectors: np.ndarray  # BERT's
    projected: np.ndarray  # the same in the graph's space, of length 1
    normalisers: np.ndarray  # ln of the softmax's denominator, over the graph's characters
    inventory: str
    model: str  # the encoder's fingerprint

    def __post_init__(self) -> None:
        runs = itertools.groupby(range(len(self.characters)), self.characters.__getitem__)
        self.rows = {character: np.array(list(rows)) for character, rows in runs}

    def choose(self, folded: str) -> list[int] | None:
        """The rows of the most probable sequence of senses, unless a character has no row.

        A beam search. Each sense depends on the last alone, so a beam that holds the best path
        to each sense of the current character is exact.
        """
        characters = han_characters(folded)
        if not characters or not self.rows.keys() >= set(characters):
            return None
        beam = self.rows[characters[0]][:, None]
        scores = np.zeros(len(beam))
        for character in characters[1:]:
            last, rows = beam[:, -1], self.rows[character]
            cosines = self.projected[last] @ self.projected[rows].T
            extended = (scores - self.normalisers[last])[:, None] + cosines
            beam = np.column_stack([beam[extended.argmax(axis=0)], rows])
            scores = extended.max(axis=0)
        return beam[scores.argmax()].tolist()

    def compositeness(self, rows: Iterable[int], vectors: np.ndarray) -> np.ndarray:
        """For each expression vector, the sum of its four distances over the dimension.

        Other lengths are scaled to four, so that all compare.
        """
        differences = vectors.astype(np.float32)[..., None, :] - self.vectors[list(rows)]
        return 4 * np.linalg.norm(differences, axis=-1).mean(axis=-1) / vectors.shape[-1]

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(self, name) for name in _SCHEMA}
        arrays["characters"] = pack_strings(self.characters)
        meta = {"inventory": self.inventory, "model": self.model}
        return FORMAT.pack(arrays, meta, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "SenseVectors":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        characters = unpack_characters(arrays.pop("characters"), FORMAT)
        FORMAT.require(all(len(a) == len(characters) for a in arrays.values()), "sizes differ")
        FORMAT.require(characters == sorted(characters), "its characters are out of order")
        FORMAT.require(all(np.isfinite(a).all() for a in arrays.values()), "a value is no number")
        inventory, model = meta.get("inventory"), meta.get("model")
        if not (isinstance(inventory, str) and isinstance(model, str)):
            raise FORMAT.damaged("it names no inventory or model")
        return cls(characters, **arrays, inventory=inventory, model=model)
