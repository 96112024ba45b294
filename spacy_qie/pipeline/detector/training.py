"""What the detector learns from a reference Doc, and how it is scored against one.

A reference holds the right spans under the spans key. All else in it is no expression, except:
- if the group's `attrs["partial"]` is true, only the spans under `<key>_rejected` are none;
- if its `attrs["weak"]` is true, a lexicon labelled it, so the rest is only unlikely to be any;
- the spans under `<key>_unsure` count neither way.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ...errors import InputError
from ...lexicon.entries import LABELS, NONE, PROPER

UNKNOWN, UNLISTED = -1, len(LABELS)
# The examples show nearly all listed expressions, but only a sample of the other candidates.
_UNLISTED_WEIGHT = 2.5
Range = tuple[int, int]


class Reference(NamedTuple):
    labels: dict[Range, int]
    default: int

    @classmethod
    def of(cls, doc: Doc, key: str) -> "Reference":
        labels: dict[Range, int] = {}
        for suffix, label in (("_unsure", UNKNOWN), ("_rejected", NONE)):
            labels |= {(s.start_char, s.end_char): label for s in doc.spans.get(key + suffix, ())}
        for span in doc.spans.get(key, ()):
            if span.label_ not in LABELS:
                known = ", ".join(LABELS[:NONE])
                raise InputError(
                    f"The span {span.text!r:.40} has the label {span.label_!r}: use {known}."
                )
            labels[span.start_char, span.end_char] = LABELS.index(span.label_)
        attrs = doc.spans[key].attrs if key in doc.spans else {"partial": True}
        return cls(
            labels, UNKNOWN if attrs.get("partial") else UNLISTED if attrs.get("weak") else NONE
        )

    def label(self, start: int, end: int) -> int:
        return self.labels.get((start, end), self.default)


def gradient(guesses: np.ndarray, labels: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """That of the cross-entropy. `fallback` holds the targets where the label is UNKNOWN.

    The more an unlisted candidate looks like a set phrase, the less it counts as none.
    """
    truths = np.where(
        labels[:, None] == UNKNOWN, fallback, np.eye(len(LABELS))[labels.clip(max=NONE)]
    )
    weights = np.where(
        labels == UNLISTED, _UNLISTED_WEIGHT * np.sqrt(guesses[:, PROPER:].sum(1)), 1
    )
    return ((guesses - truths) * weights[:, None]).astype(np.float32)


def score_spans(examples: Iterable[Example], spans_key: str = "qie", **_: Any) -> dict[str, Any]:
    """Precision, recall and F over character ranges with their labels."""
    scores: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        reference = Reference.of(example.reference, spans_key)
        found = {
            (s.start_char, s.end_char): s.label_ for s in example.predicted.spans.get(spans_key, ())
        }
        for edges in found.keys() | reference.labels.keys():
            if (label := reference.label(*edges)) != UNKNOWN:
                count(scores, found.get(edges, "NONE"), LABELS[min(label, NONE)])
    total = sum(scores.values(), PRFScore())
    figures = {
        "p": total.precision if scores else None,
        "r": total.recall if scores else None,
        "f": total.fscore if scores else None,
        "per_type": {label: score.to_dict() for label, score in scores.items()} or None,
    }
    # `spacy evaluate` prints those that are named as spaCy's own span scores are.
    prefixes = "qie", f"spans_{spans_key}"
    return {f"{prefix}_{name}": value for prefix in prefixes for name, value in figures.items()}


def count(scores: dict[str, PRFScore], guess: str, truth: str) -> None:
    if guess != "NONE":
        scores[guess].tp += guess == truth
        scores[guess].fp += guess != truth
    if truth not in ("NONE", guess):
        scores[truth].fn += 1
