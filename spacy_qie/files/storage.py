"""Versioned bundles of arrays: the stored form of every part of a pipeline."""

import io
import json
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import MissingError, StorageError

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Format:
    """One kind of bundle: an .npz archive, whose checksums expose any damage."""

    name: str
    version: int
    repair: str = "install or train the pipeline again"
    # For each earlier version, what turns its arrays into those of the next.
    migrations: Mapping[int, Callable[[Arrays], Arrays]] = field(default_factory=dict)

    def pack(
        self,
        arrays: Mapping[str, np.ndarray],
        meta: Mapping[str, Any] | None = None,
        *,
        compress: bool = True,
    ) -> bytes:
        header = {"format": self.name, "version": self.version, "meta": meta or {}}
        members: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
        members.update(arrays)
        buffer = io.BytesIO()
        (np.savez_compressed if compress else np.savez)(buffer, **members)
        return buffer.getvalue()

    def unpack(
        self, source: bytes | Path, schema: Mapping[str, tuple[type, int]]
    ) -> tuple[Arrays, dict[str, Any]]:
        """The arrays that `schema` names, each with that dtype and rank, and the metadata."""
        try:
            with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as z:
                header = json.loads(_read_array(z, "header").tobytes())
                self.require(header["format"] == self.name, f"it holds a {header['format']}")
                version = header["version"]
                if version not in self.migrations:
                    self.require_version(version)
                arrays = {name[:-4]: _read_array(z, name[:-4]) for name in z.namelist()}
                for step in range(version, self.version):
                    arrays = self.migrations[step](arrays)
                arrays = {name: np.ascontiguousarray(arrays[name]) for name in schema}
                meta = dict(header["meta"])
        except StorageError:
            raise
        except FileNotFoundError:
            raise MissingError(f"There is no {self.name} at {source!s}: {self.repair}.") from None
        except _DAMAGE as error:
            raise self.damaged(str(error) or "it ends early") from None
        for name, (dtype, rank) in schema.items():
            array = arrays[name]
            self.require(array.dtype == dtype and array.ndim == rank, f"{name} has the wrong type")
        return arrays, meta

    def require_version(self, version: int) -> None:
        if version != self.version:
            raise StorageError(
                f"This {self.name} has format version {version} and spacy-qie reads version "
                f"{self.version}: upgrade spacy-qie, or {self.repair}."
            )

    def require(self, condition: object, reason: str) -> None:
        """Check loaded data, since kernels trust their arrays."""
        if not condition:
            raise self.damaged(reason)

    def damaged(self, reason: str) -> StorageError:
        return StorageError(f"The {self.name} is damaged ({reason}): {self.repair}.")


# All that zipfile, zlib, NumPy and json raise on altered bytes.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    tokenize.TokenError,
    TypeError,
    ValueError,
)


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # reading to the end also verifies the checksum
            raise ValueError(f"{name} is longer than it says")
    return array


def pack_strings(strings: Iterable[str]) -> np.ndarray:
    """Strings without line feeds, as one uint8 array."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def unpack_strings(array: np.ndarray) -> list[str]:
    try:
        return array.tobytes().decode().split("\n")[:-1]
    except UnicodeDecodeError:
        raise StorageError("A stored list of words is damaged: build it again.") from None
