"""Where a returned task's tokens and spans really lie in its text."""

import bisect
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

Range = tuple[int, int]
_OFFSET = re.compile(r"([0-9]{1,9})(?:\.0)?")


def offset(value: Any) -> int | None:
    """A whole number, also as the 2.0 or "2" that a data frame or spreadsheet makes of it."""
    match = _OFFSET.fullmatch(str(value))
    return int(match[1]) if match else None


def locate_tokens(text: str, tokens: Any) -> list[Range] | None:
    """Each token's range, found by its text; None unless the tokens spell out `text`."""
    ranges, done = [], 0
    for token in tokens if isinstance(tokens, list) else ():
        word: Any = token.get("text") if isinstance(token, dict) else token
        start = text.find(word, done) if word and isinstance(word, str) else -1
        if start < 0 or text[done:start].strip():
            return None
        done = start + len(word)
        ranges.append((start, done))
        done += isinstance(token, dict) and token.get("ws") is True and text[done : done + 1] == " "
    return ranges if ranges and not text[done:].strip() else None


class Offsets:
    """Reads a span's offsets as code points, or as a browser's UTF-16 units if they fit better."""

    def __init__(self, text: str, tokens: list[Range], *, own_tokens: bool) -> None:
        self.text, self.tokens, self.own_tokens = text, tokens, own_tokens
        self.edges = {edge for token in tokens for edge in token}
        wide = (place for place, character in enumerate(text) if character > "\uffff")
        self._second_units = [place + count for count, place in enumerate(wide, 1)]

    def fits(self, place: Range) -> bool:
        return self.edges.issuperset(place)

    def locate(self, span: dict[str, Any], *, utf16: bool) -> Range | None:
        """The range on which a span's offsets, tokens and text agree. `utf16` breaks a tie."""
        by_tokens = self._token_range(span)
        start, end = offset(span.get("start")), offset(span.get("end"))
        if start is not None and end is not None:
            readings = [(start, end), (self._code_point(start), self._code_point(end))]
        else:
            readings = [by_tokens] if by_tokens else []
        low, high = by_tokens or (0, len(self.text))
        fitting = [
            self._without_spaces(start, end)
            for start, end in (readings[::-1] if utf16 else readings)
            if low <= start < end <= high
            and (piece := self.text[start:end]).strip()
            # Some exports spell a line break out.
            and span.get("text") in (None, piece, piece.replace("\n", "\\n"))
        ]
        # A reading that is off by a character or two tends to cut a token or take in punctuation.
        return max(
            fitting,
            key=lambda at: (at == by_tokens, self.text[slice(*at)].isalnum(), self.fits(at)),
            default=None,
        )

    def _token_range(self, span: dict[str, Any]) -> Range | None:
        first, last = offset(span.get("token_start")), offset(span.get("token_end"))
        if not self.own_tokens or first is None or last is None:
            return None
        if not 0 <= first <= last < len(self.tokens):
            return None
        return self.tokens[first][0], self.tokens[last][1]

    def _code_point(self, unit: int) -> int:
        return unit - bisect.bisect_left(self._second_units, unit)

    def _without_spaces(self, start: int, end: int) -> Range:
        piece = self.text[start:end]
        return end - len(piece.lstrip()), start + len(piece.rstrip())


def make_doc(vocab: Vocab, text: str, tokens: list[Range], spans: Iterable[Range]) -> Doc:
    """A Doc of `tokens`, split wherever a span starts or ends inside one."""
    starts = {start for start, _ in tokens}
    edges = {0, len(text), *(edge for place in (*tokens, *spans) for edge in place)}
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(edges)):
        if words and start not in starts and text[start] == " " and not spaces[-1]:
            spaces[-1] = True
            start += 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(vocab, words=words, spaces=spaces)
