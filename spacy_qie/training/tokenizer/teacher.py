"""A BERT teacher that learns several standards of word boundaries at once. Needs torch.

Tuned on the output of small segmenters, it keeps their conventions and sheds most of their
mistakes, which follow no pattern that it could learn in one pass.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup, logging

from ...errors import MissingError
from ...files.outputs import output_file

BATCH_CHARACTERS = 768
LEARNING_RATE = 1e-4


class Teacher(torch.nn.Module):
    """The first layers of BERT, and for each standard a linear decision at each gap."""

    def __init__(self, model: str, layers: int, standards: int, seed: int = 0) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.seed = seed
        logging.set_verbosity_error()  # it would list every layer that is left out
        try:
            self.ids = AutoTokenizer.from_pretrained(model).get_vocab()
            self.bert = AutoModel.from_pretrained(
                model, num_hidden_layers=layers, add_pooling_layer=False
            )
        except OSError:
            raise MissingError(
                f"{model} cannot be loaded: check its name and the network."
            ) from None
        self.bert.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.bert.config.hidden_size, standards)

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        """Logits of a cut by text, offset and standard, for texts of one length."""
        unknown = self.ids["[UNK]"]
        rows = [["[CLS]", *map(str.lower, text), "[SEP]"] for text in texts]
        ids = torch.tensor([[self.ids.get(piece, unknown) for piece in row] for row in rows])
        states = self.bert(ids).last_hidden_state
        return self.head(torch.cat([states[:, :-1], states[:, 1:]], dim=-1)).float()

    def tune(self, texts: Sequence[str], cuts: Sequence[np.ndarray]) -> None:
        """One pass. `cuts` holds 0, 1 or NaN (unknown) by text, offset and standard."""
        batches = list(_batches(texts))
        random.Random(self.seed).shuffle(batches)
        optimizer = torch.optim.AdamW(self.parameters(), LEARNING_RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
        # Dropout buys nothing in a single pass, and on a CPU it takes a third of the time.
        self.eval()
        for batch in tqdm(batches, desc="Tuning the teacher", unit="batch"):
            target = torch.from_numpy(np.stack([cuts[i] for i in batch])).float()
            known = ~target.isnan()
            with torch.autocast("cpu", torch.bfloat16):
                logits = self([texts[i] for i in batch])
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                logits[known], target[known], reduction="sum"
            )
            (loss / BATCH_CHARACTERS).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def predict(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, the probability of a cut by offset and standard."""
        self.eval().to(torch.bfloat16)
        found: dict[int, np.ndarray] = {}
        with torch.inference_mode():
            for batch in _batches(texts):
                probabilities = self([texts[i] for i in batch]).sigmoid().numpy()
                found.update(zip(batch, probabilities, strict=True))
        return [found[i] for i in range(len(texts))]

    def to_disk(self, path: Path) -> None:
        with output_file(path, binary=True) as stream:
            torch.save(self.state_dict(), stream)

    def from_disk(self, path: Path) -> None:
        self.load_state_dict(torch.load(path, weights_only=True))


def _batches(texts: Sequence[str]) -> Iterator[list[int]]:
    """Indices of texts of equal length, so that no work goes into padding."""
    by_length: dict[int, list[int]] = {}
    for i, text in enumerate(texts):
        by_length.setdefault(len(text), []).append(i)
    for length, indices in by_length.items():
        size = max(1, BATCH_CHARACTERS // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
