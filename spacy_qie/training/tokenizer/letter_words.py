"""Words of letters and Han characters, such as T恤. The tokenizer lists them, as it does idioms."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...files.tagged import Tagged
from ...text.folding import HAN, Folding

_LATIN = "[0-9]?[a-z]{1,5}[0-9]{0,2}"
LETTER_WORD = re.compile(
    rf"[{HAN}]{{0,4}}{_LATIN}[{HAN}]{{0,3}}(?<=[{HAN}])|[{HAN}]{{1,4}}{_LATIN}"
)
_ONE_LETTER = re.compile("(?<![a-z0-9])[a-z](?![a-z0-9])")
# A frame takes any letter once so many have been seen in it, or if it is as long as 维生素X.
_PRODUCTIVE, _TELLING = 4, 3


def find_letter_words(gold: Sequence[Tagged], listed: Iterable[str], fold: Folding) -> set[str]:
    """Those that are listed, and those that the gold has as one word more often than as two."""

    def among(words: Iterable[str]) -> Iterable[str]:
        mixed = (fold(word).lower() for word in words if word.upper() != word.lower())
        return filter(LETTER_WORD.fullmatch, mixed)

    mixed = [each.words for each in gold if (text := each.text).upper() != text.lower()]
    whole = Counter(word for words in mixed for word in among(words))
    apart = Counter(word for words in mixed for word in among(map("".join, pairwise(words))))
    found = {*among(listed), *(word for word, count in whole.items() if count > apart[word] + 1)}
    frames = defaultdict(set)
    for word in found:
        if letter := _ONE_LETTER.search(word):
            frames[word[: letter.start()], word[letter.end() :]].add(letter[0])
    productive = (
        frame
        for frame, letters in frames.items()
        if len(letters) >= _PRODUCTIVE or len("".join(frame)) >= _TELLING
    )
    return found | {letter.join(frame) for frame in productive for letter in string.ascii_lowercase}
