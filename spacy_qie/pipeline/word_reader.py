"""Reading a corpus as words: through a spaCy pipeline, or from CoNLL-U and .spacy files."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.passages import Passage, Reader
from ..corpus.vocabulary import BOUNDARY, Vocabulary, Words
from ..errors import InputError
from ..files.conllu import Word, read_conllu
from ..files.opener import Progress, content_suffix, display_name
from ..files.pipelines import COMPONENTS, TAGGER
from .gold import read_docbin

# Lines are not wrapped in these languages, so a line break parts words as punctuation does.
UNSPACED_LANGUAGES = {"zh", "ja", "th"}
UNUSED_COMPONENTS = {"parser", "ner", *COMPONENTS} - {TAGGER}
BATCH_SIZE = 16
_CHUNK = re.compile(r".{1,20000}(?:\Z|(?<=\s))|.{1,20000}(?<=\W)|.{1,20000}", re.DOTALL)
_ATTRIBUTES: list[Any] = ["ORTH", "SPACY", "LEMMA", "POS", "TAG", "IS_SPACE"]
_MIXERS = np.random.default_rng(0).integers(1 << 63, size=len(_ATTRIBUTES), dtype=np.uint64) | 1


@dataclass(frozen=True)
class Place:
    line: int
    multiline: bool
    opens_document: bool


@dataclass(frozen=True)
class WordReader(Reader):
    """`nlp` cuts and tags raw text. CoNLL-U and .spacy files need none."""

    nlp: Language | None = None

    @property
    def settings(self) -> dict[str, Any]:
        name = (
            f"{self.nlp.lang}_{self.nlp.meta['name']}-{self.nlp.meta['version']}"
            if self.nlp
            else None
        )
        return {"unit": "words", "pipeline": name}

    def passages(
        self, path: str, vocabulary: Vocabulary, first_line: int, progress: Progress | None
    ) -> Iterator[Passage]:
        assert isinstance(vocabulary, Words)
        if content_suffix(path) == ".conllu":
            for words, line, opens_document in read_conllu(path, self.encoding, progress):
                if line >= first_line:
                    forms = [BOUNDARY] * opens_document + [vocabulary.add(word) for word in words]
                    yield Passage(np.array(forms, np.uint32), line, False)
            return
        docs: Iterator[tuple[Doc, Place]]
        if content_suffix(path) == ".spacy":
            docs = itertools.islice(_stored_docs(path), max(first_line - 1, 0), None)
        else:
            docs = self._made_docs(path, first_line, progress)
        unspaced = self.nlp is not None and self.nlp.lang in UNSPACED_LANGUAGES
        known: dict[int, int] = {}
        for doc, place in docs:
            yield from _doc_passages(doc, place, vocabulary, known, unspaced)

    def _made_docs(
        self, path: str, first_line: int, progress: Progress | None
    ) -> Iterator[tuple[Doc, Place]]:
        if self.nlp is None:
            raise InputError(
                f"{display_name(path)} is not cut into words: give `lang=` or `model=`."
            )
        chunks = (c for c in self._chunks(path, progress) if c[1].line >= first_line)
        texts, places = itertools.tee(chunks)
        unused = UNUSED_COMPONENTS.intersection(self.nlp.pipe_names)
        docs = self.nlp.pipe((text for text, _ in texts), batch_size=BATCH_SIZE, disable=unused)
        return zip(docs, (place for _, place in places), strict=True)

    def _chunks(self, path: str, progress: Progress | None) -> Iterator[tuple[str, Place]]:
        """Each document in pieces that a pipeline can take."""
        for text, line, multiline in self.texts(path, progress):
            for number, document in enumerate(text.split("\0")):
                line += bool(number) and multiline
                for chunk in _CHUNK.finditer(document):
                    yield chunk[0], Place(line, multiline, bool(number) and not chunk.start())
                    line += chunk[0].count("\n") * multiline


def _stored_docs(path: str) -> Iterator[tuple[Doc, Place]]:
    """A Doc's number stands in for its line."""
    return ((doc, Place(n, False, True)) for n, doc in enumerate(read_docbin(path), 1))


def _doc_passages(
    doc: Doc, place: Place, vocabulary: Words, known: dict[int, int], unspaced: bool
) -> Iterator[Passage]:
    """One passage a line. `known` holds the form for each hash of a token's attributes."""
    rows = doc.to_array(_ATTRIBUTES)
    spaces = np.flatnonzero(rows[:, -1])
    if not unspaced:
        rows[spaces - 1, 1] = rows[-1:, 1] = True
    hashes = (rows @ _MIXERS).tolist()
    forms: list[Any] = list(map(known.get, hashes))
    for i in [i for i, form in enumerate(forms) if form is None]:
        token = doc[i]
        word = Word(token.text, bool(rows[i, 1]), token.lemma_, token.pos_, token.tag_)
        forms[i] = known[hashes[i]] = BOUNDARY if token.is_space else vocabulary.add(word)
    held, line, start = [BOUNDARY] * place.opens_document, place.line, 0
    for end in [*spaces.tolist(), len(doc)]:
        held += forms[start:end]
        start, breaks = end + 1, doc[end].text.count("\n") if end < len(doc) else 0
        if breaks and unspaced:
            held.append(vocabulary.add(Word("\n", space=False)))
        if held and (breaks * place.multiline or end == len(doc)):
            yield Passage(np.array(held, np.uint32), line, False)
            held = []
        line += breaks * place.multiline
