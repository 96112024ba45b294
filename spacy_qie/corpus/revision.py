"""One run's changes to an index's folder: what it keeps, what it reads, and what it publishes.

New files get new names, and index.json changes last. So an index stays whole and usable until
the run that extends or replaces it has finished, and that run's progress waits in unfinished.json.
"""

import contextlib
import itertools
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ..errors import InputError, MissingError, QieError, StorageError
from ..files.opener import display_name
from ..text.folding import Folding
from .manifest import DATA_FILE, MANIFEST, Manifest, ShardEntry, Source
from .mapped import Mapped, is_sound
from .verification import trust, verify

UNFINISHED = "unfinished.json"
LOCK = ".lock"
_OUR_FILES = re.compile(rf"{DATA_FILE.pattern}|\.qie-.*")


class Revision:
    """`manifest` starts as the finished shards that hold only wanted files, as these are now."""

    def __init__(
        self, folder: Path, given: list[Source], settings: dict[str, Any], replace: bool
    ) -> None:
        self.folder, self.given = folder, {source.path: source for source in given}
        self.published = _published(folder, settings, replace)
        held = self.published.sources if self.published and not replace else {}
        named = {source.likeness for source in given}
        moved = {
            p for p, source in held.items() if source.likeness in named and not Path(p).exists()
        }
        self.wanted = {path: held[path] for path in held if path not in moved} | self.given
        self._suspect = _suspect_files(folder, self.published)
        earlier = [self.published] if self.published else []
        with contextlib.suppress(QieError):
            earlier.insert(0, Manifest.read(folder / UNFINISHED))
        folding = Folding.standard() if settings["fold"] else Folding()
        if held:  # their shards stay, whatever folding is standard by now
            folding = earlier[-1].folding
        runs = [
            self._usable_shards(manifest)
            for manifest in earlier
            if manifest.settings == settings
            and np.array_equal(manifest.folding.pairs, folding.pairs)
        ]
        self.manifest = Manifest(settings, folding, max(runs, key=len, default=[]))

    def unread(self, options: str) -> list[tuple[Source, int]]:
        """The files that are still to be read, each with the line to start from."""
        shards, done = self.manifest.shards, self.manifest.sources
        unread = [(source, 0) for source in self.wanted.values() if source.path not in done]
        if shards and shards[-1].next_line:
            unread.insert(0, (shards[-1].sources[-1], shards[-1].next_line))
        for source, _ in unread:
            if source.path not in self.given and not source.matches(
                Source.of(source.path, options)
            ):
                raise MissingError(
                    f"{display_name(source.name)} must be read again, but is gone, changed or "
                    "read with other options: name all the files of the corpus, with --replace."
                )
        return unread

    def add(self, shard: ShardEntry) -> None:
        self.manifest.shards.append(shard)
        self.manifest.write(self.folder / UNFINISHED)

    def publish(self) -> None:
        """Switch to the new index, and delete what older and interrupted runs have left."""
        needed = self.manifest.files
        self.manifest.checksums = {
            name: Mapped(self.folder / name).checksum for name in sorted(needed)
        }
        self.manifest.write(self.folder / MANIFEST)
        trust(self.folder, self.manifest)
        (self.folder / UNFINISHED).unlink(missing_ok=True)
        for entry in self.folder.iterdir():
            if _OUR_FILES.fullmatch(entry.name) and entry.name not in needed:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    def _usable_shards(self, manifest: Manifest) -> list[ShardEntry]:
        shards = list(itertools.takewhile(self._is_current, manifest.shards))
        while shards and shards[-1].cuts_document:
            shards.pop()
        return shards

    def _is_current(self, shard: ShardEntry) -> bool:
        unchanged = all(source.matches(self.wanted.get(source.path)) for source in shard.sources)
        return unchanged and shard.file not in self._suspect and is_sound(self.folder / shard.file)


@contextlib.contextmanager
def revise(
    folder: Path, given: list[Source], settings: dict[str, Any], replace: bool
) -> Iterator[Revision]:
    """A revision that is published if the block ends well."""
    _require_ours(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK, blocking=False):
            revision = Revision(folder, given, settings, replace)
            yield revision
            revision.publish()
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


def _suspect_files(folder: Path, published: Manifest | None) -> set[str]:
    """Nothing of a damaged index is used again, since one file's fault may lie in another."""
    if published:
        try:
            verify(folder, published, published.vocabulary(folder))
        except StorageError:
            return published.files
    return set()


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
                "use the options that built it, or start afresh with --replace."
            )
    return manifest
