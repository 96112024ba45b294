"""`qie_sentencizer`: sentence starts from punctuation and line breaks."""

from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from ..text.batch import MARGIN
from ..tokenizer.sentences import mark_sentences
from .docs import read_docs
from .insides import sentence_marks


def sentencize(doc: Doc) -> Doc:
    """Boundaries that an earlier component set are left as they are."""
    if len(doc) < 2 or doc.has_annotation("SENT_START"):
        return doc
    mark_sentences(batch := read_docs([doc]))
    marks = sentence_marks(batch.sheet["opens_sentence"][MARGIN + doc.to_array(IDX).astype(int)])
    return doc.from_array(SENT_START, marks)
