"""Why each gap of a text was cut or kept."""

from collections.abc import Iterator
from typing import NamedTuple

from ..text.batch import BY_IDIOM, BY_LIST, BY_UNICODE, BY_USER, MARGIN, SOLID, Batch
from .decoders import CPR_SCALE, FIRST_GAP, UNIT
from .model import Model
from .table import REACH, weights_of

_REASONS = {
    BY_UNICODE: "unicode",
    SOLID: "unicode",
    BY_USER: "user word",
    BY_LIST: "hint",
    BY_IDIOM: "idiom",
}


class Clue(NamedTuple):
    """An n-gram of the table near a gap. `weight` is in log-odds of a cut, in mode `trained`."""

    ngram: str
    start: int
    frequency: int | None
    cpr: float | None
    weight: float | None


class Gap(NamedTuple):
    """The decision before `text[offset]`. `frequency` and `cpr` are those of `left + right`."""

    offset: int
    left: str
    right: str
    cut: bool
    reason: str  # a rule, or the mode
    score: float | None  # log-odds of a cut in mode `trained`, whether or not a rule overrules it
    frequency: int | None
    cpr: float | None
    evidence: list[Clue]
    revision: float | None  # the part of `score` that is not from the n-grams


def explain(model: Model, mode: str, batch: Batch) -> list[Gap]:
    """For a batch of one text."""
    (text,), sheet = batch.texts, batch.sheet
    slots = model.slots(sheet)[:, MARGIN - 1 :].tolist()  # from the text's edge on
    verdicts, scores, cuts = (
        sheet[name][MARGIN:].tolist() for name in ("verdict", "score", "is_cut")
    )
    weights, statistics = weights_of(model.entries), model.statistics
    weighted = mode == "trained"

    def counts(start: int, n: int) -> tuple[int | None, float | None]:
        slot = slots[n - 1][start + 1]
        frequency = int(statistics.frequency[slot])
        cpr = int(statistics.cpr[slot]) / CPR_SCALE
        return frequency or None, cpr if frequency and n > 1 else None

    def evidence(gap: int) -> Iterator[Clue]:
        """The n-grams that span the gap, and those that weigh on it. A text's edge shows as |."""
        for n, row in enumerate(slots, 1):
            for start in range(max(gap - REACH, -1), min(gap + REACH, len(text) + 1)):
                slot = row[start + 1]
                place = gap - start - FIRST_GAP[n - 1] if n <= len(FIRST_GAP) else REACH
                weight = int(weights[slot, place]) if weighted and 0 <= place < REACH else 0
                if slot and (weight or start < gap < start + n):
                    ngram = text[max(start, 0) : start + n]
                    ngram = "|" * (start < 0) + ngram + "|" * (start + n > len(text))
                    yield Clue(ngram, start, *counts(start, n), weight / UNIT if weighted else None)

    def explained(gap: int) -> Gap:
        clues = sorted(evidence(gap), key=lambda item: -abs(item.weight or 0))
        plain = (model.bias or 0) + round(sum(clue.weight or 0 for clue in clues) * UNIT)
        revision = (scores[gap] - plain) / UNIT if weighted else None
        reason = _REASONS.get(abs(verdicts[gap]), mode)
        score = scores[gap] / UNIT if weighted else None
        sides = text[gap - 1], text[gap]
        return Gap(gap, *sides, cuts[gap], reason, score, *counts(gap - 1, 2), clues, revision)

    return list(map(explained, range(1, len(text))))
