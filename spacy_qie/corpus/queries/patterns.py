"""The syntax of a query: words, tags, lemmas, wildcards and gaps."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import InputError
from ..association import GAP, MAX_GAP, MAX_LENGTH, require_range

MAX_PATTERN = 2000  # characters
_SHOWN = 30  # characters on each side of an error
_TEXT = r'"(?:[^"\\]|\\.)+"|(?:(?!\.\.\.)[^\s"?…|<>\[\]{}])+'
_OPTION = re.compile(rf"(?:(?P<text>{_TEXT})|\[(?P<lemma>[^\s\[\]]+)\])?(?:<(?P<tag>[^\s<>]+)>)?")
_GAP = re.compile(r"(?:……|…|\.\.\.)(?:\{(?:(?P<low>\d{1,9}),)?(?P<high>\d{1,9})\})?")
# Among characters a space only sets the parts off, except between letters or digits (Nova 7).
_WORD_SPACE = re.compile(r"(?<=[0-9A-Za-zÀ-ԯ]) (?=[0-9A-Za-zÀ-ԯ])")
_PLAIN = re.compile(_TEXT)
_BARE_TAG = re.compile(r"[A-Z][A-Z$*]+")


class PatternError(InputError):
    """`offset` is the place in the pattern, which the message marks with ▶."""

    def __init__(self, pattern: str, offset: int, problem: str) -> None:
        marked = f"{pattern[:offset][-_SHOWN:]}▶{pattern[offset:][:_SHOWN]}"
        place = " ".join(marked.encode(errors="replace").decode().split())
        super().__init__(f"{problem}, at character {offset + 1} of the pattern: {place}")
        self.pattern, self.offset, self.problem = pattern, offset, problem

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        return PatternError, (self.pattern, self.offset, self.problem)


class Option(NamedTuple):
    """What one position may hold. A bare text in capitals may be a tag: the index decides."""

    text: str | None = None
    lemma: str | None = None
    tag: str | None = None
    may_be_tag: bool = False


@dataclass(frozen=True)
class Element:
    """One position, and the gap before it. Without options it is a wildcard."""

    source: str
    offset: int
    options: tuple[Option, ...]
    gap: tuple[int, int] | None


def parse(pattern: str, *, words: bool, gap: int = GAP) -> list[Element]:
    """`words` says whether a text fills one position, or one for each of its characters."""
    require_range("The gap", gap, 1, MAX_GAP)
    if len(pattern) > MAX_PATTERN:
        raise PatternError(pattern, MAX_PATTERN, f"Shorten this to {MAX_PATTERN} characters")
    elements: list[Element] = []
    at, gap_at, waiting = 0, 0, None
    while at < len(pattern):
        start = at
        if pattern[at].isspace() and (words or not _WORD_SPACE.match(pattern, at)):
            at += 1
        elif match := _GAP.match(pattern, at):
            if waiting or not elements:
                raise PatternError(pattern, at, "Put a word, tag or ? before each gap")
            waiting, gap_at, at = _gap_range(match, gap), at, match.end()
        else:
            options, at = _options(pattern, at)
            for source, own in _positions(pattern, start, at, options, words):
                elements.append(Element(source, start, own, waiting))
                waiting = None
            if len(elements) > MAX_LENGTH:
                raise PatternError(pattern, start, f"Use at most {MAX_LENGTH} items")
    if waiting:
        raise PatternError(pattern, gap_at, "Put a word, tag or ? after each gap")
    if not any(element.options for element in elements):
        raise PatternError(pattern, 0, "This would match everywhere. Add a word or a tag")
    return elements


def quote(text: str) -> str:
    """`text` as a pattern that matches only itself."""
    if _PLAIN.fullmatch(text) and '"' not in text and not _BARE_TAG.fullmatch(text):
        return text
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _gap_range(match: re.Match[str], default: int) -> tuple[int, int]:
    low, high = int(match["low"] or 0), int(match["high"] or default)
    if not low <= high or not 1 <= high <= MAX_GAP:
        problem = f"Give a gap as {{most}} or {{least,most}}, with most from 1 to {MAX_GAP}"
        raise PatternError(match.string, match.start(), problem)
    return low, high


def _options(pattern: str, at: int) -> tuple[tuple[Option, ...], int]:
    """The alternatives that start at an offset, and where they end."""
    if pattern[at] in "? ":
        return () if pattern[at] == "?" else (Option(" "),), at + 1
    options = []
    while True:
        match = _OPTION.match(pattern, at)
        if not match or not match[0]:
            problem = 'Write a word, <TAG>, [lemma], ? or … here, and signs in "quotes"'
            raise PatternError(pattern, at, problem)
        text, at = match["text"], match.end()
        may_be_tag = bool(text and not match["tag"] and _BARE_TAG.fullmatch(text))
        if text and text.startswith('"'):
            text = re.sub(r"\\(.)", r"\1", text[1:-1])
        options.append(Option(text, match["lemma"], match["tag"], may_be_tag))
        if not pattern.startswith("|", at):
            return tuple(options), at
        at += 1


def _positions(
    pattern: str, start: int, end: int, options: tuple[Option, ...], words: bool
) -> list[tuple[str, tuple[Option, ...]]]:
    if words or not options:
        return [(pattern[start:end], options)]
    if any(option.lemma or option.tag for option in options):
        problem = "Tags and lemmas need an index of words, built with a tagger"
        raise PatternError(pattern, start, problem)
    texts = [option.text or "" for option in options]
    if len(texts) == 1:
        return [(character, (Option(character),)) for character in texts[0]]
    if any(len(text) > 1 for text in texts):
        problem = "In an index of characters, put | between single characters, and spaces around"
        raise PatternError(pattern, start, problem)
    return [(pattern[start:end], options)]
