"""Words with a separator between them, one line for each line or record."""

from itertools import filterfalse

from ..analyzer import Analyzer
from ..files.records import Record
from ..text.tokens import lines_of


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
