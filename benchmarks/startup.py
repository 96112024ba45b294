"""A new process that loads a pipeline and handles one sentence."""

import os
import subprocess
import tempfile
from functools import partial

from ._needs import base_install
from .common import parser, print_table, race

SENTENCE = "他总能化险为夷。好久不见！"
FIRST = "`zh_qie`, first run after installing"
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run(python, *arguments, **environment):
    command = [python, "-I", *arguments]  # the installed code, and not the checkout's
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode()


def measure(python, model):
    with_jieba = {"nlp": {"tokenizer": {"segmenter": "jieba"}}}
    loads = {
        "spaCy alone": "spacy.blank('zh')",
        "spaCy with jieba": f"spacy.blank('zh', config={with_jieba})",
        "`zh_qie`": f"spacy.load({model!r})",
    }
    codes = {name: f"import spacy; {load}" for name, load in loads.items()} | {
        "jieba": "import jieba; jieba.lcut",
        "`spacy_qie.load().cut`": f"import spacy_qie; spacy_qie.load({model!r}).cut",
        "`spacy_qie.load().analyze`": f"import spacy_qie; spacy_qie.load({model!r}).analyze",
    }
    programs = {
        name: partial(run, python, "-c", f"{code}({SENTENCE!r}); {PEAK}")
        for name, code in codes.items()
    }
    times = race({**programs, "`qie --help`": partial(run, python, "-m", "spacy_qie", "--help")})
    peaks = {name: program() for name, program in programs.items()}  # now that all is compiled

    def first_run():
        with tempfile.TemporaryDirectory() as empty:
            peaks[FIRST] = programs["`zh_qie`"](NUMBA_CACHE_DIR=empty)

    times |= race({FIRST: first_run}, rounds=3)
    megabytes = {name: round(int(peak) / 1024) for name, peak in peaks.items()}
    rows = [[name, f"{time:.2f}", megabytes.get(name, "")] for name, time in times.items()]
    print_table("Start-up, at best", ["", "seconds", "peak MB"], rows)


def main():
    model = parser(__doc__).parse_args().model
    with base_install() as python:
        measure(python, model)


if __name__ == "__main__":
    main()
