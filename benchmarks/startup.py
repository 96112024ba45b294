"""A new process that loads a pipeline and handles one sentence. Run it where torch is absent."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from .common import parser, print_table, race

SENTENCE = "他总能化险为夷。好久不见！"
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run(*arguments, **environment):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode()


def main():
    model = parser(__doc__).parse_args().model
    with_jieba = {"nlp": {"tokenizer": {"segmenter": "jieba"}}}
    loads = {
        "spaCy alone": "spacy.blank('zh')",
        "spaCy with jieba": f"spacy.blank('zh', config={with_jieba})",
        "`zh_qie`": f"spacy.load({model!r})",
    }
    programs = {
        name: partial(run, "-c", f"import spacy; {load}({SENTENCE!r}); {PEAK}")
        for name, load in loads.items()
    }
    megabytes = {name: round(int(program()) / 1024) for name, program in programs.items()}
    times = race({**programs, "`qie --help`": partial(run, "-m", "spacy_qie", "--help")})
    with tempfile.TemporaryDirectory() as empty:
        first = partial(programs["`zh_qie`"], NUMBA_CACHE_DIR=empty)
        times |= race({"`zh_qie`, first run after installing": first}, rounds=1)
    rows = [[name, f"{time:.2f}", megabytes.get(name, "")] for name, time in times.items()]
    print_table("Start-up", ["", "seconds", "peak MB"], rows)


if __name__ == "__main__":
    main()
