"""From the dictionaries, a corpus and a tokenizer to the detector's lexicon and evidence."""

import functools
import math
from collections.abc import Iterator, Mapping

from ...corpus.index import CorpusIndex
from ...detector.evidence import Evidence
from ...detector.slips import LIKE_SOUND
from ...errors import InputError
from ...lexicon.entries import MISSPELT, VARIANT, Entry
from ...lexicon.glosses import read_cedict
from ...lexicon.spellings import both_scripts
from ...text.folding import Folding, to_codes
from ..scores.counts import table_values
from .dictionaries import Listing, read_jieba
from .idioms import select_idioms, select_ruled_out
from .likeness import build_alphabet
from .selection import NAME_CLASSES, four_grams, is_rare_prefab, label_of
from .tabulation import Notes, tabulate
from .usage import Usage
from .variants import SlipKind, agreement, frames, group_spellings


def check_index(index: CorpusIndex) -> CorpusIndex:
    if index.ngrams.max_length < 5 or not len(index.folding.pairs):
        raise InputError(
            "A lexicon needs an index with the default folding and n-grams: build one."
        )
    return index


def build_lexicon(
    index: CorpusIndex, usage: Usage, listings: Mapping[str, Listing], size: int
) -> tuple[list[Entry], Evidence]:
    """The entries, the most frequent first, and a table of about `size` n-grams."""
    fold = index.folding
    idiom_listings = {fold(text): listings[fold(text)] for text in select_idioms(listings)}
    alphabet = build_alphabet(index, idiom_listings)

    @functools.cache
    def slip(written: str, meant: str) -> int:
        return alphabet.slip(*alphabet.numbers(to_codes(written + meant)).tolist())

    entries = _idiom_entries(index, idiom_listings, slip)
    slips = _Slips({fold(entry.text): entry.frequency for entry in entries}, slip)
    others = {key: each for key, each in listings.items() if key not in idiom_listings}
    entries += _other_entries(index, usage, others, slips)
    entries.sort(key=lambda entry: -entry.frequency)
    words = [word for word in read_jieba() if len(word[0]) < 4]
    notes = _notes(entries, listings, fold)
    return entries, tabulate(index, usage, alphabet, words, sorted(idiom_listings), notes, size)


def _notes(entries: list[Entry], listings: Mapping[str, Listing], fold: Folding) -> Notes:
    sought = {
        key: _familiarity(entry, listings[key])
        for entry in entries
        if len(key := fold(entry.text)) == 4 and _is_sought(entry, listings[key])
    }
    lists = {"xinhua", "moe", "thuocl", "revised", "cedict", "jieba"}
    phrases = [key for key, each in listings.items() if len(key) == 4 and each.sources & lists]
    return Notes(sought, phrases, select_ruled_out(listings))


def _is_sought(entry: Entry, listing: Listing) -> bool:
    """Other prefabs vary too freely for a change to be a slip."""
    return entry.label == "IDIOM" or (entry.label == "PREFAB" and listing.is_called_idiom)


def _familiarity(entry: Entry, listing: Listing) -> float:
    """A log frequency. The corpus alone has too few of the modern idioms."""
    return math.log(1 + entry.frequency + listing.documents / 20 + listing.count / 5)


def _other_entries(
    index: CorpusIndex, usage: Usage, listings: Mapping[str, Listing], slips: "_Slips"
) -> Iterator[Entry]:
    """The prefabs and names."""
    classes = _word_classes(index)
    labels = {key: "PREFAB" for key, each in listings.items() if is_rare_prefab(key, each, classes)}
    for gram in four_grams(index.ngrams, usage):
        if listing := listings.get(gram.text):
            labels[gram.text] = label_of(gram, listing, classes) or labels.get(gram.text, "")
    labels |= {key: each.verdict for key, each in listings.items() if each.verdict}
    kept = [key for key, label in labels.items() if label in ("PREFAB", "PROPER")]
    for key, frequency in _frequencies(index, kept).items():
        if listings[key].verdict or not slips.holds(key, frequency):
            text = listings[key].text or both_scripts(index.spelling(to_codes(key)))[0]
            yield Entry(*_spellings(text, listings[key]), labels[key], frequency)


def _idiom_entries(
    index: CorpusIndex, listings: Mapping[str, Listing], slip: SlipKind
) -> list[Entry]:
    """An entry for each standard form, those with the most votes first. It counts all spellings."""
    frequency = _frequencies(index, list(listings))
    groups = group_spellings(listings, frequency, slip)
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
    """The table answers quickest, and holds the frequent n-grams, which are slowest to count."""
    tabled = zip(keys, table_values(index, keys, "frequency").tolist(), strict=True)
    return {key: index.frequency(key) if math.isnan(n) else int(n) for key, n in tabled}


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

    def __init__(self, idioms: Mapping[str, int], slip: SlipKind) -> None:
        self.slip, self.idioms = slip, idioms
        self.framed: dict[str, list[str]] = {}
        for idiom in idioms:
            for frame in frames(idiom):
                self.framed.setdefault(frame, []).append(idiom)

    def holds(self, text: str, frequency: int) -> bool:
        return any(
            self.idioms[idiom] >= frequency and self.slip(text[i], idiom[i]) <= LIKE_SOUND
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
