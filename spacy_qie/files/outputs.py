"""Outputs that appear whole or not at all, and never in place of an input."""

import contextlib
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .opener import COMPRESSORS, STANDARD_STREAM, StrPath, display_name


@contextlib.contextmanager
def output_file(
    path: StrPath | None, *, inputs: Iterable[StrPath] = (), binary: bool = False
) -> Iterator[IO[Any]]:
    """A UTF-8 or binary stream to `path`, compressed as its suffix says.

    None and `-` mean standard output. `inputs` are the files that the job reads.
    """
    path = STANDARD_STREAM if path is None else path
    _refuse_overwriting(path, inputs)
    with contextlib.ExitStack() as stack:
        stream = stack.enter_context(_destination(path))
        if compress := COMPRESSORS.get(Path(path).suffix.lower()):
            stream = stack.enter_context(compress(stream, "wb"))
        if not binary:
            text = io.TextIOWrapper(stream, "utf-8", newline="", line_buffering=stream.isatty())
            stack.callback(text.detach)
            stream = text
        yield stream
        stream.flush()


@contextlib.contextmanager
def output_folder(
    path: StrPath,
    *,
    inputs: Iterable[StrPath] = (),
    marker: str | None = None,
    stale: str | None = None,
) -> Iterator[Path]:
    """An empty folder whose entries replace their namesakes in `path` when the block ends well.

    Other entries of `path` stay, except those that match the glob `stale`. If `path` has entries
    but none called `marker`, it is somebody's folder rather than an older output, and is refused.
    """
    target, sources = Path(path).resolve(), [Path(source).resolve() for source in inputs]
    if target.exists() and not target.is_dir():
        raise InputError(f"{path} is a file: name a folder for the output.")
    if target in sources:
        raise InputError(f"{path} is also an input: name another output.")
    if marker and target.exists() and any(target.iterdir()) and not (target / marker).exists():
        raise InputError(f"{path} holds other files: name a new or empty folder for the output.")
    with _staging(target) as staging:
        new, old = staging / "new", staging / "old"
        new.mkdir()
        yield new
        if not target.exists():
            new.rename(target)
            return
        written = [entry.name for entry in new.iterdir()]
        dropped = {*written, *(entry.name for entry in (target.glob(stale) if stale else ()))}
        if any(source.is_relative_to(target / name) for name in dropped for source in sources):
            raise InputError(f"{path} holds an input that would be lost: name another output.")
        old.mkdir()
        moves = [(target / name, old / name) for name in dropped if os.path.lexists(target / name)]
        _move_all([*moves, *((new / name, target / name) for name in written)])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with contextlib.ExitStack() as undo:
        for source, destination in moves:
            source.rename(destination)
            undo.callback(destination.rename, source)
        undo.pop_all()


@contextlib.contextmanager
def _destination(path: StrPath) -> Iterator[IO[Any]]:
    target = Path(path)
    if os.fspath(path) == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif target.is_dir():
        raise InputError(f"{path} is a folder: name a file for the output.")
    elif target.exists() and not target.is_file():  # a device or a named pipe
        with target.open("wb") as stream:
            yield stream
    else:
        target = target.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path} is read-only: name another output.")
        with _staging(target) as staging:
            draft = staging / target.name
            with draft.open("wb") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


@contextlib.contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A hidden folder beside `target`, since only a move within one file system is atomic."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=".qie-", dir=target.parent)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None
    with folder as name:
        yield Path(name)


def _refuse_overwriting(path: StrPath, inputs: Iterable[StrPath]) -> None:
    if output := _identity(path, sys.stdout):
        for source in inputs:
            if _identity(source, sys.stdin) == output:
                raise InputError(f"{display_name(source)} is also the output: name another output.")


def _identity(path: StrPath, standard: IO[str]) -> tuple[int, int] | None:
    """What tells one regular file from another, under any name or link."""
    try:
        is_standard = os.fspath(path) == STANDARD_STREAM
        status = os.fstat(standard.fileno()) if is_standard else Path(path).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
