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
from .manifest import Manifest, ShardEntry, Source
from .passages import Passage, Reader
from .revision import revise
from .shard import OVERLAP, write_shard
from .vocabulary import BOUNDARY, Vocabulary, Words

SHARD_SIZE = 1 << 23
MOST_PASSAGES = 1 << 19  # in a shard, since each takes about 500 bytes until it is written


class Piece(NamedTuple):
    source: Source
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
    """Index files and folders into `folder`, as characters unless `reader` makes words.

    An index that is there keeps its files and its table's settings, unless `replace` is set.
    A mapping as `table` changes only the settings that it names. Files that the index already
    holds are read again only if they have changed.
    """
    folder, reader = Path(folder), reader or Reader()
    given = [Source.of(name, reader.options) for name in find_files(paths)]
    with contextlib.ExitStack() as stack:
        revision = stack.enter_context(
            revise(folder, given, reader.settings | {"fold": fold}, replace)
        )
        counters = workers = stack.enter_context(local_workers(jobs))
        if scheduler:
            counters = stack.enter_context(cluster_workers(scheduler, folder))
        manifest, earlier = revision.manifest, revision.published
        settings = _table_settings(table, None if replace else earlier)
        vocabulary = manifest.vocabulary(folder)
        pieces = (
            Piece(source, passage)
            for source, line in revision.unread(reader.options)
            for passage in reader.passages(source.readable_name, vocabulary, line, progress)
        )
        for entry in _write_shards(folder, _groups(pieces, shard_size), vocabulary, workers):
            revision.add(entry)
        if not manifest.shards:
            raise InputError("The corpus is empty: name files that hold some text.")
        if settings:
            manifest.table = count_table(folder, manifest, earlier, vocabulary, settings, counters)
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
            sources = {source: n for n, source in enumerate(dict.fromkeys(p.source for p in group))}
            goes_on = bool(following) and following[0].source == group[-1].source
            cuts = goes_on and not following[0].passage.opens_document
            line = following[0].passage.line if goes_on and not cuts else None
            entry = ShardEntry(f"shard-{uuid.uuid4().hex[-16:]}.bin", list(sources), cuts, line)
            after = _overlap(piece.passage.forms for piece in following)
            passages = [piece.passage for piece in group]
            numbers = [sources[piece.source] for piece in group]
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
