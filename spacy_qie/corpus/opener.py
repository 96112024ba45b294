"""The one place where a file's bytes become text."""

import bz2
import codecs
import contextlib
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, MissingError

StrPath = str | os.PathLike[str]
Progress = Callable[[int], object]

STANDARD_STREAM = "-"
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
BLOCK_BYTES = 1 << 18
SAMPLE_BYTES = 1 << 14
MIN_CONFIDENCE = 0.02
MAX_LINE_CHARACTERS = 200_000_000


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
    for text in _decode(_read_bytes(path, progress), path, encoding):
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


def _read_bytes(path: StrPath, progress: Progress | None) -> Iterator[bytes]:
    try:
        with _open(path) as raw:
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


def _open(path: StrPath) -> contextlib.AbstractContextManager[IO[bytes]]:
    if os.fspath(path) == STANDARD_STREAM:
        return contextlib.nullcontext(sys.stdin.buffer)
    return Path(path).open("rb")


def _decode(blocks: Iterator[bytes], path: StrPath, encoding: str | None) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = _decoder(encoding) if encoding else None
    line, first = 1, True
    try:
        for data in blocks:
            # ASCII reads the same in all but UTF-16, so the choice waits for other bytes.
            if decoder is None and (not data.isascii() or b"\0" in data):
                encoding = _detect(data, path)
                decoder = _decoder(encoding)
            text = newlines.decode(decoder.decode(data) if decoder else data.decode("ascii"))
            yield text.removeprefix("\ufeff") if first else text
            line, first = line + text.count("\n"), False
        yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        problem = f"these bytes are not {encoding}. Name the file's encoding with --encoding."
        raise line_error(path, line, problem) from None


def _detect(data: bytes, path: StrPath) -> str:
    import chardet

    start = 0
    while data[start : start + SAMPLE_BYTES // 2].isascii() and start + SAMPLE_BYTES < len(data):
        start += SAMPLE_BYTES // 2
    sample = data[start : start + SAMPLE_BYTES]
    guess = chardet.detect(
        sample, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    found = guess["encoding"]
    if found is None:
        raise InputError(
            f"{display_name(path)} is not plain text: save it as text, "
            "or name its encoding with --encoding."
        )
    # Nearly any bytes decode as GB 18030, such as Big5 with one damaged character.
    if found == "gb18030" and guess["confidence"] < MIN_CONFIDENCE and _is_telling(sample):
        raise InputError(f"The encoding of {display_name(path)} is unclear: give --encoding.")
    # Big5 files come from Windows, whose table has the right ～, ‧ and €.
    return "cp950" if found == "big5hkscs" else found


def _is_telling(sample: bytes) -> bool:
    """Whether a sample has the 25 or so characters that a confident guess needs."""
    return len(sample) - len(sample.decode("ascii", "ignore")) >= 40


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text
    except LookupError:
        raise InputError(
            f"There is no encoding {encoding!r}: try utf-8, utf-16, gb18030, cp950 or big5hkscs."
        ) from None
    return codecs.getincrementaldecoder(encoding)()
