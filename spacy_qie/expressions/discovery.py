"""What a corpus of characters has that a tokenizer can tell more about: prefabs and new words."""

from collections.abc import Callable, Iterable

import numpy as np

from ..corpus.association import STRONG
from ..corpus.index import CorpusIndex
from ..corpus.ngrams import NgramTable
from ..errors import InputError
from ..tokenizer.tokenizer import Tokenizer
from .multiword import Candidates, Measure, Multiword, chosen_lengths, ranked, select
from .prefabs import extract_prefabs

SAMPLE = 15  # occurrences that the tokenizer looks at
ALIGNED_SHARE = 0.8
MIN_ENTROPY = 1.2  # nats, on each side: a word has many neighbours
MIN_PMI = 5.0  # nats, at the weakest split


def find_prefabs(
    index: CorpusIndex,
    tokenizer: Tokenizer,
    *,
    rank: Measure = "frequency",
    limit: int = 100,
    min_frequency: int = 5,
    min_cpr: float = 0.0,
    exclude: Callable[[str], bool] | None = None,
) -> list[Multiword]:
    """The four-grams of the paper's procedure that begin and end on word boundaries."""
    table = _character_table(index)
    rows = extract_prefabs(table, min_frequency).rows
    candidates = Candidates(index, 4, rows[table[4].cpr[rows] >= min_cpr])

    def accept(text: str) -> bool:
        return not (exclude and exclude(text)) and _is_aligned(index, tokenizer, text)

    return ranked(index, [candidates], rank, limit, accept)


def find_new_words(
    index: CorpusIndex,
    tokenizer: Tokenizer,
    *,
    lengths: Iterable[int] | None = None,
    rank: Measure = "cpr",
    limit: int = 100,
    min_frequency: int = 5,
    min_cpr: float = STRONG,
) -> list[Multiword]:
    """N-grams that hold together inside, are free at both ends, and are new to the tokenizer."""
    table, levels = _character_table(index), []
    for length in chosen_lengths(index, lengths or range(2, min(table.max_length, 4) + 1)):
        level, rows = table[length], select(table, length, min_frequency, min_cpr)
        rows = rows[np.minimum(level.left_entropy[rows], level.right_entropy[rows]) >= MIN_ENTROPY]
        rows = rows[level.weakest_pmi(index.lexical_total, rows=rows) >= MIN_PMI]
        levels.append(Candidates(index, length, rows))
    return ranked(index, levels, rank, limit, lambda text: _is_new(tokenizer, text))


def _character_table(index: CorpusIndex) -> NgramTable:
    if index.has_words:
        raise InputError("Prefabs and new words need an index of characters: build one.")
    return index.ngrams


def _is_aligned(index: CorpusIndex, tokenizer: Tokenizer, text: str) -> bool:
    cuts = (
        tokenizer.gap_scores(left + match + right)[[len(left), len(left + match)]] > 0
        for left, match, right, *_ in index.contexts(text, SAMPLE, width=8)
    )
    return bool(np.mean([both.all() for both in cuts]) >= ALIGNED_SHARE)


def _is_new(tokenizer: Tokenizer, text: str) -> bool:
    """Neither a known word nor a phrase of two."""
    halves = ((text[:k], text[k:]) for k in range(2, len(text) - 1))
    return not tokenizer.knows(text) and not any(all(map(tokenizer.knows, h)) for h in halves)
