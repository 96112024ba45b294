"""The short stretches of text that BERT reads, each with a target marked in it."""

import re
from typing import TYPE_CHECKING, NamedTuple

from ..text.scripts import to_simplified

if TYPE_CHECKING:
    from ..corpus.index import CorpusIndex

REACH = 8  # characters of context on each side of a target
CONTEXTS = 6  # corpus occurrences that make an expression's vector
_SENTENCE_END = re.compile(r"[。！？!?\n\r\0]")


class Snippet(NamedTuple):
    left: str
    target: str
    right: str

    @classmethod
    def alone(cls, target: str) -> "Snippet":
        return cls("", target, "")

    @classmethod
    def around(cls, text: str, start: int, end: int, reach: int = REACH) -> "Snippet":
        """`text[start:end]` with up to `reach` characters of its own sentence on each side."""
        left = _SENTENCE_END.split(text[max(start - reach, 0) : start])[-1]
        right = text[end : end + reach]
        if stop := _SENTENCE_END.search(right):
            right = right[: stop.end()]
        return cls(left.lstrip(), text[start:end], right.rstrip())

    def simplified(self) -> "Snippet":
        """The same in Simplified characters, or BERT's distances would measure the script."""
        text = to_simplified("".join(self))
        start = len(self.left)
        end = start + len(self.target)
        return Snippet(text[:start], text[start:end], text[end:])


def corpus_snippets(index: "CorpusIndex", target: str, limit: int) -> list[Snippet]:
    """Up to `limit` occurrences of `target`, spread evenly over the corpus."""
    return [
        Snippet.around(hit.left + hit.match + hit.right, len(hit.left), len(hit.left + hit.match))
        for hit in index.contexts(target, limit=limit, width=REACH)
    ]
