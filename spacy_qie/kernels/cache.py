"""Compiled kernels on disk. One counts only if it is whole and was made from these sources."""

import contextlib
import hashlib
import os
import sys
import uuid
from pathlib import Path

import numpy as np

_PACKAGE = Path(__file__).parents[1]
# A kernel holds code and constants from many files, so a change to any file outdates all.
_SOURCES = hashlib.sha256(b"\0".join(map(Path.read_bytes, sorted(_PACKAGE.rglob("*.py")))))
_SOURCES.update(np.__version__.encode())


def read(key: str) -> bytes | None:
    for path in _places(key):
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            if stored.startswith(_seal(data := stored[_SOURCES.digest_size :])):
                return data
    return None


def write(key: str, data: bytes) -> None:
    """Into the first place that takes it. With none, each process compiles for itself."""
    for path in _places(key):
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(_seal(data) + data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            return


def user_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(home, "spacy-qie")


def _places(key: str) -> list[Path]:
    name = f"{_digest(key)}.{sys.implementation.cache_tag}.kernel"
    chosen, install = os.environ.get("NUMBA_CACHE_DIR"), f"spacy-qie-{_digest(str(_PACKAGE))}"
    if chosen:
        return [Path(chosen, install, name)]
    places = [_PACKAGE / "kernels" / "__pycache__" / name, user_folder() / install / name]
    # Without a home, ~ stays as it is. Whoever can write to a cache can run code here.
    return [place for place in places if place.is_absolute()]


def _seal(data: bytes) -> bytes:
    seal = _SOURCES.copy()
    seal.update(data)
    return seal.digest()


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
