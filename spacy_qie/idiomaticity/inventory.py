"""Sense inventories: the open one that the shipped scores come from, and Chinese Wordnet."""

import itertools
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, MissingError
from ..files.opener import line_error
from ..files.records import read_jsonl, read_lines
from ..text.folding import HAN, Folding
from .snippets import Snippet
from .wordnets import read_lemmas

MAX_EXAMPLES = 2  # that make a sense's vector
NO_SENSE = 0  # the id of a character's stand-in, when it has no sense with an example

CWN_FILES = ("cwn_web_data_*.json", "cwn_web/cwn_web_data_*.json")
DICTIONARY_FILES = ("moe_revised_chars.jsonl*", "moe_revised_other.jsonl*", "dictionary.jsonl*")
MOEDICT_FILES = ("moedict/[0-9]*.txt",)
WORDNET_FILES = ("omw/wn-data-*.tab*",)

_SHORT_WORD = re.compile(f"[{HAN}]{{1,2}}")
_QUOTED = re.compile("「([^「」]+)」")
_ENTRY = '{"title": "海", "readings": [{"senses": [{"def": "…", "examples": ["…"]}]}]}'
_MALFORMED = (AttributeError, KeyError, RecursionError, TypeError, ValueError)


class Sense(NamedTuple):
    definition: str
    examples: tuple[Snippet, ...]

    @property
    def id(self) -> int:
        """A checksum of the definition, by which stored scores name a sense without its text."""
        return zlib.crc32(self.definition.encode()) % 0xFFFF + 1


@dataclass
class Inventory:
    """Words of one or two characters, their relations, and the senses of single characters."""

    name: str
    words: set[str] = field(default_factory=set)
    relations: set[tuple[str, str]] = field(default_factory=set)
    entries: dict[str, list[Sense]] = field(default_factory=dict)

    @classmethod
    def from_disk(cls, folder: Path) -> "Inventory":
        """Chinese Wordnet if `folder` holds it, or else the open inventory."""
        if paths := _find(folder, CWN_FILES):
            inventory = cls("cwn")
            for path in paths:
                inventory._read_cwn(path)
        else:
            inventory = cls("open")
            for path in _find(folder, DICTIONARY_FILES):
                inventory._read_dictionary(path, read_jsonl(path))
            for path in _find(folder, MOEDICT_FILES):
                inventory._read_dictionary(path, _moedict_entries(path))
            inventory._read_wordnets(_find(folder, WORDNET_FILES))
        if not inventory.entries:
            raise MissingError(
                f"There is no sense inventory in {folder}: fetch the project's assets, "
                "or name a folder with a dictionary.jsonl."
            )
        return inventory

    def senses(self, fold: Folding) -> dict[str, list[Sense]]:
        """Each folded character's senses, those of its richest spelling (發 before 髮) first."""
        pooled: dict[str, list[Sense]] = defaultdict(list)
        for character in sorted(self.entries, key=lambda c: (-len(self.entries[c]), c)):
            pooled[fold(character)] += self.entries[character]
        return dict(pooled)

    def _add_word(self, word: str, related: Iterable[str] = ()) -> None:
        if _SHORT_WORD.fullmatch(word):
            others = list(filter(_SHORT_WORD.fullmatch, related))
            self.words.update([word, *others])
            self.relations.update((word, other) for other in others)

    def _add_sense(self, word: str, definition: str, uses: Iterable[tuple[str, int]]) -> None:
        """`uses` are example texts, each with the word's offset in it, or -1."""
        if len(word) == 1 and word in self.words:
            found = (Snippet.around(text, at, at + 1) for text, at in uses if at >= 0)
            if examples := tuple(itertools.islice(found, MAX_EXAMPLES)):
                "".join([definition, *itertools.chain(*examples)]).encode()  # all must be text
                self.entries.setdefault(word, []).append(Sense(definition, examples))

    def _read_cwn(self, path: Path) -> None:
        try:
            for word, senses in _read_json(path).items():
                for sense in senses:
                    related = itertools.chain(*sense["relations"].values())
                    self._add_word(word, (lemma for lemma, _ in related if lemma))
                    marked = _lists(sense, "examples")
                    uses = ((re.sub("[<>]", "", t), _marked_offset(t, word)) for t in marked)
                    self._add_sense(word, sense["definition"] or "", uses)
        except _MALFORMED:
            raise InputError(f"{path} is not a file of Chinese Wordnet: fetch it again.") from None

    def _read_dictionary(self, path: Path, entries: Iterable[tuple[int, dict[str, Any]]]) -> None:
        for number, entry in entries:
            try:
                word = entry["title"]
                senses = [s for one in _lists(entry, "readings") for s in one["senses"]]
                for part in [entry, *senses]:
                    self._add_word(word, _lists(part, "synonyms", "antonyms"))
                for sense in senses:
                    cited = _lists(sense, "examples", "quotes")
                    texts = [text for item in cited for text in _QUOTED.findall(item) or [item]]
                    uses = ((text, text.find(word)) for text in texts)
                    self._add_sense(word, sense.get("def") or "", uses)
            except _MALFORMED:
                raise line_error(path, number, f"this is no entry. Write {_ENTRY}.") from None

    def _read_wordnets(self, paths: list[Path]) -> None:
        synsets = defaultdict(list)
        for synset, lemma in itertools.chain(*map(read_lemmas, paths)):
            synsets[synset].append(lemma)
        for lemmas in synsets.values():
            for lemma in lemmas:
                self._add_word(lemma, lemmas)


def _find(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def _lists(record: dict[str, Any], *keys: str) -> list[Any]:
    """The lists under `keys`, joined. Adding refuses a string, which would be read by character."""
    return sum((record.get(key) or [] for key in keys), [])  # noqa: RUF017


def _read_json(path: Path) -> Any:
    return json.loads("".join(read_lines(path)))


def _marked_offset(text: str, word: str) -> int:
    """Where `<word>` stands once the brackets are gone, or -1."""
    before, found, _ = text.partition(f"<{word}>")
    return len(re.sub("[<>]", "", before)) if found else -1


def _moedict_entries(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """The entries of one of moedict's packs, whose keys are letters and words `marked~."""

    def sense(packed: dict[str, Any]) -> dict[str, Any]:
        lists = {"examples": packed.get("e", []), "quotes": packed.get("q", [])}
        related = {"synonyms": packed.get("s", ""), "antonyms": packed.get("a", "")}
        return {"def": packed.get("f", "")} | lists | {k: v.split(",") for k, v in related.items()}

    try:
        pack = json.loads(re.sub("[`~]", "", "".join(read_lines(path))))
        for number, entry in enumerate(pack.values(), 1):
            readings = [{"senses": list(map(sense, h.get("d", [])))} for h in entry.get("h", [])]
            yield number, {"title": entry.get("t", ""), "readings": readings}
    except _MALFORMED:
        raise InputError(f"{path} is not one of moedict's packs: fetch it again.") from None
