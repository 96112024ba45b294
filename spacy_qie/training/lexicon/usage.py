"""How the corpus uses its n-grams once it is cut into words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tqdm import tqdm

from ...corpus.index import CorpusIndex
from ...expressions.prefabs import cohesion
from ...kernels import kernel
from ...text.folding import from_codes, is_han, to_codes
from ...tokenizer.tokenizer import Tokenizer

PARTS = 128  # dispersion is over this many equal parts of the corpus
_BLOCK = 1 << 17
_SAMPLE = 30_000_000
_REACH = 10
# The characters around a four-gram: the nearest four each have a place, and the rest share one.
_OFFSETS = np.array([-1, -2, 4, 5, *range(-_REACH, -2), *range(6, _REACH + 4)])
_PLACES = np.arange(len(_OFFSETS)).clip(max=4)
_PARTICLES = to_codes("的地")

# The columns of `Usage.counts`.
ALIGNED, PAUSED, OPENING, PARTS_SEEN, NEIGHBOURS, TOPIC, _LAST_PART = range(7)


@dataclass
class Usage:
    """`words[n - 1]` counts each n-gram of the index as a word, for n up to 3.

    `counts` has a row for each four-gram: its occurrences that begin and end on word boundaries,
    those before punctuation or a particle, those after punctuation, the parts that hold it, and the
    sums of how much its nearest and its further surroundings speak for an idiom.
    """

    words: list[np.ndarray]
    counts: np.ndarray
    frequency: np.ndarray

    def share(self, column: int) -> np.ndarray:
        return self.counts[:, column] / self.frequency

    @property
    def spread(self) -> np.ndarray:
        """The parts that hold each four-gram, over those that would if it fell at random."""
        return self.counts[:, PARTS_SEEN] / (PARTS * (1 - (1 - 1 / PARTS) ** self.frequency))


def measure_usage(index: CorpusIndex, tokenizer: Tokenizer, idioms: Iterable[str] = ()) -> Usage:
    """NEIGHBOURS and TOPIC compare surroundings with those of `idioms`."""
    table, weights = index.ngrams, _surroundings(index, idioms)
    words = [np.zeros(len(table[n]), np.int64) for n in (1, 2, 3)]
    counts = np.zeros((len(table[4]), _LAST_PART + 1), np.float32)
    done = 0
    with tqdm(total=len(index), desc="Cutting the corpus", unit_scale=True, disable=None) as bar:
        for codes, original in _blocks(index):
            cuts = tokenizer.gap_scores(from_codes(original).replace("\0", "\n")) > 0
            breaks = np.pad(~is_han(codes), 1, constant_values=True)
            pauses = breaks[1:] | np.append(np.isin(codes, _PARTICLES), True)
            rows = table.scan(codes)
            for n, counted in enumerate(words, 1):
                _count_words(rows[n - 1], n, cuts, counted)
            _count_uses(
                rows[3], cuts, pauses, breaks, _padded(codes), weights, done, len(index), counts
            )
            done += len(codes)
            bar.update(len(codes))
    return Usage(words, counts, table[4].frequency.astype(np.float64))


def _blocks(index: CorpusIndex) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for shard in index.shards:
        for start in range(0, len(shard.codes), _BLOCK):
            yield shard.codes[start : start + _BLOCK], shard.original[start : start + _BLOCK]


def _padded(codes: np.ndarray) -> np.ndarray:
    return np.pad(codes.astype(np.uint16), (_REACH, _REACH + 4))


def _surroundings(index: CorpusIndex, idioms: Iterable[str]) -> np.ndarray:
    """For the four places next to a four-gram and for the rest, the log-odds that each character
    gives of an idiom, against the other four-grams that hold together. It reads a sample."""
    table = index.ngrams
    rows = table.find(
        index.folding.codes("".join(each for each in idioms if len(each) == 4)).reshape(-1, 4)
    )
    free = np.minimum(table[4].left_entropy, table[4].right_entropy) > 0.6
    kinds = np.append(np.where(free & (cohesion(table) > -4.5), 1, -1), -1)
    kinds[rows[rows >= 0]] = 0
    counts = np.zeros((2, _PLACES.max() + 1, 1 << 16))
    for codes, _ in islice(_blocks(index), 0, None, 1 + len(index) // _SAMPLE):
        found = table.scan(codes)[3]
        starts = np.flatnonzero(kinds[found] >= 0)
        around = _padded(codes)[starts[:, None] + _REACH + _OFFSETS]
        damping = table[4].frequency[found[starts], None] ** -0.5
        np.add.at(counts, (kinds[found[starts], None], _PLACES, around), damping)
    totals = counts.sum(2, keepdims=True) + 1
    shares = counts / totals + 3 / totals[0]
    return np.log(shares[0] / shares[1]).astype(np.float32)


@kernel
def _count_words(rows: np.ndarray, length: int, cuts: np.ndarray, counts: np.ndarray) -> None:
    start = 0
    for end in range(1, len(cuts)):
        if cuts[end]:
            if end - start == length and rows[start] >= 0:
                counts[rows[start]] += 1
            start = end


@kernel
def _count_uses(
    rows: np.ndarray,
    cuts: np.ndarray,
    pauses: np.ndarray,
    breaks: np.ndarray,
    padded: np.ndarray,
    weights: np.ndarray,
    offset: int,
    total: int,
    counts: np.ndarray,
) -> None:
    for start, row in enumerate(rows):
        if row >= 0:
            part = 1 + (offset + start) * PARTS // total
            counts[row, ALIGNED] += cuts[start] and cuts[start + 4]
            counts[row, PAUSED] += pauses[start + 4]
            counts[row, OPENING] += breaks[start]
            counts[row, PARTS_SEEN] += counts[row, _LAST_PART] != part
            counts[row, _LAST_PART] = part
            near = far = 0.0
            for k in range(len(_OFFSETS)):
                weight = weights[_PLACES[k], padded[start + _REACH + _OFFSETS[k]]]
                near, far = (near + weight, far) if k < 4 else (near, far + weight)
            counts[row, NEIGHBOURS] += near
            counts[row, TOPIC] += far
