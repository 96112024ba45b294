"""What a list with counts does to the words, and the choice of its weighting.

A user's terms are the gold words that the model alone cuts
wrong at least half of the time.
"""

import itertools
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean

import spacy_qie
from spacy_qie.tokenizer import user_words
from spacy_qie.tokenizer.tokenizer import Tokenizer
from spacy_qie.training.lexicon.dictionaries import read_jieba

from .common import parser, peoples_daily, print_table
from .gold_sets import crossings, read_gold
from .segmentation import SIGHAN
from .startup import PEAK

COMMONEST, TERM_COUNT = 100_000, 5
GRID = {"base": (3, 4, 5), "new": (2, 3), "log_count": (0.15,), "doubt": (1.5, 2, 3)}
MOST_CROSSINGS = 0.85  # of those without a list, on any set


def spans(words):
    return pairwise(accumulate(map(len, words), initial=0))


def measure(model, counts, gold):
    """The tokens that cross the gold, word F1, and how often each gold word is whole."""
    tokenizer = Tokenizer(model=model)
    tokenizer.add_rows((word, count, None) for word, count in counts.items())
    tokens, whole = 0, Counter()
    cut = list(spacy_qie.Analyzer(tokenizer).cut_batch(map("".join, gold)))
    for words, found in zip(gold, cut, strict=True):
        ours = set(spans(found))
        whole.update(word for word, span in zip(words, spans(words), strict=True) if span in ours)
        tokens += len(found) + len(words)
    return crossings(gold, cut), 2 * whole.total() / tokens, whole


class Trial:
    def __init__(self, model, gold):
        self.model, self.gold = model, gold
        self.crossing, self.f1, whole = measure(model, {}, gold)
        counts = Counter(word for words in gold for word in words if word.isalpha() and word[1:])
        self.terms = Counter({w: n for w, n in counts.items() if 2 * whole[w] <= n})
        self.whole = sum(whole[word] for word in self.terms) / self.terms.total()

    def with_terms(self, others):
        counts = others | dict.fromkeys(self.terms.keys() - others.keys(), TERM_COUNT)
        crossing, f1, whole = measure(self.model, counts, self.gold)
        return crossing, f1, sum(whole[word] for word in self.terms) / self.terms.total()


def choose(trials, lists):
    """The best F1 with a user's terms beside jieba's words, at few enough crossings.

    Crossings alone would reward cutting everything apart.
    """
    rows = []
    for values in itertools.product(*GRID.values()):
        user_words.WEIGHTING = user_words.Weighting(*values)
        found = [(t, *measure(t.model, each, t.gold)) for t in trials for each in lists]
        worst = max(crossing / trial.crossing for trial, crossing, _, _ in found)
        with_terms = fmean(trial.with_terms(lists[0])[1] for trial in trials)
        rows.append([*values, worst, fmean(row[2] for row in found), with_terms])
    rows.sort(key=lambda row: (row[-3] > MOST_CROSSINGS, -row[-1]))
    header = [*GRID, "crossings, at worst", "F1", "F1 with terms"]
    print_table("Weightings on development data, the best first", header, rows)


def megabytes(model, words):
    def peak(step):
        program = f"import spacy_qie; zh = spacy_qie.load({model!r}); {step}; zh.cut('好'); {PEAK}"
        return int(subprocess.check_output([sys.executable, "-c", program])) // 1024

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "words.txt")).write_text("".join(words), "utf-8")
        add = f"zh.tokenizer.add_words_from({str(path)!r})"
        return min(peak(add), peak(add)) - peak("pass")  # the first run may compile


def main():
    options = parser(__doc__)
    options.add_argument(
        "--choose", action="store_true", help="try weightings on development data instead"
    )
    arguments = options.parse_args()
    folder, model = arguments.data / "gold", Tokenizer.of(arguments.model).model
    rows = sorted(read_jieba(), key=lambda row: -row[1])[:COMMONEST]
    commonest = {word: count for word, count, _ in rows}
    lists = commonest, dict.fromkeys(commonest, user_words.HINT)
    if arguments.choose:
        names = (
            "sighan2005/msr_train_part.txt.xz",
            "web_novel.dev.txt.xz",
            "ud/zh_gsd-ud-dev.conllu.xz",
        )
        sets = [list(read_gold(folder / name))[:12_000] for name in names]
        sets.append([[word for word, _ in words] for words in peoples_daily()[0]])
        choose([Trial(model, gold) for gold in sets], lists)
        return

    table = []
    for name, key in SIGHAN.items():
        trial = Trial(model, list(read_gold(folder / "sighan2005" / f"{key}_test_gold.utf8")))
        results = [
            (trial.crossing, trial.f1),
            *(measure(model, each, trial.gold) for each in lists),
        ]
        crossing, f1, whole = trial.with_terms({})
        cells = [f"{result[0]:,}, {result[1]:.3f}" for result in [*results, (crossing, f1)]]
        table.append([name, *cells, f"{trial.whole:.2f} → {whole:.2f}"])
    header = ["", "no list", "jieba's list", "as hints", "a user's terms", "terms whole"]
    print_table("Tokens that cross the gold, and word F1", header, table)

    titles = spacy_qie.read_lines(arguments.data / "lexicon" / "words" / "zhwiki_titles.txt.xz")
    words = list(itertools.islice(filter(str.isalpha, titles), 1_000_000))
    files = [f"{word}\n" for word in words], [f"{w} {n + 1} n\n" for n, w in enumerate(words)]
    sizes = [[megabytes(arguments.model, each) for each in files]]
    print_table("More MB at the peak, for a million words", ["plain", "with counts"], sizes)


if __name__ == "__main__":
    main()
