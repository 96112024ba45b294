"""How often the opener reads a short GBK or Big5 file rightly, and how fast it reads a long one."""

import random
import tempfile
from collections import Counter
from pathlib import Path

from spacy_qie import QieError
from spacy_qie.files.records import read_documents, read_lines

from .common import parser, print_table, race

SAMPLES = 2000
LENGTHS = (2, 4, 12, 50)
SOURCES = {
    "Simplified, GBK": ("news-crudrag2023-hans", "gbk"),
    "Traditional, GBK": ("news-twpresident-hant", "gbk"),
    "Traditional, Big5": ("news-twpresident-hant", "cp950"),
}


def outcomes(text: str, encoding: str, length: int, path: Path) -> str:
    chance, counts = random.Random(3), Counter[str]()
    for _ in range(SAMPLES):
        start = chance.randrange(len(text) - length)
        path.write_bytes(data := text[start : start + length].encode(encoding, "ignore"))
        try:
            counts["right" if "".join(read_lines(path)) == data.decode(encoding) else "wrong"] += 1
        except QieError:
            counts["refused"] += 1
    return " / ".join(str(counts[name]) for name in ("right", "refused", "wrong"))


def main() -> None:
    corpus = parser(__doc__).parse_args().data / "corpus"
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder) / "sample.txt", []
        for name, (source, encoding) in SOURCES.items():
            text = "\n\n".join(read_documents(corpus / f"{source}.txt.xz"))
            flat = text.replace("\n", "")
            rows.append([name, *(outcomes(flat, encoding, n, path) for n in LENGTHS)])
        header = ["Text", *(f"{length} characters" for length in LENGTHS)]
        print_table(f"Right / refused / wrong, of {SAMPLES} files", header, rows)

        megabytes = path.write_bytes(text.encode()) / 1e6
        times = race(
            {
                "read_documents": lambda: sum(1 for _ in read_documents(path)),
                "read_lines": lambda: sum(1 for _ in read_lines(path)),
                "Python's open": lambda: _count_lines(path),
            }
        )
        speeds = [[name, round(megabytes / seconds)] for name, seconds in times.items()]
        print_table("Reading UTF-8", ["Reader", "MB/s"], speeds)


def _count_lines(path: Path) -> int:
    with path.open(encoding="utf-8") as stream:
        return sum(1 for _ in stream)


if __name__ == "__main__":
    main()
