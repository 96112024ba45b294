"""Compoundness: how probable each character is after the last, in the morphological graph."""

import itertools
import re
from pathlib import Path

import numpy as np

from ..files.storage import Format, pack_strings
from ..text.folding import HAN
from .scores import MAX_LENGTH

FORMAT = Format("table of character vectors", 1)
_SCHEMA = {"characters": (np.uint8, 1), "vectors": (np.int8, 2), "normalisers": (np.float32, 1)}
_HAN_CHARACTER = re.compile(f"[{HAN}]")


def han_characters(text: str) -> list[str]:
    """The characters that count in a score: a saying's comma does not."""
    return _HAN_CHARACTER.findall(text)


def unpack_characters(packed: np.ndarray, kind: Format) -> list[str]:
    """What `pack_strings` made of single characters."""
    text = packed.tobytes().decode(errors="replace")
    characters = list(text[::2])
    is_sound = text[1::2] == "\n" * len(characters) and "\ufffd" not in text
    kind.require(is_sound, "its characters cannot be read")
    return characters


class CharacterVectors:
    """The node2vec vector of each folded character. Only directions matter, so int8 holds them."""

    def __init__(self, characters: list[str], vectors: np.ndarray, normalisers: np.ndarray) -> None:
        self.rows = {character: row for row, character in enumerate(characters)}
        self.vectors = vectors
        self.normalisers = normalisers

    def terms(self, folded: str) -> list[float] | None:
        """ln p(next | this) for each neighbouring pair, unless the graph lacks a character."""
        rows = [self.rows.get(character, -1) for character in han_characters(folded)]
        if not 2 <= len(rows) <= MAX_LENGTH or -1 in rows:
            return None
        vectors = self.vectors.take(rows, 0).astype(np.float64)
        products = vectors.dot(vectors.T).tolist()
        normalisers = [self.normalisers.item(row) for row in rows]
        return [
            products[i][j] / (products[i][i] * products[j][j]) ** 0.5 - normalisers[i]
            for i, j in itertools.pairwise(range(len(rows)))
        ]

    def compoundness(self, folded: str) -> float | None:
        """The sum of the three terms. Other lengths are scaled to three, so that all compare."""
        terms = self.terms(folded)
        return None if terms is None else 3 * sum(terms) / len(terms)

    def to_bytes(self) -> bytes:
        arrays = {"vectors": self.vectors, "normalisers": self.normalisers}
        return FORMAT.pack({"characters": pack_strings(self.rows), **arrays}, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "CharacterVectors":
        arrays, _ = FORMAT.unpack(source, _SCHEMA)
        characters = unpack_characters(arrays.pop("characters"), FORMAT)
        size = len(set(characters))
        FORMAT.require({len(characters), *map(len, arrays.values())} == {size}, "sizes differ")
        FORMAT.require(arrays["vectors"].any(axis=1).all(), "a vector has no direction")
        # Each of the `size` terms of a denominator lies between 1/e and e.
        distances = np.abs(arrays["normalisers"] - np.log(size or 1))
        FORMAT.require((distances < 1.01).all(), "a value is out of range")
        return cls(characters, **arrays)
