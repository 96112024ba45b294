"""`spacy_qie.CprTokenizer.v1`: a `Segmenter` as spaCy's tokenizer."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

from ..corpus.files import find_files, line_error, read_rows
from ..corpus.storage import Format, pack_strings, unpack_strings
from ..errors import InputError
from ..segment.explanation import Gap, explain
from ..segment.model import Model
from ..segment.segmenter import Segmenter, check_mode, check_words
from .attributes import add_lexical_attributes
from .docs import doc_maker
from .gold import read_any_gold
from .installed import DEFAULT_PIPELINE, component_folder
from .stored import Sources, StoredAsFiles

MODEL_FILE, WORDS_FILE = "model.npz", "words.npz"
WORDS_FORMAT = Format("list of user words", 1)


class CprTokenizer(StoredAsFiles):
    FILES = MODEL_FILE, WORDS_FILE
    _segmenter: Segmenter | None
    _doc_maker: Callable[[str], Doc] | None

    def __init__(self, vocab: Vocab, mode: str = "trained") -> None:
        self.vocab, self.mode = vocab, mode
        self._model: Model | None = None
        self._words: dict[str, bool] = {}

    @property
    def mode(self) -> str:
        return self._mode

    @mode.setter
    def mode(self, mode: str) -> None:
        check_mode(mode)
        self._mode, self._segmenter, self._doc_maker = mode, None, None

    @property
    def model(self) -> Model:
        """Until it is trained or loaded, the tokenizer takes the model of the installed zh_qie."""
        return self._model or self._set_model(_load_tokenizer(self.vocab, DEFAULT_PIPELINE).model)

    @property
    def segmenter(self) -> Segmenter:
        if self._segmenter is None:
            self._segmenter = Segmenter(self.model, self.mode, dict(self._words))
        return self._segmenter

    def __call__(self, text: str) -> Doc:
        if self._doc_maker is None:
            self._doc_maker = doc_maker(self.vocab, self.segmenter)
        return self._doc_maker(text)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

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

    def score(self, examples: Iterable[Example]) -> dict[str, Any]:
        validate_examples(examples, "CprTokenizer.score")
        return Scorer.score_tokenization(examples)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        base: str | None = None,
        index: str | None = None,
        gold: str | list[str] | None = None,
        word_lists: str | None = None,
        idioms: str | None = None,
        size: int = 1_200_000,
        epochs: int = 4,
        pkuseg_model: str | None = None,
        pkuseg_user_dict: str | None = None,
    ) -> None:
        """Start from a corpus `index` or from the pipeline `base`, then learn from `gold`.

        spaCy passes the two pkuseg settings to every Chinese tokenizer. They are ignored.
        """
        if base and index:
            raise InputError("Train the tokenizer from either an index or a base, not from both.")
        if base:
            start = _load_tokenizer(self.vocab, base)
            self._set_model(start.model)
            self._set_words({**start.words, **self._words})
        if not (index or gold or idioms):
            return
        from ..segment.training import trainer
        from ..segment.training.features import read_word_lists

        sentences = [words for path in find_files(gold or []) for words in read_any_gold(path)]
        lists = read_word_lists(word_lists) if word_lists else []
        listed = [cells[0] for _, cells in read_rows(idioms)] if idioms else None
        if index:
            model = trainer.train(index, sentences, lists, listed or [], size, epochs)
        else:
            model = trainer.adapt(self.model, sentences, lists, listed, epochs)
        self._set_model(model)

    def from_disk(self, path: str | Path, **kwargs: Any) -> "CprTokenizer":
        path = Path(path)
        if not (path / MODEL_FILE).exists() and (path.is_file() or (path / "cfg").is_file()):
            return self  # another tokenizer's data: this one replaces it through the config
        return super().from_disk(path)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_segmenter": None, "_doc_maker": None}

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

    def _set_model(self, model: Model) -> Model:
        self._model, self._segmenter, self._doc_maker = model, None, None
        add_lexical_attributes(self.vocab, model.folding)
        return model

    def _set_words(self, words: dict[str, bool]) -> None:
        self._words, self._segmenter, self._doc_maker = words, None, None


def _load_tokenizer(vocab: Vocab, pipeline: str) -> CprTokenizer:
    # The parent's method, for which another tokenizer's data is an error.
    return StoredAsFiles.from_disk(CprTokenizer(vocab), component_folder(pipeline, "tokenizer"))
