"""All of the tokenizer that needs no Doc, and so does not wait for spaCy to be imported."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..files.opener import line_error
from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, component_folder
from ..files.records import read_rows
from ..files.storage import Format, pack_strings, unpack_strings
from .explanation import Gap, explain
from .model import Model
from .segmenter import Segmenter, check_mode, check_words

MODEL_FILE, WORDS_FILE = "model.npz", "words.npz"
WORDS_FORMAT = Format("list of user words", 1)


class Cutter(StoredAsFiles):
    """A model, a mode and the user's words, any of which can change."""

    FILES = MODEL_FILE, WORDS_FILE
    _segmenter: Segmenter | None

    def __init__(self, mode: str = "trained") -> None:
        self.mode = mode
        self._model: Model | None = None
        self._words: dict[str, bool] = {}

    @staticmethod
    def of(pipeline: str, mode: str = "trained") -> "Cutter":
        """With the model and words of an installed pipeline or a pipeline's folder."""
        return Cutter(mode).from_disk(component_folder(pipeline, "tokenizer"))

    @property
    def mode(self) -> str:
        return self._mode

    @mode.setter
    def mode(self, mode: str) -> None:
        check_mode(mode)
        self._mode = mode
        self._forget()

    @property
    def model(self) -> Model:
        """Until it is trained or loaded, the tokenizer takes the model of the installed zh_qie."""
        if (model := self._model) is None:
            self._set_model(model := Cutter.of(DEFAULT_PIPELINE).model)
        return model

    @property
    def segmenter(self) -> Segmenter:
        if self._segmenter is None:
            self._segmenter = Segmenter(self.model, self.mode, dict(self._words))
        return self._segmenter

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words and whitespace of `text`. `search` puts the words inside each before it."""
        return (self._segmenter or self.segmenter).cut(text, search=search)

    def explain(self, text: str) -> list[Gap]:
        """The decision at each gap between two characters, and its evidence."""
        return explain(self.segmenter, text)

    def knows(self, word: str) -> bool:
        return self.segmenter.knows(word)

    @property
    def words(self) -> dict[str, bool]:
        """The user's words, each with whether it is a hint."""
        return dict(self._words)

    def add_words(self, words: Iterable[str], *, hint: bool = False) -> None:
        """Make each word one token, in either script: always, or as a hint where it fits."""
        for word in check_words(words):
            self._words.pop(word, None)  # the latest comes last, and so wins in either script
            self._words[word] = hint
        self._set_words(self._words)

    def add_words_from(
        self, path: str | Path, *, hint: bool = False, encoding: str | None = None
    ) -> None:
        """Add the first column of a word list, which may be in jieba's format."""
        words = []
        for line, cells in read_rows(path, encoding):
            try:
                words += check_words(cells[:1])
            except InputError as error:
                raise line_error(path, line, str(error)) from None
        self.add_words(words, hint=hint)

    def remove_words(self, words: Iterable[str]) -> None:
        fold = self.model.folding
        gone = set(map(fold, check_words(words)))
        self._set_words({word: h for word, h in self._words.items() if fold(word) not in gone})

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_segmenter": None}

    def _files(self) -> dict[str, bytes]:
        hints = np.array(list(self._words.values()), np.bool_)
        words = WORDS_FORMAT.pack({"words": pack_strings(self._words), "hints": hints})
        return {MODEL_FILE: self.model.to_bytes(), WORDS_FILE: words}

    def _load(self, sources: Sources) -> None:
        schema = {"words": (np.uint8, 1), "hints": (np.bool_, 1)}
        arrays, _ = WORDS_FORMAT.unpack(sources[WORDS_FILE], schema)
        listed, hints = unpack_strings(arrays["words"]), arrays["hints"].tolist()
        WORDS_FORMAT.require(len(listed) == len(hints), "its arrays differ in length")
        self._set_model(Model.load(sources[MODEL_FILE]))
        self._set_words(dict(zip(listed, hints, strict=True)))

    def _set_model(self, model: Model) -> None:
        self._model = model
        self._forget()

    def _set_words(self, words: dict[str, bool]) -> None:
        self._words = words
        self._forget()

    def _forget(self) -> None:
        """Drop what was made from the old model, mode or words."""
        self._segmenter = None
