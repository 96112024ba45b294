"""Time and memory of `qie index` on a tenth of the corpus, the corpus, and ten times the corpus.

The ten copies each have their Han characters permuted differently, so they share no n-grams
beyond chance and the table grows tenfold. That run needs 25 GB of free disk in TMPDIR.
Last come inputs of awkward shapes, each at two sizes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from multiprocessing.pool import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_qie import CorpusIndex
from spacy_qie.files.records import read_documents, write_jsonl
from spacy_qie.text.folding import CODE_POINTS, Folding, from_codes, is_han

from .common import parser, print_table

COPIES = 10
QIE = sys.executable, "-m", "spacy_qie"
SHAPE_SIZES = 1_000_000, 10_000_000  # characters


class Cost(NamedTuple):
    wall: float
    cpu: float
    gigabytes: float


def cost_of(*command: str | Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def command_rows(commands: dict[str, list[str | Path]]) -> list[list[str]]:
    """The wall time of each `qie` command: the better of two runs, as the first may compile."""
    costs = {name: min(cost_of(*QIE, *line) for _ in range(2)) for name, line in commands.items()}
    return [[name, f"{cost.wall:.1f}"] for name, cost in costs.items()]


def write_copies(corpus: Path, folder: Path, copies: int) -> None:
    """Folded first, or a permutation would part the two scripts of a character."""
    documents = list(read_documents(corpus))
    folding, rng = Folding.standard(), np.random.default_rng(0)
    (folder / "tenth.txt").write_text("\n\n".join(documents[::10]), encoding="utf-8")
    codes = folding.codes("\n\n".join(documents))
    present = np.flatnonzero(np.bincount(codes))
    han = present[is_han(present)]
    for copy in range(copies):
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        table[han] = rng.permutation(han)
        (folder / f"{copy}.txt").write_text(from_codes(table[codes]), encoding="utf-8")


def measure(files: list[Path], jobs: int) -> tuple[Cost, list[str]]:
    """The cost of indexing, and the positions, n-grams, chains and disk space that it gives."""
    folder = files[0].parent / "index"
    cost = cost_of(*QIE, "index", "-o", folder, "--jobs", str(jobs), *files)
    index = CorpusIndex.from_disk(folder)
    chains = index.ngrams.windows["window_frequency"].sum(dtype=np.int64)
    sizes = [f"{count / 1e6:,.1f}" for count in (len(index), len(index.ngrams), chains)]
    disk = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
    shutil.rmtree(folder)
    return cost, [*sizes, f"{disk:.1f}"]


def write_shapes(sample: Path, folder: Path, size: int) -> dict[str, Path]:
    text = sample.read_text(encoding="utf-8").replace("\n", "")[:size]
    (files := folder / "files").mkdir(parents=True)
    for start in range(0, len(text), 500):
        (files / f"{start}.txt").write_text(text[start : start + 500], encoding="utf-8")
    (line := folder / "line.txt").write_text(text, encoding="utf-8")
    (repeated := folder / "repeated.txt").write_text("好" * len(text), encoding="utf-8")
    records = ({"text": text[start : start + 10]} for start in range(0, len(text), 10))
    write_jsonl(folder / "records.jsonl", records)
    return {
        "one line": line,
        "one repeated character": repeated,
        "records of 10 characters": folder / "records.jsonl",
        "files of 500 characters": files,
    }


def growth(pool: Pool, runs: dict[str, list[Path]], jobs: int) -> None:
    rows = []
    for name, files in runs.items():
        # The shortest run varies most, and its first round may compile the kernels.
        rounds = sorted(pool.apply(measure, (files, jobs)) for _ in range(1 if rows else 5))
        cost, sizes = rounds[len(rounds) // 2]
        rows.append([name, *sizes, *(f"{figure:.1f}" for figure in cost)])
    header = ["text", "M positions", "M n-grams", "M chains", "GB disk"]
    print_table("qie index", [*header, "wall s", "CPU s", "GB memory"], rows)


def shapes(pool: Pool, sample: Path, jobs: int) -> None:
    rows: dict[str, list[str]] = {}
    for size in SHAPE_SIZES:
        inputs = pool.apply(write_shapes, (sample, sample.with_name(str(size)), size))
        for name, path in inputs.items():
            cost, _ = pool.apply(measure, ([path], jobs))
            rows.setdefault(name, [name]).append(f"{cost.cpu:.1f} s, {cost.gigabytes:.1f} GB")
    header = ["shape", *(f"{size:,} characters" for size in SHAPE_SIZES)]
    print_table("CPU time and memory of qie index", header, rows.values())


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--jobs", type=int, default=2)
    arguments.add_argument("--quick", action="store_true", help="leave out the ten copies")
    options = arguments.parse_args()
    # Work is done in other processes, since a child's peak memory starts at its parent's.
    with tempfile.TemporaryDirectory() as name, Pool(1, maxtasksperchild=1) as pool:
        folder, count = Path(name), 1 if options.quick else COPIES
        pool.apply(write_copies, (options.data / "corpus", folder, count))
        copies = [folder / f"{copy}.txt" for copy in range(count)]
        runs = {"a tenth": [folder / "tenth.txt"], "the corpus": copies[:1]}
        growth(pool, runs | ({} if options.quick else {"ten copies": copies}), options.jobs)
        shapes(pool, folder / "tenth.txt", options.jobs)


if __name__ == "__main__":
    main()
