"""Pruning the corpus's n-grams to the table that the detector carries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from typing import NamedTuple

import numpy as np

from ...corpus.index import CorpusIndex
from ...corpus.ngrams import NgramTable
from ...detector import evidence as fields
from ...detector.alphabet import RARE, Alphabet, pack
from ...detector.evidence import (
    EXACT_COUNTS,
    FIELDS,
    MAX_LEVEL,
    NATS_PER_LEVEL,
    NOTE,
    ONLY_LISTED,
    Evidence,
    compile_table,
)
from ...expressions.prefabs import cohesion
from ...text.folding import to_codes
from .frames import count_fillers
from .usage import ALIGNED, NEIGHBOURS, TOPIC, Usage

# The shares of the table that go to n-grams of two, three and four characters.
_SHARES = {2: 0.25, 3: 0.07, 4: 0.55}
_DICTIONARY_WEIGHT = 0.1  # of jieba's counts beside the corpus's, which may be small
_WORD_CLASSES = str.split("n v a d nr ns nt nz m q r p c t f s z b vn ad an j l i u nrt nrfg")


class Notes(NamedTuple):
    """What the dictionaries and verdicts add to the corpus. All texts are folded."""

    sought: Mapping[str, float]  # the expressions whose slips are traced, with log frequencies
    phrases: Sequence[str]  # listed four-grams, which are seldom slips
    ruled_out: Sequence[str]  # four-grams that the model may not mark


def tabulate(
    index: CorpusIndex,
    usage: Usage,
    alphabet: Alphabet,
    dictionary: Iterable[tuple[str, int, str]],
    idioms: Sequence[str],
    notes: Notes,
    size: int,
) -> Evidence:
    """About `size` n-grams. `dictionary` has words, counts and classes. `idioms` are folded."""
    table, targets = index.ngrams, _codes(list(notes.sought), 4)
    words: dict[str, tuple[float, int]] = {}
    for word, count, tag in sorted(dictionary, key=lambda entry: entry[1]):
        word_class = _WORD_CLASSES.index(tag) + 2 if tag in _WORD_CLASSES else 1
        words[index.folding(word)] = count * _DICTIONARY_WEIGHT, word_class
    fours = [idiom for idiom in idioms if len(idiom) == 4]
    parts = [
        _word_levels(table, usage, words, fours, n, int(size * _SHARES.get(n, 1)))
        for n in (1, 2, 3)
    ]
    parts.append(_four_gram_levels(table, usage, targets, int(size * _SHARES[4])))
    innocent = _codes(sorted(set(notes.phrases) - set(notes.sought)), 4)
    innocent = innocent[_near_misses(innocent, targets)]
    parts.append((innocent, _only_listed(innocent)))
    packed, levels = [], []
    for codes, rows in parts:
        spelled = alphabet.numbers(codes)
        known = (spelled > RARE).all(1)
        packed.append(pack(spelled[known]))
        levels.append(rows[known])
    for codes, rows in _note_levels(index, alphabet, notes):
        packed.append(pack(alphabet.numbers(codes)) | np.uint64(NOTE))
        levels.append(rows)
    total = sum(int(counts.sum()) for counts in usage.words) + sum(c for c, _ in words.values())
    keys, firsts = np.unique(np.concatenate(packed), return_index=True)
    return Evidence(alphabet, *compile_table(keys, np.concatenate(levels)[firsts]), total)


def _note_levels(
    index: CorpusIndex, alphabet: Alphabet, notes: Notes
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    sought, levels = _codes(list(notes.sought), 4), _only_listed(notes.sought)
    fillers = count_fillers(index, alphabet.numbers(sought), alphabet)
    levels[:, fields.FAMILIARITY] = np.divide(list(notes.sought.values()), NATS_PER_LEVEL)
    levels[:, fields.FILLERS : fields.FILLERS + 4] = np.log1p(fillers) / NATS_PER_LEVEL
    yield sought, levels
    yield _codes(notes.ruled_out, 4), _only_listed(notes.ruled_out)


def _only_listed(rows: Sized) -> np.ndarray:
    levels = np.zeros((len(rows), FIELDS))
    levels[:, fields.FREQUENCY] = ONLY_LISTED
    return levels


def _four_gram_levels(
    table: NgramTable, usage: Usage, targets: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """The most cohesive free units, and the near misses of `targets`, which may be innocent."""
    four, three = table[4], table[3]
    free = np.minimum(four.left_entropy, four.right_entropy) > 0.6
    merit = np.where(free & (usage.share(ALIGNED) > 0.5), cohesion(table) + usage.spread, -np.inf)
    units = np.flatnonzero(usage.share(ALIGNED) > 0.2)
    merit[units[_near_misses(four.codes_of(units), targets)]] = np.inf
    rows = _best(merit, size, -np.inf)
    frequency = four.frequency[rows]
    levels = np.zeros((len(rows), FIELDS))
    levels[:, fields.FREQUENCY] = np.log(frequency) / NATS_PER_LEVEL
    levels[:, fields.CPR] = four.cpr[rows] * MAX_LEVEL
    levels[:, fields.LEFT_ENTROPY] = four.left_entropy[rows] * 5
    levels[:, fields.RIGHT_ENTROPY] = four.right_entropy[rows] * 5
    levels[:, fields.PREFIX_SHARE] = np.log(three.frequency[four.prefix[rows]] / frequency) * 6
    levels[:, fields.SUFFIX_SHARE] = np.log(three.frequency[four.suffix[rows]] / frequency) * 6
    levels[:, fields.SPREAD] = usage.spread[rows] * 28
    levels[:, fields.NEIGHBOURS] = 16 + usage.share(NEIGHBOURS)[rows] * 3.5
    levels[:, fields.TOPIC] = 17 + usage.share(TOPIC)[rows] * 1.4
    return four.codes_of(rows), levels


def _word_levels(
    table: NgramTable,
    usage: Usage,
    words: Mapping[str, tuple[float, int]],
    idioms: Sequence[str],
    length: int,
    size: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The commonest words and n-grams of one length, and the parts of idioms."""
    level, counted = table[length], usage.words[length - 1]
    places = range(5 - length if length < 3 else 0)
    parts = [Counter(idiom[i : i + length] for idiom in idioms) for i in places]
    strings = counted * 10 + level.frequency * (length < 3)
    common = level.codes_of(_best(strings, size, 0)).view(f"U{length}").ravel().tolist()
    texts = sorted({*common, *(word for word in words if len(word) == length)}.union(*parts))
    codes = _codes(texts, length)
    rows = table.find(codes)
    frequency, cpr, count = (
        np.append(column, 0)[rows] for column in (level.frequency, level.cpr, counted)
    )
    listed = np.array([words.get(text, (0, 0)) for text in texts]).reshape(-1, 2)
    count = count + listed[:, 0]
    levels = np.zeros((len(texts), FIELDS))
    levels[:, fields.FREQUENCY] = np.log(frequency.clip(1)) / NATS_PER_LEVEL
    levels[:, fields.CPR] = cpr * MAX_LEVEL
    levels[:, fields.WORD_COUNT] = np.log(count.clip(1)) / NATS_PER_LEVEL
    levels[:, fields.WORD_CLASS] = listed[:, 1]
    # A rare part keeps only its counts of idioms, or the model could spot the listed ones by it.
    rare = np.ones(len(texts), np.bool_)
    rare[_best(count * 10 + frequency * (length < 3), size, 0)] = False
    levels[rare] = 0
    for place, part in enumerate(parts):
        shared = np.array([part[text] for text in texts])
        logarithmic = EXACT_COUNTS + 3 * np.log2(shared.clip(1) / EXACT_COUNTS)
        levels[:, fields.IN_IDIOMS + place] = np.where(shared < EXACT_COUNTS, shared, logarithmic)
    kept = levels.any(1)
    return codes[kept], levels[kept]


def _near_misses(codes: np.ndarray, idioms: np.ndarray) -> np.ndarray:
    """Which rows of `codes` differ from some idiom in exactly one character."""
    near = np.zeros(len(codes), np.bool_)
    grams, listed = pack(codes.astype(np.uint16)), pack(idioms.astype(np.uint16))
    own = _occurrences(grams, listed)
    for shift in range(0, 64, 16):
        blank = np.uint64(0xFFFF << shift)
        near |= _occurrences(grams | blank, listed | blank) > own
    return near


def _occurrences(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    values, counts = np.unique(np.append(among, np.uint64(0)), return_counts=True)
    places = values.searchsorted(keys).clip(max=len(values) - 1)
    return counts[places] * (values[places] == keys)


def _best(merit: np.ndarray, size: int, floor: float) -> np.ndarray:
    rows = np.flatnonzero(merit > floor)
    return rows[np.argsort(-merit[rows], kind="stable")[:size]]


def _codes(texts: Sequence[str], length: int) -> np.ndarray:
    return to_codes("".join(texts)).reshape(-1, length)
