"""How freely the corpus varies each place of an expression."""

from collections import defaultdict

import numpy as np

from ...corpus.index import CorpusIndex
from ...detector.alphabet import RARE, Alphabet, pack
from ...detector.evidence import NgramLevels, compile_table, look_up
from ...detector.slips import LIKE_SOUND
from ...kernels import allocating_kernel

_BLOCK = 1 << 22
_BLANKS = np.uint64(0xFFFF) << np.arange(48, -1, -16, dtype=np.uint64)


def count_fillers(index: CorpusIndex, expressions: np.ndarray, alphabet: Alphabet) -> np.ndarray:
    """For each place in each row of four numbers, how many characters of other sounds fill it."""
    frames = (pack(expressions)[:, None] | _BLANKS).ravel()
    listed = np.unique(frames)
    table = NgramLevels(*compile_table(listed, np.ones((len(listed), 1))), 0.0)
    fillers: dict[int, set[int]] = defaultdict(set)
    for shard in index.shards:
        for start in range(0, len(shard.codes), _BLOCK):
            text = alphabet.numbers(shard.codes[start : start + _BLOCK + 3])
            for frame, filler in set(_filled(text, table)):
                fillers[frame].add(filler)
    places = zip(frames.view(np.int64).tolist(), expressions.ravel().tolist(), strict=True)
    counts = [
        sum(alphabet.slip(other, own) > LIKE_SOUND for other in fillers[frame] - {own})
        for frame, own in places
    ]
    return np.reshape(counts, (-1, 4))


@allocating_kernel
def _filled(text: np.ndarray, table: NgramLevels) -> list[tuple[int, int]]:
    """The frames in the table, four packed numbers with a blank, and what `text` has in it."""
    found, packed = [], 0
    for number in text:
        packed = packed << 16 | int(number)
        for shift in range(0, 64, 16):
            frame, filler = packed | 0xFFFF << shift, packed >> shift & 0xFFFF
            if filler > RARE and look_up(table, frame):
                found.append((frame, filler))
    return found
