"""The word lists that the workflow makes of the dictionaries and the public lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files.opener import read_lines
from ..files.records import find_files
from ..files.tagged import Tagged
from ..lexicon.glosses import read_cedict
from ..text.folding import HAN, Folding
from .lexicon.dictionaries import read_jieba
from .tokenizer.letter_words import LETTER_WORD

Row = tuple[str, int, str]
# A word with or without a count, or a row of a table such as 110101,"东城区",1101,11
_ENTRY = re.compile(rf'(?:\d+,")?([{HAN}]{{2,6}})(?:\s+(\d+)|"[,\d]*)?\s*')
_TERMS = "IT", "caijing", "food", "law", "medical", "animal", "car"
_USUAL_TERM = 20  # documents that THUOCL found it in
_WITH_SUFFIX = re.compile("(..)[省市县区]")


def gather_lists(folder: Path | None, written: Iterable[Tagged]) -> dict[str, list[Row]]:
    """By file name. The tokenizer keeps `words`, only consults `clues`, and never sees `names`."""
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
    return {
        "words/jieba.txt": list(read_jieba()),
        "words/cedict.txt": [
            (e.simplified, 1, "name" if e.pinyin[0].isupper() else "word") for e in read_cedict()
        ],
        "words/terms.txt": [(w, 1, tag) for w, tag in sorted(agreed.items()) if len(w) <= 4],
        "words/written.txt": [
            (word, 1, "word") for word in own if LETTER_WORD.fullmatch(word.lower())
        ],
        "clues/wikipedia.txt": [(word, 1, "word") for word in wikipedia if len(word) <= 4],
        "clues/wiktionary.txt": [(word, 1, "word") for word in wiktionary if len(word) <= 4],
        "clues/taiwan.txt": [(word, count, "word") for word, count in taiwan.items()],
        "names/people.txt": [(word, 1, "nr") for word in people],
        "names/places.txt": [(word, 1, "ns") for word in places],
    }


def _entries(files: Iterable[Path]) -> Iterator[tuple[str, int]]:
    """The lists have headers and stray lines, which are no words of Han characters."""
    for file in find_files(sorted(files)):
        for match in filter(None, map(_ENTRY.fullmatch, read_lines(file, "utf-8-sig"))):
            yield match[1], int(match[2] or 1)
