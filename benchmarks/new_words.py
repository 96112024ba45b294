"""Word F1 before and after `learn_words` on each set's raw text, and the words to read."""

import time

import spacy_qie
from spacy_qie.evaluation import word_scores

from .common import parser, print_table
from .gold_sets import read_gold
from .segmentation import SIGHAN


def main():
    arguments = parser(__doc__).parse_args()
    folder, rows = arguments.data / "gold", []
    paths = {"A web novel": folder / "web_novel.dev.txt.xz"}
    paths |= {name: folder / "sighan2005" / f"{key}_test_gold.utf8" for name, key in SIGHAN.items()}
    for name, path in paths.items():
        gold, zh = read_gold(path), spacy_qie.load(arguments.model)
        texts = list(map("".join, gold))
        before, start = word_scores(gold, zh.cut_batch(texts)).f1, time.perf_counter()
        found, seconds = zh.learn_words(texts), time.perf_counter() - start
        after = word_scores(gold, zh.cut_batch(texts)).f1
        rows.append(
            [name, f"{sum(map(len, texts)):,}", len(found), before, after, f"{seconds:.1f}"]
        )
        print(name, *(each.word for each in found[:100]))
    print_table(
        "Learning words", ["", "Characters", "Words", "F1 before", "After", "Seconds"], rows
    )


if __name__ == "__main__":
    main()
