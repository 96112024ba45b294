"""What the tagger and the recogniser of names share: a stored model, and one step that runs it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, component_folder
from ..files.storage import Format
from ..kernels import bind
from ..network import Network
from .words import ATTRIBUTES, REACH, Vocabulary

MODEL_FILE = "model.npz"
_CHANGING = threading.RLock()


class WordModel(NamedTuple):
    vocabulary: Vocabulary
    network: Network
    labels: tuple[str, ...]


class _Step(NamedTuple):
    run: Callable[..., int]
    labels: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy binds its kernel again


class WordLabeller(StoredAsFiles):
    """Until it is trained or loaded, it takes the model of the installed zh_qie."""

    FILES = (MODEL_FILE,)
    COMPONENT: ClassVar[str]
    FORMAT: ClassVar[Format]
    KERNEL: ClassVar[Any]
    LABELS: ClassVar[tuple[str, ...]]  # which any model begins with
    MOST_LABELS: ClassVar[int]

    def __init__(self) -> None:
        self._word_model: WordModel | None = None
        self._step: _Step | None = None

    @staticmethod
    def outputs(labels: tuple[str, ...]) -> int:
        """How many scores a word gets."""
        return len(labels)

    @property
    def word_model(self) -> WordModel:
        with _CHANGING:
            if self._word_model is None:
                self.from_disk(component_folder(DEFAULT_PIPELINE, self.COMPONENT))
            assert self._word_model
            return self._word_model

    @word_model.setter
    def word_model(self, model: WordModel) -> None:
        with _CHANGING:
            self._word_model, self._step = model, None

    @property
    def labels(self) -> tuple[str, ...]:
        return self._word_model.labels if self._word_model else self.LABELS

    def _prepare(self) -> _Step:
        with _CHANGING:
            vocabulary, network, labels = self.word_model
            self._step = self._step or _Step(bind(self.KERNEL, vocabulary.tables, network), labels)
            return self._step

    def _files(self) -> dict[str, bytes]:
        vocabulary, network, labels = self.word_model
        arrays = vocabulary.arrays() | network.arrays()
        return {MODEL_FILE: self.FORMAT.pack(arrays, {"labels": labels}, compress=False)}

    def _load(self, sources: Sources) -> None:
        self.word_model = self.read(sources[MODEL_FILE])

    @classmethod
    def read(cls, source: bytes | Path) -> WordModel:
        arrays, meta = cls.FORMAT.unpack(source, Vocabulary.schema() | Network.schema())
        listed: Any = meta.get("labels")
        labels = tuple(map(str, listed)) if isinstance(listed, list) else ()
        fits = labels[: len(cls.LABELS)] == cls.LABELS and len(labels) <= cls.MOST_LABELS
        cls.FORMAT.require(fits, "its labels are wrong")
        network = Network.checked(cls.FORMAT, arrays, "", (ATTRIBUTES, REACH, cls.outputs(labels)))
        return WordModel(Vocabulary.checked(cls.FORMAT, arrays), network, labels)
