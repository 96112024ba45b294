"""What a corpus and the pipeline say of each frequent n-gram that might be a word."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..corpus.index import CorpusIndex
from ..tagger.classes import Tagger
from ..tagger.names import Recogniser
from ..text.batch import MARGIN, OPEN, Batch, decode
from ..text.characters import HANZI
from ..text.folding import from_codes
from ..tokenizer.model import FINDER_ATTRIBUTES, FINDER_VALUES
from ..tokenizer.reviser import UNIT
from ..tokenizer.table import MAX_LENGTH
from ..tokenizer.tokenizer import Tokenizer

SAMPLE = 5_000_000  # characters of the corpus that the pipeline reads
_MOST_TOKENS = 4
_LEAST_ALIGNED = 0.25  # of a candidate's occurrences begin and end where tokens do


class Reading(NamedTuple):
    """A sample of a corpus on one sheet, with the row in the index's table of each n-gram."""

    batch: Batch
    names: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(
        cls, index: CorpusIndex, tokenizer: Tokenizer, tagger: Tagger, recogniser: Recogniser
    ) -> "Reading":
        text, _ = index.sample(SAMPLE)
        tagger.tag(batch := tokenizer.tokenize([text]))
        rows = index.ngrams.scan(np.pad(index.folding.codes(text), MARGIN))
        return cls(batch, recogniser.mark(batch), rows)


class Evidence(NamedTuple):
    """Of the candidates of one length. `starts` has each occurrence, and `owners` its candidate."""

    length: int
    rows: np.ndarray
    starts: np.ndarray
    owners: np.ndarray
    attributes: np.ndarray
    keyness: np.ndarray  # the log of how much more frequent each is than in our corpus
    is_known: np.ndarray

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, from a value for each occurrence."""
        return np.bincount(self.owners, values) / np.bincount(self.owners)


def gather(index: CorpusIndex, reading: Reading, tokenizer: Tokenizer) -> Iterator[Evidence]:
    sheet = reading.batch.sheet
    cuts, han = sheet["is_cut"].cumsum(), (sheet["kind"] == HANZI).cumsum()
    for length in range(2, min(len(reading.rows), MAX_LENGTH) + 1):
        starts = np.flatnonzero(reading.rows[length - 1] >= 0)
        starts = starts[han[starts + length - 1] - han[starts - 1] == length]
        aligned = sheet["is_cut"][starts] & sheet["is_cut"][starts + length]
        aligned &= cuts[starts + length] - cuts[starts] <= _MOST_TOKENS
        rows, owners = np.unique(reading.rows[length - 1, starts], return_inverse=True)
        kept = np.bincount(owners, aligned) >= _LEAST_ALIGNED * np.bincount(owners)
        if kept.any():
            chosen, owners = kept[owners], (kept.cumsum() - 1)[owners]
            bare = Evidence(length, rows[kept], starts[chosen], owners[chosen], *np.empty((3, 0)))
            yield _described(bare, aligned[chosen], index, reading, tokenizer)


def _described(
    found: Evidence, aligned: np.ndarray, index: CorpusIndex, reading: Reading, tokenizer: Tokenizer
) -> Evidence:
    (length, rows, starts, owners, *_), sheet = found, reading.batch.sheet
    level, shorter = index.ngrams[length], index.ngrams[length - 1]
    frequency = level.frequency[rows]
    example = np.zeros(len(rows), np.int64)  # the last occurrence that fits the tokens
    example[owners[aligned]] = starts[aligned]

    gaps = sheet[["score", "verdict", "is_cut"]][starts[:, None] + np.arange(length + 1)]
    odds = np.where(gaps["verdict"] == OPEN, gaps["score"] / UNIT, np.sign(gaps["verdict"]) * 8)
    odds, is_whole = odds.clip(-8, 8), aligned & ~gaps["is_cut"][:, 1:-1].any(1)
    inner = sheet["is_cut"][example[:, None] + np.arange(1, length)]
    name_ends = np.zeros(len(sheet), np.int32)
    name_ends[reading.names[:, 0]] = reading.names[:, 1]

    model, words = tokenizer.model, sheet["written"][example[:, None] + np.arange(length)]
    alone = decode(list(map(from_codes, words)), model.characters).sheet
    slots = model.slots(alone)[length - 1, MARGIN :: length + MARGIN][: len(rows)]
    usual, statistics = model.statistics.frequency[slots], model.statistics
    keyness = np.log(frequency / index.lexical_total * model.corpus_size / (usual + 1))

    def share_of(start: np.ndarray, size: np.ndarray) -> np.ndarray:
        """The share of a token's occurrences that lie in the candidate."""
        places = index.ngrams.offsets[size - 1] + reading.rows[size - 1, start]
        return frequency / index.ngrams.ngrams["frequency"][places]

    padded = np.column_stack([inner, np.ones(len(rows), np.bool_)])
    first = padded.argmax(1) + 1
    last = np.column_stack([inner[:, ::-1], padded[:, -1]]).argmax(1) + 1
    entropies = level.left_entropy[rows], level.right_entropy[rows]
    columns = [
        (1 << length - 1) + inner @ (1 << np.arange(length - 1)),  # how it is cut
        2 * np.log(frequency),
        10 * level.cpr[rows],
        level.weakest_pmi(index.lexical_total, rows=rows),
        *(2.5 * entropy for entropy in entropies),
        8 * np.minimum(*entropies) / np.log(frequency + 1),
        8 * frequency / shorter.frequency[level.prefix[rows]],
        8 * frequency / shorter.frequency[level.suffix[rows]],
        8 * np.sqrt(share_of(example, first)),
        8 * np.sqrt(share_of(example + length - last, last)),
        8 * found.mean(aligned),
        8 * found.mean(is_whole),
        8 + found.mean(odds[:, 0]),
        8 + found.mean(odds[:, -1]),
        8 + found.mean(odds[:, 1:-1].max(1)),
        8 + found.mean(odds[:, 1:-1].min(1)),
        8 * found.mean(name_ends[starts] == starts + length),
        4 * found.mean(sheet["name"][starts] > 0),
        4 * found.mean(sheet["name"][starts + length - 1] > 0),
        sheet["word_class"][example],
        sheet["word_class"][example + length - 1],
        np.log1p(usual),
        keyness + 3,
        statistics.is_word[slots],
        *(
            model.reviser.letters[sheet["code"][example + at].clip(max=0xFFFF)]
            for at in (0, length - 1)
        ),
    ]
    assert len(columns) == FINDER_ATTRIBUTES
    values = 2 + np.column_stack(columns).clip(0, FINDER_VALUES - 3).astype(np.uint32, order="C")
    return found._replace(attributes=values, keyness=keyness, is_known=statistics.is_word[slots])
