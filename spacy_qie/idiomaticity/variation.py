"""Variation: how often an expression occurs altered, against how often it occurs as it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from tqdm import tqdm

from ..corpus.index import CorpusIndex
from ..corpus.shard import LINE_FEED, Shard
from ..corpus.vocabulary import BOUNDARY
from ..kernels import allocating_kernel
from ..text.folding import HAN_RANGES, from_codes
from .scores import MAX_LENGTH, MIN_VARIED_LENGTH, Variation

MAX_GAP = 5  # characters put between two neighbours
EXACT, SUBSTITUTION, INSERTION = range(3)
_BUCKETS = 4096
_MASK_BITS = 62 - MAX_GAP  # characters put in, in all; only a long saying has room for more


def count_variation(
    index: CorpusIndex, texts: Sequence[str], *, variants: int = 0, longest: float = math.inf
) -> list[Variation | None]:
    """The counts of each text, or None if its length is not one that variation is defined for.

    Each lists its commonest `variants` of up to `longest` characters, as first written.
    """
    counts = np.zeros((len(texts), 3), np.int64)
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, str] = {}
    for shard, rows, (found, kinds, starts, ends) in _matches(index, texts):
        np.add.at(counts, (rows[found], kinds), 1)
        if variants:
            listed = (kinds != EXACT) & (ends - starts <= longest)
            hits = np.column_stack([rows[found], starts, ends])[listed].tolist()
            for row, start, end in hits:
                written = from_codes(shard.forms[start:end])
                tallies[row][spellings.setdefault(index.folding(written), written)] += 1
    return [
        Variation._make([*counts[row].tolist(), tallies[row].most_common(variants)])
        if MIN_VARIED_LENGTH <= len(text) <= MAX_LENGTH
        else None
        for row, text in enumerate(texts)
    ]


def _matches(
    index: CorpusIndex, texts: Sequence[str]
) -> Iterator[tuple[Shard, np.ndarray, np.ndarray]]:
    """For each shard and first character: the shard, the rows of the texts, and their matches.

    Every variant keeps the first character, so one pass over its positions serves them all.
    """
    groups = defaultdict(list)
    for row, text in enumerate(texts):
        if MIN_VARIED_LENGTH <= len(text) <= MAX_LENGTH:
            groups[index.folding(text[0])].append(row)
    for first, rows in tqdm(groups.items(), "Variation", mininterval=2, disable=len(groups) < 100):
        lengths = np.array([len(texts[row]) for row in rows])
        patterns = np.zeros((len(rows), MAX_LENGTH), np.uint32)
        for pattern, row, length in zip(patterns, rows, lengths, strict=True):
            pattern[:length] = index.folding.codes(texts[row])
        for shard in index.shards:
            starts = shard.positions(ord(first))
            if len(rows) == 1:  # it keeps the fourth too, and that spares reading most of the text
                starts = _before(starts, shard.positions(int(patterns[0, 3])), len(shard))
            if len(starts):
                found = _search(
                    shard.items, starts.astype(np.int64) + shard.start, patterns, lengths
                )
                yield shard, np.array(rows), found.T


@allocating_kernel
def _before(starts: np.ndarray, fourths: np.ndarray, end: int) -> np.ndarray:
    """The starts with one of `fourths` in reach, or the shard's `end`, where more may follow."""
    keep = np.empty(len(starts), np.bool_)
    nearest = 0
    for i, start in enumerate(starts):
        while nearest < len(fourths) and fourths[nearest] <= start:
            nearest += 1
        limit = fourths[nearest] if nearest < len(fourths) else end
        keep[i] = limit <= start + 3 * (MAX_GAP + 1)
    return starts[keep]


@allocating_kernel
def _search(
    codes: np.ndarray, starts: np.ndarray, patterns: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """Rows of pattern, kind, start and end: at most one for each pattern and start.

    A pattern is tried if its second character is in reach, or its third is in place.
    """
    by_second, by_third = _chains(patterns[:, 1]), _chains(patterns[:, 2])
    tried = np.full(len(patterns), -1)
    found = [0 for _ in range(0)]  # Numba takes the type from this
    for start in starts:
        for step in range(MAX_GAP + 2):
            column, chains, at = (1, by_second, start + step) if step else (2, by_third, start + 2)
            if at >= len(codes):
                continue
            row = chains[codes[at] % _BUCKETS]
            while row >= 0:
                if patterns[row, column] == codes[at] and tried[row] != start:
                    tried[row] = start
                    kind, length = _match(codes, start, patterns[row, : lengths[row]])
                    if length:
                        found.extend((row, kind, start, start + length))
                row = chains[_BUCKETS + row]
    return np.array(found).reshape(-1, 4)


@allocating_kernel
def _chains(keys: np.ndarray) -> np.ndarray:
    """A hash table of rows by key: each bucket's first row, then each row's next, or -1."""
    chains = np.full(_BUCKETS + len(keys), -1)
    for row, key in enumerate(keys):
        chains[_BUCKETS + row] = chains[key % _BUCKETS]
        chains[key % _BUCKETS] = row
    return chains


@allocating_kernel(inline="always")
def _match(codes: np.ndarray, start: int, pattern: np.ndarray) -> tuple[int, int]:
    """The kind and the length of the shortest match at `start`. The length is 0 if none is."""
    size = len(pattern)
    if start + size > len(codes):
        return EXACT, 0
    differences, last = _compare(codes, start, pattern)
    if differences == 0:
        return EXACT, size
    if differences == 1 and last <= 2 and _is_han(codes[start + last]):
        return SUBSTITUTION, size
    inserted = _fewest_inserted(codes, start, pattern)
    # 一直一心一意 is the expression itself, not 一心一意 with 直一 put in.
    for shift in range(1, inserted + 1):
        if _compare(codes, start + shift, pattern)[0] == 0:
            return EXACT, 0
    return INSERTION, size + inserted if inserted > 0 else 0


@allocating_kernel(inline="always")
def _compare(codes: np.ndarray, start: int, pattern: np.ndarray) -> tuple[int, int]:
    """How many characters differ from the pattern's, and the offset of the last that does."""
    differences = last = 0
    for offset in range(len(pattern)):
        if codes[start + offset] != pattern[offset]:
            differences += 1
            last = offset
    return differences, last


@allocating_kernel(inline="always")
def _fewest_inserted(codes: np.ndarray, start: int, pattern: np.ndarray) -> int:
    """The fewest characters put into the gaps for a match within the line, or -1.

    Bit k of `ways` says that the pattern matches so far with k characters put in.
    """
    ways, fewest = 1, 0
    for offset in range(1, len(pattern)):
        reach = 0
        for gap in range(MAX_GAP + 1):
            reach |= ways << gap
        ways, inserted = 0, fewest
        while reach >> inserted and inserted <= _MASK_BITS:
            at = start + offset + inserted
            if at >= len(codes) or codes[at] == LINE_FEED or codes[at] == BOUNDARY:
                break
            if codes[at] == pattern[offset] and reach >> inserted & 1:
                fewest = fewest if ways else inserted
                ways |= 1 << inserted
            inserted += 1
        if not ways:
            return -1
    return fewest


@allocating_kernel(inline="always")
def _is_han(code: int) -> bool:
    for first, last in HAN_RANGES:  # noqa: SIM110 (Numba has no generator expressions)
        if first <= code <= last:
            return True
    return False
