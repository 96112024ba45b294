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
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_qie import CorpusIndex
from spacy_qie.corpus.files import read_documents
from spacy_qie.corpus.folding import CODE_POINTS, Folding, from_codes, is_han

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
        raise SystemExit(f"{command} failed")
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def write_copies(corpus: Path, folder: Path) -> None:
    """Folded first, or a permutation would part the two scripts of a character."""
    documents = list(read_documents(corpus))
    folding, rng = Folding.standard(), np.random.default_rng(0)
    (folder / "tenth.txt").write_text("\n\n".join(documents[::10]), encoding="utf-8")
    codes = folding.codes("\n\n".join(documents))
    present = np.flatnonzero(np.bincount(codes))
    han = present[is_han(present)]
    for copy in range(COPIES):
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        table[han] = rng.permutation(han)
        (folder / f"{copy}.txt").write_text(from_codes(table[codes]), encoding="utf-8")


def measure(name: str, files: list[Path], jobs: str) -> list[str]:
    folder = files[0].parent / "index"
    command = sys.executable, "-m", "spacy_qie", "index", "-o", folder, "--jobs", jobs
    cost = cost_of(*command, "--encoding", "utf-8", *files)
    index = CorpusIndex.from_disk(folder)
    disk = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
    row = [name, f"{len(index):,}", f"{len(index.ngrams):,}", f"{cost.wall:.0f}", f"{cost.cpu:.1f}"]
    shutil.rmtree(folder)
    row += [f"{cost.gigabytes:.2f}", f"{disk:.1f}"]
    print(row, file=sys.stderr, flush=True)
    return row


if __name__ == "__main__":
    from concurrent.futures import ProcessPoolExecutor

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_copies, Path(sys.argv[1]), folder).result()
        copies = [folder / f"{copy}.txt" for copy in range(COPIES)]
        measure("warm", [folder / "tenth.txt"], "1")
        measure("tenth", [folder / "tenth.txt"], "1")
        measure("corpus", copies[:1], "1")
        measure("ten", copies, "1")
