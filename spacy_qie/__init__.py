"""Chinese words and four-character idiomatic expressions (QIEs), with or without spaCy."""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import QieError
from .kernel_cache import ensure_kernel_cache

if TYPE_CHECKING:
    from .corpus.index import CorpusIndex
    from .files.outputs import output_file
    from .files.records import read_documents, read_jsonl, read_lines, read_records, read_rows
    from .text.folding import from_codes

__all__ = [
    "CorpusIndex",
    "QieError",
    "from_codes",
    "output_file",
    "read_documents",
    "read_jsonl",
    "read_lines",
    "read_records",
    "read_rows",
]
_MODULES = "files.records", "files.outputs", "text.folding", "corpus.index"

ensure_kernel_cache()


def __getattr__(name: str) -> Any:
    # spaCy imports this package for every pipeline of any language, so Numba has to wait.
    for path in _MODULES if name in __all__ else ():
        if hasattr(module := importlib.import_module(f".{path}", __name__), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
