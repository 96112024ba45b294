"""Which encoding a file is in, and the one character that Windows adds to GBK."""

import codecs

from ..errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
SAMPLE_BYTES = 1 << 12
MIN_CONFIDENCE = 0.02  # chardet gives a word about 0.05, and long text in the wrong encoding 0.01
WITH_EURO = "spacy_qie.euro"  # the error handler to decode with


def encoding_of(data: bytes, name: str) -> str:
    """chardet's answer for where `data` stops being ASCII. `name` is the file's, for messages."""
    import chardet

    plain = len(data) - len(data.lstrip(bytes(range(1, 128))))
    found = chardet.detect(
        data[plain - plain % 2 :],  # UTF-16 must stay in step
        max_bytes=SAMPLE_BYTES,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if found["encoding"] is None or found["confidence"] < MIN_CONFIDENCE:
        problem = "is not plain text" if found["encoding"] is None else "has an unclear encoding"
        raise InputError(f"{name} {problem}: save it as UTF-8 text, or give `encoding=`.")
    # Big5 files come from Windows, whose code page has the right ～ and ‧.
    return "cp950" if found["encoding"] == "big5hkscs" else found["encoding"]


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    """Windows writes € in GBK as the byte 0x80, which Python's codecs lack."""
    if isinstance(error, UnicodeDecodeError) and error.encoding.startswith("gb"):
        bad = error.object[error.start : error.end]
        if bad[0] == 0x80:
            return "€" + bad[1:].decode(error.encoding, WITH_EURO), error.end
    raise error


codecs.register_error(WITH_EURO, _read_euro)
