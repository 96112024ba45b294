"""Which encoding a file is in: chardet's answer, or an error where the bytes leave it open."""

import functools
import re

from ..errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
SAMPLE_BYTES = 1 << 14
CLEAR_LEAD = 5  # times the runner-up's confidence, where both readings are everyday characters
# Each of the two, and the one that it is mistaken for. Big5 files come from Windows, whose
# code page has the right ～, ‧ and €.
_RIVALS = {"gb18030": ("gb18030", "cp950"), "big5hkscs": ("cp950", "gb18030")}
_ASCII = bytes(range(1, 128))
_LETTER_OR_LONG_SEQUENCE = re.compile(rb"[A-Za-z\xe0-\xff]")


def encoding_of(data: bytes, name: str) -> str:
    """Judged from where `data` stops being ASCII. `name` is the file's, for messages."""
    import chardet

    plain = len(data) - len(data.lstrip(_ASCII))
    sample = data[plain - plain % 1024 :][:SAMPLE_BYTES]  # UTF-16 must stay in step
    best, *others = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if best["encoding"] is None:
        raise InputError(
            f"{name} is not plain text: save it as text, or name its encoding with `encoding=`."
        )
    if best["encoding"] == "utf-8" and _is_gbk_too(sample):
        raise _unclear(name, sample, "utf-8", "gb18030")
    if best["encoding"] not in _RIVALS:
        return best["encoding"]
    # Nearly any bytes decode as GB 18030 and most as Big5, but then into rare characters.
    encoding, rival = _RIVALS[best["encoding"]]
    own, other = (_beyond_ascii(sample, codec) for codec in (encoding, rival))
    rare, rival_rare = sum(map(_is_rare, own)), sum(map(_is_rare, other))
    runner_up = others[0]["confidence"] if others else 0
    leads = len(own) > 1 and best["confidence"] > CLEAR_LEAD * runner_up
    if 2 * rare > len(own) or rare > rival_rare or (rare == rival_rare and not leads):
        raise _unclear(name, sample, encoding, rival)
    return encoding


def _unclear(name: str, sample: bytes, *codecs: str) -> InputError:
    readings = ", ".join(f"{codec} reads {_beyond_ascii(sample, codec)[:6]!r}" for codec in codecs)
    return InputError(
        f"The encoding of {name} is unclear, since it is short, damaged or not Chinese: "
        f"give `encoding=` ({readings})."
    )


def _is_gbk_too(sample: bytes) -> bool:
    """Whether UTF-8 gives only stray signs where GBK gives a word, as with ѧϰ and 学习."""
    if _LETTER_OR_LONG_SEQUENCE.search(sample):
        return False
    signs, word = _beyond_ascii(sample, "utf-8"), _beyond_ascii(sample, "gb18030")
    stray = any(not (c.encode("cp1252", "ignore") or c.encode("gb2312", "ignore")) for c in signs)
    return stray and len(word) > 1 and not any(map(_is_rare, word))


def _beyond_ascii(sample: bytes, codec: str) -> str:
    """Each character once, so that a repeated one does not decide."""
    return "".join(c for c in dict.fromkeys(sample.decode(codec, "replace")) if not c.isascii())


@functools.cache
def _is_rare(character: str) -> bool:
    """Outside the punctuation, pinyin letters and first level of both GB 2312 and Big5."""
    gb, big5 = character.encode("gb2312", "ignore"), character.encode("cp950", "ignore")
    in_gb = b"" < gb < b"\xa4" or b"\xa8" < gb < b"\xa8\xc0" or b"\xb0" < gb < b"\xd8"
    return not (in_gb or b"" < big5 < b"\xa3" or b"\xa4" < big5 < b"\xc6\x7f")
