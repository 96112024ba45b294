"""The tab files of the Open Multilingual Wordnet."""

import re
from collections.abc import Iterator

from ..files.opener import StrPath, line_error
from ..files.records import read_lines

SYNSET_ID = re.compile(r"[0-9]{8}-[nvasr]")


def synset_id(text: str) -> str:
    """Princeton's satellite adjectives are plain adjectives in the open wordnets."""
    return text.replace("-s", "-a")


def read_lemmas(path: StrPath, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """Each synset with one of its lemmas."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 3 or not SYNSET_ID.fullmatch(cells[0]):
            problem = "expected a synset such as 00001740-v, a type and a lemma, between tabs."
            raise line_error(path, number, problem)
        # The Chinese Open Wordnet writes an adjective or adverb as 美丽+的.
        if cells[1].endswith("lemma") and (lemma := cells[2].partition("+")[0]):
            yield synset_id(cells[0]), lemma
