"""Counting the n-gram table in tasks that any worker can run, and that a later run can skip."""

import dataclasses
import hashlib
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from ...errors import InputError
from ...workers import Workers
from ..manifest import Manifest, TableSettings
from ..mapped import Mapped, discard, is_sound, write_mapped
from ..shard import Shard, item_totals
from ..vocabulary import Vocabulary
from .frequencies import count_endings
from .growth import carry_over, write_subtrie
from .windows import count_windows

PART_SIZE = 1 << 26  # context items that one task gathers
CHECKPOINT_SECONDS = 60
MAX_COUNT = 2_000_000_000  # of n-grams, and of one item's occurrences: both are held in 32 bits


def count_table(
    folder: Path,
    manifest: Manifest,
    earlier: Manifest | None,
    vocabulary: Vocabulary,
    settings: TableSettings,
    workers: Workers,
) -> dict[str, Any]:
    """Write the table's files, and return the manifest's entry for them."""
    shards = [folder.resolve() / shard.file for shard in manifest.shards]
    files = _table_files(shards, settings)
    if not is_sound(files.ngrams):
        _count_ngrams(files.ngrams, shards, vocabulary.lexical(), settings, workers)
    old = shards[: len(earlier.shards)] if earlier else []
    if old and (old == shards or not _is_finished(_table_files(old, settings), len(old))):
        old = []
    if not _is_finished(files, len(shards)):
        _count_windows(shards, old, vocabulary.size, settings, workers)
    return dataclasses.asdict(settings) | {
        "ngrams": files.ngrams.name,
        "windows": files.windows.name,
    }


class TableFiles(NamedTuple):
    ngrams: Path
    windows: Path
    newcomers: Path


def _table_files(shards: list[Path], settings: TableSettings) -> TableFiles:
    """Named after all that they depend on, the files of an earlier run are simply found again."""
    stamp = hashlib.sha256(repr((settings, [shard.name for shard in shards])).encode()).hexdigest()
    return TableFiles(*(shards[0].with_stem(f"{name}-{stamp[:16]}") for name in TableFiles._fields))


def _is_finished(files: TableFiles, shards: int) -> bool:
    return (
        is_sound(files.windows)
        and Mapped(files.windows).meta["done"] == shards
        and is_sound(files.ngrams)
    )


def _count_ngrams(
    path: Path, shards: list[Path], lexical: np.ndarray, settings: TableSettings, workers: Workers
) -> None:
    totals = item_totals(map(Shard, shards), len(lexical))
    endings = np.flatnonzero(lexical & (totals >= settings.min_frequency)).astype(np.uint32)
    if totals[endings].max(initial=0) > MAX_COUNT:
        raise InputError(f"One item occurs over {MAX_COUNT:,} times: split the corpus.")
    shares = np.cumsum(totals[endings]) * (settings.max_length + 1) // PART_SIZE
    groups = np.split(endings, np.flatnonzero(np.diff(shares)) + 1)
    parts = {path.with_stem(f"{path.stem}-{n}"): group for n, group in enumerate(groups)}
    missing = [part for part in parts if not is_sound(part)]
    limits = settings.max_length, settings.min_frequency
    tasks = ((shards, parts[part], totals[parts[part]], lexical, *limits) for part in missing)
    results = _shown(workers.map(count_endings, tasks), "n-grams", len(missing))
    for part, columns in zip(missing, results, strict=True):
        write_mapped(part, columns)
    _join_parts(path, list(parts), settings.max_length)
    for part in parts:
        discard(part)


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
    if sum(sizes) > MAX_COUNT:
        raise InputError(f"The table has over {MAX_COUNT:,} n-grams: raise `min_frequency=`.")
    names = "first", "frequency", "left_entropy", "right_entropy"
    write_mapped(
        path, {name: column(name) for name in names} | {"children": children()}, sizes=sizes
    )


def _count_windows(
    shards: list[Path], old: list[Path], alphabet: int, settings: TableSettings, workers: Workers
) -> None:
    """Add up the shards' counts. The `old` ones have a table. The file is also the checkpoint."""
    files = _table_files(shards, settings)
    done, totals = 0, _unigram_totals(Mapped(files.ngrams))
    if old:
        earlier, trie = _table_files(old, settings), Mapped(files.ngrams)
        lacking = carry_over(Mapped(earlier.ngrams), Mapped(earlier.windows), trie, totals)
        write_subtrie(files.newcomers, trie, lacking)
        newcomers = np.flatnonzero(lacking)
    # No name may keep the checkpoint mapped, or Windows would refuse to replace it.
    if is_sound(files.windows) and Mapped(files.windows).meta["old"] == len(old):
        done = Mapped(files.windows).meta["done"]
        totals[:] = Mapped(files.windows)["window_frequency"]
    tries = [files.newcomers] * len(old) + [files.ngrams] * (len(shards) - len(old))
    tasks = [(*pair, alphabet, settings.window) for pair in zip(shards, tries, strict=True)][done:]
    saved = time.monotonic()
    for rows, counts in _shown(workers.map(count_windows, tasks), "windows", len(tasks)):
        np.add.at(totals, newcomers[rows] if done < len(old) else rows, counts)
        done += 1
        if done == len(shards) or time.monotonic() - saved > CHECKPOINT_SECONDS:
            write_mapped(files.windows, {"window_frequency": totals}, done=done, old=len(old))
            saved = time.monotonic()


def _unigram_totals(trie: Mapped) -> np.ndarray:
    """A zero for each row, except that the chains of one item are its occurrences."""
    totals, unigrams = np.zeros(len(trie["first"]), np.uint32), trie.meta["sizes"][0]
    totals[:unigrams] = trie["frequency"][:unigrams]
    return totals


def _shown(results: Iterable[Any], name: str, total: int) -> Iterable[Any]:
    return tqdm(results, name, total, leave=False, disable=None, delay=1)
