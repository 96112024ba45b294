"""The log-odds that four characters in no list are a misspelt expression.

The weights are those of a logistic regression. It was fitted to tell the corpus's own slips, and
slips made up for its idioms, from its other near misses of idioms.
"""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment"

import math

import numpy as np

from ..kernels import helper
from ..lexicon.entries import IDIOM
from .evidence import (
    FAMILIARITY,
    FILLERS,
    FREQUENCY,
    NATS_PER_LEVEL,
    NOTE,
    ONLY_LISTED,
    level,
    look_up,
)
from .records import Tables
from .slips import LIKE_SHAPE, LIKE_SOUND, SAME_SOUND, slip_kind

_SLIP_COSTS = np.array([1.9, 3.1, 3.9, 5.0, 6.2, 6.9])  # by kind
_BIAS = 3.45  # set on development data, for about one false span in 20,000 characters of news
_EASY_CHARACTERS = 3000  # a rarer character is miswritten in any way
_USERS_FAMILIARITY = 3.0


@helper
def slip_odds(written: int, row: int, tables: Tables) -> float:
    """The odds, out of context, that four packed numbers were meant as a row of the lexicon."""
    entry, meant, ngrams = tables.rows[row], tables.spellings[row], tables.ngrams
    odds, slips, worst, place = _BIAS, 0, SAME_SOUND, 0
    for i in range(4):
        mine, theirs = written >> 48 - 16 * i & 0xFFFF, meant >> 48 - 16 * i & 0xFFFF
        if mine != theirs:
            kind = slip_kind(tables.likeness, tables.sounds, mine, theirs)
            kind = min(kind, LIKE_SHAPE) if theirs > _EASY_CHARACTERS else kind
            odds, slips = odds - _SLIP_COSTS[kind], slips + 1
            worst, place = (kind, i) if kind >= worst else (worst, place)
    note, count = look_up(ngrams, meant | NOTE), math.log(entry.count + 1)
    if not (0 < slips < 4 and (note or entry.label == IDIOM)):
        return -np.inf
    known = level(note, FAMILIARITY) * NATS_PER_LEVEL if note else count
    fillers = level(note, FILLERS + place) * NATS_PER_LEVEL
    half = look_up(ngrams, written >> 32 - 16 * (place & 2) & 0xFFFFFFFF)
    odds += 0.45 * max(known, _USERS_FAMILIARITY * entry.is_users) - 0.33 * fillers
    odds -= 0.27 * level(half, FREQUENCY) * NATS_PER_LEVEL
    seen = level(look_up(ngrams, written), FREQUENCY)
    if worst > LIKE_SOUND:
        # Where the corpus puts many other characters, writers vary the idiom on purpose.
        odds -= 2.8 * math.log(1 + math.exp(fillers - count))
    if seen and (worst > LIKE_SOUND or slips > 1):
        odds -= 2.6 * (1 + seen * NATS_PER_LEVEL / 2)
    elif seen > ONLY_LISTED:
        # A common misspelling is still rarer than its idiom.
        odds -= 3 * max(seen * NATS_PER_LEVEL - count + 0.5, 0.0)
    return odds


@helper
def context_odds(inside: float, across: float, split_edges: int, before_pause: bool) -> float:
    """`inside` and `across` are the costs from `readings`."""
    straddled = max(min(across - inside, 0.0), -8.0)
    return 0.06 * min(inside, 60.0) + 0.48 * straddled - 0.7 * split_edges + 0.25 * before_pause
