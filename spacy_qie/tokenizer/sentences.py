"""Sentence starts from punctuation and line breaks.

No sentence ends in a title, nor in brackets or a quotation that are part of a longer sentence.
"""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

import numpy as np

from ..kernels import helper, kernel
from ..text.batch import Batch
from ..text.characters import DIGIT, END, HANZI, LETTER, PADDING, SPACE, WHITE

_BREAK, _ENDING, _TRAILING, _CLOSING, _CONTINUING = 1 << np.arange(5)
_TITLE, _BRACKET, _QUOTE, _STRAIGHT, _FULL_STOP, _BINDING, _FOREIGN = 1 << np.arange(5, 12)
_PAIRS = {_TITLE: "《》〈〉", _BRACKET: "（）()【】〔〕[]［］", _QUOTE: "“”‘’「」『』｢｣"}
# Characters that spell foreign names, between whose parts people often type a full stop.
_SYLLABLES = (
    "阿埃艾爱愛安昂奥奧巴拜班邦保鲍鮑贝貝本比彼宾賓波伯博布查达達戴丹道德登迪蒂丁顿頓杜恩尔爾"
    "法菲费費芬冯馮佛夫弗福盖蓋戈哥格根古哈海汉漢翰赫亨华華怀懷霍基吉加贾賈杰傑金居简簡君坎廉洁潔蓓黛芙卡凯凱康考柯"
    "科克肯库庫拉莱萊兰蘭朗劳勞勒雷蕾里丽麗利莉列林琳隆卢盧鲁魯路伦倫罗羅洛马馬玛瑪迈邁麦麥曼"
    "梅蒙米密摩莫默姆穆纳納娜奈南内內尼妮纽紐努诺諾欧歐帕潘佩彭皮珀普齐齊奇乔喬切琼瓊丘瑞萨薩"
    "塞赛賽桑瑟森沙莎施什史士舒司丝絲斯松苏蘇索塔泰坦汤湯唐特提图圖吐托瓦威韦韋维維温溫沃乌烏"
    "伍西希肖谢謝辛休逊遜雅亚亞耶伊因尤约約扎泽澤詹朱兹茲佐"
)
_MEMBERS = {
    _BREAK: "\n\r\u2028\u2029",
    _ENDING: "。！？!?｡.",
    _FULL_STOP: "。｡",
    _TRAILING: "…⋯—",  # these end a sentence only at a quotation's edge
    _STRAIGHT: "\"＂'",
    _CONTINUING: "，,、；;",
    _BINDING: "的之",  # after a quotation, as in “站住！”的喊声
    _FOREIGN: _SYLLABLES,
}
_ROLES, _CLOSERS = np.zeros((2, 0x10000), np.uint16)
for _flag, _members in _MEMBERS.items():
    _ROLES[list(map(ord, _members))] |= np.uint16(_flag)
for _flag, _members in _PAIRS.items():
    _OPENERS, _OTHERS = (list(map(ord, _members[first::2])) for first in (0, 1))
    _ROLES[_OPENERS], _ROLES[_OTHERS], _CLOSERS[_OPENERS] = _flag, _CLOSING, _OTHERS
_CLOSERS[_ROLES == _STRAIGHT] = np.flatnonzero(_ROLES == _STRAIGHT)
_NOTABLE = _BREAK | _ENDING | _TRAILING | _TITLE | _BRACKET | _QUOTE | _STRAIGHT

_SHORT_FORMS = (
    "al approx apr aug ave bros ca capt cf ch co col corp dec dept dr ed eq esp est etc feat feb "
    "fig ft gen gov inc jan jr ltd mr mrs ms mt no nov oct ph pp prof pt rd ref rev sen sep sept "
    "sp spp sr st var ver vol vs"
)
_ABBREVIATIONS = np.array(
    [int.from_bytes(form.encode(), "little") for form in _SHORT_FORMS.split()]
)
_PERIOD, _A, _Z, _DASH = map(ord, ".az—")
_LONGEST_ASIDE = 100


def mark_sentences(batch: Batch) -> None:
    """A mark inside a token, such as that after the ? of a URL, starts no sentence."""
    _mark_sentences(batch.sheet, _ROLES, _CLOSERS)
    batch.has_sentences = True


@kernel
def _mark_sentences(sheet: np.ndarray, roles: np.ndarray, closers: np.ndarray) -> None:
    done = line_start = line_end = 0
    quote = np.int64(0)  # the straight quotation mark that is open
    has_full_stops = False
    for i in range(1, len(sheet) - 1):
        column = sheet[np.uint64(i)]
        if sheet[np.uint64(i - 1)].kind == PADDING:
            column.opens_sentence, line_start, quote = True, i, 0
        role = roles[min(column.written, 0xFFFF)]
        if not role & _NOTABLE or i < done:
            continue
        if role & _STRAIGHT and (quote or _follows_word(sheet, i)):
            quote = 0 if quote == column.written else quote
            continue
        if role & (_TITLE | _BRACKET | _QUOTE | _STRAIGHT):
            done = _aside_end(sheet, roles, closers, i)
            quote = np.int64(column.written) if role & _STRAIGHT and not done else quote
            continue
        if role & _BREAK:
            line_start, quote = i, 0
        end = i + 1
        if column.written == _PERIOD and sheet[end].written != _PERIOD and i > line_end:
            line_end, has_full_stops = _read_line(sheet, roles, line_start, i)
        trails = role & _TRAILING or column.written == sheet[i - 1].written == _PERIOD
        if column.written == _PERIOD and not (trails or _stops(sheet, roles, i, has_full_stops)):
            continue
        is_closed, taken = False, _CLOSING if role & _BREAK else _CLOSING | _ENDING | _TRAILING
        while True:
            role = _role(sheet, roles, end)
            if role & _STRAIGHT and (quote == sheet[end].written or _is_last(sheet, end)):
                quote, role = 0, _CLOSING
            if not role & taken or sheet[end].written == _PERIOD:
                break
            is_closed = (role & _CLOSING) != 0
            trails, end = trails and not role & _ENDING, end + 1
        done = end
        if trails and not (is_closed or (role & _QUOTE and column.written != _DASH)):
            continue
        while sheet[done].kind == SPACE or sheet[done].kind == WHITE:
            line_start = done if _role(sheet, roles, done) & _BREAK else line_start
            done += 1
        quote = quote if line_start < i else 0
        role = _role(sheet, roles, done)
        is_bound = role & _BINDING and is_closed and done == end and sheet[done + 1].is_cut
        sheet[done].opens_sentence = not (role & _CONTINUING or is_bound)


@helper
def _role(sheet: np.ndarray, roles: np.ndarray, i: int) -> int:
    return np.int64(roles[min(sheet[i].written, 0xFFFF)])


@helper
def _aside_end(sheet: np.ndarray, roles: np.ndarray, closers: np.ndarray, i: int) -> int:
    """Where sentences may end again after the opening mark in column `i`, or 0 for at once."""
    role, closer, depth = _role(sheet, roles, i), closers[sheet[i].written], 1
    is_speech = role & (_QUOTE | _STRAIGHT)
    if not role & _TITLE and (
        sheet[i].opens_sentence or (is_speech and sheet[i - 1].kind != HANZI)
    ):
        return 0
    for at in range(i + 1, i + _LONGEST_ASIDE):
        inner = _role(sheet, roles, at)
        if sheet[at].kind == END or inner & _BREAK or (is_speech and inner & _FULL_STOP):
            break
        depth += -1 if sheet[at].written == closer else sheet[at].written == sheet[i].written
        if not depth:
            # An aside that is a whole statement, with its full stop, ends the sentence.
            return (
                at - 1 if role & _BRACKET and _role(sheet, roles, at - 1) & _FULL_STOP else at + 1
            )
    return 0


@helper
def _read_line(sheet: np.ndarray, roles: np.ndarray, start: int, i: int) -> tuple[int, bool]:
    """Where the line around column `i` ends, and whether it has Chinese full stops."""
    end, found = start, False
    while end <= i or not (sheet[end].kind == END or _role(sheet, roles, end) & _BREAK):
        found |= (_role(sheet, roles, end) & _FULL_STOP) != 0
        end += 1
    return end, found


@helper
def _stops(sheet: np.ndarray, roles: np.ndarray, i: int, has_full_stops: bool) -> bool:
    """Whether a dot is not that of a list number, an initial, a name or an abbreviation."""
    before, after = sheet[i - 1], sheet[i + 1]
    if before.kind == DIGIT or after.kind == DIGIT or after.kind == LETTER:
        return False
    if after.written == _PERIOD or (
        _role(sheet, roles, i - 1) & _role(sheet, roles, i + 1) & _FOREIGN
    ):
        return False
    length = packed = 0
    while length < 8 and _A <= sheet[i - 1 - length].code <= _Z:
        packed, length = packed << 8 | sheet[i - 1 - length].code, length + 1
    for form in range(len(_ABBREVIATIONS) if length else 0):
        if _ABBREVIATIONS[form] == packed:
            return False
    following = sheet[i + 1 + (after.kind == SPACE)]
    is_lower_case = _A <= following.written <= _Z
    # Whoever ends sentences with 。 has another use for a dot before Chinese.
    is_inner = has_full_stops and following.kind == HANZI and (length > 0 or after.kind == HANZI)
    return not (length == 1 or is_inner or (length > 0 and is_lower_case))


@helper
def _follows_word(sheet: np.ndarray, i: int) -> bool:
    """As an apostrophe does, or the sign for inches."""
    return sheet[i - 1].kind == LETTER or sheet[i - 1].kind == DIGIT


@helper
def _is_last(sheet: np.ndarray, i: int) -> bool:
    kind = sheet[i + 1].kind
    return kind == SPACE or kind == WHITE or kind == END
