"""Files of named arrays that are memory-mapped rather than read."""

import contextlib
import json
import mmap
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import StorageError
from ..files.outputs import output_file
from ..files.storage import Format

INDEX = Format("corpus index", 2, "build it again with `replace=True`")
ALIGNMENT = 64
TRAILER_BYTES = 12  # the length and the checksum of the footer


def write_mapped(
    path: Path, arrays: Mapping[str, np.ndarray | Iterable[np.ndarray]], **meta: Any
) -> None:
    """Write flat arrays, each whole or in chunks, and then a JSON footer that describes them."""
    layout = {}
    with output_file(path, binary=True) as stream:
        for name, chunks in arrays.items():
            stream.write(bytes(-stream.tell() % ALIGNMENT))
            offset, count, checksum, dtype = stream.tell(), 0, 0, "<u4"
            for chunk in [chunks] if isinstance(chunks, np.ndarray) else chunks:
                data = np.ascontiguousarray(chunk).data
                stream.write(data)
                count, dtype = count + len(chunk), chunk.dtype.str
                checksum = zlib.crc32(data, checksum)
            layout[name] = dtype, count, offset, checksum
        footer = json.dumps({"arrays": layout, "meta": meta}).encode()
        trailer = len(footer).to_bytes(8, "little") + zlib.crc32(footer).to_bytes(4, "little")
        stream.write(footer + trailer)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report as damage whatever goes wrong while the block makes sense of a stored file."""
    try:
        yield
    except StorageError:
        raise
    except FileNotFoundError:
        raise INDEX.damaged(f"{path} is missing") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise INDEX.damaged(f"{path} is altered or cut short") from None


class Mapped:
    """A file from `write_mapped`. Opening checks the footer, and `verify` checks the arrays.

    The footer holds the checksums of the arrays, so its own `checksum` stands for the whole file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path), path.open("rb") as stream:
            data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            length = int.from_bytes(data[-TRAILER_BYTES:-4], "little")
            # A view, since a damaged length may span the whole file.
            footer = memoryview(data)[-TRAILER_BYTES - length : -TRAILER_BYTES]
            self.checksum = int.from_bytes(data[-4:], "little")
            INDEX.require(zlib.crc32(footer) == self.checksum, f"{path} is altered or cut short")
            contents = json.loads(bytes(footer))
            self._arrays = {
                name: (np.frombuffer(data, dtype, count, offset), checksum)
                for name, (dtype, count, offset, checksum) in contents["arrays"].items()
            }
            self.meta: dict[str, Any] = contents["meta"]

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name][0]

    def verify(self) -> None:
        for array, checksum in self._arrays.values():
            INDEX.require(zlib.crc32(array.data) == checksum, f"{self.path} is altered")


def discard(path: Path) -> None:
    """Windows refuses to delete a file that any process has mapped: a later run then does it."""
    with contextlib.suppress(PermissionError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def is_sound(path: Path) -> bool:
    """Whether a file is there and undamaged."""
    try:
        Mapped(path).verify()
    except StorageError:
        return False
    return True
