"""What each trick in the two `insides` modules buys: a job's time without it, over that with it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from .common import mixed_text, parser, print_table, sentences_of

PROGRAM = """
import sys, tempfile, time
from collections import deque
from functools import partial
from pathlib import Path
started = time.perf_counter()
{undo}
import spacy_qie
texts = open(sys.argv[2], encoding="utf-8").read().split("\\n")
def index(lines):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text("\\n".join(lines), "utf-8")
        spacy_qie.build_index(Path(folder, "a.txt"), Path(folder, "index"))
{setup}
{job}
print(time.perf_counter() - started)
"""
CLOCK = "started = time.perf_counter()"
ANALYZER = f"zh = spacy_qie.load(sys.argv[1]); list(zh.analyze_batch(texts[:3000])); {CLOCK}"
SPACY = f"import spacy; nlp = spacy.load(sys.argv[1]); nlp('他在12:30化险为夷。'); {CLOCK}"
WARM = f"{SPACY}; deque(nlp.pipe(texts), 0); {CLOCK}"
DOCS = (
    f"{SPACY}; docs = list(nlp.pipe(texts[:3000])); from spacy_qie.formats import docbin; {CLOCK}"
)
JOBS = {
    "a new process that cuts one sentence": ("", "spacy_qie.load(sys.argv[1]).cut(texts[0])"),
    "`analyze`": (ANALYZER, "deque(map(zh.analyze, texts), 0)"),
    "`analyze_batch` on one core": (ANALYZER, "deque(zh.analyze_batch(texts, threads=1), 0)"),
    "`nlp.pipe` on new words": (SPACY, "deque(nlp.pipe(texts), 0)"),
    "`nlp.pipe`": (WARM, "deque(nlp.pipe(texts), 0)"),
    "`nlp.tokenizer.pipe`": (WARM, "deque(nlp.tokenizer.pipe(texts), 0)"),
    "`build_index`": (f"index(texts[:99]); {CLOCK}", "index(texts * 4)"),
    "filling a DocBin": (DOCS, "deque(map(docbin._empty(nlp).add, docs), 0)"),
}
NUMBA = "import numba, spacy_qie.kernels as kernels; from spacy_qie.kernels import insides"
OURS = "from spacy_qie.pipeline import insides"


class Trick(NamedTuple):
    name: str
    job: str
    undo: str  # code that puts the library's public way in its place


TRICKS = [
    Trick(
        "Our own cache",
        "a new process that cuts one sentence",
        f"{NUMBA}; insides._Cache = lambda f, _: numba.core.caching.FunctionCache(f)",
    ),
    Trick("`bind`", "`analyze`", f"{NUMBA}; kernels.bind = partial"),
    Trick(
        "No reference counts",
        "`analyze_batch` on one core",
        f"{NUMBA}; insides._OPTIONS['_nrt'] = True",
    ),
    Trick(
        "`prefetch`",
        "`analyze_batch` on one core",
        f"{NUMBA}; kernels.prefetch = insides.helper(lambda array, index: None)",
    ),
    Trick(
        "`equal_bits` and `top_bit`",
        "`build_index`",
        f"{NUMBA}; from spacy_qie.corpus.counting import windows; windows.FEW_CHILDREN = 0",
    ),
    Trick(
        "Hashes in place of strings",
        "`nlp.tokenizer.pipe`",
        f"""{OURS}
def from_strings(self, batch, sentences=False):
    tokens, bounds = insides.tokens_of(batch)
    starts, ends, spaces = (tokens[name].tolist() for name in ("start", "end", "has_space"))
    for text, a, b in zip(batch.texts, bounds, bounds[1:]):
        words = [text[i:j] for i, j in zip(starts[a:b], ends[a:b])]
        yield insides.Doc(self.vocab, words, spaces[a:b])
insides.DocMaker.__call__ = from_strings""",
    ),
    Trick(
        "Quicker word attributes", "`nlp.pipe` on new words", f"{OURS}; insides._QUICKER.clear()"
    ),
    Trick(
        "One analysis for our components",
        "`nlp.pipe`",
        f"{OURS}; insides.change_class = lambda nlp, subclass: None",
    ),
    Trick(
        "`PlainDocBin`",
        "filling a DocBin",
        "from spacy_qie.formats import docbin; docbin.PlainDocBin = docbin.DocBin",
    ),
]


def main():
    options = parser(__doc__)
    options.add_argument("--job", default="", help="only the tricks whose job holds this text")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        texts = Path(folder, "texts.txt")
        texts.write_text("\n".join(sentences_of(mixed_text(arguments.data))), "utf-8")

        def seconds(job, undo):
            setup, work = JOBS[job]
            program = PROGRAM.format(undo=undo, setup=setup, job=work)
            # The cache does not know of the changes to kernels, so each gets its own.
            own = {"NUMBA_CACHE_DIR": f"{folder}/{hash(undo)}"} if NUMBA in undo else {}
            command = [sys.executable, "-c", program, arguments.model, texts]
            return float(subprocess.check_output(command, env=os.environ | own))

        def ratio(trick):
            rounds = [(seconds(trick.job, trick.undo), seconds(trick.job, "")) for _ in range(3)]
            without, with_it = map(min, zip(*rounds, strict=True))
            return f"{without / with_it:.2f}"

        rows = ((*trick[:2], ratio(trick)) for trick in TRICKS if arguments.job in trick.job)
        print_table("Times as long without the trick", ["Trick", "Job", "Ratio"], rows)


if __name__ == "__main__":
    main()
