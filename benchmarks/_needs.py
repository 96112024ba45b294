"""What some benchmarks need first: the workflow's outputs, or an install without the extras."""

import contextlib
import os
import subprocess
import sys
import tempfile
import venv
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from spacy_qie import CorpusIndex


def run_step(options: Namespace, step: str, *flags: str) -> None:
    """A step or workflow of project.yml, with the variables of the shipped pipeline."""
    opacity = options.data / "gold" / "moe_figurative_proxy.dev.tsv"
    variables = {"data": options.data, "build": options.build, "opacity": opacity}
    variables["lac"] = os.environ.get("LAC_PYTHON", "none")
    settings = (part for name, path in variables.items() for part in (f"--vars.{name}", path))
    command = [sys.executable, "-m", "spacy", "project", "run", step, ".", *settings, *flags]
    subprocess.run(command, check=True, stdout=sys.stderr)


def built(options: Namespace, output: str, step: str = "all") -> Path:
    """An output of the workflow, which is made if it is not there."""
    if not (path := options.build / output).exists():
        run_step(options, step)
    return path


def training_index(options: Namespace) -> CorpusIndex:
    return CorpusIndex.from_disk(built(options, "index/index.json", "index").parent)


@contextlib.contextmanager
def base_install() -> Iterator[Path]:
    """The Python of a new environment. Where torch is installed, spaCy imports it for seconds."""
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "bin", "python")
        packages = ".", "./packages/zh_qie", "jieba", "rjieba"
        subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        yield python
