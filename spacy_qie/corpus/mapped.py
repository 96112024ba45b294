"""Files of named arrays that are memory-mapped rather than read."""

import json
import mmap
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import StorageError
from .outputs import output_file
from .storage import Format

INDEX = Format("corpus index", 1, "run `qie index` again with --replace")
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
        stream.write(footer + len(footer).to_bytes(8, "little") + _checksum(footer))


def _checksum(footer: bytes) -> bytes:
    return zlib.crc32(footer).to_bytes(4, "little")


class Mapped:
    """A file from `write_mapped`. Opening checks the footer, and `verify` checks the arrays."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as stream:
                data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            length = int.from_bytes(data[-TRAILER_BYTES:-4], "little")
            footer = data[max(len(data) - TRAILER_BYTES - length, 0) : -TRAILER_BYTES]
            if _checksum(footer) != data[-4:]:
                raise ValueError
            contents = json.loads(footer)
            self._arrays = {
                name: (np.frombuffer(data, dtype, count, offset), checksum)
                for name, (dtype, count, offset, checksum) in contents["arrays"].items()
            }
        except FileNotFoundError:
            raise INDEX.damaged(f"{path} is missing") from None
        except ValueError:
            raise INDEX.damaged(f"{path} is altered or cut short") from None
        self.meta: dict[str, Any] = contents["meta"]

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name][0]

    def verify(self, *names: str) -> None:
        """Compare the named arrays, or all of them, with their checksums."""
        for name in names or self._arrays:
            array, checksum = self._arrays[name]
            INDEX.require(zlib.crc32(array.data) == checksum, f"{self.path} is altered")


def is_sound(path: Path) -> bool:
    """Whether a file is there and undamaged."""
    try:
        Mapped(path).verify()
    except StorageError:
        return False
    return True
