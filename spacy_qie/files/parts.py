"""spaCy's four methods of saving and loading, for a part that consists of a few files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from ..errors import StorageError
from .outputs import output_folder

Sources = Mapping[str, bytes | Path]
_Part = TypeVar("_Part", bound="StoredAsFiles")


class StoredAsFiles:
    """A subclass names its `FILES`, writes them in `_files` and reads them in `_load`."""

    FILES: tuple[str, ...]

    def _files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def _load(self, sources: Sources) -> None:
        raise NotImplementedError

    def to_bytes(self, **kwargs: Any) -> bytes:
        import srsly  # here, since the commands that only cut text need none

        return srsly.msgpack_dumps(self._files())

    def from_bytes(self: _Part, data: bytes, **kwargs: Any) -> _Part:
        import srsly

        try:
            files = srsly.msgpack_loads(data)
            sources = {name: bytes(memoryview(files[name])) for name in self.FILES}
        except (ValueError, KeyError, TypeError):
            kind = type(self).__name__
            raise StorageError(f"These bytes are not those of a {kind}: save it again.") from None
        self._load(sources)
        return self

    def to_disk(self, path: str | Path, **kwargs: Any) -> None:
        files = self._files()
        with output_folder(path) as folder:
            for name, data in files.items():
                (folder / name).write_bytes(data)

    def from_disk(self: _Part, path: str | Path, **kwargs: Any) -> _Part:
        self._load({name: Path(path) / name for name in self.FILES})
        return self
