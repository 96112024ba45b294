"""Words with a separator between them, one line for each line or record."""

from itertools import filterfalse

from ..analysis import Analysis
from ..analyzer import Analyzer
from ..evaluation import as_tagged
from ..files.records import Record
from ..text.tokens import lines_of
from .spans import Pipeline, analyses


def cut_lines(
    analyzer: Analyzer, records: list[Record], *, separator: str, search: bool
) -> list[str]:
    batch = analyzer.tokenizer.tokenize([record.text for record in records])
    if not search:
        return [lines_of(batch, separator)]
    # A line feed can share a token with a combining mark.
    return [
        separator.join([word.replace("\n", " ") for word in filterfalse(str.isspace, words)]) + "\n"
        for words in analyzer.tokenizer.search_words(batch)
    ]


def tagged_words(analysis: Analysis) -> list[str]:
    """As in 词/NOUN, without whitespace. Without a tagger they are plain."""
    pairs = zip(analysis.tokens, analysis.classes, strict=True)
    return [f"{word}/{pos}" if pos else word for word, pos in pairs if not word.isspace()]


def tagged_lines(pipeline: Pipeline, records: list[Record], *, separator: str) -> list[str]:
    """As `tagged_words`, with each name in brackets before its label."""
    found = analyses(pipeline, [record.text for record in records])
    return [as_tagged(analysis).line(separator) + "\n" for analysis in found]
