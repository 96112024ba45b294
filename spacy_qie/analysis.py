"""What was found in one text, as plain values."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Word(NamedTuple):
    """A token. `start` and `end` count code points, so the text has it at `[start:end]`.

    `pos` is its class in Universal Dependencies, SPACE for whitespace, or empty without a tagger.
    """

    text: str
    start: int
    end: int
    pos: str


class Entity(NamedTuple):
    """The name of a person, a place or an organisation, or one with a label of your own."""

    text: str
    start: int
    end: int
    label: str


class Sentence(NamedTuple):
    """A sentence, from the start of its first token to the end of its last."""

    text: str
    start: int
    end: int


class Expression(NamedTuple):
    """An idiom, prefab or name. The fields after `label` are those of `span._` in spaCy.

    A score is None where there is no evidence. `percentiles` ranks each other one among idioms.
    """

    text: str
    start: int
    end: int
    label: str
    canonical: str
    match: str
    confidence: float
    variation: float | None = None
    compoundness: float | None = None
    compositeness: float | None = None
    cpr: float | None = None
    opacity: float | None = None
    percentiles: dict[str, float] | None = None


@dataclass(slots=True)
class Analysis:
    """One `text` with its `expressions` and `entities`. Words and sentences are made when you ask.

    The tokens are those of a spaCy `Doc`: one space after a token is none, and other whitespace is.
    """

    text: str
    expressions: list[Expression]
    entities: list[Entity]
    classes: list[str] = field(repr=False)
    starts: list[int] = field(repr=False)
    ends: list[int] = field(repr=False)
    opens_sentence: list[bool] = field(repr=False)

    @property
    def tokens(self) -> list[str]:
        """The tokens as strings."""
        text = self.text
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @property
    def words(self) -> list[Word]:
        """The tokens with their offsets and classes."""
        return list(map(Word, self.tokens, self.starts, self.ends, self.classes))

    @property
    def sentences(self) -> list[Sentence]:
        """The sentences with their offsets. There are none without `qie_sentencizer`."""
        firsts = [token for token, opens in enumerate(self.opens_sentence) if opens]
        starts = [self.starts[first] for first in firsts]
        ends = [self.ends[following - 1] for following in firsts[1:]] + self.ends[-1:]
        return [Sentence(self.text[a:b], a, b) for a, b in zip(starts, ends, strict=False)]
