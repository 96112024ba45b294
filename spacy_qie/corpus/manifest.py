"""index.json: the settings of an index, and the files that it consists of."""

import dataclasses
import json
import uuid
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import MissingError
from .folding import Folding, from_codes, to_codes
from .mapped import INDEX
from .opener import STANDARD_STREAM
from .outputs import output_file
from .shard import Shard
from .vocabulary import Characters, Vocabulary, Words

MANIFEST = "index.json"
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


@dataclass
class ShardEntry:
    """`next_line` is where the last source goes on, if it does and the cut is between documents."""

    file: str
    sources: list[Source]
    cuts_document: bool
    next_line: int | None


@dataclass
class Manifest:
    settings: dict[str, Any]
    folding: Folding
    shards: list[ShardEntry] = field(default_factory=list)
    table: dict[str, Any] | None = None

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
            for word in Shard(folder / shard.file).new_words():
                words.add(word)
        return words

    def write(self, path: Path) -> None:
        contents = {
            "settings": self.settings,
            "table": self.table,
            "shards": [dataclasses.asdict(shard) for shard in self.shards],
            "folding": [from_codes(column) for column in self.folding.pairs.T],
        }
        header = {"format": INDEX.name, "version": INDEX.version, "checksum": _checksum(contents)}
        with output_file(path) as stream:
            stream.write(json.dumps(header | {"index": contents}) + "\n")

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            version, contents = stored["version"], stored.get("index")
        except (FileNotFoundError, NotADirectoryError):
            raise MissingError(
                f"There is no corpus index in {path.parent}: "
                f"build or finish it with `qie index FILES -o {path.parent}`."
            ) from None
        except (ValueError, KeyError, TypeError):
            raise INDEX.damaged(f"{path} cannot be read") from None
        INDEX.require_version(version)
        INDEX.require(stored.get("checksum") == _checksum(contents), f"{path} is altered")
        shards = [
            ShardEntry(**shard | {"sources": [Source(*source) for source in shard["sources"]]})
            for shard in contents["shards"]
        ]
        folding = Folding(np.stack([to_codes(column) for column in contents["folding"]], axis=1))
        return cls(contents["settings"], folding, shards, contents["table"])


def _checksum(contents: object) -> int:
    return zlib.crc32(json.dumps(contents).encode())
