"""Trained vectors as the scores store them."""

import numpy as np

from ...idiomaticity.compoundness import CharacterVectors


def character_vectors(characters: list[str], vectors: np.ndarray) -> CharacterVectors:
    rounded = (vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)).round().astype(np.int8)
    return CharacterVectors(characters, rounded, log_normalisers(rounded, rounded))


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)


def log_normalisers(vectors: np.ndarray, alternatives: np.ndarray) -> np.ndarray:
    """For each vector, ln of the softmax's denominator: the sum of exp(cosine) over the others."""
    alternatives = unit(alternatives).T
    blocks = np.array_split(unit(vectors), len(vectors) // 1024 + 1)
    return np.concatenate([np.log(np.exp(block @ alternatives).sum(axis=1)) for block in blocks])
