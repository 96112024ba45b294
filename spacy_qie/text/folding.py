"""One table that makes Simplified and Traditional, and full and half width, count as one."""

import functools
import itertools
import subprocess
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError, StorageError

CODE_POINTS = 0x110000
# Unicode gives whole blocks to Han characters: 〇, extension A, the main block, the
# compatibility block, and planes 2 and 3.
HAN_RANGES = (
    (0x3007, 0x3007),
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFD),
)
HAN = "".join(f"{chr(first)}-{chr(last)}" for first, last in HAN_RANGES)  # for [...] in patterns


def to_codes(text: str) -> np.ndarray:
    """The code points of `text`, as read-only uint32."""
    try:
        return np.frombuffer(text.encode("utf-32"), np.uint32, -1, 4)  # quicker than utf-32-le
    except UnicodeEncodeError as error:
        raise InputError(
            f"The text has a lone surrogate at offset {error.start}, which is not a character: "
            "decode it again with the right encoding."
        ) from None


def from_codes(codes: np.ndarray) -> str:
    """The text of an array of code points, such as a row of an index's n-gram table."""
    return np.asarray(codes, np.uint32).tobytes().decode("utf-32-le")


def is_han(codes: np.ndarray) -> np.ndarray:
    return np.logical_or.reduce([(codes >= first) & (codes <= last) for first, last in HAN_RANGES])


class Folding:
    """A map from code point to code point, so folding keeps every offset.

    `pairs` is the stored form: uint32 rows of a code point and what it folds to.
    `Folding()` folds nothing.
    """

    def __init__(self, pairs: np.ndarray | None = None) -> None:
        self.pairs = np.empty((0, 2), np.uint32) if pairs is None else pairs
        if self.pairs.shape[1:] != (2,) or (self.pairs >= CODE_POINTS).any():
            raise StorageError("The folding table is damaged: build the index or pipeline again.")

    @classmethod
    @functools.cache
    def standard(cls) -> "Folding":
        """OpenCC's character classes with the Taiwan and Hong Kong variants, and half width."""
        scripts = _script_pairs()
        forms = {code: scripts.get(plain, plain) for code, plain in _compatibility_pairs()}
        return cls(np.array(sorted({**scripts, **forms}.items()), np.uint32))

    @functools.cached_property
    def table(self) -> np.ndarray:
        """What each code point folds to."""
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        table[self.pairs[:, 0]] = self.pairs[:, 1]
        return table

    @functools.cached_property
    def _translation(self) -> dict[int, int]:
        return dict(zip(*self.pairs.T.tolist(), strict=True))

    def codes(self, text: str) -> np.ndarray:
        return self.table[to_codes(text)]

    def spellings(self, folded: str) -> set[str]:
        """The characters of `folded`, and all that fold to one of them."""
        others = self.pairs[np.isin(self.pairs[:, 1], to_codes(folded)), 0]
        return set(folded + from_codes(others))

    def __call__(self, text: str) -> str:
        return text.translate(self._translation)

    def __reduce__(self) -> tuple[type, tuple[np.ndarray]]:
        return Folding, (self.pairs,)


def _compatibility_pairs() -> Iterator[tuple[int, int]]:
    """Full-width forms, and the radicals and duplicate ideographs that PDF files put in text."""
    blocks = range(0xFF01, 0xFF5F), range(0x2F00, 0x2FD6), range(0xF900, 0xFB00), [0x3000]
    for code in itertools.chain(*blocks):
        if (plain := ord(unicodedata.normalize("NFKC", chr(code)))) != code:
            yield code, plain


def _script_pairs() -> dict[int, int]:
    """Each character of a class, mapped to the member that is its commonest Simplified form."""
    classes: dict[str, set[str]] = {}
    simplifications: Counter[str] = Counter()
    for name in ("STCharacters", "TSCharacters", "TWVariants", "HKVariants"):
        for row in _opencc_rows(name):
            merged = set().union(*(classes.get(character, {character}) for character in row))
            classes.update(dict.fromkeys(merged, merged))
            if name == "TSCharacters":
                simplifications[row[1]] += 1
            elif name == "STCharacters":
                simplifications[row[0]] += 1

    def rank(character: str) -> tuple[bool, bool, int, int]:
        code = character.encode("gb2312", "ignore")
        common = b"" < code < b"\xd8"  # level 1 of GB 2312
        return common, bool(code), simplifications[character], -ord(character)

    heads = {character: max(members, key=rank) for character, members in classes.items()}
    return {ord(character): ord(head) for character, head in heads.items() if character != head}


def _opencc_rows(name: str) -> Iterator[list[str]]:
    """A character and all its counterparts. OpenCC's converters give only the first of them."""
    import opencc

    root = Path(opencc.__file__).parent / "clib"
    with tempfile.TemporaryDirectory() as folder:
        source, target = root / "share" / "opencc" / f"{name}.ocd2", Path(folder) / "rows.txt"
        tool = root / "bin" / "opencc_dict"
        subprocess.run([tool, "-i", source, "-o", target, "-f", "ocd2", "-t", "text"], check=True)
        yield from map(str.split, target.read_text(encoding="utf-8").splitlines())
