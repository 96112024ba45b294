"""`qie_sentencizer`: sentence starts from punctuation and line breaks.

Unlike spaCy's sentencizer, it gives an opening quotation mark to the sentence that it opens.
"""

import re

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from .texts import text_of

_END = re.compile(
    r"[。！？!?｡.\n\r\u2028\u2029]"
    r"(?<![\d.A-Z]\.)(?<!\.(?=[.a-zA-Z\d]))"  # not the dot of a list number, initial or name
    r"[。！？!?…”’」』）)】》〉〕\]]*(?:\"(?!\S))?\s*"
)
_CONTINUING = "，,、；;"  # which also holds "", the end of the text


def mark_sentences(doc: Doc) -> Doc:
    """Boundaries that an earlier component set are left as they are."""
    length = len(doc)
    if length < 2 or doc.has_annotation(SENT_START):  # type: ignore[arg-type]
        return doc
    text = text_of(doc)
    marks = _ONE_SENTENCE[:length] if length <= len(_ONE_SENTENCE) else _one_sentence(length)
    first = _END.search(text)
    if first and first.end() < len(text):
        ends = map(re.Match.end, _END.finditer(text, first.start()))
        offsets = [end for end in ends if text[end : end + 1] not in _CONTINUING]
        starts, wanted = doc.to_array(IDX), np.array(offsets, np.uint64)
        tokens, marks = starts[:-1].searchsorted(wanted), marks.copy()
        marks[tokens[starts[tokens] == wanted]] = 1  # the ? inside a URL starts no token
    return doc.from_array([SENT_START], marks)  # type: ignore[arg-type]


def _one_sentence(length: int) -> np.ndarray:
    marks = np.full((length, 1), -1, np.int64)
    marks[0] = 1
    return marks.view(np.uint64)


_ONE_SENTENCE = _one_sentence(1000)  # made ahead, since that takes longer than setting it
