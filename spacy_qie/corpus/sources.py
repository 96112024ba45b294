"""An index's files. A text is known by its digest, and a path only says where it is now."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, MissingError, QieError
from ..files.opener import STANDARD_STREAM, display_name, open_bytes
from .passages import Reader


class Source(NamedTuple):
    """A file's real path, its name as given, and the digest of its text, read with `options`."""

    path: str
    name: str
    stamp: str
    options: str
    digest: str

    @classmethod
    def of(cls, file: str, name: str, reader: Reader, known: Mapping[str, "Source"]) -> "Source":
        """`file` is not read if it is still as `known` has it under its path."""
        path, stamp = str(Path(file).resolve()), _stamp(file)
        old = known.get(path)
        if old and stamp and (old.stamp, old.options) == (stamp, reader.options):
            return old._replace(name=name)
        return cls(path, name, stamp, reader.options, reader.digest(file))

    def is_in_place(self, reader: Reader) -> bool:
        """Whether the path still leads to this text."""
        with contextlib.suppress(OSError, QieError):
            return Path(self.path).is_file() and (
                "" != self.stamp == _stamp(self.path) or reader.digest(self.path) == self.digest
            )
        return False


def merge(held: list[Source], given: list[Source], reader: Reader) -> list[Source]:
    """The index's sources once it has the `given` ones, in the order of the corpus.

    A text leaves only when its last file is given with another. If that other text has moved
    there, as in a rotation of logs, the file was not edited but deleted, and its text stays.
    """
    at, arrived = {source.path: source for source in given}, {source.digest for source in given}
    affected = arrived | {source.digest for source in held if source.path in at}
    staying = {
        old
        for old in held
        if (
            at[old.path].digest == old.digest
            if old.path in at
            else old.digest not in affected or old.is_in_place(reader)
        )
    }
    left = {old.digest for old in held} - {old.digest for old in staying}
    merged = []
    for old in held:
        if new := at.pop(old.path, None):
            is_displaced = new.digest in left and old.digest in left and old.digest not in arrived
            merged += [old._replace(path=""), new] if is_displaced else [new]
        elif old in staying:
            merged.append(old)
    return [*merged, *at.values()]


def notices(before: list[Source], after: list[Source]) -> Iterator[str]:
    """A line for each kind of change that may surprise: none may pass in silence."""
    earlier, now = by_digest(before), by_digest(after)
    placed = {(source.path, source.digest) for source in before}
    new = [source for source in after if source.path and (source.path, source.digest) not in placed]
    added = [Path(source.path) for source in new if source.digest not in earlier]
    folders, names = {path.parent for path in added}, {path.name for path in added}
    kinds = {
        "Counted once, since the index has the same text": [
            source for source in new if earlier.get(source.digest, now[source.digest]) is not source
        ],
        "Changed, so the earlier text has left the index": [
            source for digest, source in earlier.items() if digest not in now
        ],
        "Gone, but the text stays in the index": [
            source
            for source in now.values()
            if ((path := Path(source.path)).parent in folders or path.name in names)
            and not path.exists()
        ],
    }
    for what, sources in kinds.items():
        if sources:
            more = f" and {len(sources) - 1:,} more" * (len(sources) > 1)
            yield f"{what}: {display_name(sources[0].name)}{more}"


def by_digest(sources: list[Source]) -> dict[str, Source]:
    """Each text's first file, which gives it its name."""
    first: dict[str, Source] = {}
    for source in sources:
        first.setdefault(source.digest, source)
    return first


@contextlib.contextmanager
def rereadable(name: str, folder: Path) -> Iterator[str]:
    """The file itself, or a copy in `folder` of a stream, since a text is read twice."""
    if name != STANDARD_STREAM and Path(name).is_file():
        yield name
        return
    if name != STANDARD_STREAM and not Path(name).exists():
        raise MissingError(f"There is no file {display_name(name)}: check the link.")
    with tempfile.TemporaryDirectory(prefix=".qie-", dir=folder) as staging:
        copy = Path(staging, Path(name).name)
        with copy.open("wb") as target, open_bytes(name) as stream:
            shutil.copyfileobj(stream, target)
        try:
            yield str(copy)
        except InputError as error:
            message = str(error).replace(display_name(copy), display_name(name))
            raise InputError(message) from None


def _stamp(file: str) -> str:
    """What every write changes. Windows has no such thing, since its ctime is that of creation."""
    status = Path(file).stat()
    stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return "" if os.name == "nt" else repr(stamp)
