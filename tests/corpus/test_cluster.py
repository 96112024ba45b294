"""Counting on a real Dask scheduler and real workers, on loopback."""

import random
import subprocess
import sys

import pytest

from spacy_qie.corpus import cluster
from spacy_qie.corpus.counting import table as counting
from spacy_qie.corpus.indexing import build_index
from spacy_qie.errors import MissingError

distributed = pytest.importorskip("distributed")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# Loaded into one worker, which then dies in the middle of its first count of a shard.
DOOMED = """
import os
from spacy_qie.corpus.counting import windows
windows._walk = lambda *arguments: os._exit(9)
"""


@pytest.fixture
def start():
    processes = []

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments)]
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command + options, **QUIET))
        return processes[-1]

    yield dask
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_same_table_though_a_worker_dies(tmp_path, monkeypatch, start):
    monkeypatch.setattr(counting, "PART_SIZE", 10_000)
    rng, files = random.Random(0), [tmp_path / f"{n}.txt" for n in range(12)]
    for file in files:
        file.write_text("".join(rng.choices("天地玄黄宇宙，", k=800)), encoding="utf-8")
    (tmp_path / "doomed.py").write_text(DOOMED)
    found = tmp_path / "scheduler.json"
    start("scheduler", "--port", 0, "--scheduler-file", found)
    alone = build_index(files, tmp_path / "alone")
    with distributed.Client(scheduler_file=found, timeout=120) as client:
        address = client.scheduler.address
        with monkeypatch.context() as hurry, pytest.raises(MissingError, match="dask worker"):
            hurry.setattr(cluster, "PATIENCE", 0.5)
            build_index(files, tmp_path / "shared", scheduler=address)
        worker = "worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
        survivor, doomed = start(*worker), start(*worker, "--preload", tmp_path / "doomed.py")
        client.wait_for_workers(2, timeout=120)
    shared = build_index(files, tmp_path / "shared", scheduler=address, shard_size=500)
    assert (survivor.poll(), doomed.wait(10)) == (None, 9)
    assert shared.ngrams.ngrams.path.read_bytes() == alone.ngrams.ngrams.path.read_bytes()
    for length in range(1, 7):
        counts = (index.ngrams[length].window_frequency.tolist() for index in (shared, alone))
        assert next(counts) == next(counts)
