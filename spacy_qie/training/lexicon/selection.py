"""Which of the extracted four-grams are clean prefabs, and which are names."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...corpus.ngrams import NgramTable
from ...expressions.prefabs import MAX_EXTENSION, MIN_PMI
from .dictionaries import Listing
from .usage import ALIGNED, NEIGHBOURS, OPENING, PAUSED, TOPIC, Usage

NAME_CLASSES = {"nr", "nrt", "nrfg", "ns", "nt"}
_NOUN_CLASSES = {"n", "vn", "an", "ng", "nz", "j", "k", *NAME_CLASSES}
_CONTENT_CLASSES = {"v", "a", "ad", "d", "b", "m", "t", "s", "r", "z", *_NOUN_CLASSES}
_FUNCTION_CHARACTERS = set("的了在是和与及把被对们吗呢吧啊")


class FourGram(NamedTuple):
    """The shares are of its occurrences: on word boundaries, after punctuation, before a pause."""

    text: str
    frequency: int
    is_extracted: bool
    is_idiom_like: bool  # in its surroundings
    aligned: float
    opening: float
    paused: float
    spread: float


def four_grams(table: NgramTable, usage: Usage) -> Iterator[FourGram]:
    """The four-grams that mostly stand on word boundaries and in no fixed five-gram."""
    four, extensions = table[4], table.extension(4)
    rows = np.flatnonzero((usage.share(ALIGNED) >= 0.7) & (extensions <= 0.9))
    extracted = (four.weakest_pmi(table.total) >= MIN_PMI) & (extensions <= MAX_EXTENSION)
    idiom_like = (
        (usage.share(NEIGHBOURS) > -0.2) & (usage.share(TOPIC) > -2) & (four.frequency >= 7)
    )
    shares = [usage.share(column) for column in (ALIGNED, OPENING, PAUSED)]
    columns = [
        column[rows].tolist()
        for column in (four.frequency, extracted, idiom_like, *shares, usage.spread)
    ]
    return map(FourGram, four.codes_of(rows).view("U4").ravel().tolist(), *columns)


def label_of(gram: FourGram, listing: Listing, classes: Mapping[str, str]) -> str:
    """PROPER, PREFAB or nothing. `classes` has the classes of short words."""
    if _is_name(gram, listing, classes):
        return "PROPER"
    return "PREFAB" if _is_prefab(gram, listing, classes) else ""


def is_rare_prefab(key: str, listing: Listing, classes: Mapping[str, str]) -> bool:
    """A headword that a list of set phrases holds, whether or not the corpus does."""
    listed = (
        len(key) == 4 and listing.text and ("large" in listing.sources or listing.is_called_idiom)
    )
    return bool(listed) and not (listing.is_pair and classes.get(key[2:]) in _NOUN_CLASSES)


def _is_name(gram: FourGram, listing: Listing, classes: Mapping[str, str]) -> bool:
    """CC-CEDICT capitalises it, or jieba's tag is borne out by what it is made of."""
    if listing.cedict:
        return listing.cedict.pinyin[0].isupper()
    if listing.tag not in NAME_CLASSES or not gram.is_extracted:
        return False
    head, tail = (classes.get(half) for half in (gram.text[:2], gram.text[2:]))
    if listing.tag == "nt":
        return head == "ns" and tail in _NOUN_CLASSES and not gram.text.endswith("政府")
    parts = [head, tail, classes.get(gram.text[:3]), classes.get(gram.text[1:])]
    return listing.tag != "nr" and all(part is None or part in NAME_CLASSES for part in parts)


def _is_prefab(gram: FourGram, listing: Listing, classes: Mapping[str, str]) -> bool:
    """A list of set phrases holds it, or it is a formula that stands alone between pauses."""
    if not gram.is_extracted or listing.tag in ("m", "q"):
        return False
    head, tail = (classes.get(half) for half in (gram.text[:2], gram.text[2:]))
    is_term = tail in _NOUN_CLASSES or classes.get(gram.text[1:]) in _NOUN_CLASSES
    is_pair = head in _CONTENT_CLASSES and tail in _CONTENT_CLASSES
    defined = bool(listing.cedict) or "revised" in listing.sources
    votes = len(listing.sources & {"large", "thuocl"})
    if votes and is_term:
        return not is_pair and gram.is_idiom_like and listing.tag not in _NOUN_CLASSES
    if votes:
        return not is_pair or votes + defined > 1
    if is_term or classes.get(gram.text[:3]) in _NOUN_CLASSES:
        return False
    if (defined or listing.tag in ("i", "l")) and gram.is_idiom_like and not is_pair:
        return not _FUNCTION_CHARACTERS.intersection(gram.text)
    return defined and gram.opening >= 0.3 and gram.paused >= 0.5 and gram.spread >= 0.4
