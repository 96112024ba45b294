"""Counting the n-gram table in tasks that any worker can run, and that a later run can skip."""

import dataclasses
import hashlib
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..errors import StorageError
from .association import MAX_LENGTH, MAX_WINDOW, MIN_FREQUENCY, WINDOW, require_range
from .exact_counts import count_endings
from .manifest import Manifest
from .mapped import Mapped, write_mapped
from .shard import Shard
from .tasks import Workers
from .vocabulary import Vocabulary
from .window_counts import count_windows

PART_SIZE = 1 << 26  # context items that one task gathers
CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class TableSettings:
    max_length: int = 6
    min_frequency: int = MIN_FREQUENCY
    window: int = WINDOW

    def __post_init__(self) -> None:
        require_range("The maximum length", self.max_length, 2, MAX_LENGTH)
        require_range("The minimum frequency", self.min_frequency, 1, 10**9)
        require_range("The window", self.window, 1, MAX_WINDOW)


def count_table(
    folder: Path,
    manifest: Manifest,
    vocabulary: Vocabulary,
    settings: TableSettings,
    workers: Workers,
) -> dict[str, Any]:
    """Write the table's two files, and return the manifest's entry for them."""
    shards = [folder.resolve() / shard.file for shard in manifest.shards]
    # Named after all that they depend on, the files of an earlier run are simply found again.
    inputs = repr((settings, [shard.name for shard in shards]))
    stamp = hashlib.sha256(inputs.encode()).hexdigest()[:16]
    ngrams, windows = (folder.resolve() / f"{name}-{stamp}.bin" for name in ("ngrams", "windows"))
    if not _is_sound(ngrams):
        _count_ngrams(ngrams, shards, vocabulary.lexical(), settings, workers)
    _count_windows(windows, ngrams, shards, vocabulary.size, settings.window, workers)
    return dataclasses.asdict(settings) | {"ngrams": ngrams.name, "windows": windows.name}


def _is_sound(path: Path) -> bool:
    try:
        Mapped(path).verify()
    except StorageError:
        return False
    return True


def _count_ngrams(
    path: Path, shards: list[Path], lexical: np.ndarray, settings: TableSettings, workers: Workers
) -> None:
    totals = np.zeros(len(lexical), np.int64)
    for shard in map(Shard, shards):
        totals[shard.keys] += shard.frequencies()
    endings = np.flatnonzero(lexical & (totals >= settings.min_frequency)).astype(np.uint32)
    shares = np.cumsum(totals[endings]) * (settings.max_length + 1) // PART_SIZE
    groups = np.split(endings, np.flatnonzero(np.diff(shares)) + 1)
    parts = {path.with_stem(f"{path.stem}-{n}"): group for n, group in enumerate(groups)}
    missing = [part for part in parts if not _is_sound(part)]
    limits = settings.max_length, settings.min_frequency
    tasks = ((shards, parts[part], totals[parts[part]], lexical, *limits) for part in missing)
    results = _shown(workers.map(count_endings, tasks), "n-grams", len(missing))
    for part, columns in zip(missing, results, strict=True):
        write_mapped(part, columns)
    _join_parts(path, list(parts), settings.max_length)
    for part in parts:
        part.unlink()


def _join_parts(path: Path, parts: list[Path], levels: int) -> None:
    """One trie, level after level. The children of a row are `children[row]:children[row + 1]`."""

    def column(name: str) -> Iterator[np.ndarray]:
        return (Mapped(part)[f"{name}{level}"] for level in range(levels) for part in parts)

    def children() -> Iterator[np.ndarray]:
        offsets = np.array(sizes[:1], np.uint32)
        yield offsets
        for counts in filter(len, column("children")):
            offsets = np.cumsum(counts, dtype=np.uint32) + offsets[-1]
            yield offsets

    lengths = np.array([len(chunk) for chunk in column("first")])
    sizes = lengths.reshape(levels, -1).sum(axis=1).tolist()
    names = "first", "frequency", "left_entropy", "right_entropy"
    write_mapped(
        path, {name: column(name) for name in names} | {"children": children()}, sizes=sizes
    )


def _count_windows(
    path: Path, trie: Path, shards: list[Path], alphabet: int, window: int, workers: Workers
) -> None:
    """Add up the shards' counts. The file doubles as the checkpoint, and says how far it is."""
    if _is_sound(path):
        done = Mapped(path).meta["shards"]
        totals = Mapped(path)["window_frequency"].copy()
    else:
        ngrams = Mapped(trie)
        done, totals = 0, np.zeros(len(ngrams["first"]), np.uint32)
        totals[: ngrams.meta["sizes"][0]] = ngrams["frequency"][: ngrams.meta["sizes"][0]]
    tasks = [(shard, trie, alphabet, window) for shard in shards[done:]]
    saved = time.monotonic()
    for rows, counts in _shown(workers.map(count_windows, tasks), "windows", len(tasks)):
        np.add.at(totals, rows, counts)
        done += 1
        if done == len(shards) or time.monotonic() - saved > CHECKPOINT_SECONDS:
            write_mapped(path, {"window_frequency": totals}, shards=done)
            saved = time.monotonic()


def _shown(results: Iterable[Any], name: str, total: int) -> Iterable[Any]:
    return tqdm(results, name, total, leave=False, disable=None, delay=1)
