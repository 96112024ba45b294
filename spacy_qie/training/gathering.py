"""The word lists that the workflow makes of the dictionaries and the public lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files.opener import read_lines
from ..files.records import find_files
from ..files.tagged import Tagged
from ..lexicon.glosses import CedictEntry, read_cedict
from ..text.folding import HAN, Folding
from .lexicon.dictionaries import read_jieba
from .tokenizer.letter_words import LETTER_WORD

Row = tuple[str, int, str]
# A word with or without a count, or a row of a table such as 110101,"东城区",1101,11
_ENTRY = re.compile(rf'(?:\d+,")?([{HAN}]{{2,6}})(?:\s+(\d+)|"[,\d]*)?\s*')
_TERMS = "IT", "caijing", "food", "law", "medical", "animal", "car"
_THINGS = "it", "food", "medical", "animal"
# What an English gloss says of a name. The first that fits counts.
_KINDS = {
    "human": re.compile(
        r"\(c?\.? ?-?\d{1,4}\??\s?(?:BC)?-|surname|\(name\)|\b(?:actor|singer|poet)\b"
    ),
    "body": re.compile(
        r"(?i)\b(?:company|corporation|club|team|university|party|agency|bank|ministry|brand"
        r"|organi[sz]ation|airlines?|manufacturer|institute|association|committee|newspaper)\b"
    ),
    "place": re.compile(
        r"(?i)\b(?:county|city|province|district|river|capital|islands?|town(?:ship)?|mountains?"
        r"|state|prefecture|region|lake|sea|republic|country)\b"
    ),
}
_USUAL_TERM = 20  # documents that THUOCL found it in
_WITH_SUFFIX = re.compile("(..)[省市县区]")


def gather_lists(folder: Path | None, written: Iterable[Tagged]) -> dict[str, list[Row]]:
    """By file name. The models know `words`, and the tokenizer also consults `clues`."""
    fold = Folding.standard()

    def read(pattern: str) -> dict[str, int]:
        return {
            fold(word): count for word, count in _entries(folder.glob(pattern) if folder else ())
        }

    terms = {kind: read(f"THUOCL_{kind}.*") for kind in _TERMS}
    places, taiwan = read("places_prc.*"), read("mcbopomofo.*")
    wikipedia, wiktionary = read("zhwiki_titles*"), read("zhwiktionary_titles*")
    famous, other_places = read("THUOCL_lishimingren.*"), read("THUOCL_diming.*")
    own = sorted({word for sentence in written for word in sentence.words})
    # One list alone has much that is no word. Of Wikipedia's titles, most are names or phrases.
    votes = Counter(
        [*wikipedia, *wiktionary, *taiwan, *(word for each in terms.values() for word in each)]
    )
    agreed = {word: "term" for word, count in votes.items() if count > 1}
    for kind, counts in terms.items():
        usual = (word for word, count in counts.items() if count >= _USUAL_TERM or word in agreed)
        agreed |= dict.fromkeys(usual, kind.lower())
    agreed |= dict.fromkeys(famous.keys() & wikipedia.keys(), "person")
    agreed |= dict.fromkeys(other_places.keys() & wikipedia.keys(), "place")
    stems = (match[1] for match in map(_WITH_SUFFIX.fullmatch, places) if match)
    agreed |= dict.fromkeys(stems, "stem") | dict.fromkeys(places, "place")
    people = read("names_ancient.*") | famous | dict(list(read("names_japanese.*").items())[::20])
    jieba = list(read_jieba())
    return {
        "words/jieba.txt": jieba,
        "words/cedict.txt": [(entry.simplified, 1, _kind(entry)) for entry in read_cedict()],
        "words/terms.txt": [(w, 1, tag) for w, tag in sorted(agreed.items()) if len(w) <= 4],
        "words/written.txt": [
            (word, 1, "word") for word in own if LETTER_WORD.fullmatch(word.lower())
        ],
        "clues/wikipedia.txt": [(word, 1, "word") for word in wikipedia if len(word) <= 4],
        "clues/wiktionary.txt": [(word, 1, "word") for word in wiktionary if len(word) <= 4],
        "clues/taiwan.txt": [(word, count, "word") for word, count in taiwan.items()],
        "substitutes.txt": [
            *((word, 1, "nr") for word in people),
            *((word, 1, "ns") for word in places if 2 < len(word) < 6),
            *(row for row in jieba if row[2] in ("n", "v", "a", "z") and 1 < len(row[0]) < 4),
            *((word, 1, "n") for word, tag in agreed.items() if tag in _THINGS and len(word) < 4),
        ],
    }


def _kind(entry: CedictEntry) -> str:
    if not entry.pinyin[0].isupper():
        return "word"
    gloss = " ".join(entry.definitions)
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(gloss)), "name")


def _entries(files: Iterable[Path]) -> Iterator[tuple[str, int]]:
    """The lists have headers and stray lines, which are no words of Han characters."""
    for file in find_files(sorted(files)):
        for match in filter(None, map(_ENTRY.fullmatch, read_lines(file, "utf-8-sig"))):
            yield match[1], int(match[2] or 1)
