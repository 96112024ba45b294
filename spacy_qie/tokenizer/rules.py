"""The Unicode rules, the same in every mode: they settle each gap that is not the decoder's.

Most gaps follow from the kinds of their two characters. The rest are left to `units`.
"""

import numpy as np

from ..kernels.compiler import kernel
from ..text.characters import (
    CONNECTOR,
    DASH,
    DIGIT,
    HANZI,
    KINDS,
    LETTER,
    MARK,
    NAME_DOT,
    PERCENT,
    POINT,
    SYLLABIC,
    WHITE,
)
from ..text.sheet import ASK, KIND, MARGIN, OPEN, SOLID, UNICODE, VERDICT


def _pair_verdicts() -> np.ndarray:
    """The verdict between two kinds. Not even a user's word may start or end at a solid gap."""
    verdicts = np.full((KINDS, KINDS), UNICODE, np.int32)
    verdicts[HANZI, [HANZI, DIGIT, NAME_DOT]] = verdicts[[DIGIT, NAME_DOT], HANZI] = OPEN
    for kind in (LETTER, SYLLABIC, DIGIT, WHITE):
        verdicts[kind, kind] = -SOLID
    for pair in ((LETTER, DIGIT), (DIGIT, LETTER), (DIGIT, PERCENT), (DASH, DASH)):
        verdicts[pair] = -UNICODE
    verdicts[np.ix_([POINT, CONNECTOR], [LETTER, DIGIT, POINT, CONNECTOR])] = ASK
    verdicts[LETTER, CONNECTOR] = verdicts[MARK, :] = verdicts[:, MARK] = ASK
    return verdicts


_PAIR_VERDICTS = _pair_verdicts()


@kernel
def apply_pair_rules(sheet: np.ndarray) -> bool:
    """Write the verdicts that pairs of kinds give. False if some are left to `apply_patterns`."""
    stop = sheet.shape[1] - MARGIN
    settled = True
    for i in range(MARGIN + 1, stop):
        verdict = _PAIR_VERDICTS[sheet[KIND, i - 1], sheet[KIND, i]]
        sheet[VERDICT, i] = verdict
        settled &= verdict != ASK
    sheet[VERDICT, MARGIN] = sheet[VERDICT, stop] = UNICODE
    return settled
