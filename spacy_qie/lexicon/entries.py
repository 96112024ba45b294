"""The listed expressions in all their spellings, as arrays that load at once."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import read_jsonl
from ..files.storage import Format
from ..text.folding import to_codes
from .spellings import Script, has_other_character

LABELS = ("IDIOM", "PREFAB", "PROPER", "NONE")
IDIOM, PREFAB, PROPER, NONE = range(4)
MATCHES = ("exact", "variant", "misspelt", "unseen")
EXACT, VARIANT, MISSPELT, UNSEEN = range(4)
MAX_LENGTH = 40

# There is a row for each spelling. It is stored as five numbers.
ROW = np.dtype([(name, np.int32) for name in ("standard", "match", "label", "count", "is_users")])

FORMAT = Format("lexicon", 1)
_SCHEMA = {"simplified": (np.uint8, 1), "traditional": (np.uint8, 1), "rows": (np.int32, 2)}


class Entry(NamedTuple):
    """An expression in its standard form. `text` is Simplified."""

    text: str
    traditional: str
    label: str
    frequency: int = 0
    variants: tuple[str, ...] = ()
    misspellings: tuple[str, ...] = ()


class Lexicon:
    """`simplified` and `traditional` hold a line for each row, at the same offsets.

    Only a standard form's row has a meaningful label, count and Traditional line.
    """

    def __init__(self, simplified: str, traditional: str, rows: np.ndarray) -> None:
        self.simplified, self.traditional, self.rows = simplified, traditional, rows
        breaks = np.flatnonzero(to_codes(simplified) == ord("\n"))
        self.offsets = np.append(0, breaks + 1).astype(np.int32)

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> "Lexicon":
        simplified: list[str] = []
        traditional, rows = [], []
        for entry in entries:
            others = [*entry.variants, *entry.misspellings]
            matches = (
                [EXACT] + [VARIANT] * len(entry.variants) + [MISSPELT] * len(entry.misspellings)
            )
            standard, label = len(simplified), LABELS.index(entry.label)
            simplified += [entry.text, *others]
            traditional += [entry.traditional, *others]
            rows += [(standard, match, label, entry.frequency, False) for match in matches]
        return cls(_lines(simplified), _lines(traditional), np.array(rows, ROW))

    def spellings(self, row: int) -> tuple[str, str]:
        """A row's Simplified and Traditional text."""
        start, end = self.offsets[row : row + 2].tolist()
        return self.simplified[start : end - 1], self.traditional[start : end - 1]

    def standard_form(self, written: str, row: int, match: int, script: Script) -> tuple[str, int]:
        """The canonical form of what was found as a row's spelling, and how it matches."""
        if written in (spellings := self.spellings(row)):
            return written, match
        if match == EXACT and has_other_character(written, *spellings):
            match = MISSPELT if self.rows["label"][row] == IDIOM else VARIANT
        return script.choose(written, *spellings), match

    def entry(self, row: int) -> Entry:
        """The entry that a row spells."""
        standard = self.rows["standard"][row]
        others = [
            (self.spellings(other)[0], self.rows["match"][other])
            for other in self._others.get(standard, ())
        ]
        return Entry(
            *self.spellings(standard),
            LABELS[self.rows["label"][standard]],
            int(self.rows["count"][standard]),
            tuple(text for text, match in others if match == VARIANT),
            tuple(text for text, match in others if match == MISSPELT),
        )

    def __iter__(self) -> Iterator[Entry]:
        listed = (self.rows["match"] == EXACT) & (self.rows["label"] != NONE)
        return map(self.entry, np.flatnonzero(listed).tolist())

    def edited(self, labels: Mapping[int, str], added: Iterable[Entry]) -> "Lexicon":
        """With the user's `labels` for some rows, which become standard forms, and more entries."""
        new = Lexicon.from_entries(added)
        new.rows["standard"] += len(self.rows)
        new.rows["is_users"] = True
        rows = np.concatenate([self.rows, new.rows])
        for row, label in labels.items():
            rows[row] = row, EXACT, LABELS.index(label), rows["count"][row], True
        return Lexicon(self.simplified + new.simplified, self.traditional + new.traditional, rows)

    def to_bytes(self) -> bytes:
        texts = [
            np.frombuffer(text.encode(), np.uint8) for text in (self.simplified, self.traditional)
        ]
        return FORMAT.pack(
            dict(zip(_SCHEMA, [*texts, self.rows[:, None].view(np.int32)], strict=True))
        )

    @classmethod
    def load(cls, source: bytes | Path) -> "Lexicon":
        arrays, _ = FORMAT.unpack(source, _SCHEMA)
        simplified, traditional = (
            arrays[name].tobytes().decode(errors="replace") for name in list(_SCHEMA)[:2]
        )
        rows = arrays["rows"]
        FORMAT.require(
            rows.shape == (simplified.count("\n"), ROW.itemsize // 4), "rows are missing"
        )
        FORMAT.require(len(simplified) == len(traditional), "its scripts differ in length")
        limits = [len(rows), UNSEEN, len(LABELS), 2**31, 2]
        FORMAT.require(((rows >= 0) & (rows < limits)).all(), "a row is out of range")
        return cls(simplified, traditional, rows.view(ROW)[:, 0])

    @functools.cached_property
    def _others(self) -> dict[int, list[int]]:
        others: dict[int, list[int]] = {}
        for row in np.flatnonzero(self.rows["match"] != EXACT).tolist():
            others.setdefault(int(self.rows["standard"][row]), []).append(row)
        return others


def check_expression(text: Any, label: Any) -> tuple[str, str]:
    """A user's expression without the whitespace around it, and its label in capitals."""
    if not isinstance(text, str) or not 2 <= len(text.strip()) <= MAX_LENGTH:
        raise InputError(f"An expression has 2 to {MAX_LENGTH} characters, not {text!r:.50}.")
    if len(text.strip().splitlines()) > 1:
        raise InputError(f"An expression lies on one line, unlike {text!r:.50}.")
    label = check_label(label)
    to_codes(text)
    return text.strip(), label


def check_label(label: Any) -> str:
    if not isinstance(label, str) or label.strip().upper() not in LABELS:
        raise InputError(f"There is no label {label!r:.50}: use one of {', '.join(LABELS)}.")
    return label.strip().upper()


def read_entries(path: str | Path) -> Iterator[Entry]:
    """The entries of a file that `qie train lexicon` wrote."""
    for line, record in read_jsonl(path):
        try:
            entry = Entry(**{"traditional": record.get("text"), **record})
            for text in (entry.text, entry.traditional, *entry.variants, *entry.misspellings):
                if check_expression(text, entry.label) != (text, entry.label):
                    raise InputError(f"Write {text!r} without spaces and its label in capitals.")
            if len(entry.text) != len(entry.traditional) or not 0 <= entry.frequency < 2**31:
                raise InputError("Its frequency or the length of its Traditional form is wrong.")
        except (InputError, TypeError) as error:
            raise line_error(path, line, f"this is no lexicon entry. {error}") from None
        yield entry


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)
