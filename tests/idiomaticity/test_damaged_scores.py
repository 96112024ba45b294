"""Altered files of the component are refused, or else change no result."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pytest

from spacy_qie.errors import StorageError
from spacy_qie.idiomaticity.compositeness import SenseVectors
from spacy_qie.idiomaticity.opacity import OpacityModel
from spacy_qie.pipeline.idiomaticity import IdiomaticityScorer

STORED = Path(__file__).parents[1] / "stored" / "1" / "pipeline" / "qie_idiomaticity"
ONES = np.ones((2, 3), np.float32)
SENSES = SenseVectors(
    ["乙", "甲"], np.uint16([1, 2]), ONES.astype(np.float16), ONES, ONES[:, 0], "open", "bert"
)
FILES = {name: (STORED / name).read_bytes() for name in IdiomaticityScorer.FILES}
FILES |= {"senses.npz": SENSES.to_bytes(), "opacity.npz": OpacityModel(ONES[0], 0.5, "").to_bytes()}


def results(name, data):
    if loader := {"senses.npz": SenseVectors, "opacity.npz": OpacityModel}.get(name):
        return repr(loader.load(data))
    pipe = IdiomaticityScorer()
    pipe._load(FILES | {name: data})
    return [pipe.evidence(text) for text in ("化险为夷", "狂风骤雨", "风雨风雨")]


def repacked(name, member, change):
    arrays = dict(np.load(io.BytesIO(FILES[name])))
    arrays[member] = change(arrays[member])
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def members(name):
    return set(np.load(io.BytesIO(FILES[name]))) - {"header"}


@pytest.mark.parametrize("name", FILES)
def test_flipped_bits_and_lost_ends(name):
    chance, sound = random.Random(0), results(name, FILES[name])
    for _ in range(150):
        data = bytearray(FILES[name])
        at = chance.choice([chance.randrange(len(data)), -chance.randrange(1, 200)])
        data[at] ^= 1 << chance.randrange(8)
        with pytest.raises(StorageError):
            results(name, FILES[name][:at])
        try:
            assert results(name, bytes(data)) == sound
        except StorageError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize("name", ["scores.npz", "characters.npz", "senses.npz"])
@pytest.mark.parametrize(
    "change", [lambda a: a[1:0], lambda a: np.concatenate([a, a]), lambda a: a[None], np.float64]
)
def test_arrays_of_another_shape_or_type(name, change):
    for member in members(name) - {"folding", "single"}:  # these two may have any length
        with pytest.raises(StorageError):
            results(name, repacked(name, member, change))


@pytest.mark.parametrize(
    ("name", "member", "change"),
    [
        ("scores.npz", "scores", lambda a: a + 2),
        ("scores.npz", "scores", lambda a: a * np.inf),
        ("scores.npz", "scores", lambda a: a[:, 1:]),
        ("scores.npz", "single", lambda a: a - 1),
        ("scores.npz", "texts", lambda a: np.where(a == 10, a, ~a)),
        ("scores.npz", "variants", lambda a: np.where(a == 10, a, a | 128)),
        ("scores.npz", "folding", lambda a: a + 0x110000),
        ("characters.npz", "characters", lambda a: a | 128),
        ("characters.npz", "characters", lambda a: np.resize(a[:4], len(a))),
        ("characters.npz", "vectors", lambda a: a * 0),
        ("characters.npz", "normalisers", lambda a: a * np.nan),
        ("characters.npz", "normalisers", lambda a: a + 3),
        ("senses.npz", "characters", lambda a: np.roll(a, 4)),
        ("senses.npz", "vectors", lambda a: a * np.nan),
        ("opacity.npz", "weights", lambda a: a * np.inf),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_values_that_cannot_be(name, member, change):
    with pytest.raises(StorageError):
        results(name, repacked(name, member, change))


@pytest.mark.parametrize("name", ["scores.npz", "senses.npz", "opacity.npz"])
def test_lost_metadata(name):
    def change(header):
        return np.frombuffer(json.dumps(json.loads(bytes(header)) | {"meta": {}}).encode(), "u1")

    with pytest.raises(StorageError):
        results(name, repacked(name, "header", change))
