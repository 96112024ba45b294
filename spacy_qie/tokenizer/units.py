"""The units that take more than a pair of characters to see: addresses, numbers and words.

Each `_…_end` gives where such a unit ends if one starts in column `at`, and else 0.
tests/tokenizer/test_units.py has the same rules as one regular expression.
"""

from string import ascii_letters, digits

import numpy as np

from ..kernels import helper, kernel
from ..text import characters as kinds
from ..text.batch import BY_UNICODE, SOLID

ASK = 6  # the verdict on a gap that may lie inside a unit

# What a character can be. The letters and digits of an address are ASCII.
ALPHA, ALNUM, IN_HOST, IN_MAIL, IN_URL, BRACKET, STOP, DIGIT, IN_TIME, HYPHEN = 1 << np.arange(10)
SIGN, RATIO, LETTER, LATIN, IN_WORD, JOINER, SYLLABIC, AFTER_SYLLABIC = 1 << np.arange(10, 18)
DOUBLED, BEFORE_LATIN, BEFORE_SIGN = 1 << np.arange(18, 21)
_IN_UNIT = BEFORE_SIGN - 1
_MEMBERS = {
    ALPHA | LETTER | LATIN: ascii_letters,
    ALNUM | IN_HOST | IN_MAIL | IN_URL | IN_WORD: ascii_letters + digits,
    DIGIT | IN_TIME: digits,
    IN_HOST: "-",
    IN_MAIL: "._%+-",
    IN_URL: "-._~:/?#@!$&*+,;=%",
    BRACKET: "()",
    STOP: ".,;:!?",
    IN_TIME: ":.",
    HYPHEN: "-－",
    SIGN: "-+－",
    RATIO: ".．:∶/／",
    JOINER: "-_'’&.",
    AFTER_SYLLABIC: "\u3099\u309aﾞﾟ",
    DOUBLED: ".-－．_=",
    BEFORE_LATIN: ".-_",
    BEFORE_SIGN: "(（，、：:=为為是至到约約达達温溫",  # elsewhere a hyphen marks a range
}
TRAITS = np.zeros(0x10000, np.uint32)
for _traits, _members in _MEMBERS.items():
    TRAITS[list(map(ord, _members))] |= np.uint32(_traits)
_BY_KIND = np.zeros(kinds.PADDING + 1, np.uint32)  # for the characters that are not named above
_BY_KIND[[kinds.LETTER, kinds.DIGIT]] = LETTER | IN_WORD, DIGIT | IN_TIME | IN_WORD
_BY_KIND[kinds.SYLLABIC] = SYLLABIC | AFTER_SYLLABIC
_BY_KIND[[kinds.SPACE, kinds.WHITE, kinds.PADDING]] = BEFORE_SIGN

_PERIOD, _COMMA, _COLON, _SLASH, _AT, _PLUS, _HASH, _OPENING, _CLOSING, _MINUS = b".,:/@+#()-"
_T, _W, _X, _Z, _ZERO, _ONE = b"twxz01"
_LONGEST_SUFFIX = 4  # of a file or a host
_PAST_LATIN, _PAST_ALPHABETS = 0x250, 0x2000  # later marks belong to emoji and symbols
_MOST_GROUPS = 32  # of a number. Trying each start of an endless one would take quadratic time
_ANY = np.int64(1 << 40)


@kernel
def join_units(sheet: np.ndarray, traits: np.ndarray) -> None:
    """Settle each gap that is ASK, by reading the run of characters around it."""
    end = 0
    for gap in range(len(sheet)):
        if sheet[np.uint64(gap)].verdict != ASK:
            continue
        sheet[gap].verdict = BY_UNICODE
        if gap <= end:
            continue
        at = end = gap
        while _write_traits(sheet, at - 1, traits) & _IN_UNIT:
            at -= 1
        while _write_traits(sheet, end, traits) & _IN_UNIT:
            end += 1
        while at < end:
            solid = _url_end(sheet, at) or _mail_end(sheet, at) or _number_end(sheet, at)
            stop = solid or _word_end(sheet, at) or at + 1
            for inner in range(at + 1, stop):
                if solid or sheet[inner].verdict > 0:
                    sheet[inner].verdict = -SOLID if solid else -BY_UNICODE
            at = stop


@helper
def _write_traits(sheet: np.ndarray, at: int, traits: np.ndarray) -> int:
    column = sheet[at]
    column.traits = traits[column.written] if column.written < len(traits) else 0
    if not column.traits:
        column.traits = _BY_KIND[column.kind]
        if column.kind == kinds.LETTER and column.code < _PAST_LATIN:
            column.traits |= LATIN
        elif column.kind == kinds.MARK and column.written < _PAST_ALPHABETS:
            column.traits = IN_WORD | AFTER_SYLLABIC
    return column.traits


@helper
def _run(sheet: np.ndarray, at: int, traits: int, most: int) -> int:
    """How many characters from `at` on have one of the `traits`, up to `most`."""
    count = 0
    while count < most and sheet[at + count].traits & traits:
        count += 1
    return count


@helper
def _label_end(sheet: np.ndarray, at: int) -> int:
    return at + _run(sheet, at, IN_HOST, np.int64(63)) if sheet[at].traits & ALNUM else 0


@helper
def _url_end(sheet: np.ndarray, at: int) -> int:
    """It starts with a scheme, with www. or with a host and a slash, and ends in no punctuation."""
    head = at + _run(sheet, at, ALPHA, np.int64(16))
    if head > at + 1 and sheet[head].written == _COLON:
        has_slashes = sheet[head + 1].written == sheet[head + 2].written == _SLASH
        head = head + 3 if has_slashes else 0
    elif head == at + 3 and sheet[at].code == sheet[at + 1].code == sheet[at + 2].code == _W:
        head = head + 1 if sheet[head].written == _PERIOD else _host_end(sheet, at)
    else:
        head = _host_end(sheet, at)
    end = head
    while head:
        end += _run(sheet, end, IN_URL, _ANY)
        if sheet[end].written != _OPENING:
            break
        closing = end + 1 + _run(sheet, end + 1, IN_URL, np.int64(200))
        if sheet[closing].written != _CLOSING:
            break
        end = closing + 1
    while end >= head > 0 and sheet[end - 1].traits & STOP:
        end -= 1
    return end if end >= head else 0


@helper
def _host_end(sheet: np.ndarray, at: int) -> int:
    """example.org/ or a.example.org:80/"""
    end = at
    for _ in range(8):
        label = _label_end(sheet, end)
        if not label or sheet[label].written != _PERIOD:
            break
        end = label + 1
    letters = _run(sheet, end, ALPHA, np.int64(8))
    if end == at or letters < 2:
        return 0
    end += letters
    if sheet[end].written == _COLON and sheet[end + 1].traits & DIGIT:
        end += 1 + _run(sheet, end + 1, DIGIT, _ANY)
    return end + 1 if sheet[end].written == _SLASH else 0


@helper
def _mail_end(sheet: np.ndarray, at: int) -> int:
    sign = at + _run(sheet, at, IN_MAIL, np.int64(64))
    if not sheet[at].traits & ALNUM or sheet[sign].written != _AT:
        return 0
    first = end = _label_end(sheet, sign + 1)
    while end and sheet[end].written == _PERIOD and sheet[end + 1].traits & ALNUM:
        end = _label_end(sheet, end + 1)
    return end if end > first else 0


@helper
def _number_end(sheet: np.ndarray, at: int) -> int:
    """1,250.5, a date, a telephone number, a month, or a time or ratio: the first that fits."""
    at += bool(sheet[at].traits & SIGN) and bool(sheet[at - 1].traits & BEFORE_SIGN)
    first = _run(sheet, at, DIGIT, _ANY)
    if not first:
        return 0
    end = thousands = at + first
    for _ in range(_MOST_GROUPS if first <= 3 else 0):
        if sheet[thousands].written != _COMMA or _run(sheet, thousands + 1, DIGIT, _ANY) < 3:
            break
        thousands += 4
    if thousands > end:
        fraction = _digits_after(sheet, thousands, RATIO) * (sheet[thousands].written == _PERIOD)
        if fraction and _stands_apart(sheet, thousands + 1 + fraction):
            return thousands + 1 + fraction
        if _stands_apart(sheet, thousands):
            return thousands
    second = _digits_after(sheet, end, HYPHEN)
    pair = end + 1 + second
    third = _digits_after(sheet, pair, HYPHEN) if second else 0
    if first <= 4 and second <= 4 and 1 <= third <= 4:
        date = _time_end(sheet, pair + 1 + third)
        if date:
            return date
    is_phone = sheet[at].written == _ZERO and 3 <= first <= 4 and 7 <= second <= 8
    is_month = first == 4 and second == 2 and _ZERO <= sheet[end + 1].written <= _ONE
    if (is_phone or (is_month and sheet[end].written == _MINUS)) and _stands_apart(sheet, pair):
        return pair
    for _ in range(_MOST_GROUPS):
        group = _digits_after(sheet, end, RATIO)
        if not group:
            break
        end += 1 + group
    return end if _stands_apart(sheet, end) or (first <= 2 and _numbers_item(sheet, end)) else 0


@helper
def _time_end(sheet: np.ndarray, at: int) -> int:
    """The end of a date that reaches `at`, with any T08:45:00Z after it."""
    if sheet[at].code == _T and sheet[at].traits & ALPHA:
        for end in range(at + 1 + _run(sheet, at + 1, IN_TIME, _ANY), at + 1, -1):
            stop = end + (sheet[end].code == _Z and bool(sheet[end].traits & ALPHA))
            if sheet[end - 1].traits & DIGIT and _stands_apart(sheet, stop):
                return stop
    return at if _stands_apart(sheet, at) else 0


@helper
def _digits_after(sheet: np.ndarray, at: int, separator: int) -> int:
    return _run(sheet, at + 1, DIGIT, _ANY) if sheet[at].traits & separator else 0


@helper
def _stands_apart(sheet: np.ndarray, end: int) -> bool:
    """Whether no word goes on from a number, as in 3D or 1.x."""
    is_joined = sheet[end].traits & BEFORE_LATIN and sheet[end + 1].traits & LATIN
    return not (sheet[end].traits & IN_WORD or is_joined)


@helper
def _numbers_item(sheet: np.ndarray, end: int) -> bool:
    """Whether a list's number ends here, as in 1.Python. 1.x and 2.jpg are words."""
    if sheet[end].written != _PERIOD:
        return False
    letters = _run(sheet, end + 1, LATIN, np.int64(_LONGEST_SUFFIX + 1))
    for at in range(end + 1, end + 1 + letters):
        if sheet[at].code != sheet[at].written:  # a capital
            return letters > 1 or sheet[at].code != _X
    return letters > _LONGEST_SUFFIX


@helper
def _word_end(sheet: np.ndarray, at: int) -> int:
    """U.S.A., any word (Wi-Fi, don't, C++), a run of kana or hangul, or ... and ---."""
    end, traits = at, sheet[at].traits
    while sheet[end].traits & LETTER and sheet[end + 1].written == _PERIOD:
        end += 2
    if end >= at + 4 and not sheet[end].traits & IN_WORD:
        return end
    if traits & SYLLABIC:
        return at + _run(sheet, at, AFTER_SYLLABIC, _ANY)
    end = at + _run(sheet, at, IN_WORD, _ANY)
    if end == at:
        while traits & DOUBLED and sheet[end].written == sheet[at].written:
            end += 1
        return end if end > at else 0
    while sheet[end].traits & JOINER and sheet[end + 1].traits & IN_WORD:
        end += 1 + _run(sheet, end + 1, IN_WORD, _ANY)
    sign = sheet[end].written
    if sheet[end - 1].traits & LETTER and (sign == _PLUS or sign == _HASH):
        if sign == sheet[end + 1].written == _PLUS and not sheet[end + 2].traits & IN_WORD:
            return end + 2
        end += not sheet[end + 1].traits & IN_WORD
    return end
