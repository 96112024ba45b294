"""Chinese words and four-character idiomatic expressions (QIEs), with or without spaCy."""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import InputError, MissingError, QieError, StorageError

if TYPE_CHECKING:
    from .analysis import Analysis, Entity, Expression, Sentence, Word
    from .analyzer import Analyzer, load
    from .corpus.index import CorpusIndex
    from .corpus.indexing import build_index
    from .expressions.multiword import extract_expressions
    from .expressions.new_words import NewWord
    from .files.outputs import output_file
    from .files.records import read_documents, read_jsonl, read_lines, read_records, read_rows
    from .text.folding import from_codes

__all__ = [
    "Analysis",
    "Analyzer",
    "CorpusIndex",
    "Entity",
    "Expression",
    "InputError",
    "MissingError",
    "NewWord",
    "QieError",
    "Sentence",
    "StorageError",
    "Word",
    "build_index",
    "extract_expressions",
    "from_codes",
    "load",
    "output_file",
    "read_documents",
    "read_jsonl",
    "read_lines",
    "read_records",
    "read_rows",
]
# The lightest first. spaCy imports this package for every pipeline, so Numba has to wait.
_MODULES = (
    "analysis",
    "files.outputs",
    "files.records",
    "text.folding",
    "analyzer",
    "corpus.indexing",
    "expressions.multiword",
    "expressions.new_words",
)


def __getattr__(name: str) -> Any:
    for path in _MODULES if name in __all__ else ():
        if hasattr(module := importlib.import_module(f".{path}", __name__), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
