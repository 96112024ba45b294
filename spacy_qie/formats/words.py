"""Words with a separator between them, one line for each line or record."""

from itertools import filterfalse

from spacy.language import Language

from ..corpus.files import Record


def cut_lines(
    nlp: Language, batch: list[Record], *, separator: str = " ", search: bool = False
) -> list[str]:
    """The job behind `qie tokenize`. It makes no Doc."""
    cut = nlp.tokenizer.cut  # type: ignore[union-attr]
    lines = (filterfalse(str.isspace, cut(record.text, search=search)) for record in batch)
    return ["".join(f"{separator.join(words)}\n" for words in lines)]
