"""Building an index, resuming that, and adding files.

New files get new names, and index.json changes last. So an index stays whole and usable until
the run that extends or replaces it has finished, and that run's progress waits in unfinished.json.
"""

import contextlib
import itertools
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, MissingError, QieError, StorageError
from .counting import TableSettings, count_table
from .files import find_files
from .folding import Folding
from .index import CorpusIndex
from .manifest import MANIFEST, Manifest, ShardEntry, Source
from .mapped import is_sound
from .opener import STANDARD_STREAM, Progress, StrPath, display_name
from .passages import CharacterReader, Passage, Reader
from .shard import OVERLAP, write_shard
from .tasks import Workers, cluster_workers, local_workers
from .vocabulary import BOUNDARY, Vocabulary, Words

SHARD_SIZE = 1 << 23
UNFINISHED = "unfinished.json"
_OUR_FILES = re.compile(r"[a-z]+-[0-9a-f]{16}(-\d+)?\.bin|\.qie-.*")


class Piece(NamedTuple):
    source: Source
    passage: Passage


def build_index(
    paths: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    reader: Reader = CharacterReader(),  # noqa: B008
    fold: bool = True,
    table: TableSettings | None = TableSettings(),  # noqa: B008
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    shard_size: int = SHARD_SIZE,
    progress: Progress | None = None,
) -> CorpusIndex:
    """Index files and folders into `folder`, and count the n-gram table unless `table` is None.

    An index that is there keeps its files, unless `replace` is set. Files that it already
    holds are read again only if they have changed.
    """
    folder = Path(folder)
    given = {source.path: source for source in map(_source, find_files(paths))}
    settings = reader.settings | {"fold": fold}
    _require_ours(folder)
    published = _published(folder, settings, replace)
    wanted = given if replace or not published else published.sources | given
    manifest = _reusable(folder, published, settings, wanted)
    with contextlib.ExitStack() as stack:
        workers = stack.enter_context(local_workers(jobs))
        counters = stack.enter_context(cluster_workers(scheduler)) if scheduler else workers
        vocabulary = manifest.vocabulary(folder)
        pieces = _read(_unread(manifest, wanted), reader, vocabulary, progress)
        for entry in _write_shards(folder, _groups(pieces, shard_size), vocabulary, workers):
            manifest.shards.append(entry)
            manifest.write(folder / UNFINISHED)
        if not manifest.shards:
            raise InputError("The corpus is empty: name files that hold some text.")
        if table:
            manifest.table = count_table(folder, manifest, published, vocabulary, table, counters)
    manifest.write(folder / MANIFEST)
    _tidy(folder, manifest)
    return CorpusIndex.from_disk(folder)


def _source(name: str) -> Source:
    path = Path(name)
    if name == STANDARD_STREAM or not path.is_file():  # a pipe never brings the same text twice
        return Source(f"stream:{uuid.uuid4()}", name, 0, 0)
    status = path.stat()
    return Source(str(path.resolve()), name, status.st_size, status.st_mtime_ns)


def _require_ours(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file: name a folder for the index.")
    names = [entry.name for entry in folder.glob("[!.]*")]
    if names and UNFINISHED not in names and not any(map(_OUR_FILES.fullmatch, names)):
        with contextlib.suppress(OSError):
            if (folder / MANIFEST).read_bytes().startswith(b'{"format": "corpus index"'):
                return
        raise InputError(f"{folder} holds other files: name a new or empty folder for the index.")


def _published(folder: Path, settings: dict[str, Any], replace: bool) -> Manifest | None:
    """The finished index in `folder`, if the new one can build on it."""
    try:
        manifest = Manifest.read(folder / MANIFEST)
    except MissingError:
        return None
    except StorageError:
        if replace:
            return None
        raise
    if manifest.settings != settings and not replace:
        raise InputError(
            f"The index in {folder} was built with {manifest.settings}, not {settings}: "
            "use the same options, or start afresh with --replace."
        )
    return manifest


def _reusable(
    folder: Path, published: Manifest | None, settings: dict[str, Any], wanted: dict[str, Source]
) -> Manifest:
    """The longest run of finished shards that hold only wanted files, as these are now."""
    earlier = [published] if published else []
    with contextlib.suppress(QieError):
        earlier.append(Manifest.read(folder / UNFINISHED))
    best = None
    for manifest in earlier:
        if manifest.settings != settings:
            continue
        shards = list(
            itertools.takewhile(lambda s: _is_current(folder, s, wanted), manifest.shards)
        )
        while shards and shards[-1].cuts_document:
            shards.pop()
        if best is None or len(shards) >= len(best.shards):
            best = Manifest(settings, manifest.folding, shards)
    return best or Manifest(settings, Folding.standard() if settings["fold"] else Folding())


def _is_current(folder: Path, shard: ShardEntry, wanted: dict[str, Source]) -> bool:
    unchanged = all(_same(source, wanted.get(source.path)) for source in shard.sources)
    return unchanged and is_sound(folder / shard.file)


def _same(source: Source, other: Source | None) -> bool:
    return other is not None and source._replace(name="") == other._replace(name="")


def _unread(manifest: Manifest, wanted: dict[str, Source]) -> list[tuple[Source, int]]:
    """The files that are still to be read, each with the line to start from."""
    done = manifest.sources
    unread = [(source, 0) for source in wanted.values() if source.path not in done]
    if manifest.shards and (last := manifest.shards[-1]).next_line:
        unread.insert(0, (last.sources[-1], last.next_line))
    indexed_before = {source for source, _ in unread if source.modified}
    for source in indexed_before:
        if not _same(source, _source(source.path)):
            raise MissingError(
                f"{display_name(source.name)} must be read again, but has moved or changed: "
                "name all the files of the corpus, with --replace."
            )
    return unread


def _read(
    unread: list[tuple[Source, int]],
    reader: Reader,
    vocabulary: Vocabulary,
    progress: Progress | None,
) -> Iterator[Piece]:
    for source, line in unread:
        is_same_file = not source.modified or str(Path(source.name).resolve()) == source.path
        path = source.name if is_same_file else source.path
        for passage in reader.passages(path, vocabulary, line, progress):
            yield Piece(source, passage)


def _groups(pieces: Iterator[Piece], size: int) -> Iterator[list[Piece]]:
    """The pieces of each shard. It ends between documents, unless one is very long."""
    group: list[Piece] = []
    length = 0
    for piece in pieces:
        if length >= (size if piece.passage.opens_document else size + size // 4 + OVERLAP):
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


def _tidy(folder: Path, manifest: Manifest) -> None:
    """Delete what older and interrupted runs have left."""
    (folder / UNFINISHED).unlink(missing_ok=True)
    needed = manifest.files
    for entry in folder.iterdir():
        if _OUR_FILES.fullmatch(entry.name) and entry.name not in needed:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
