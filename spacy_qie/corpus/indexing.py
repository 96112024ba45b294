"""Building an index, resuming that, and adding files."""

import contextlib
import dataclasses
import itertools
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files.opener import Progress, StrPath
from ..files.records import find_files
from ..workers import Workers, local_workers
from .cluster import cluster_workers
from .counting import TableSettings, count_table
from .index import CorpusIndex
from .manifest import Manifest, ShardEntry
from .passages import Passage, Reader
from .revision import Revision, locked
from .shard import OVERLAP, write_shard
from .sources import rereadable
from .vocabulary import BOUNDARY, Vocabulary, Words

SHARD_SIZE = 1 << 23
MOST_PASSAGES = 1 << 19  # in a shard, since each takes about 500 bytes until it is written


class Piece(NamedTuple):
    digest: str
    passage: Passage


def build_index(
    paths: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    reader: Reader | None = None,
    fold: bool = True,
    table: TableSettings | Mapping[str, int] | bool = True,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    shard_size: int = SHARD_SIZE,
    progress: Progress | None = None,
) -> CorpusIndex:
    """Index `paths`, which are files, folders or `-` for standard input, into `folder`.

    An index that is there keeps its texts, unless `replace` is set. A text counts once, under any
    name, and a file that has changed replaces its earlier text. `reader` says how files are read,
    by default as characters. `fold` counts both scripts, and full and half width, as one.

    `table` is whether to count the frequent n-grams, or a mapping that changes the `max_length`,
    `min_frequency` or `window` of that table. `jobs` threads count it, or the workers of the Dask
    `scheduler` at an address. A shard has about `shard_size` positions, and `progress` is called
    with the number of bytes of each read.
    """
    folder, reader = Path(folder), reader or Reader()
    names = dict.fromkeys(find_files(paths, field=reader.field, encoding=reader.encoding))
    with locked(folder), contextlib.ExitStack() as stack:
        revision = Revision(folder, reader, fold, replace)
        manifest, settings = revision.manifest, _table_settings(table, revision.base)
        counters = workers = stack.enter_context(local_workers(jobs))
        if scheduler:
            counters = stack.enter_context(cluster_workers(scheduler, folder))
        revision.take({stack.enter_context(rereadable(n, folder)): n for n in names}, workers)
        vocabulary = manifest.vocabulary(folder)
        pieces = itertools.starmap(Piece, revision.passages(vocabulary, progress))
        for entry in _write_shards(folder, _groups(pieces, shard_size), vocabulary, workers):
            revision.add(entry)
        if not manifest.shards:
            raise InputError("The corpus is empty: name files that hold some text.")
        if settings:
            earlier = revision.published
            manifest.table = count_table(folder, manifest, earlier, vocabulary, settings, counters)
        revision.publish()
    return CorpusIndex.from_disk(folder)


def _table_settings(
    table: TableSettings | Mapping[str, int] | bool, earlier: Manifest | None
) -> TableSettings | None:
    if isinstance(table, TableSettings):
        return table
    if isinstance(table, Mapping):
        return dataclasses.replace(TableSettings.of(earlier), **table)
    return TableSettings.of(earlier) if table else None


def _groups(pieces: Iterator[Piece], size: int) -> Iterator[list[Piece]]:
    """The pieces of each shard. It ends between documents, unless one is very long."""
    group: list[Piece] = []
    length = 0
    for piece in pieces:
        most = size if piece.passage.opens_document else size + size // 4 + OVERLAP
        if length >= most or len(group) == MOST_PASSAGES:
            yield group
            group, length = [], 0
        group.append(piece)
        length += len(piece.passage.forms)
    if group:
        yield group


def _write_shards(
    folder: Path, groups: Iterator[list[Piece]], vocabulary: Vocabulary, workers: Workers
) -> Iterator[ShardEntry]:
    words = vocabulary.words if isinstance(vocabulary, Words) else []

    def tasks() -> Iterator[tuple[Any, ...]]:
        before, stored = np.empty(0, np.uint32), len(words)
        for group, following in itertools.pairwise(itertools.chain(groups, [[]])):
            digests = {digest: n for n, digest in enumerate(dict.fromkeys(p.digest for p in group))}
            goes_on = bool(following) and following[0].digest == group[-1].digest
            cuts = goes_on and not following[0].passage.opens_document
            line = following[0].passage.line if goes_on and not cuts else None
            entry = ShardEntry(f"shard-{uuid.uuid4().hex[-16:]}.bin", list(digests), cuts, line)
            after = _overlap(piece.passage.forms for piece in following)
            passages = [piece.passage for piece in group]
            numbers = [digests[piece.digest] for piece in group]
            yield entry, passages, numbers, (before, after), vocabulary.item_table(), words[stored:]
            stored = len(words)
            before = _overlap(p.forms[::-1] for p in reversed(passages))[::-1] if cuts else after

    def write(entry: ShardEntry, *contents: Any) -> ShardEntry:
        write_shard(folder / entry.file, *contents)
        return entry

    return workers.map(write, tasks())


def _overlap(arrays: Iterator[np.ndarray]) -> np.ndarray:
    """The first forms of `arrays`, as far as the overlap or the document goes."""
    taken = np.empty(0, np.uint32)
    for forms in arrays:
        taken = np.concatenate([taken, forms[: OVERLAP - len(taken)]])
        if len(ends := np.flatnonzero(taken == BOUNDARY)):
            return taken[: ends[0]]
        if len(taken) == OVERLAP:
            break
    return taken
