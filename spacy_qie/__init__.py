"""Chinese words and four-character idiomatic expressions (QIEs) for spaCy."""

from typing import TYPE_CHECKING, Any

from .errors import QieError
from .kernel_cache import ensure_kernel_cache

if TYPE_CHECKING:
    from .corpus.index import CorpusIndex

__all__ = ["CorpusIndex", "QieError"]

ensure_kernel_cache()


def __getattr__(name: str) -> Any:
    # spaCy imports this package for every pipeline of any language, so Numba has to wait.
    if name == "CorpusIndex":
        from .corpus.index import CorpusIndex

        return CorpusIndex
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
