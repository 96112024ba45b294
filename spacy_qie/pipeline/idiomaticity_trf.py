"""`qie_idiomaticity_trf`: the same scores, with BERT at run time through spacy-transformers."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError, MissingError, StorageError
from ..files.opener import StrPath
from ..files.parts import Sources
from ..idiomaticity.compositeness import SenseVectors
from ..idiomaticity.contextual import ContextualScorer
from ..idiomaticity.encoder import Encoder, missing_model
from ..idiomaticity.opacity import OpacityModel
from .docs import standard_form
from .idiomaticity import IdiomaticityScorer

_WEIGHTS = "model"

# Under `n_process`, torch would wait for ever for threads that only the parent has.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class TransformerScorer(IdiomaticityScorer):
    """`model` is a spacy-transformers TransformerModel. It reads only the sentences with a span."""

    FILES = (*IdiomaticityScorer.FILES, "senses.npz", "opacity.npz", _WEIGHTS)

    def __init__(self, model: Any, spans_key: str = "qie", index: StrPath | None = None) -> None:
        super().__init__(spans_key, index)
        self.model = model

    @property
    def contextual(self) -> ContextualScorer:
        return cast(ContextualScorer, self.scorer)

    def _load_default(self) -> None:
        raise MissingError(
            "qie_idiomaticity_trf has no data: build zh_qie_trf with `spacy project run trf`, or "
            "set [initialize.components] `path` to the output of `qie train scores`."
        )

    def __call__(self, doc: Doc) -> Doc:
        if spans := list(super().__call__(doc).spans.get(self.spans_key, ())):
            places = [(s.start_char, s.end_char, standard_form(s)) for s in spans]
            values = self.contextual.in_context(doc.text, places)
            for span, value in zip(spans, values, strict=True):
                span._.compositeness = value
                if (percentile := self.contextual.single.percentile(value)) is not None:
                    span._.percentiles["compositeness"] = percentile
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Any]] | None = None,
        *,
        nlp: Language | None = None,
        path: str | Path | None = None,
    ) -> None:
        if path is None:
            return
        name = self.model.attrs["name"]
        try:
            self.model.initialize()
        except (OSError, ValueError):
            raise missing_model(name) from None
        self._load({f: Path(path) / f for f in self.FILES if f != _WEIGHTS})
        if self.contextual.senses.model != self.contextual.encoder.fingerprint:
            raise InputError(f"The scores in {path} come from another model than {name}: name it.")

    def _files(self) -> dict[str, bytes]:
        return super()._files() | {
            "senses.npz": self.contextual.senses.to_bytes(),
            "opacity.npz": self.contextual.opacity.to_bytes(),
            _WEIGHTS: self.model.to_bytes(),
        }

    def _read(self, sources: Sources) -> ContextualScorer:
        base = super()._read(sources)
        senses = SenseVectors.load(sources["senses.npz"])
        opacity = OpacityModel.load(sources["opacity.npz"])
        if weights := sources.get(_WEIGHTS):
            self._load_weights(weights)
        encoder = Encoder(self.model.transformer, self.model.tokenizer)
        return ContextualScorer(base, senses, opacity, encoder)

    def _load_weights(self, source: bytes | Path) -> None:
        try:
            self.model.from_bytes(source if isinstance(source, bytes) else source.read_bytes())
        except Exception as error:  # msgpack, torch and tokenizers each raise their own
            raise StorageError(
                f"BERT's weights cannot be read ({' '.join(str(error).split()):.100}): "
                "install or train the pipeline again."
            ) from error
