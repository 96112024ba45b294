"""Words with a separator between them, one line for each line or record."""

from itertools import filterfalse

import numpy as np

from ..files.records import Record
from ..kernels.compiler import allocating_kernel, helper
from ..text.characters import SPACE, WHITE
from ..text.sheet import END, KIND, MARGIN, OFFSET, ROWS
from ..tokenizer.cutter import Cutter
from ..tokenizer.segmenter import Segmenter, Tables, decide_trained

_LINE_FEED, _BLANK = b"\n "


def cut_lines(
    cutter: Cutter, batch: list[Record], *, separator: str = " ", search: bool = False
) -> list[str]:
    """The job behind `qie tokenize`. It makes no Doc, and for most lines no list of words."""
    texts = [record.text for record in batch]

    def join_words(text: str) -> str:
        words = filterfalse(str.isspace, cutter.cut(text, search=search))
        # A line feed can share a token with a combining mark.
        return separator.join([word.replace("\n", " ") for word in words])

    is_plain = separator == " " and not search
    quick = _space_quickly(cutter.segmenter, texts) if is_plain else None
    lines = [
        line or (text and join_words(text))
        for text, line in zip(texts, quick or [""] * len(texts), strict=True)
    ]
    return ["\n".join(lines) + "\n"]


def _space_quickly(segmenter: Segmenter, texts: list[str]) -> list[str] | None:
    """Each text with spaces between its words, or "" where the kernel cannot do it."""
    if segmenter.mode != "trained":
        return None
    block = "\n".join(["" if "\n" in text else text for text in texts]) + "\n"
    return str(_space_lines(segmenter.tables, block.encode()), "utf-8").split("\n")[:-1]


@allocating_kernel
def _space_lines(tables: Tables, data: bytes) -> np.ndarray:
    """Cut each line of `data` on its own. One that needs the rules' patterns comes out empty."""
    spaced, keys = np.empty(2 * len(data), np.uint8), np.empty(len(data) + 2 * MARGIN, np.uint64)
    start = size = length = 0
    for end in range(len(data)):
        if data[end] != _LINE_FEED:
            length += data[end] & 0xC0 != 0x80
            continue
        line, sheet = data[start:end], np.zeros((ROWS, length + 2 * MARGIN), np.int32)
        count = decide_trained(tables, line, sheet, keys, False)
        size = _write_words(sheet, count, line, spaced, size)
        spaced[size] = _LINE_FEED
        start, size, length = end + 1, size + 1, 0
    return spaced[:size]


@helper
def _write_words(sheet: np.ndarray, count: int, line: bytes, spaced: np.ndarray, start: int) -> int:
    """Copy the words of a decided line into `spaced` from `start` on, and return their end."""
    size, first = start, MARGIN
    for token in range(count):
        last = sheet[END, token]
        if sheet[KIND, first] != SPACE and sheet[KIND, first] != WHITE:
            for at in range(sheet[OFFSET, first], sheet[OFFSET, last]):
                spaced[np.uint64(size)] = line[np.uint64(at)]
                size += 1
            spaced[size] = _BLANK
            size += 1
        first = last
    return max(start, size - 1)
