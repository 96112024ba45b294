"""index.json: the settings of an index, and the files that it consists of."""

import json
import os
import re
import uuid
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import MissingError
from ..files.opener import STANDARD_STREAM
from ..files.outputs import output_file
from ..text.folding import Folding, from_codes, to_codes
from .association import MAX_LENGTH, MAX_WINDOW, MIN_FREQUENCY, WINDOW, require_range
from .mapped import INDEX, reading
from .shard import Shard
from .vocabulary import Characters, Vocabulary, Words

MANIFEST = "index.json"
DATA_FILE = re.compile(r"(shard|ngrams|windows|newcomers)-[0-9a-f]{16}(-\d+)?\.bin")
_STREAM = "stream:"


class Source(NamedTuple):
    """An input file: its real path, its name as given, what changes with it, and how it is read."""

    path: str
    name: str
    size: int
    modified: int
    options: str = ""

    @classmethod
    def of(cls, name: str, options: str) -> "Source":
        path = Path(name)
        if name == STANDARD_STREAM or not path.is_file():  # a pipe never brings a text twice
            return cls(f"{_STREAM}{uuid.uuid4()}", name, 0, 0, options)
        status = path.stat()
        return cls(str(path.resolve()), name, status.st_size, status.st_mtime_ns, options)

    @classmethod
    def stored(cls, fields: list[Any]) -> "Source":
        """With its names as this locale spells them, so that a file is not taken for another."""
        path, name, *others = fields
        return cls(_in_this_locale(path), _in_this_locale(name), *others)

    @property
    def readable_name(self) -> str:
        """The name as given, unless that was in another working directory."""
        is_here = self.path.startswith(_STREAM) or str(Path(self.name).resolve()) == self.path
        return self.name if is_here else self.path

    @property
    def likeness(self) -> object:
        """What a file keeps when it is moved."""
        return Path(self.path).name, self.size

    def matches(self, other: "Source | None") -> bool:
        return other is not None and self._replace(name="") == other._replace(name="")


@dataclass(frozen=True)
class TableSettings:
    max_length: int = 6
    min_frequency: int = MIN_FREQUENCY
    window: int = WINDOW

    def __post_init__(self) -> None:
        require_range("The maximum length", self.max_length, 2, MAX_LENGTH)
        require_range("The minimum frequency", self.min_frequency, 1, 10**9)
        require_range("The window", self.window, 1, MAX_WINDOW)

    @classmethod
    def of(cls, manifest: "Manifest | None") -> "TableSettings":
        """The settings of an index's table, or the defaults."""
        table = manifest.table if manifest else None
        return cls(*(table[each.name] for each in fields(cls))) if table else cls()


@dataclass
class ShardEntry:
    """`next_line` is where the last source goes on, if it does and the cut is between documents."""

    file: str
    sources: list[Source]
    cuts_document: bool
    next_line: int | None


@dataclass
class Manifest:
    """`checksums` tell each file from any other. The first release stored none."""

    settings: dict[str, Any]
    folding: Folding
    shards: list[ShardEntry] = field(default_factory=list)
    table: dict[str, Any] | None = None
    checksums: dict[str, int] = field(default_factory=dict)

    @property
    def sources(self) -> dict[str, Source]:
        return {source.path: source for shard in self.shards for source in shard.sources}

    @property
    def files(self) -> set[str]:
        table = [self.table["ngrams"], self.table["windows"]] if self.table else []
        return {*(shard.file for shard in self.shards), *table}

    def vocabulary(self, folder: Path) -> Vocabulary:
        if self.settings["unit"] == "characters":
            return Characters(self.folding)
        words = Words(self.folding)
        for shard in self.shards:
            with reading(folder / shard.file):
                for word in Shard(folder / shard.file).new_words():
                    words.add(word)
        return words

    def write(self, path: Path) -> None:
        contents = {
            "settings": self.settings,
            "table": self.table,
            "shards": list(map(vars, self.shards)),
            "checksums": self.checksums,
            "folding": [from_codes(column) for column in self.folding.pairs.T],
        }
        header = {"format": INDEX.name, "version": INDEX.version, "checksum": _checksum(contents)}
        with output_file(path) as stream:
            stream.write(json.dumps(header | {"index": contents}) + "\n")

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        if not path.is_file():
            raise MissingError(
                f"There is no corpus index in {path.parent}: "
                f"build or finish it with `qie index FILES -o {path.parent}`."
            )
        with reading(path):
            stored = json.loads(path.read_bytes())
            INDEX.require_version(stored["version"])
            contents = stored["index"]
            INDEX.require(stored["checksum"] == _checksum(contents), f"{path} is altered")
            shards = [
                ShardEntry(**shard | {"sources": list(map(Source.stored, shard["sources"]))})
                for shard in contents["shards"]
            ]
            folding = Folding(np.stack(list(map(to_codes, contents["folding"])), axis=1))
            checksums = dict(contents.get("checksums", {}))
            manifest = cls(contents["settings"], folding, shards, contents["table"], checksums)
            INDEX.require(manifest._is_well_formed(), f"{path} is altered")
        return manifest

    def _is_well_formed(self) -> bool:
        sources = {tuple(map(type, source)) for shard in self.shards for source in shard.sources}
        return (
            self.settings["unit"] in ("characters", "words")
            and sources == {(str, str, int, int, str)}
            and all(isinstance(shard.next_line, int | None) for shard in self.shards)
            and all(map(DATA_FILE.fullmatch, self.files))
            and len({shard.file for shard in self.shards}) == len(self.shards)
            and bool(TableSettings.of(self))  # which checks its own ranges
        )


def _in_this_locale(name: str) -> str:
    try:
        return os.fsdecode(os.fsencode(name))
    except UnicodeEncodeError:
        return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def _checksum(contents: object) -> int:
    return zlib.crc32(json.dumps(contents).encode())
