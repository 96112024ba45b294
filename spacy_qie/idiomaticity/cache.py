"""Slow results kept by their content, so that an interrupted or repeated step resumes."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import StorageError


class Cache:
    """Bytes by name in one SQLite file. `Cache(None)` keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder and folder / "idiomaticity.sqlite"
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, names: list[str]) -> dict[str, bytes]:
        if self.path is None:
            return {}
        query = "SELECT value FROM results WHERE key = ?"
        with self._transaction() as database:
            rows = {name: database.execute(query, [_key(name)]).fetchone() for name in names}
        return {name: row[0] for name, row in rows.items() if row}

    def put(self, values: Mapping[str, bytes]) -> None:
        if self.path is not None:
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


def _key(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=16).digest()
