"""The Unicode rules, the same in every mode: they settle each gap that is not the decoder's.

Most gaps follow from the kinds of their two characters. The rest, inside addresses, dates and
grapheme clusters, are left to regular expressions that read only the stretch around them.
"""

import numpy as np
import regex

from ..corpus.folding import HAN
from .characters import (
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
    SYLLABIC_CLASS,
    WHITE,
)
from .sheet import ASK, KIND, MARGIN, OPEN, SOLID, UNICODE, VERDICT, gaps, kernel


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

_W = rf"[\p{{L}}\p{{Nd}}\p{{M}}--[{HAN}々\ufe0f\u20e3{SYLLABIC_CLASS}]]"
_LABEL = r"[a-z0-9][a-z0-9\-]{0,62}+"
_IN_URL = r"[a-z0-9\-._~:/?#@!$&*+,;=%]"
# Every repeat that can fail late is bounded or possessive, so that time stays linear.
_UNIT = regex.compile(
    rf"""
    (?P<solid>
        # A URL, less the punctuation after it
        (?: [a-z]{{2,16}}:// | www\. | (?:{_LABEL}\.){{1,8}}[a-z]{{2,8}}(?::\d+)?/ )
        (?: {_IN_URL} | \({_IN_URL}{{0,200}}+\) )* (?<![.,;:!?])
        # An e-mail address
      | [a-z0-9][a-z0-9._%+\-]{{0,63}}+ @ {_LABEL} (?:\.{_LABEL})++
        # A number. Elsewhere a hyphen marks a range rather than a sign.
      | (?: (?<=^|[\s(（，、：:=为為是至到约約达達温溫]) [\-+－] )?
        (?: \d{{1,3}} (?:,\d{{3}})++ (?!\d) (?:\.\d++)?                        # 1,250.5
          | \d{{1,4}} [\-－] \d{{1,4}} [\-－] \d{{1,4}} (?:T[\d:.]*\dZ?)?      # date
          | 0\d{{2,3}} [\-－] \d{{7,8}} | \d{{4}} - [01]\d                     # phone, month
          | \d++ (?:[.．:∶/／]\d++)*+                                          # time, ratio
        ) (?! {_W} | [.\-_]\p{{Latin}} )
    )
    # U.S.A., then any word: Wi-Fi, don't, C++
    | (?:\p{{Lu}}\.){{2,}}+ (?!{_W})
    | {_W}++ (?: [\-_'’&.] {_W}++ )*+ (?: (?<=\p{{L}}) (?:\+\+|\#|\+) (?!{_W}) )?
    | [{SYLLABIC_CLASS}] [{SYLLABIC_CLASS}\p{{M}}ﾞﾟ]*+
    | \.{{2,}}+ | -{{2,}}+ | －{{2,}}+ | ．{{2,}}+ | _{{2,}}+ | ={{2,}}+
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
_CLUSTER = regex.compile(r"\X")
_STRETCH = rf"[^\s{HAN}，。；！？、]*"
_STRETCH_AFTER, _STRETCH_BEFORE = regex.compile(_STRETCH), regex.compile(_STRETCH, regex.REVERSE)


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


def apply_patterns(sheet: np.ndarray, text: str) -> None:
    """Settle the gaps that `apply_pair_rules` left."""
    verdicts = gaps(sheet, VERDICT)
    asked = (verdicts == ASK).nonzero()[0]
    verdicts[asked] = UNICODE
    end = -1
    for offset in asked.tolist():
        if offset <= end:
            continue
        start = offset - len(_STRETCH_BEFORE.match(text, 0, offset)[0])
        end = _STRETCH_AFTER.match(text, offset).end()
        for unit in _UNIT.finditer(text, start, end):
            inside = verdicts[unit.start() + 1 : unit.end()]
            inside[inside > 0] = -UNICODE
            if unit.lastgroup:
                inside[:] = -SOLID
        if not text[start:end].isascii():
            # A cluster may begin or end with the character next to the stretch.
            for cluster in _CLUSTER.finditer(text, max(start - 1, 0), end + 1):
                verdicts[cluster.start() + 1 : cluster.end()] = -SOLID
