"""How readily one character is written for another."""

import numpy as np
from numba import njit

from .evidence import CORNERS, READING, ROUGH_READING, SECOND_READING

# Minus the logarithm of the chance of each slip, set on development data.
SAME_SOUND, LIKE_SOUND, LIKE_SHAPE, UNLIKE = 4.5, 5.5, 10.5, 15.0


@njit(cache=True, no_cfunc_wrapper=True, _nrt=False)
def slip_cost(likeness: np.ndarray, written: int, meant: int) -> float:
    """The cost of writing one character number for another."""
    for mine in range(READING, SECOND_READING + 1):
        reading = likeness[written, mine]
        if reading and reading in (likeness[meant, READING], likeness[meant, SECOND_READING]):
            return SAME_SOUND
    if likeness[written, ROUGH_READING] == likeness[meant, ROUGH_READING] != 0:
        return LIKE_SOUND
    # The four-corner code has a digit for the strokes at each corner; we store each plus one.
    differing, shared = likeness[written, CORNERS] ^ likeness[meant, CORNERS], 0
    for corner in range(4):
        shared += differing >> 4 * corner & 15 == 0
    return LIKE_SHAPE if shared >= 3 and likeness[meant, CORNERS] else UNLIKE
