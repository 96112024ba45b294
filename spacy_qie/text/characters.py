"""The kind of each character, which is all that the Unicode rules look at."""

import functools
import mmap
from itertools import pairwise

import numpy as np

from .folding import CODE_POINTS, HAN, Folding, from_codes, to_codes

(
    OTHER,  # punctuation, symbols and emoji
    HANZI,
    LETTER,
    SYLLABIC,  # kana, hangul and bopomofo, which form words apart from other letters
    DIGIT,
    POINT,  # a decimal point if between digits, and a connector elsewhere
    PERCENT,
    CONNECTOR,  # may lie inside an address, a date or a word
    NAME_DOT,
    DASH,  # doubled in Chinese: —— and ……
    SPACE,  # the one U+0020 after a token
    WHITE,
    MARK,  # may share a grapheme cluster with a neighbour
) = range(13)
KINDS = MARK + 1
END, PADDING = KINDS, KINDS + 1  # on a sheet: the column after a text, and the rest of the margins

_CASED = [*range(0x590), *range(0x1E00, 0x2000), *range(0xFF21, 0xFF3B)]
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1

SYLLABIC_CLASS = r"\p{Hiragana}\p{Katakana}\p{Hangul}\p{Bopomofo}ーｰ"
# Later classes overrule earlier ones.
_CLASSES = {
    LETTER: r"\p{L}",
    SYLLABIC: SYLLABIC_CLASS,
    HANZI: HAN + "々○⼀-⿕",  # ○ and the radicals stand in for characters that look the same
    DIGIT: r"\p{Nd}",
    POINT: ".．",
    PERCENT: "%％‰",
    CONNECTOR: r"\-+#&@_/:,'’=－／∶",
    NAME_DOT: "·•‧・",
    DASH: "—…─⋯",
    WHITE: r"\s\x1c-\x1f",
    SPACE: " ",
    MARK: r"\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=Regional_Indicator}",
}

# What the models see in place of a character of each kind; Han characters stand for themselves.
BOUNDARY = ord(",")
SYMBOLS = np.full(KINDS, BOUNDARY, np.int32)
SYMBOLS[[LETTER, SYLLABIC, DIGIT, PERCENT, NAME_DOT]] = [ord(symbol) for symbol in "aa0%·"]


@functools.cache
def kind_ranges() -> np.ndarray:
    """Rows of a code point and the kind of all from there to the next row: the stored form."""
    import regex  # our tokenizer has them stored

    kinds = np.full(CODE_POINTS, OTHER, np.uint32)
    codes = np.arange(CODE_POINTS)
    codes[0xD800:0xE000] = 0  # surrogates are not characters
    everything = from_codes(codes)
    for kind, members in _CLASSES.items():
        for run in regex.finditer(f"[{members}]+", everything):
            kinds[run.start() : run.end()] = kind
    starts = np.flatnonzero(np.diff(kinds, prepend=KINDS))
    return np.column_stack([starts, kinds[starts]]).astype(np.uint32)


def character_table(ranges: np.ndarray, folding: Folding) -> np.ndarray:
    """For each code point, its kind above `KIND_SHIFT`, and below it the bits that folding flips.

    It folds case too. Most of Unicode is thus 0, and takes no memory in a mapping that is
    never written there.
    """
    table = np.frombuffer(mmap.mmap(-1, 4 * CODE_POINTS), np.uint32)
    table[folding.pairs[:, 0]] = folding.pairs[:, 0] ^ folding.pairs[:, 1]
    capitals = [(code, ord(chr(code).lower()[0])) for code in _CASED if chr(code).isupper()]
    for capital, small in capitals:
        table[capital] = capital ^ small ^ table[small]
    table[ord("○")] = ord("○") ^ ord("〇")
    for (start, kind), (end, _) in pairwise([*ranges.tolist(), (CODE_POINTS, OTHER)]):
        if kind != OTHER:
            table[start:end] |= kind << KIND_SHIFT
    return table


@functools.cache
def plain_characters() -> np.ndarray:
    """The table for text that another tokenizer has cut."""
    return character_table(kind_ranges(), Folding())


def look_up(characters: np.ndarray, text: str) -> tuple[np.ndarray, np.ndarray]:
    """The folded code point and the kind of each character."""
    codes = to_codes(text)
    return codes ^ (characters[codes] & CODE_MASK), characters[codes] >> KIND_SHIFT
