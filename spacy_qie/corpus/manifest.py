"""index.json: the settings of an index, and the files that it consists of."""

import json
import os
import re
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import MissingError
from ..files.outputs import output_file
from ..text.folding import Folding, from_codes, to_codes
from .association import MAX_LENGTH, MAX_WINDOW, MIN_FREQUENCY, WINDOW, require_range
from .mapped import INDEX, reading
from .shard import Shard
from .sources import Source
from .vocabulary import Characters, Vocabulary, Words

MANIFEST = "index.json"
DATA_FILE = re.compile(r"(shard|ngrams|windows|newcomers)-[0-9a-f]{16}(-\d+)?\.bin")
UNDIGESTED = "?"  # starts what stands in for a digest that format 1 did not store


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
    """`next_line` is where the last text goes on, if it does and the cut is between documents."""

    file: str
    digests: list[str]
    cuts_document: bool
    next_line: int | None


@dataclass
class Manifest:
    """Several `sources` may have one text. `checksums` tell each data file from any other."""

    settings: dict[str, Any]
    folding: Folding
    shards: list[ShardEntry] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    table: dict[str, Any] | None = None
    checksums: dict[str, int] = field(default_factory=dict)

    @property
    def digests(self) -> set[str]:
        return {digest for shard in self.shards for digest in shard.digests}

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
            "sources": self.sources,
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
                f"There is no corpus index in {path.parent}: check the path, or finish building it."
            )
        with reading(path):
            stored = json.loads(path.read_bytes())
            if stored["version"] != 1:
                INDEX.require_version(stored["version"])
            INDEX.require(stored["checksum"] == _checksum(stored["index"]), f"{path} is altered")
            contents = (
                _from_format_1(stored["index"]) if stored["version"] == 1 else stored["index"]
            )
            manifest = cls(
                contents["settings"],
                Folding(np.stack(list(map(to_codes, contents["folding"])), axis=1)),
                [ShardEntry(**shard) for shard in contents["shards"]],
                [Source(*map(_in_this_locale, source)) for source in contents["sources"]],
                contents["table"],
                dict(contents["checksums"]),
            )
            INDEX.require(manifest._is_well_formed(), f"{path} is altered")
        return manifest

    def _is_well_formed(self) -> bool:
        return (
            self.settings["unit"] in ("characters", "words")
            and self.digests <= {source.digest for source in self.sources}
            and bool(self.shards)
            and all(isinstance(shard.next_line, int | None) for shard in self.shards)
            and all(map(DATA_FILE.fullmatch, self.files))
            and len({shard.file for shard in self.shards}) == len(self.shards)
            and bool(TableSettings.of(self))  # which checks its own ranges
        )


def _from_format_1(contents: dict[str, Any]) -> dict[str, Any]:
    """Each shard listed its files, as path, name, size, time and options."""
    sources: dict[str, list[str]] = {}
    for shard in contents["shards"]:
        rows = {UNDIGESTED + ascii(row): row for row in shard.pop("sources")}
        sources |= {digest: [*row[:2], "", "", digest] for digest, row in rows.items()}
        shard["digests"] = list(rows)
    return contents | {"sources": list(sources.values())}


def _in_this_locale(name: str) -> str:
    """So that a file is not taken for another."""
    try:
        return os.fsdecode(os.fsencode(name))
    except UnicodeEncodeError:
        return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def _checksum(contents: object) -> int:
    return zlib.crc32(json.dumps(contents).encode())
