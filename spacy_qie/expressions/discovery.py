"""The prefabs of a corpus of characters that a tokenizer takes for whole words."""

from collections.abc import Callable

import numpy as np

from ..corpus.index import CorpusIndex
from ..errors import InputError
from ..tokenizer.tokenizer import Tokenizer
from .multiword import Candidates, Measure, Multiword, ranked
from .prefabs import extract_prefabs

SAMPLE = 15  # occurrences that the tokenizer looks at
ALIGNED_SHARE = 0.8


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
    if index.has_words:
        raise InputError("Prefabs need an index of characters: build one.")
    table = index.ngrams
    rows = extract_prefabs(table, min_frequency).rows
    candidates = Candidates(index, 4, rows[table[4].cpr[rows] >= min_cpr])

    def accept(text: str) -> bool:
        return not (exclude and exclude(text)) and _is_aligned(index, tokenizer, text)

    return ranked(index, [candidates], rank, limit, accept)


def _is_aligned(index: CorpusIndex, tokenizer: Tokenizer, text: str) -> bool:
    cuts = (
        tokenizer.gap_scores(left + match + right)[[len(left), len(left + match)]] > 0
        for left, match, right, *_ in index.contexts(text, SAMPLE, width=8)
    )
    return bool(np.mean([both.all() for both in cuts]) >= ALIGNED_SHARE)
