"""Gold words from any file that the tokenizer can learn from."""

import zlib
from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from ..tokenizer.gold import read_gold


def read_docbin(path: str) -> Iterator[Doc]:
    try:
        return DocBin().from_disk(path).get_docs(Vocab())
    except (ValueError, KeyError, TypeError, zlib.error):
        raise InputError(f"{path} is not a DocBin: write it with spaCy's DocBin.to_disk.") from None


def read_any_gold(path: str, encoding: str | None = None) -> list[list[str]]:
    """The words of each sentence of a .spacy file, a CoNLL-U file or space-separated text."""
    if path.endswith(".spacy"):
        docs = read_docbin(path)
        sentences = [" ".join(token.text for token in doc).split() for doc in docs]
    else:
        sentences = list(read_gold(path, encoding))
    if not any(len(words) > 1 for words in sentences):
        raise InputError(f"{path} has no word boundaries: put spaces between the words.")
    return sentences
