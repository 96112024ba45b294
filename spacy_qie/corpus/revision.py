"""One run's changes to an index's folder: what it keeps, what it reads, and what it publishes.

New files get new names, and index.json changes last. So an index stays whole and usable until
the run that extends or replaces it has finished, and that run's progress waits in unfinished.json.
"""

import contextlib
import hashlib
import itertools
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ..errors import InputError, MissingError, QieError, StorageError
from ..files.opener import Progress, display_name, log
from ..text.folding import Folding
from ..workers import Workers
from .manifest import DATA_FILE, MANIFEST, UNDIGESTED, Manifest, ShardEntry
from .mapped import Mapped, discard, is_sound
from .passages import Passage, Reader
from .shard import Shard
from .sources import Source, by_digest, merge, notices
from .verification import trust, verify
from .vocabulary import Vocabulary, Words

UNFINISHED = "unfinished.json"
LOCK = ".lock"
_OUR_FILES = re.compile(rf"{DATA_FILE.pattern}|\.qie-.*")


class Revision:
    """`manifest` starts as the finished shards that hold only wanted texts."""

    def __init__(self, folder: Path, reader: Reader, fold: bool, replace: bool) -> None:
        self.folder, self.reader, settings = folder, reader, reader.settings | {"fold": fold}
        self.published = _published(folder, settings, replace)
        self.base = None if replace else self.published
        # An index keeps its folding, whichever is standard by now.
        folding = self.base.folding if self.base else Folding.standard() if fold else Folding()
        self.manifest = Manifest(settings, folding)
        # Nothing of a damaged index is used again, since one file's fault may lie in another.
        self._suspect: set[str] = set()
        if self.published:
            try:
                self._vocabulary = self.published.vocabulary(folder)
                verify(folder, self.published, self._vocabulary)
            except StorageError:
                self._suspect = self.published.files
        self._stored = _Texts(folder, None if self._suspect else self.base)

    def take(self, files: dict[str, str], workers: Workers) -> None:
        """Settle what the index will hold. `files` are those to read, with their names."""
        known = {source.path: source for source in self.published.sources} if self.published else {}
        given = list(
            workers.map(Source.of, ((*file, self.reader, known) for file in files.items()))
        )
        self._files = {source.digest: file for source, file in zip(given, files, strict=True)}
        if self.base:
            self._recognise_undigested(self.base)
        self._held = self.base.sources if self.base else []
        self.manifest.sources = merge(self._held, given, self.reader)
        earlier = [self.published] if self.published else []
        with contextlib.suppress(QieError):
            earlier.insert(0, Manifest.read(self.folder / UNFINISHED))
        self.manifest.shards = max(map(self._usable_shards, earlier), key=len, default=[])

    def passages(
        self, vocabulary: Vocabulary, progress: Progress | None
    ) -> Iterator[tuple[str, Passage]]:
        """What the shards still lack, each passage with the digest of its text."""
        shards, done = self.manifest.shards, self.manifest.digests
        sources = by_digest(self.manifest.sources)
        unread = {digest: 0 for digest in sources if digest not in done}
        if shards and shards[-1].next_line:
            unread = {shards[-1].digests[-1]: shards[-1].next_line} | unread
        for digest, line in unread.items():
            if digest in self._stored.places:
                passages = self._copy(digest, line, vocabulary)
            else:
                passages = self.reader.passages(
                    self._file(sources[digest]), vocabulary, line, progress
                )
            yield from ((digest, passage) for passage in passages)

    def add(self, shard: ShardEntry) -> None:
        self.manifest.shards.append(shard)
        self.manifest.write(self.folder / UNFINISHED)

    def publish(self) -> None:
        """Switch to the new index, and delete what older and interrupted runs have left."""
        manifest, needed, digests = self.manifest, self.manifest.files, self.manifest.digests
        manifest.sources = [source for source in manifest.sources if source.digest in digests]
        manifest.checksums = {name: Mapped(self.folder / name).checksum for name in sorted(needed)}
        manifest.write(self.folder / MANIFEST)
        trust(self.folder, manifest)
        for notice in notices(self._held, manifest.sources):
            log.warning(notice)
        for entry in self.folder.iterdir():
            if entry.name not in needed and _OUR_FILES.fullmatch(entry.name):
                discard(entry)
        (self.folder / UNFINISHED).unlink(missing_ok=True)

    def _recognise_undigested(self, base: Manifest) -> None:
        """Give a text that lacks a digest that of the given file which reads the same."""
        stored, found = self._stored, {}
        lacking = {_hash(stored.passages(d)): d for d in stored.places if d.startswith(UNDIGESTED)}
        for digest, file in self._files.items():
            if lacking and digest not in stored.places:
                passages = self.reader.passages(file, self._vocabulary, 0, None)
                if old := lacking.pop(_hash(passages), None):
                    found[old], stored.places[digest] = digest, stored.places.pop(old)
        base.sources = [s._replace(digest=found.get(s.digest, s.digest)) for s in base.sources]
        for shard in base.shards:
            shard.digests = [found.get(digest, digest) for digest in shard.digests]

    def _usable_shards(self, manifest: Manifest) -> list[ShardEntry]:
        own, wanted = self.manifest, {source.digest for source in self.manifest.sources}
        if manifest.settings != own.settings:
            return []
        if not np.array_equal(manifest.folding.pairs, own.folding.pairs):
            return []

        def is_usable(shard: ShardEntry) -> bool:
            is_wanted = wanted.issuperset(shard.digests) and shard.file not in self._suspect
            return is_wanted and is_sound(self.folder / shard.file)

        shards = list(itertools.takewhile(is_usable, manifest.shards))
        while shards and shards[-1].cuts_document:
            shards.pop()
        return shards

    def _copy(self, digest: str, line: int, vocabulary: Vocabulary) -> Iterator[Passage]:
        """A text from the old shards, so that its file need not be there. It goes on at `line`."""
        kept = _Texts(self.folder, self.manifest).passages(digest) if line else ()
        skip, old = sum(len(passage.forms) for passage in kept), self._vocabulary
        for forms, first_line, multiline in self._stored.passages(digest):
            if len(rest := forms[max(skip, 0) :]):
                if isinstance(vocabulary, Words) and isinstance(old, Words):
                    rest = np.array(
                        [f and vocabulary.add(old.words[f]) for f in rest.tolist()], "u4"
                    )
                yield Passage(rest, line if skip > 0 else first_line, multiline)
            skip -= len(forms)

    def _file(self, source: Source) -> str:
        if source.digest in self._files:
            return self._files[source.digest]
        if source.options == self.reader.options and source.is_in_place(self.reader):
            return source.path
        raise MissingError(
            f"The index is damaged, and {display_name(source.name)} cannot be read again as it "
            "was: name all the files of the corpus, with `replace=True`."
        )


class _Texts:
    """The texts in some shards. `places` has each one's shards, and its number in them."""

    def __init__(self, folder: Path, manifest: Manifest | None) -> None:
        self.places: dict[str, list[tuple[Path, int]]] = defaultdict(list)
        for shard in manifest.shards if manifest else []:
            for number, digest in enumerate(shard.digests):
                self.places[digest].append((folder / shard.file, number))

    def passages(self, digest: str) -> Iterator[Passage]:
        for path, number in self.places[digest]:
            yield from Shard(path).passages(number)


def _hash(passages: Iterable[Passage]) -> bytes:
    digest = hashlib.sha256()
    for passage in passages:
        digest.update(passage.forms.tobytes())
    return digest.digest()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`, and remove it if it is new and nothing was written."""
    _require_ours(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK, blocking=False):
            yield
    except Timeout:
        is_new = False
        raise InputError(f"Another run is writing {folder}: wait until it has ended.") from None
    finally:
        if is_new and {entry.name for entry in folder.iterdir()} <= {LOCK}:
            shutil.rmtree(folder)


def _require_ours(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file: name a folder for the index.")
    names = [entry.name for entry in folder.glob("[!.]*")]
    if names and not any(map(_OUR_FILES.fullmatch, names)):
        with contextlib.suppress(QieError):
            Manifest.read(folder / MANIFEST)
            return
        raise InputError(f"{folder} holds other files: name a new or empty folder for the index.")


def _published(folder: Path, settings: dict[str, Any], replace: bool) -> Manifest | None:
    """The finished index in `folder`, unless it is damaged and may be replaced."""
    try:
        manifest = Manifest.read(folder / MANIFEST)
    except MissingError:
        return None
    except StorageError:
        if replace:
            return None
        raise
    for name, value in settings.items():
        if not replace and manifest.settings.get(name) != value:
            raise InputError(
                f"The index in {folder} has {name} = {manifest.settings.get(name)}, not {value}: "
                "use the options that built it, or start afresh with `replace=True`."
            )
    return manifest
