"""A damaged index gives a clear error or the right answers, and `--replace` mends it."""

import json
import os
import random
import shutil
import zlib

import numpy as np
import pytest
import spacy

from spacy_qie import CorpusIndex
from spacy_qie.corpus import verification
from spacy_qie.corpus.indexing import build_index
from spacy_qie.corpus.mapped import Mapped, write_mapped
from spacy_qie.errors import QieError
from spacy_qie.expressions.constructions import find_constructions
from spacy_qie.expressions.multiword import extract_expressions
from spacy_qie.pipeline.word_reader import WordReader

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 40))
ODD_VALUES = [None, True, -1, 0, 1, 2**31, 10**30, 1.5, "", "../a", [], [[]], {}, {"a": 1}]


def build(folder, words, seed=0, **options):
    rng = random.Random(seed)
    files = [folder / f"{n}.txt" for n in range(3)]
    for file in files:
        lines = (rng.choices("天地玄黄，", k=rng.choice([0, 30])) for _ in range(20))
        file.write_text("\n".join(map((" " * words).join, lines)), encoding="utf-8")
    reader = WordReader(spacy.blank("en")) if words else None
    return build_index(files, folder / "index", reader=reader, shard_size=200, **options)


@pytest.fixture(scope="module", params=[False, True], ids=["characters", "words"])
def whole(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp("whole"), request.param)


@pytest.fixture
def copy(whole, tmp_path):
    def fresh():
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return shutil.copytree(whole.folder, tmp_path / "copy")

    return fresh


def answers(folder):
    """What the index says, or None if it is refused."""
    try:
        index = CorpusIndex.from_disk(folder)
        return [
            index.summary(),
            *map(index.query, ["天 地", "天 地 ， 玄", "天 … ? 黄"]),
            extract_expressions(index, rank="pmi"),
            find_constructions(index, "天 地"),
        ]
    except QieError:
        return None


def rewrite_manifest(folder, change):
    """Under a checksum that fits."""
    stored = json.loads((folder / "index.json").read_text())
    change(stored["index"])
    stored["checksum"] = zlib.crc32(json.dumps(stored["index"]).encode())
    (folder / "index.json").write_text(json.dumps(stored))


def rewrite_file(path, change):
    """Under checksums that fit."""
    file = Mapped(path)
    arrays = {name: file[name].copy() for name in file._arrays}
    change(arrays, file.meta)
    write_mapped(path, arrays, **file.meta)
    checksum = {path.name: Mapped(path).checksum}
    rewrite_manifest(path.parent, lambda contents: contents["checksums"].update(checksum))


def mutate(rng, tree):
    """Drop or replace one entry somewhere in nested lists and dicts."""
    key = rng.choice(list(tree)) if isinstance(tree, dict) else rng.randrange(len(tree))
    if isinstance(tree[key], list | dict) and tree[key] and rng.random() < 0.8:
        mutate(rng, tree[key])
    elif rng.random() < 0.2:
        del tree[key]
    else:
        tree[key] = rng.choice(ODD_VALUES)


def test_flipped_bits_and_cut_files_whatever_their_dates(whole, copy):
    rng, right = random.Random(0), answers(whole.folder)
    assert answers(copy()) == right
    for _ in range(ROUNDS):
        path = copy() / rng.choice(["index.json", *sorted(whole.manifest.files)])
        data = bytearray(path.read_bytes())
        place = rng.randrange(len(data))
        data[place] ^= 1 << rng.randrange(8)
        path.write_bytes(data if rng.random() < 0.8 else data[:place])
        os.utime(path, (1, 1))
        assert answers(path.parent) in (None, right)


def test_missing_swapped_and_foreign_files(whole, copy, tmp_path):
    other = build(tmp_path, whole.has_words, seed=1)
    names = sorted(whole.manifest.files)
    for name in names:
        (copy() / name).unlink()
        assert answers(tmp_path / "copy") is None
        [foreign, *_] = other.folder.glob(name[:5] + "*")
        for source in foreign, whole.folder / names[names.index(name) - 1]:
            shutil.copy2(source, copy() / name)
            assert answers(tmp_path / "copy") is None


@pytest.mark.parametrize("kind", ["shard", "ngrams", "windows"])
def test_arrays_out_of_range_or_shape_in_a_valid_file(whole, copy, kind):
    rng, right = random.Random(1), answers(whole.folder)

    def change(arrays, meta):
        name = rng.choice(sorted(arrays))
        array, harm = arrays[name], rng.randrange(8)
        if harm == 0:
            mutate(rng, meta)
        elif harm == 1:
            del arrays[name]
        elif harm == 2:
            arrays[name] = rng.choice([array[:-1], array[:0], array.astype(np.float64)])
        elif array.dtype.kind == "f":
            array[rng.randrange(len(array))] = np.nan
        else:
            limits = np.iinfo(array.dtype)
            array[rng.randrange(len(array))] = limits.min or limits.max

    for _ in range(ROUNDS):
        rewrite_file(rng.choice(sorted((folder := copy()).glob(f"{kind}*"))), change)
        assert answers(folder) in (None, right)


def test_forged_contents_give_no_crash(whole, copy):
    """Another count or file name may pass for true, but no value may reach a kernel unchecked."""
    rng, refused = random.Random(2), 0

    def change(arrays, _):
        array = arrays[rng.choice(sorted(arrays))]
        array[rng.randrange(len(array))] = rng.choice(array)

    for _ in range(ROUNDS):
        rewrite_manifest(folder := copy(), lambda contents: mutate(rng, contents))
        refused += answers(folder) is None
        rewrite_file(rng.choice(sorted((folder := copy()).glob("*.bin"))), change)
        refused += answers(folder) is None
    assert refused > ROUNDS / 2


@pytest.mark.parametrize(("kind", "name"), [("shard", "postings"), ("ngrams", "children")])
def test_indexing_again_reuses_nothing_of_a_forged_index(tmp_path, kind, name):
    index = build(tmp_path, words=False)
    right = answers(index.folder)
    rewrite_file(min(index.folder.glob(f"{kind}*")), lambda arrays, _: arrays[name].fill(2**31))
    assert answers(index.folder) is None
    build_index(sorted(tmp_path.glob("*.txt")), index.folder, shard_size=200)
    assert answers(index.folder) == right


def test_a_large_index_is_checked_once_for_each_state(tmp_path, monkeypatch):
    checks = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(verification, "ALWAYS_CHECKED", 0)
    monkeypatch.setattr(verification, "_check_trie", checks.append)
    built = build(tmp_path, words=False)
    assert not checks
    folder = shutil.copytree(built.folder, tmp_path / "copy")
    assert answers(folder) == answers(folder) == answers(built.folder)
    assert len(checks) == 1
    before = (path := min(folder.glob("shard*"))).stat()
    with path.open("r+b") as stream:
        stream.write(b"\xff")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert answers(folder) is None
