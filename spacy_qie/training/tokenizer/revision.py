"""Training the reviser, on scores that the n-grams gave to gold that they had not learned."""

import numpy as np

from ...kernels import allocating_kernel
from ...network import RARE, Network, scores_of
from ...tagger.paths import UNKNOWN
from ...text.batch import MARGIN, OPEN
from ...tokenizer.reviser import (
    BAND,
    BANDS,
    CLUES,
    ECHO,
    LETTER,
    LETTERS,
    LONGEST_NAME,
    PAIR,
    WINDOW,
    Reviser,
    clues,
    is_doubtful,
    may_open_name,
    write_window,
)
from ..descent import Descent, Lessons
from ..gold import GoldColumns, ranked

ALPHABET = 4000
EPOCHS, RATE, ADAPTING_RATE, DROPOUT = 3, 0.08, 0.02, 0.03
CAUTION = 0.8  # log-odds for a cut, since a needless one is a smaller fault than a crossing word
MISSED_NAMES = 0.02  # the share that the hints may keep from the network
_HINT_STEPS = 8  # for each unit of log-odds
_HINT_ROUNDS, _SHRINKING = 8, 2.0
_LEVELS = 8  # of a score, that share a hint
_SAMPLE = 2_000_000  # gaps, from which the hints learn what is usual
_HELD_OUT = 20  # one window in so many shows whether the network beats the n-grams
NAME_TEMPLATES = [
    *((LETTER, distance, ALPHABET) for distance in range(-1, 5)),
    *((BAND, distance, BANDS) for distance in range(5)),
    *((PAIR, distance, BANDS) for distance in range(-1, 4)),
]
GAP_TEMPLATES = [
    *((LETTER, distance, ALPHABET) for distance in range(-2, 2)),
    *((BAND, distance, BANDS) for distance in range(-2, 3)),
    *((PAIR, distance, BANDS) for distance in range(-2, 1)),
    *((ECHO, distance, 6) for distance in range(-1, 2)),
]


def train_reviser(sheet: np.ndarray, gold: GoldColumns) -> Reviser:
    """`sheet` has the held-out scores."""
    reviser, lengths = Reviser.idle(), _name_lengths(gold)
    letters = ranked(sheet["code"], LETTERS)
    letters[letters >= ALPHABET] = RARE
    reviser = reviser._replace(letters=letters, hints=_hints(sheet, lengths))
    named, doubtful = _gated(reviser, sheet)
    named = named[lengths[named] != UNKNOWN]
    names = Network.untrained(NAME_TEMPLATES, LONGEST_NAME)
    names = _fitted(names, _windows(letters, sheet, named), (lengths[named] - 1).clip(0), RATE)

    held, taught = doubtful[::_HELD_OUT], np.delete(doubtful, slice(None, None, _HELD_OUT))
    gaps = Network.untrained(GAP_TEMPLATES, 2)
    gaps = _fitted(gaps, _windows(letters, sheet, taught), gold.cuts[taught], RATE)
    answers = _scores(gaps, _windows(letters, sheet, held)).argmax(1), sheet["score"][held] > 0
    revised, plain = (np.count_nonzero(answer == gold.cuts[held]) for answer in answers)
    gaps.bias[1] += CAUTION
    return reviser._replace(names=names, gaps=gaps if revised > plain else reviser.gaps)


def adapt_reviser(base: Reviser, sheet: np.ndarray, gold: GoldColumns) -> Reviser:
    """Where the gold tells no names, a word is one if `base` sees some name start there."""
    named, doubtful = _gated(base, sheet)
    windows, edges = _windows(base.letters, sheet, named), np.flatnonzero(gold.cuts)
    words = (edges[edges.searchsorted(named, "right")] - named) * gold.cuts[named]
    guessed = words * (words <= LONGEST_NAME) * (_scores(base.names, windows).argmax(1) > 0)
    lengths = _name_lengths(gold)[named]
    targets = (np.where(lengths == UNKNOWN, guessed, lengths) - 1).clip(0)
    names = _fitted(base.names.thawed(), windows, targets, ADAPTING_RATE)
    windows = _windows(base.letters, sheet, doubtful)
    gaps = _fitted(base.gaps.thawed(), windows, gold.cuts[doubtful], ADAPTING_RATE)
    return base._replace(names=names, gaps=gaps)


def _name_lengths(gold: GoldColumns) -> np.ndarray:
    """For each column, that of the short one-word personal name that starts there, or else 0."""
    is_judged = np.append(gold.names[:, 2] != UNKNOWN, True)[gold.rows()]
    lengths, words = np.where(is_judged, 0, UNKNOWN).astype(np.int8), gold.cuts.cumsum()
    starts, stops = gold.named("PERSON").T
    fits = (words[stops] - words[starts] == 1) & (stops - starts <= LONGEST_NAME)
    lengths[starts[fits]] = (stops - starts)[fits]
    return lengths


def _hints(sheet: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A logistic regression, with a threshold that lets nearly all names through."""
    hints = np.zeros((CLUES, LETTERS))
    is_open = (sheet["verdict"][:-1] >= OPEN) & (sheet["verdict"][1:] == OPEN)
    names, others = (np.flatnonzero(is_open & test[:-1]) for test in (lengths > 1, lengths <= 1))
    if not len(names):
        return hints.astype(np.int8)
    gaps = np.concatenate([names, others[:: len(others) // _SAMPLE + 1]])
    values, odds = _clues(sheet, gaps), np.zeros(len(gaps))
    values[3:] &= ~(_LEVELS - 1)
    for row in [*range(CLUES)] * _HINT_ROUNDS:  # Newton's method, one clue at a time
        chances = 1 / (1 + np.exp(-odds))
        slope = np.bincount(values[row], (np.arange(len(gaps)) < len(names)) - chances, LETTERS)
        curve = np.bincount(values[row], chances * (1 - chances), LETTERS)
        step = ((slope - _SHRINKING * hints[row]) / (curve + _SHRINKING)).clip(-1.5, 1.5)
        hints[row], odds = hints[row] + step, odds + step[values[row]]
    hints[3:] = hints[3:, np.arange(LETTERS) & ~(_LEVELS - 1)]
    hints = np.rint(hints * _HINT_STEPS)
    totals = np.take_along_axis(hints, values[:, : len(names)], 1).sum(0)
    hints[3] -= np.quantile(totals, MISSED_NAMES, method="lower") - 1
    return hints.clip(-127, 127).astype(np.int8)


def _fitted(network: Network, windows: np.ndarray, targets: np.ndarray, rate: float) -> Network:
    descent, centres = Descent(network), _centres(windows)
    wanted = np.repeat(targets.astype(np.int16), WINDOW[0])
    for epoch in range(EPOCHS):
        attributes = windows.reshape(-1, WINDOW[1]).copy()
        attributes[descent.random.random(len(attributes), np.float32) < DROPOUT, LETTER] = RARE
        lessons = Lessons(attributes, wanted, np.column_stack([centres, centres + 1]))
        descent.run(lessons, rate * (1 - epoch / EPOCHS), rate * (1 - (epoch + 1) / EPOCHS))
    return network.frozen()


def _scores(network: Network, windows: np.ndarray) -> np.ndarray:
    return scores_of(network, windows.reshape(-1, WINDOW[1]), _centres(windows))


def _centres(windows: np.ndarray) -> np.ndarray:
    return np.arange(len(windows)) * WINDOW[0] + MARGIN


@allocating_kernel
def _gated(reviser: Reviser, sheet: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gaps that each network gets to see."""
    named, doubtful = np.zeros((2, len(sheet)), np.bool_)
    for gap in range(MARGIN, len(sheet) - MARGIN):
        named[gap], doubtful[gap] = (
            may_open_name(reviser.hints, sheet, gap),
            is_doubtful(sheet, gap),
        )
    return np.flatnonzero(named), np.flatnonzero(doubtful)


@allocating_kernel
def _windows(letters: np.ndarray, sheet: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    windows = np.empty((len(gaps), WINDOW[0], WINDOW[1]), np.uint32)
    for number in range(len(gaps)):
        write_window(letters, sheet, gaps[number], windows[number])
    return windows


@allocating_kernel
def _clues(sheet: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    values = np.empty((CLUES, len(gaps)), np.int64)
    for number in range(len(gaps)):
        for row, value in enumerate(clues(sheet, gaps[number])):
            values[row, number] = value
    return values
