"""BERT's vector for the target of a snippet: the mean of its last hidden states."""

import itertools
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from tqdm import tqdm

from ..errors import MissingError
from .snippets import Snippet

BERT = "google-bert/bert-base-chinese"
BATCH_TOKENS = 1024
CHUNK = 4096  # snippets sorted by length at a time, so that earlier ones finish first


class Encoder:
    """Runs a Hugging Face model on the GPU if there is one, and in bfloat16 where that is fast."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        import torch

        if torch.cuda.is_available():
            device, half = "cuda", torch.cuda.is_bf16_supported()
        else:
            device, half = "cpu", torch.ops.mkldnn._is_mkldnn_bf16_supported()
        self.model = model.eval().to(device, torch.bfloat16 if half else torch.float32)
        self.tokenizer = tokenizer

    @classmethod
    def load(cls, name: str = BERT) -> "Encoder":
        try:
            import torch  # noqa: F401
            import transformers
        except ImportError:
            raise MissingError("This step needs BERT: pip install 'spacy-qie[train]'.") from None
        transformers.logging.set_verbosity_error()  # the unused pretraining head is no news
        transformers.logging.disable_progress_bar()
        try:
            model = transformers.AutoModel.from_pretrained(name)
            return cls(model, transformers.AutoTokenizer.from_pretrained(name))
        except (OSError, ValueError):
            raise missing_model(name) from None

    @property
    def name(self) -> str:
        return self.model.name_or_path

    @property
    def fingerprint(self) -> str:
        """A checksum of the biases, which tells the same model from another under any name."""
        import torch

        named = self.model.named_parameters()
        biases = [p for name, p in named if name.endswith("bias") and "pooler" not in name]
        rounded = torch.cat(biases).detach().bfloat16().float().cpu().numpy()
        return f"{zlib.crc32(rounded.tobytes()):08x}"

    @property
    def width(self) -> int:
        return self.model.config.hidden_size

    def vectors(self, snippets: Sequence[Snippet], progress: str | None = None) -> np.ndarray:
        """One float16 row for each snippet. `progress` names a bar to draw."""
        vectors = np.empty((len(snippets), self.width), np.float16)
        with tqdm(desc=progress, total=len(snippets), disable=not progress, mininterval=2) as bar:
            for start in range(0, len(snippets), CHUNK):
                chunk = [snippet.simplified() for snippet in snippets[start : start + CHUNK]]
                found = dict(itertools.chain.from_iterable(self._run(list(dict.fromkeys(chunk)))))
                vectors[start : start + CHUNK] = [found[snippet] for snippet in chunk]
                bar.update(len(chunk))
        return vectors

    def means(self, groups: Sequence[Sequence[Snippet]], progress: str | None = None) -> np.ndarray:
        """The mean vector of each group of snippets."""
        return group_means(self.vectors(list(itertools.chain(*groups)), progress), groups)

    def _run(self, snippets: list[Snippet]) -> Iterator[list[tuple[Snippet, np.ndarray]]]:
        """The snippets with their vectors, a batch at a time."""
        if not snippets:
            return
        texts = ["".join(snippet) for snippet in snippets]
        encodings = self.tokenizer(texts).encodings
        # Batches of one length need no padding, which costs time and blurs bfloat16 results.
        pairs = sorted(zip(snippets, encodings, strict=True), key=lambda pair: len(pair[1]))
        for length, group in itertools.groupby(pairs, lambda pair: len(pair[1])):
            while batch := dict(itertools.islice(group, max(BATCH_TOKENS // length, 1))):
                yield list(zip(batch, self._forward(batch), strict=True))

    def _forward(self, batch: dict[Snippet, Any]) -> np.ndarray:
        import torch

        ids = torch.tensor([encoding.ids for encoding in batch.values()], device=self.model.device)
        with torch.inference_mode():
            states = self.model(input_ids=ids).last_hidden_state.float().cpu().numpy()
        offsets = np.array([encoding.offsets for encoding in batch.values()])
        starts = np.array([[len(snippet.left)] for snippet in batch])
        ends = starts + [[len(snippet.target)] for snippet in batch]
        inside = (offsets[..., 1] > starts) & (offsets[..., 0] < ends)
        sums = (states * inside[..., None]).sum(axis=1)
        return (sums / inside.sum(axis=1, keepdims=True).clip(1)).astype(np.float16)


def group_means(vectors: np.ndarray, groups: Sequence[Sequence[Snippet]]) -> np.ndarray:
    """The float32 mean of each group's run of rows; NaN for an empty group."""
    means = np.full((len(groups), vectors.shape[1]), np.nan, np.float32)
    start = 0
    for mean, group in zip(means, groups, strict=True):
        if group:
            mean[:] = vectors[start : start + len(group)].mean(axis=0, dtype=np.float32)
        start += len(group)
    return means


def missing_model(name: str) -> MissingError:
    return MissingError(
        f"The model {name} cannot be loaded: check its name and the connection to "
        "huggingface.co, or name a folder that holds it."
    )
