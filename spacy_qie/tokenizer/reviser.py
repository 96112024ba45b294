"""The second look of mode `trained`, at the few gaps where n-grams alone are not enough.

One network finds personal names of two to four characters, and one decides doubtful gaps. Both
see the characters around a gap and the n-grams' scores there, and they change those scores.
"""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

from typing import Any, NamedTuple

import numpy as np

from ..files.storage import Arrays, Format
from ..kernels import helper
from ..network import RARE, Network, forward
from ..text.batch import MARGIN, OPEN

UNIT = 12  # the score of one unit of log-odds
DOUBT = 2 * UNIT  # a gap whose score is nearer to 0 gets a second look
_SUREST_NAME = 3 * UNIT  # so that a word of the user's can overrule it
LONGEST_NAME = 4

# A window has a row of these for each column from 3 before a gap to 4 after it.
LETTER, BAND, PAIR, ECHO = range(4)
WINDOW = (2 * MARGIN + 2, ECHO + 1)
GAP_REACH, NAME_REACH = range(-MARGIN, MARGIN), range(-MARGIN, MARGIN + 2)
LETTERS = 0x10000  # all later code points count as one
CLUES = 6
_CUT_BAND, _JOINED_BAND = 2, 3
_ROOTS = np.rint(1.5 * np.sign(_SCORES := np.arange(-128, 128)) * np.sqrt(abs(_SCORES)))
_BANDS = (_ROOTS - _ROOTS[0] + _JOINED_BAND + 1).astype(np.uint8)  # the finest are near 0
BANDS = int(_BANDS[-1]) + 1
_TABLES = {"letters": (np.uint16, 1), "hints": (np.int8, 2)}


class Reviser(NamedTuple):
    """`letters` numbers the folded characters, the frequent first.

    `hints` spare most gaps the search for a name. Each of a gap's `clues` picks one from a row of
    its own, and they must add up to more than 0.
    """

    letters: np.ndarray
    hints: np.ndarray
    names: Network
    gaps: Network

    @classmethod
    def idle(cls) -> "Reviser":
        """One that changes nothing."""
        names, gaps = (Network.untrained([(LETTER, 0, 2)], n) for n in (LONGEST_NAME, 2))
        gaps = gaps._replace(templates=gaps.templates[:0])
        letters, hints = np.full(LETTERS, RARE, np.uint16), np.zeros((CLUES, LETTERS), np.int8)
        return cls(letters, hints, names.frozen(), gaps.frozen())

    def arrays(self) -> Arrays:
        tables = {"letters": self.letters, "hints": self.hints}
        return tables | self.names.arrays("names_") | self.gaps.arrays("gaps_")

    @staticmethod
    def schema() -> dict[str, tuple[type, int]]:
        return _TABLES | Network.schema("names_") | Network.schema("gaps_")

    @classmethod
    def checked(cls, stored: Format, arrays: Arrays) -> "Reviser":
        letters, hints = arrays["letters"], arrays["hints"]
        fits = len(letters) == LETTERS and hints.shape == (CLUES, LETTERS)
        stored.require(fits, "its tables have wrong sizes")
        names = Network.checked(stored, arrays, "names_", (WINDOW[1], NAME_REACH, LONGEST_NAME))
        gaps = Network.checked(stored, arrays, "gaps_", (WINDOW[1], GAP_REACH, 2))
        return cls(letters, hints, names, gaps)


@helper(forceinline=True)
def clues(sheet: np.ndarray, gap: int) -> tuple[int, int, int, int, int, int]:
    """The next three characters, and what the n-grams say of the first two gaps."""
    at = np.uint64(gap)
    first, second, third = sheet[at], sheet[at + np.uint64(1)], sheet[at + np.uint64(2)]
    before = _level(first.score) if first.verdict == OPEN else np.uint64(255)
    return (
        _code(first),
        _code(second),
        _code(third),
        before,
        _level(second.score),
        _level(first.pair),
    )


@helper(forceinline=True)
def may_open_name(hints: np.ndarray, sheet: np.ndarray, gap: int) -> bool:
    a, b, c, d, e, f = clues(sheet, gap)
    total = (
        np.int64(hints[0, a]) + hints[1, b] + hints[2, c] + hints[3, d] + hints[4, e] + hints[5, f]
    )
    first, second = sheet[np.uint64(gap)], sheet[np.uint64(gap + 1)]
    return (total > 0) & (first.verdict >= OPEN) & (second.verdict == OPEN)


@helper(forceinline=True)
def is_doubtful(sheet: np.ndarray, gap: int) -> bool:
    """A repeated character may belong to a word such as 高高兴兴, which n-grams cannot foresee."""
    column, before, after = sheet[np.uint64(gap)], np.uint64(gap - 2), np.uint64(gap + 1)
    repeats = (column.code == sheet[after].code) | (column.code == sheet[before].code)
    return (column.verdict == OPEN) & ((abs(column.score) < DOUBT) | repeats)


@helper(forceinline=True)
def write_window(letters: np.ndarray, sheet: np.ndarray, gap: int, window: np.ndarray) -> None:
    for row in range(WINDOW[0]):
        at = min(gap - MARGIN + row, len(sheet) - 1)
        column, cells = sheet[np.uint64(at)], window[row]
        ruled = np.uint8(_CUT_BAND + (column.verdict < OPEN))
        cells[BAND] = _BANDS[_level(column.score)] if column.verdict == OPEN else ruled
        cells[LETTER], cells[PAIR] = letters[_code(column)], _BANDS[_level(column.pair)]
        once = row > 0 and column.code == sheet[np.uint64(at - 1)].code
        cells[ECHO] = 2 + once + 2 * (row > 1 and column.code == sheet[np.uint64(at - 2)].code)


@helper(forceinline=True)
def join_name(
    network: Network,
    sheet: np.ndarray,
    gap: int,
    window: np.ndarray,
    starts: np.ndarray,
    numbers: np.ndarray,
) -> tuple[int, int]:
    """If a name starts here, score its gaps. Return its length and the score due to its end.

    The scores are for no name, and for each length from 2 on.
    """
    scores, length, top = numbers[1], 0, np.float32(-1e9)
    forward(network, window, np.int64(MARGIN), starts, numbers[0], scores)
    for choice in range(1, LONGEST_NAME):
        if sheet[gap + choice].verdict != OPEN:
            break
        if scores[choice] > top and sheet[gap + choice + 1].verdict >= OPEN:
            length, top = choice + 1, scores[choice]
    if top <= scores[0]:
        return 0, 0
    sure = np.int64(min((top - scores[0]) * UNIT, _SUREST_NAME)) + 1
    sheet[gap].score = max(sheet[gap].score, sure)
    for inner in range(gap + 1, gap + length):
        sheet[inner].score = min(sheet[inner].score, -sure)
    return length, sure


@helper(forceinline=True)
def judge_gap(network: Network, window: np.ndarray, starts: np.ndarray, numbers: np.ndarray) -> int:
    forward(network, window, np.int64(MARGIN), starts, numbers[0], numbers[1])
    return np.int64(np.rint(min(max(numbers[1, 1] - numbers[1, 0], -20), 20) * UNIT))


@helper(forceinline=True)
def _code(column: Any) -> int:
    return np.uint64(min(column.code, LETTERS - 1))


@helper(forceinline=True)
def _level(score: int) -> int:
    return np.uint64(min(max(score, -128), 127) + 128)
