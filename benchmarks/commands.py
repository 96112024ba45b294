"""Speed and memory of the commands that read texts, each a whole process from file to file.

The text takes in turn from each of the corpus's genres, and repeats only the smaller ones.
"""

import argparse
import tempfile
from itertools import cycle
from pathlib import Path

from spacy_qie.files.opener import read_blocks
from spacy_qie.files.records import find_files

from ._needs import base_install
from .common import parser, print_table
from .scale import Cost, cost_of

SMALL = 0.01  # megabytes: the time is all start-up
FORMATS = ("table", "jsonl", "csv", "html", "prodigy", "docbin --parts")
PEER = """
import sys, {0}
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
    out.writelines(" ".join({0}.cut(line)) for line in lines)
"""


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path, python: Path) -> None:
        self.python = python, "-I"  # the installed code, and not the checkout's
        self.corpus, self.model, self.folder = arguments.data / "corpus", arguments.model, folder

    def text(self, megabytes: float) -> Path:
        path = self.folder / f"{megabytes}.txt"
        if not path.exists():
            genres = cycle([_endless_blocks(file) for file in find_files(self.corpus)])
            with path.open("wb") as stream:
                while (missing := int(megabytes * 1e6) - stream.tell()) > 0:
                    block = next(next(genres))
                    stream.write(block[: missing // 3 + 1].encode())  # up to 3 bytes a character
        return path

    def qie(self, words: str, text: Path) -> Cost:
        output = self.folder / ("folder" if "--parts" in words else "out")
        command = *self.python, "-m", "spacy_qie", *words.split()
        return cost_of(*command, text, "-m", self.model, "-o", output)

    def peer(self, name: str, text: Path) -> Cost:
        return cost_of(*self.python, "-c", PEER.format(name), text, self.folder / "out")


def _endless_blocks(file):
    while True:
        yield from read_blocks(file)


def peers(bench: Bench) -> None:
    runners = {
        "`qie tokenize`": lambda text: bench.qie("tokenize", text),
        "A script with rjieba": lambda text: bench.peer("rjieba", text),
    }
    times = {name: [] for name in runners}
    for text in map(bench.text, (SMALL, 10, 100)):
        rounds = [{name: run(text).wall for name, run in runners.items()} for _ in range(3)]
        for name in runners:
            times[name].append(f"{min(seconds[name] for seconds in rounds):.1f}")
    rows = [[name, *cells] for name, cells in times.items()]
    jieba = (f"{bench.peer('jieba', bench.text(size)).wall:.1f}" for size in (SMALL, 10))
    header = ["Seconds", "10 KB", "10 MB", "100 MB"]
    print_table("Cutting into words", header, [*rows, ["A script with jieba", *jieba, ""]])


def formats(bench: Bench) -> None:
    def row(words):
        small, medium, large = (bench.qie(words, bench.text(size)) for size in (SMALL, 10, 100))
        parallel = bench.qie(f"{words} -n 2", bench.text(10))
        seconds = (f"{cost.wall:.1f}" for cost in (small, medium, parallel, large))
        return f"`{words}`", *seconds, _megabytes(medium), _megabytes(large)

    header = ["Command", "10 KB", "10 MB", "10 MB, `-n 2`", "100 MB"]
    commands = [*(f"annotate -f {layout}" for layout in FORMATS), "export choices"]
    print_table("Seconds", [*header, "Peak MB on 10", "on 100"], map(row, commands))


def gigabyte(bench: Bench) -> None:
    costs = {size: bench.qie("tokenize", bench.text(size)) for size in (10, 1000)}
    rows = [[size, round(cost.wall), _megabytes(cost)] for size, cost in costs.items()]
    print_table("qie tokenize", ["MB", "Seconds", "Peak MB"], rows)


def long_line(bench: Bench) -> None:
    text = bench.text(10).read_text(encoding="utf-8").replace("\n", "")
    (line := bench.folder / "line.txt").write_text(text[:1_000_000], encoding="utf-8")
    costs = {words: bench.qie(f"annotate -f {words}", line) for words in ("jsonl", "prodigy")}
    rows = [[words, f"{cost.wall:.1f}", _megabytes(cost)] for words, cost in costs.items()]
    print_table("One line of a million characters", ["Format", "Seconds", "Peak MB"], rows)


def _megabytes(cost: Cost) -> int:
    return round(cost.gigabytes * 1000)


def main() -> None:
    parts = {part.__name__: part for part in (peers, formats, gigabyte, long_line)}
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder, base_install() as python:
        bench = Bench(arguments, Path(folder), python)
        for words in ("tokenize", "annotate", "export choices"):  # compile the kernels first
            bench.qie(words, bench.text(1))
        for part in arguments.parts:
            parts[part](bench)


if __name__ == "__main__":
    main()
