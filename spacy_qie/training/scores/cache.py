"""Slow results kept by their content, so that an interrupted or repeated step resumes."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ...errors import StorageError
from ...idiomaticity.encoder import Encoder
from ...idiomaticity.snippets import Snippet


class Cache:
    """Bytes by name in one SQLite file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "idiomaticity.sqlite"
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, names: list[str]) -> dict[str, bytes]:
        query = "SELECT value FROM results WHERE key = ?"
        with self._transaction() as database:
            rows = {name: database.execute(query, [_key(name)]).fetchone() for name in names}
        return {name: row[0] for name, row in rows.items() if row}

    def put(self, values: Mapping[str, bytes]) -> None:
        rows = [(_key(name), value) for name, value in values.items()]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(str(self.path), 60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, value)")
                yield database
        except sqlite3.Error as error:
            raise StorageError(
                f"The cache {self.path} cannot be used ({error}): delete it, or name another."
            ) from None


class CachedEncoder(Encoder):
    def __init__(self, encoder: Encoder, cache: Cache) -> None:
        super().__init__(encoder.model, encoder.tokenizer)
        # A model that changed under its name must not meet its old vectors.
        mark, key = self.fingerprint.encode(), f"fingerprint of {self.name}"
        first = cache.get([key]).get(key, mark)
        cache.put({key: first})
        self.cache, self._key = cache, self.name + f" {mark.decode()}" * (first != mark)

    def _run(self, snippets: list[Snippet]) -> Iterator[list[tuple[Snippet, np.ndarray]]]:
        names = {snippet: "\n".join([self._key, *snippet]) for snippet in snippets}
        known = self.cache.get(list(names.values()))
        yield [(s, np.frombuffer(known[n], np.float16)) for s, n in names.items() if n in known]
        for batch in super()._run([s for s, name in names.items() if name not in known]):
            self.cache.put({names[snippet]: vector.tobytes() for snippet, vector in batch})
            yield batch


def _key(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=16).digest()
