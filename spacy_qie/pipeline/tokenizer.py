"""`spacy_qie.CprTokenizer.v1`: our tokenizer, as spaCy wants one."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

from ..analyzer import Analyzer
from ..errors import InputError
from ..files.records import read_rows
from ..tokenizer.model import Model
from ..tokenizer.tokenizer import MODEL_FILE, Tokenizer
from .attributes import add_lexical_attributes
from .gold import read_all_gold
from .insides import DocMaker

if TYPE_CHECKING:
    from ..expressions.new_words import NewWord


class CprTokenizer(Tokenizer):
    def __init__(self, vocab: Vocab, mode: str = "trained") -> None:
        super().__init__(mode)
        self.vocab, self.make_docs = vocab, DocMaker(vocab)

    def __call__(self, text: str) -> Doc:
        (doc,) = self.make_docs(self.tokenize((text,)))
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in self.read_batches(texts, batch_size):
            yield from self.make_docs(self.settle(batch))

    def learn_words(self, texts: Iterable[str]) -> list["NewWord"]:
        """Find the names and terms of raw texts, add them with their tags, and return them."""
        return Analyzer(self).learn_words(texts)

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
        clue_lists: str | None = None,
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
            start = Tokenizer.of(base)
            self._set(start.model)
            self.add_rows([*start.rows(), *self.rows()])
        if not (index or gold or idioms):
            return
        from ..training.lists import read_word_lists
        from ..training.tokenizer import trainer

        sentences, lists = read_all_gold(gold), read_word_lists(word_lists)
        listed = [cells[0] for _, cells in read_rows(idioms)] if idioms else None
        if index:
            clues = read_word_lists(clue_lists)
            model = trainer.train(index, sentences, lists, clues, listed or [], size, epochs)
        else:
            model = trainer.adapt(self.model, sentences, lists, listed, epochs)
        self._set(model)

    def from_disk(self, path: str | Path, **kwargs: Any) -> "CprTokenizer":
        path = Path(path)
        if not (path / MODEL_FILE).exists() and (path.is_file() or (path / "cfg").is_file()):
            return self  # another tokenizer's data: this one replaces it through the config
        return super().from_disk(path)

    def _set(self, model: Model) -> None:
        super()._set(model)
        add_lexical_attributes(self.vocab, model.folding)
