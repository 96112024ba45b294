"""A BERT teacher that learns the words, classes and names of several standards. Needs torch.

Tuned on the output of small tools, it keeps their conventions and sheds most of their mistakes,
which follow no pattern that it could learn in one pass.
"""

import random
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup, logging

from ...errors import MissingError
from ...files.outputs import output_file
from ...tagger.paths import UNKNOWN
from .targets import CHOICES, SIZES

BATCH_CHARACTERS = 768
LEARNING_RATE, HEAD_RATE = 1e-4, 1e-3
_TASK_WEIGHTS = 1.0, 0.5, 1.0


class Teacher(torch.nn.Module):
    """The first layers of BERT, and a linear head that all standards share, plus one for each."""

    def __init__(self, model: str, layers: int, standards: int, seed: int = 0) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.shuffler = random.Random(seed)
        logging.set_verbosity_error()  # it would list every layer that is left out
        try:
            self.ids = AutoTokenizer.from_pretrained(model).get_vocab()
            # On a CPU, eager attention trains faster by a third.
            self.bert = AutoModel.from_pretrained(
                model,
                num_hidden_layers=layers,
                add_pooling_layer=False,
                attn_implementation="eager",
            )
        except OSError:
            raise MissingError(
                f"{model} cannot be loaded: check its name and the network."
            ) from None
        self.bert.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.bert.config.hidden_size, (standards + 1) * sum(SIZES))
        torch.nn.init.zeros_(self.head.weight)
        # Dropout buys nothing in so few passes, and on a CPU it takes a third of the time.
        self.eval()

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        """Logits by text, character, standard and choice, for texts of one length."""
        unknown = self.ids["[UNK]"]
        rows = [["[CLS]", *map(str.lower, text.translate(_KNOWN)), "[SEP]"] for text in texts]
        ids = torch.tensor([[self.ids.get(piece, unknown) for piece in row] for row in rows])
        states = self.bert(ids).last_hidden_state
        logits = self.head(torch.cat([states[:, :-2], states[:, 1:-1]], dim=-1)).float()
        logits = logits.unflatten(-1, (-1, sum(SIZES)))
        return logits[:, :, :1] + logits[:, :, 1:]

    def tune(self, texts: Sequence[str], targets: Sequence[np.ndarray]) -> None:
        """One pass. `targets` holds a choice or UNKNOWN by text, character, standard and task."""
        batches = list(_batches(texts))
        self.shuffler.shuffle(batches)
        groups = [{"params": self.bert.parameters()}, {"params": self.head.parameters()}]
        optimizer = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
        optimizer.param_groups[1]["lr"] = HEAD_RATE
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
        for batch in tqdm(batches, desc="Tuning the teacher", unit="batch"):
            wanted = torch.from_numpy(np.concatenate([targets[i] for i in batch])).long()
            with torch.autocast("cpu", torch.bfloat16):
                logits = self([texts[i] for i in batch]).flatten(0, 2)
            for_task = zip(_TASK_WEIGHTS, CHOICES, wanted.flatten(0, 1).T, strict=True)
            losses = [
                weight * _loss(logits[:, choices], right) for weight, choices, right in for_task
            ]
            (torch.stack(losses).sum() / BATCH_CHARACTERS).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def quicken(self) -> None:
        """Compute in 8 bits from now on, on one core for each thread that calls `predict`."""
        torch.set_num_threads(1)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # its successor is another package
            tools = torch.ao.quantization
            settings = {torch.nn.Linear: tools.per_channel_dynamic_qconfig}
            tools.quantize_dynamic(self.bert, settings, inplace=True)

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        """Probabilities in 255ths, by character of all texts, standard and choice."""
        found: dict[int, np.ndarray] = {}
        with torch.inference_mode():
            for batch in _batches(texts):
                tasks = self([texts[i] for i in batch]).split(SIZES, -1)
                shares = torch.cat([logits.softmax(-1) for logits in tasks], -1)
                found.update(zip(batch, (shares * 255).round().byte().numpy(), strict=True))
        return np.concatenate([found[i] for i in range(len(texts))])

    def to_disk(self, path: Path) -> None:
        with output_file(path, binary=True) as stream:
            torch.save(self.state_dict(), stream)

    def from_disk(self, path: Path) -> None:
        self.load_state_dict(torch.load(path, weights_only=True))


_KNOWN = str.maketrans("“”‘’—…", "「」『』-.")  # BERT's vocabulary lacks the former


def _loss(logits: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(logits, right, ignore_index=UNKNOWN, reduction="sum")


def _batches(texts: Sequence[str]) -> Iterator[list[int]]:
    """Indices of texts of equal length, so that no work goes into padding."""
    by_length: dict[int, list[int]] = {}
    for i, text in enumerate(texts):
        by_length.setdefault(len(text), []).append(i)
    for length, indices in by_length.items():
        size = max(1, BATCH_CHARACTERS // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
