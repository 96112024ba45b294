"""Speed and memory of `qie tokenize` and `qie annotate`, each a whole process from file to file.

The text is the corpus's CCTV news, repeated. `--parts gigabyte` streams 1 GB of all genres.
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from itertools import chain, cycle
from pathlib import Path

from spacy_qie.corpus.files import find_files
from spacy_qie.corpus.opener import read_blocks

from .common import parser, print_table, race
from .scale import cost_of

NEWS = "news-xinwenlianbo-hans.txt.xz"
FORMATS = ("table", "jsonl", "csv", "html", "prodigy", "docbin --parts")
PEER = """
import sys, {0}
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
    out.writelines(" ".join({0}.cut(line)) for line in lines)
"""


def write_text(source: Path, megabytes: int, path: Path) -> Path:
    blocks = chain.from_iterable(map(read_blocks, cycle(find_files(source))))
    with path.open("wb") as stream:
        while stream.tell() < megabytes * 1e6:
            stream.write(next(blocks).encode())
    return path


def qie(model: str, words: str, text: Path) -> list[str | Path]:
    output = text.with_name("parts" if "--parts" in words else "out")
    return [sys.executable, "-m", "spacy_qie", *words.split(), text, "-m", model, "-o", output]


def compare(arguments: argparse.Namespace, folder: Path) -> None:
    for megabytes, peers in ((3, ["rjieba", "jieba"]), (100, ["rjieba"])):
        text = write_text(arguments.data / "corpus" / NEWS, megabytes, folder / "text.txt")
        ours = ["tokenize", "tokenize -n 2"]
        commands = {f"`qie {words}`": qie(arguments.model, words, text) for words in ours}
        for peer in peers:
            commands[peer] = [sys.executable, "-c", PEER.format(peer), text, folder / "out"]
        run = partial(subprocess.run, check=True, capture_output=True)
        times = race({name: partial(run, command) for name, command in commands.items()}, rounds=1)
        rows = [[name, f"{seconds:.1f}"] for name, seconds in times.items()]
        print_table(f"Cutting {megabytes} MB", ["Command", "Seconds"], rows)


def measure(arguments: argparse.Namespace, folder: Path) -> None:
    # The same words in both, so that only what is kept for each line could make a difference.
    news = write_text(arguments.data / "corpus" / NEWS, 1, folder / "news.txt")
    texts = [write_text(news, size, folder / f"{size}.txt") for size in (4, 12)]
    rows = []
    for layout in FORMATS:
        small, large = (cost_of(*qie(arguments.model, f"annotate -f {layout}", t)) for t in texts)
        peaks = [round(cost.gigabytes * 1000) for cost in (small, large)]
        rows.append([f"`{layout}`", f"{8 / (large.cpu - small.cpu):.1f}", *peaks])
    header = ["Format", "MB a CPU second", "Peak MB on 4 MB", "Peak MB on 12 MB"]
    print_table("qie annotate, start-up left out of the speed", header, rows)


def stream_gigabyte(arguments: argparse.Namespace, folder: Path) -> None:
    rows = []
    for size in (10, 1000):
        text = write_text(arguments.data / "corpus", size, folder / "text.txt")
        cost = cost_of(*qie(arguments.model, "tokenize -n 2", text))
        rows.append([size, round(cost.wall), round(cost.cpu), round(cost.gigabytes * 1000)])
    header = ["Input MB", "Seconds", "CPU seconds", "Peak MB of the largest process"]
    print_table("qie tokenize -n 2", header, rows)


def main() -> None:
    parts = {"peers": compare, "formats": measure, "gigabyte": stream_gigabyte}
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=parts, default=["peers", "formats"])
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        warm = write_text(arguments.data / "corpus" / NEWS, 1, Path(folder) / "warm.txt")
        for words in ("tokenize", "annotate"):  # compile the kernels first
            cost_of(*qie(arguments.model, words, warm))
        for part in arguments.parts:
            parts[part](arguments, Path(folder))


if __name__ == "__main__":
    main()
