"""From the dictionaries, a corpus and a tokenizer to the detector's lexicon and evidence."""

import functools
from collections.abc import Mapping

from ..corpus.folding import to_codes
from ..corpus.index import CorpusIndex
from ..errors import InputError
from .alphabet import build_alphabet, build_likeness
from .dictionaries import Listing, read_jieba
from .evidence import MAX_NUMBER, TABLE_SIZE, Evidence, character_table
from .glosses import read_cedict
from .idioms import select_idioms
from .lexicon import MISSPELT, VARIANT, Entry
from .scripts import both_scripts
from .selection import NAME_CLASSES, four_grams, is_name, is_prefab
from .spelling import LIKE_SOUND, slip_cost
from .tabulation import tabulate
from .usage import Usage
from .variants import SlipCost, agreement, frames, group_spellings


def check_index(index: CorpusIndex) -> CorpusIndex:
    if index.ngrams.max_length < 5 or not len(index.folding.pairs):
        raise InputError(
            "A lexicon needs an index with the default folding and n-grams: build one."
        )
    return index


def build_lexicon(
    index: CorpusIndex,
    usage: Usage,
    listings: Mapping[str, Listing],
    reviewed: Mapping[str, str],
    size: int,
) -> tuple[list[Entry], Evidence]:
    """The entries, the most frequent first, and a table of about `size` n-grams.

    `reviewed` overrules the label of an extracted four-gram.
    """
    fold = index.folding
    idiom_listings = {fold(text): listings[fold(text)] for text in select_idioms(listings)}
    alphabet = build_alphabet(index.ngrams[1], idiom_listings)
    likeness = build_likeness(alphabet, fold, read_cedict())
    numbers = character_table(fold, alphabet) & MAX_NUMBER

    @functools.cache
    def cost(written: str, meant: str) -> float:
        return slip_cost(
            likeness, *(int(numbers[min(ord(c), TABLE_SIZE - 1)]) for c in (written, meant))
        )

    classes = _word_classes(index)
    entries = _idiom_entries(index, idiom_listings, cost)
    slips = _Slips({fold(entry.text): entry.frequency for entry in entries}, cost)
    labels = {fold(text): (text, label) for text, label in reviewed.items()}
    for gram in four_grams(index.ngrams, usage):
        listing = listings.get(gram.text)
        if gram.text in idiom_listings or not (listing or gram.text in labels):
            continue
        listing = listing or Listing()
        text, label = labels.get(gram.text, (listing.text, ""))
        if not label and not slips.holds(gram.text, gram.frequency):
            named = is_name(gram, listing, classes)
            label = "PROPER" if named else "PREFAB" if is_prefab(gram, listing, classes) else ""
        if label and label != "NONE":
            text = text or both_scripts(index.spelling(to_codes(gram.text)))[0]
            entries.append(Entry(*_spellings(text, listing), label, gram.frequency))
    entries.sort(key=lambda entry: -entry.frequency)
    folded = [fold(entry.text) for entry in entries if entry.label == "IDIOM"]
    folded = sorted({*folded, *idiom_listings})
    words = [word for word in read_jieba() if len(word[0]) < 4]
    phrases = [
        key for key, listing in listings.items() if len(key) == 4 and listing.sources - {"large"}
    ]
    return entries, tabulate(index, usage, alphabet, likeness, words, folded, phrases, size)


def _idiom_entries(
    index: CorpusIndex, listings: Mapping[str, Listing], cost: SlipCost
) -> list[Entry]:
    """An entry for each standard form, those with the most votes first. It counts all spellings."""
    frequency = _frequencies(index, list(listings))
    groups = group_spellings(listings, frequency, cost)
    others: dict[str, list[str]] = {key: [] for key in listings if key not in groups}
    for key, (standard, _) in groups.items():
        others[standard].append(key)
    entries = []
    for key in sorted(
        others, key=lambda key: (-listings[key].documents, -agreement(listings[key]), key)
    ):
        listing = listings[key]
        variants, misspellings = (
            [listings[other].text for other in others[key] if groups[other][1] == match]
            for match in (VARIANT, MISSPELT)
        )
        if (
            len(listing.text) > 4
            and index.folding(twin := _repunctuated(listing.text)) not in listings
        ):
            variants.append(twin)
        count = sum(frequency[each] for each in (key, *others[key]))
        entries.append(
            Entry(
                *_spellings(listing.text, listing),
                "IDIOM",
                count,
                tuple(variants),
                tuple(misspellings),
            )
        )
    return entries


def _repunctuated(saying: str) -> str:
    """A saying without its commas, or one of two equal halves with a comma between them."""
    if "，" in saying or len(saying) != 8:
        return saying.replace("，", "")
    return f"{saying[:4]}，{saying[4:]}"


def _frequencies(index: CorpusIndex, keys: list[str]) -> dict[str, int]:
    """The table answers quickest, and holds the frequent four-grams, which are slowest to count."""
    fours = [key for key in keys if len(key) == 4]
    rows = index.ngrams.find(to_codes("".join(fours)).reshape(-1, 4)).tolist()
    counts = index.ngrams[4].frequency
    tabled = {key: int(counts[row]) for key, row in zip(fours, rows, strict=True) if row >= 0}
    return {key: tabled.get(key) or index.frequency(key) for key in keys}


def _word_classes(index: CorpusIndex) -> dict[str, str]:
    """jieba's classes of its short words. It takes many a common noun for a name."""
    plain = {entry.simplified for entry in read_cedict() if not entry.pinyin[0].isupper()}
    plain -= {entry.simplified for entry in read_cedict() if entry.pinyin[0].isupper()}
    words = sorted(
        (word for word in read_jieba() if len(word[0]) < 4 and word[1] > 3), key=lambda w: w[1]
    )
    return {
        index.folding(word): "n" if tag in NAME_CLASSES and word in plain else tag
        for word, _, tag in words
    }


class _Slips:
    """The looser lists hold misspelt idioms too, which must not become prefabs."""

    def __init__(self, idioms: Mapping[str, int], cost: SlipCost) -> None:
        self.cost, self.idioms = cost, idioms
        self.framed: dict[str, list[str]] = {}
        for idiom in idioms:
            for frame in frames(idiom):
                self.framed.setdefault(frame, []).append(idiom)

    def holds(self, text: str, frequency: int) -> bool:
        return any(
            self.idioms[idiom] > frequency and self.cost(text[i], idiom[i]) <= LIKE_SOUND
            for i, frame in enumerate(frames(text))
            for idiom in self.framed.get(frame, ())
        )


def _spellings(text: str, listing: Listing) -> tuple[str, str]:
    if (
        listing.cedict
        and listing.cedict.simplified == text
        and len(listing.cedict.traditional) == len(text)
    ):
        return text, listing.cedict.traditional
    return both_scripts(text)
