"""The Unicode rules that need more than a pair of characters: addresses, dates and clusters.

Each pattern reads only the stretch around a gap that the pair rules could not settle.
"""

import numpy as np
import regex

from ..text.characters import SYLLABIC_CLASS
from ..text.folding import HAN
from ..text.sheet import ASK, SOLID, UNICODE, VERDICT, gaps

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
# At each flag \X would count all the flags before it, in quadratic time.
_CLUSTER = regex.compile(r"\p{GCB=RI}{2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*+|\X")
_STRETCH = rf"[^\s{HAN}，。；！？、]*"
_STRETCH_AFTER, _STRETCH_BEFORE = regex.compile(_STRETCH), regex.compile(_STRETCH, regex.REVERSE)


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
