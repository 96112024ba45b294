"""Word lists: plain, in jieba's format, or as tables. Only a header governs other rows."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..text.folding import HAN
from .opener import StrPath, content_suffix, display_name, line_error, log, read_lines
from .tables import DELIMITERS, PREAMBLE_LINES, Row, split_cells

MAX_LINES, MAX_CHARACTERS = 5_000_000, 100_000_000

_COLUMN = re.compile(
    r"(?i)(?P<word>(?:key|head)?words?|text|entry|(?:关键|關鍵|单|單)?[词詞][语語条條汇彙]?)"
    r"|(?P<kind>(?:term|expression|idiom|phrase|name)s?|[成短术術][语語]|名[称稱])"
    r"|(?P<count>count|freq(?:uency)?|[词詞][频頻]|[频頻][率次数數]|次[数數])"
    r"|(?P<tag>tag|label|pos|type|[词詞]性|[类類][别別型]|[标標][签籤])"
    r"|(?P<id>|#|id|no\.?|index|rank|[编編序][号號])"
)
_LABEL = re.compile("(?i:idiom|prefab|proper|none)")
_VALUE = re.compile(rf"|[-+]?\d[\d.,]*(?:[eE][-+]?\d+|%)?|{_LABEL.pattern}")
_COUNT = re.compile(r"(\d{1,18}|\d{1,3}(?:[,\s]\d{3}){1,5})(?:\.00?)?")
_TAG = re.compile(rf"[a-z][a-z\d_-]*|[A-Z][A-Z\d_-]*|{_LABEL.pattern}")
_SHORT_TAG = re.compile("[a-z]{1,2}")
# jieba's `word [count] [tag]`. A tag without a count is narrower, to spare 维生素 C and 华为 p40.
_JIEBA_ROW = re.compile(
    r"(.*?[^\s，；]|[，；])(?:[\s，；]+(\d{1,18}))?"
    rf"(?:[\s，；]+((?(2)(?:{_TAG.pattern})|(?:[a-z_]+|[A-Z_]{{2,}}|{_LABEL.pattern}))))?"
)
# A shortcut for most rows, which reads them as `_row` would.
_USUAL_ROW = re.compile(rf"([{HAN}]+)(?:( | ?\t ?)(\d{{1,18}})(?:\2([a-z]+))?)?")
_LATIN_NAME = re.compile(rf"[^{HAN}]*[A-Za-zÀ-ɏ]")
_UNCLEAR = re.compile(
    rf"""[^\s"]*[{HAN}] ( \s+ \d+ \s+ [^\d\s] | \s+ [a-z']+ \s+ \d  # 小米 14 Pro, 云杉 n 5
        | \s+ \d+ (\.\d | ,\d{{3}}) | /[a-z]+$                       # 云杉 0.5, 云杉/n
        | [\s、；]+ [{HAN}] (?!.*\s\d+$|.*[）》”)]) )               # several words
    | ( [(（]? \d+ [，、.)）\s] | [a-z]*'[a-z']+ \s ) \s* [{HAN}]     # 1、云杉, 'yun'shan 云杉
    """,
    re.VERBOSE,
)
_OPEN_QUOTE = re.compile(r'(?:^|[\t,;|]) ?"[^"\s,;|][^"]*$')  # of a cell that may go on below
_DELIMITER = re.compile(r"[;|]|(?<!\d),|,(?![\d,]{1,20}-)")  # not the comma of 1,3-丁二烯
_NOT_A_ROW = re.compile(r"\s*(?:# |// |```|sep=.$)|[\s,;|]*$")
_HAS_HAN = re.compile(f"[{HAN}]")

_Entry = tuple[Sequence[Any], str | None, str | None]  # the cells with the word first, count, tag


class ListedWord(NamedTuple):
    line: int
    word: str
    count: int | None  # type: ignore[assignment]  # hides tuple.count
    tag: str | None


def read_word_list(path: StrPath, encoding: str | None = None) -> Iterator[ListedWord]:
    """Each word with its line, and with its count and tag if the row gives them."""
    warned = False
    for line, (cells, count, tag) in _entries(path, encoding):
        if count and not (count.isdecimal() and len(count) <= 18):
            if not (whole := _COUNT.fullmatch(count)) and not warned:
                log.warning(line_error(path, line, f"left out counts such as {count[:20]!r}."))
                warned = True
            count = whole and re.sub(r"\D", "", whole[1])
        yield ListedWord(line, cells[0], int(count) if count else None, tag)


def read_rows(path: StrPath, encoding: str | None = None) -> list[Row]:
    """The line number and filled cells, word first, of each row of a word list."""
    return [(line, list(filter(None, cells))) for line, (cells, _, _) in _entries(path, encoding)]


def _entries(path: StrPath, encoding: str | None) -> Iterator[tuple[int, _Entry]]:
    suffix, lines = content_suffix(path), read_lines(path, encoding)
    if "json" in suffix:
        raise line_error(path, 1, "a word list is not JSON. Write one word a line.")
    top, length = list(itertools.islice(lines, PREAMBLE_LINES)), 0
    start, under_header = _find_header(top, path)
    for number, line in enumerate(itertools.chain(top[start:], lines), start + 1):
        if (length := length + len(line)) > MAX_CHARACTERS or number > MAX_LINES:
            limits = f"{MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters"
            raise line_error(path, number, f"a word list has at most {limits}. Shorten it.")
        if not under_header and (usual := _USUAL_ROW.fullmatch(line)):
            cells = usual.group(1, 3, 4)
            yield number, (cells, cells[1], cells[2])
        elif not _NOT_A_ROW.match(line := line.lstrip("\ufeff")):  # joined files keep their BOMs
            entry = under_header(line) if under_header else _row(line, suffix)
            if not entry or ('"' in line and _OPEN_QUOTE.search(line)):
                advice = 'in "quotes" if it has spaces or punctuation. If there are more columns,'
                problem = f"{line[:40]!r} is unclear. Write one word a line, {advice}"
                raise line_error(path, number, f'{problem} add a header such as "word,note".')
            if entry[0][0]:
                yield number, entry


def _find_header(
    top: list[str], path: StrPath
) -> tuple[int, Callable[[str], _Entry | None] | None]:
    """The line of any header, and the reader of its rows if it divides them into columns."""
    rows = [(number, line) for number, line in enumerate(top, 1) if not _NOT_A_ROW.match(line)]
    for number, line in rows:
        delimiter = next((mark for mark in DELIMITERS if mark in line), "\t")
        names = split_cells(line.rstrip(f" {delimiter}"), delimiter)
        if names[1:]:
            roles, is_first = _roles(names), number == rows[0][0]
            words = roles.count("word") + roles.count("kind")
            # Below other rows, what reads well as a row needs a clear name in each cell.
            is_row = not is_first and (words > 1 or not all(roles)) and _row(line, "")
            if "word" not in roles or is_row:
                break
            if words > 1:
                raise line_error(path, number, "two columns may hold the words. Rename one.")
            if not is_first:
                log.warning("Left out the title above line %d of %s.", number, display_name(path))
            return number, functools.partial(_named_cells, names, roles, delimiter)
    roles = _roles(re.split(r"[\s，；]+", rows[0][1].strip(f' "{DELIMITERS}'))) if rows else []
    if "word" in roles[1:] and all(roles):
        raise line_error(path, rows[0][0], "put the words first, or tabs between the columns.")
    return rows[0][0] if "word" in roles and all(roles) else 0, None


def _roles(names: list[str]) -> list[str | None]:
    """What each column holds, if `names` can be a header."""
    roles = [match and match.lastgroup for match in map(_COLUMN.fullmatch, names)]
    unknown = [name for name, role in zip(names, roles, strict=True) if not role]
    is_tagged = _HAS_HAN.match(names[0]) and any(map(_SHORT_TAG.fullmatch, unknown))  # 词语,n
    if is_tagged or any(map(_VALUE.fullmatch, unknown)):
        return []
    # A kind of word names the column in `id,idiom`, but is a label in `脑洞大开,idiom`.
    if "word" not in roles and "kind" in roles and all(roles[: (column := roles.index("kind"))]):
        is_label = _LABEL.fullmatch(names[column]) and any(map(_HAS_HAN.search, unknown))
        roles[column] = None if is_label else "word"
    return roles


def _named_cells(
    names: list[str], roles: list[str | None], delimiter: str, line: str
) -> _Entry | None:
    cells = split_cells(line, delimiter)
    if cells[: len(names)] == names:  # joined files repeat their header
        return [""], None, None
    cells += [""] * (len(names) - len(cells))
    word = cells[column := roles.index("word")]
    is_misplaced = word == names[column] or not (word or all(map(_VALUE.fullmatch, cells)))
    if is_misplaced or any(cells[len(names) :]):
        return None
    count = cells[roles.index("count")] if "count" in roles else ""
    row, _, label = _entry(cells, column, count, "")
    if "tag" not in roles:  # None is also how Python writes an empty value
        return row, count, None if label == "None" else label
    lowered = [name.lower() for name in names]
    tag = cells[lowered.index("label") if "label" in lowered else roles.index("tag")]
    return row, count, tag or None


def _row(line: str, suffix: str) -> _Entry | None:
    """What a line without a header holds, or None if that is unclear."""
    if "\t" in line:
        return _unnamed_cells(line, "\t")
    match = _JIEBA_ROW.fullmatch(line := line.strip())
    word, count, tag = match.groups() if match else (line, None, None)
    if not (count and tag) and _LATIN_NAME.fullmatch(word) and not _LABEL.fullmatch(tag or ""):
        word, count, tag = line, None, None  # Nova 7
    is_jieba = word != line and not word[1:].endswith((",", ";", "|"))
    if not (count and tag) and _UNCLEAR.match(line[:250]):  # more than a word can have
        return None
    if suffix == ".csv" and "," in line and ";" not in line and not (is_jieba and count and tag):
        return None if re.match(r"\d+,[\d,]+-", line) else _unnamed_cells(line, ",")  # 2,4-滴
    if not is_jieba and (delimiter := _DELIMITER.search(line)):
        # 7,5G网络 begins with a row's number, and 10,000小时 does not.
        return None if re.match(r"\d+,\d", line) else _unnamed_cells(line, delimiter[0])
    return (*split_cells(word, "\t"), count, tag), count, tag


def _unnamed_cells(line: str, delimiter: str) -> _Entry | None:
    """The word comes first, or after a row's number and labels. No other cell may be a word."""
    cells = split_cells(line, delimiter)
    texts = [column for column, cell in enumerate(cells) if not _VALUE.fullmatch(cell)]
    is_number = (cells[0] or "0").isdecimal() and "".join(cells[1:2]).isdecimal()
    column = texts[0] if texts and not is_number else 0  # a count follows a word, even 12306
    notes = [cells[other] for other in texts if other != column]
    if any(map(_HAS_HAN.search, notes)):
        return None
    if delimiter != "\t" and (notes[1:] or not all(map(_TAG.fullmatch, notes))):
        return None
    if sum(map(bool, cells)) == 1 and '"' not in line:  # a stray delimiter beside jieba's row
        match = _JIEBA_ROW.fullmatch(cells[column])
        if match and all(match.groups()):
            return match.groups(), match[2], match[3]
    count = next((cell for cell in cells[column + 1 :] if cell[:1].isdecimal()), "")
    return _entry(cells, column, count, next((note for note in notes if note[0].isalpha()), ""))


def _entry(cells: list[str], column: int, count: str, tag: str) -> _Entry:
    others = cells[column + 1 :] + [cell for cell in cells[:column] if not cell.isdecimal()]
    return [cells[column], *others], count, next(filter(_LABEL.fullmatch, others), tag or None)
