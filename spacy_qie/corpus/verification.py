"""Checking an index before the kernels, which check no bounds, get its arrays.

That reads every byte. So for a large index a note in the user's cache remembers the state of the
files that passed, and any change to one of them, or a copy, brings the check back.
"""

import contextlib
import hashlib
from pathlib import Path

import numpy as np

from ..kernels.cache import user_folder
from ..text.folding import from_codes
from .manifest import MANIFEST, Manifest, ShardEntry
from .mapped import INDEX, Mapped, reading
from .ngrams import NgramTable
from .shard import Shard
from .vocabulary import BOUNDARY, Characters, Vocabulary

ALWAYS_CHECKED = 1 << 26  # bytes


def verify(folder: Path, manifest: Manifest, vocabulary: Vocabulary) -> None:
    """Raise a `StorageError` unless the files are whole, consistent and those of `manifest`."""
    state = _state(folder, manifest)
    with contextlib.suppress(OSError):
        if state and _note(folder).read_bytes() == state:
            return
    totals = np.zeros(vocabulary.size, np.int64)
    for entry in manifest.shards:
        with reading(folder / entry.file):
            shard = Shard(folder / entry.file)
            _check_file(shard.file, manifest)
            _check_postings(shard, vocabulary)
            _check_passages(shard, entry)
            totals[shard.keys] += shard.frequencies()
    if manifest.table:
        with reading(folder / manifest.table["ngrams"]):
            table = NgramTable(folder, manifest.table)
            for file in table.ngrams, table.windows:
                _check_file(file, manifest)
            _check_trie(table)
            _check_counts(table, totals)
    _write_note(folder, state)


def trust(folder: Path, manifest: Manifest) -> None:
    """Spare an index that has just been written its first check."""
    _write_note(folder, _state(folder, manifest))


def _state(folder: Path, manifest: Manifest) -> bytes:
    """What any write to the files changes, or nothing if the index is small or lacks one."""
    try:
        files = [(folder / name).stat() for name in [MANIFEST, *sorted(manifest.files)]]
    except FileNotFoundError:
        return b""
    if sum(file.st_size for file in files) <= ALWAYS_CHECKED:
        return b""
    return repr([(f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in files]).encode()


def _note(folder: Path) -> Path:
    return user_folder() / hashlib.sha256(bytes(folder.resolve())).hexdigest()


def _write_note(folder: Path, state: bytes) -> None:
    if state:
        with contextlib.suppress(OSError):  # without a note, the index is checked each time
            (note := _note(folder)).parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(state)


def _check_file(file: Mapped, manifest: Manifest) -> None:
    is_listed = file.checksum == manifest.checksums[file.path.name]
    INDEX.require(is_listed, f"{file.path} is another file")
    file.verify()


def _check_postings(shard: Shard, vocabulary: Vocabulary) -> None:
    forms, items, keys, bounds = shard.forms, shard.items, shard.keys, shard.bounds
    _require(_are(np.uint32, forms, items, keys, bounds, shard.postings))
    _require(type(shard.start) is type(shard.stop) is int)
    _require(0 < shard.start < shard.stop < len(forms) and forms[0] == forms[-1] == BOUNDARY)
    _require(np.array_equal(vocabulary.item_table()[forms], items))
    _require(_ascends(keys) and _ascends(bounds) and bounds[0] == 0 and bounds[-1] == len(items))
    _require(np.array_equal(items[shard.postings], keys.repeat(np.diff(bounds))))
    _require(_ascends(shard.postings, anew=bounds))
    if isinstance(vocabulary, Characters):
        from_codes(keys)  # refuses surrogates


def _check_passages(shard: Shard, entry: ShardEntry) -> None:
    starts, lines, sources, multiline = (
        shard.file[f"passage_{name}"] for name in ("starts", "lines", "sources", "multiline")
    )
    _require(_are(np.int64, lines) and _are(np.uint32, sources) and starts.dtype.kind == "i")
    _require(len(starts) == len(lines) == len(sources) == len(multiline) and multiline.max() <= 1)
    _require(starts[0] == shard.start and _ascends(starts) and starts[-1] < shard.stop)
    _require(sources.max() == len(entry.digests) - 1 and lines.min() >= -1)


def _check_trie(table: NgramTable) -> None:
    first, children, offsets = table.first, table.children, table.offsets
    _require(_are(np.uint32, first, children) and offsets.dtype.kind == "i")
    _require(len(offsets) == table.max_length + 1 and offsets[-1] == len(first))
    _require((np.diff(offsets) >= 0).all() and (children[1:] >= children[:-1]).all())
    _require(len(children) == len(first) + 1 and children[-1] == len(first))
    _require(np.array_equal(children[offsets[:-1]], offsets[1:]))
    _require(_ascends(first, anew=children))


def _check_counts(table: NgramTable, totals: np.ndarray) -> None:
    frequency, windows = table.ngrams["frequency"], table.windows["window_frequency"]
    entropies = table.ngrams["left_entropy"], table.ngrams["right_entropy"]
    _require(_are(np.uint32, frequency, windows) and _are(np.float32, *entropies))
    _require(all(len(column) == len(table) for column in (frequency, windows, *entropies)))
    _require(all(np.isfinite(entropy).all() for entropy in entropies))
    _require(np.array_equal(totals[table[1].first], table[1].frequency))
    # A chain starts at an occurrence of its first item, and every occurrence is a chain.
    _require((frequency >= table.min_frequency).all() and (windows >= frequency).all())
    _require((totals[table.first] >= windows).all())


def _are(dtype: type, *arrays: np.ndarray) -> bool:
    return all(array.dtype == dtype for array in arrays)


def _ascends(values: np.ndarray, anew: np.ndarray | None = None) -> bool:
    """Whether each value is above the one before, except at the indices `anew`."""
    rises = np.ones(len(values) + 1, np.bool_)
    np.greater(values[1:], values[:-1], out=rises[1:-1])
    if anew is not None:
        rises[anew] = True
    return bool(rises.all())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError  # which `reading` reports with the file's name
