"""`spacy_qie.CprTokenizer.v1`: a `Cutter` as spaCy's tokenizer."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

from ..errors import InputError
from ..files.records import find_files, read_rows
from ..tokenizer.cutter import MODEL_FILE, Cutter
from ..tokenizer.model import Model
from .attributes import add_lexical_attributes
from .docs import doc_maker
from .gold import read_any_gold


class CprTokenizer(Cutter):
    _doc_maker: Callable[[str], Doc] | None

    def __init__(self, vocab: Vocab, mode: str = "trained") -> None:
        super().__init__(mode)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        if self._doc_maker is None:
            self._doc_maker = doc_maker(self.vocab, self.segmenter)
        return self._doc_maker(text)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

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
            start = Cutter.of(base)
            self._set_model(start.model)
            self._set_words({**start.words, **self._words})
        if not (index or gold or idioms):
            return
        from ..training.tokenizer import trainer
        from ..training.tokenizer.features import read_word_lists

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

    def _set_model(self, model: Model) -> None:
        super()._set_model(model)
        add_lexical_attributes(self.vocab, model.folding)

    def _forget(self) -> None:
        super()._forget()
        self._doc_maker = None

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_doc_maker": None}
