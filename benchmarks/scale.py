"""Time and memory of `qie index` on a tenth of the corpus, the corpus, and ten times the corpus.

The ten copies each have their Han characters permuted differently, so they share no n-grams
beyond chance and the table grows tenfold. The run needs 25 GB of free disk in TMPDIR.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_qie import CorpusIndex
from spacy_qie.corpus.files import read_documents
from spacy_qie.corpus.folding import CODE_POINTS, Folding, from_codes, is_han

from .common import parser, print_table

COPIES = 10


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


def measure(name: str, files: list[Path], jobs: int) -> list[str]:
    folder = files[0].parent / "index"
    command = sys.executable, "-m", "spacy_qie", "index", "-o", folder, "--jobs", str(jobs)
    cost = cost_of(*command, "--encoding", "utf-8", *files)
    index = CorpusIndex.from_disk(folder)
    chains = index.ngrams.windows["window_frequency"].sum(dtype=np.int64)
    sizes = [f"{count / 1e6:,.1f}" for count in (len(index), len(index.ngrams), chains)]
    disk = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
    shutil.rmtree(folder)
    return [
        name,
        *sizes,
        f"{cost.wall:.1f}",
        f"{cost.cpu:.1f}",
        f"{cost.gigabytes:.2f}",
        f"{disk:.1f}",
    ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--jobs", type=int, default=2)
    arguments.add_argument("--billion", action="store_true", help="also run the ten copies")
    options = arguments.parse_args()
    # Work is done in other processes, since a child's peak memory starts at its parent's.
    with tempfile.TemporaryDirectory() as name, Pool(1, maxtasksperchild=1) as pool:
        folder, count = Path(name), COPIES if options.billion else 1
        pool.apply(write_copies, (options.data / "corpus", folder, count))
        copies = [folder / f"{copy}.txt" for copy in range(count)]
        runs = {"a tenth": [folder / "tenth.txt"], "the corpus": copies[:1]}
        runs |= {"ten copies": copies} if options.billion else {}
        pool.apply(measure, ("to compile the kernels", runs["a tenth"], options.jobs))
        rows = (pool.apply(measure, (*run, options.jobs)) for run in runs.items())
        header = ["text", "M positions", "M n-grams", "M chains", "wall s", "CPU s", "GB memory"]
        print_table("qie index", [*header, "GB disk"], rows)


if __name__ == "__main__":
    main()
