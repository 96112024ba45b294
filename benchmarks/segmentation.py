"""Word F1 of each mode and of the peers, with one scorer: exact word spans."""

import jieba
import rjieba
import spacy

from spacy_qie.evaluation import word_scores
from spacy_qie.lexicon.glosses import read_cedict
from spacy_qie.text.folding import Folding
from spacy_qie.tokenizer.model import MODES
from spacy_qie.training.lexicon.dictionaries import read_jieba
from spacy_qie.training.teachers.voters import simplified

from .common import parser, print_table
from .gold_sets import crossings, read_gold

SIGHAN = {"MSR": "msr", "PKU": "pku", "CityU": "cityu", "AS": "as"}


def spacy_words(nlp):
    return lambda text: [token.text for token in nlp(text)]


def systems(model):
    jieba.setLogLevel("WARNING")
    pkuseg = spacy_words(spacy.load("zh_core_web_sm").tokenizer)
    ours = {
        f"`{mode}`": spacy_words(spacy.load(model, config={"nlp": {"tokenizer": {"mode": mode}}}))
        for mode in MODES
    }
    return ours | {
        "pkuseg": pkuseg,
        "pkuseg, Simplified input": lambda text: pkuseg(simplified(text)),
        "jieba": jieba.lcut,
        "jieba, Simplified input": lambda text: jieba.lcut(simplified(text)),
        "jieba, Simplified input, no HMM": lambda text: jieba.lcut(simplified(text), HMM=False),
        "rjieba": rjieba.cut,
    }


def main():
    arguments = parser(__doc__).parse_args()
    folder = arguments.data / "gold"
    paths = {name: folder / "sighan2005" / f"{key}_test_gold.utf8" for name, key in SIGHAN.items()}
    paths["UD GSD"] = folder / "ud" / "zh_gsd-ud-test.conllu.xz"
    paths["Web novel"] = folder / "web_novel.dev.txt.xz"
    sets = {name: read_gold(path) for name, path in paths.items()}

    fold = Folding.standard()
    listed = {fold(row[0]) for row in (*read_jieba(), *read_cedict())}
    words = {word for gold in sets.values() for sentence in gold for word in sentence}
    known = {word for word in words if fold(word) in listed or not word.isalpha()}

    cut_sets = {
        system: [[cut("".join(words)) for words in gold] for gold in sets.values()]
        for system, cut in systems(arguments.model).items()
    }
    scores = {
        system: [word_scores(*pair, known) for pair in zip(sets.values(), own, strict=True)]
        for system, own in cut_sets.items()
    }
    header = ["", *SIGHAN, "mean", "UD GSD", "Web novel"]
    for title, field in (("Word F1", "f1"), ("Recall of unlisted words", "oov_recall")):
        rows = []
        for system, found in scores.items():
            *sighan, treebank, novel = (getattr(score, field) for score in found)
            rows.append([system, *sighan, sum(sighan) / len(sighan), treebank, novel])
        print_table(title, header, rows)
    rows = [[system, *map(crossings, sets.values(), own)] for system, own in cut_sets.items()]
    print_table("Tokens that cross the gold", ["", *sets], rows)
    on_msr = [[system, *found[0][:3]] for system, found in scores.items()]
    print_table("MSR", ["", "precision", "recall", "F1"], on_msr)


if __name__ == "__main__":
    main()
