"""The one place where a file's bytes become text."""

import bz2
import codecs
import contextlib
import gzip
import io
import itertools
import logging
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, MissingError
from .charsets import WITH_EURO, encoding_of

StrPath = str | os.PathLike[str]
Progress = Callable[[int], object]

STANDARD_STREAM = "-"
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
BLOCK_BYTES = 1 << 18
MAX_LINE_CHARACTERS = 200_000_000

log = logging.getLogger("spacy_qie")  # its warnings reach standard error unless logging is set up


def display_name(path: StrPath) -> str:
    return "standard input" if os.fspath(path) == STANDARD_STREAM else readable(os.fspath(path))


def readable(name: str) -> str:
    """A file name or argument as text, even if its bytes are not in the locale's encoding."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def line_error(path: StrPath, line: int, problem: str) -> InputError:
    """The error for a bad record, which names its file and line."""
    return InputError(f"{display_name(path)}, line {line}: {problem}")


def content_suffix(path: StrPath) -> str:
    """The suffix under any compression: `.jsonl` for `news.JSONL.gz`."""
    name = Path(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix


def read_blocks(
    path: StrPath, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[str]:
    """The text of a file in blocks of whole lines, each line ending in a line feed.

    `progress` is called with the number of bytes that each read took from the disk.
    """
    unfinished: list[str] = []
    length = 0
    for text in _read_text(path, encoding, progress):
        if end := text.rfind("\n") + 1:
            yield "".join([*unfinished, text[:end]])
            unfinished, length = [], 0
        unfinished.append(text[end:])
        length += len(text) - end
        if length > MAX_LINE_CHARACTERS:
            limit = f"{MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"{display_name(path)} has a line of over {limit}: split it.")
    if any(unfinished):
        yield "".join([*unfinished, "\n"])


def read_lines(
    path: StrPath, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[str]:
    """Every line, empty ones too, without its line end."""
    for block in read_blocks(path, encoding, progress):
        yield from block[:-1].split("\n")


def _read_text(path: StrPath, encoding: str | None, progress: Progress | None) -> Iterator[str]:
    """The text in pieces, without its BOM and with line feeds for all line ends."""
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    try:
        for number, text in enumerate(_decode(_read_bytes(path, progress), path, encoding)):
            text = newlines.decode(text if number else text.removeprefix("\ufeff"))
            yield text
            line += text.count("\n")
    except UnicodeError as error:
        cause = "is another" if encoding else "was not recognised, as with the € of Windows GBK"
        if isinstance(error, UnicodeDecodeError):
            good = error.object[: error.start].decode(error.encoding, "replace")
            line += newlines.decode(good, final=True).count("\n")
            encoding = encoding or error.encoding
        problem = f"the file is damaged here, or its encoding {cause} ({encoding} fails)."
        raise line_error(path, line, f"{problem} Name the encoding with `encoding=`.") from None
    yield newlines.decode("", final=True)


def _decode(blocks: Iterator[bytes], path: StrPath, encoding: str | None) -> Iterator[str]:
    if encoding:
        _require_codec(encoding)
        yield from codecs.iterdecode(blocks, encoding, WITH_EURO)
        return
    for data in blocks:
        if data.isascii() and b"\0" not in data:  # the same in every encoding: the choice can wait
            yield data.decode("ascii")
        else:
            # A full block may end just after its first other byte, which would be no evidence.
            held = [data, *itertools.islice(blocks, len(data) == BLOCK_BYTES)]
            encoding = encoding_of(b"".join(held), display_name(path))
            yield from codecs.iterdecode(itertools.chain(held, blocks), encoding, WITH_EURO)


def _require_codec(encoding: str) -> None:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text
    except LookupError:
        raise InputError(
            f"There is no encoding {encoding!r}: try utf-8, utf-16, gb18030, cp950 or big5hkscs."
        ) from None


def _read_bytes(path: StrPath, progress: Progress | None) -> Iterator[bytes]:
    try:
        with open_bytes(path) as raw:
            decompress = COMPRESSORS.get(Path(path).suffix.lower())
            stream = decompress(raw) if decompress else raw
            read = stream.readline if raw.isatty() else stream.read
            done = 0
            while data := read(BLOCK_BYTES):
                if progress:
                    position = raw.tell() if raw.seekable() else done + len(data)
                    progress(position - done)
                    done = position
                yield data
    except FileNotFoundError:
        raise MissingError(f"There is no file {display_name(path)}: check the path.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{display_name(path)} cannot be read: {reason}.") from None


def open_bytes(path: StrPath) -> contextlib.AbstractContextManager[IO[bytes]]:
    if os.fspath(path) == STANDARD_STREAM:
        return contextlib.nullcontext(sys.stdin.buffer)
    return Path(path).open("rb")
