"""Word F1 of each mode and of the peers, with one scorer: exact word spans."""

import jieba
import rjieba
import spacy

from spacy_qie.lexicon.glosses import read_cedict
from spacy_qie.text.folding import Folding
from spacy_qie.tokenizer.gold import read_gold, word_scores
from spacy_qie.tokenizer.model import MODES
from spacy_qie.training.lexicon.dictionaries import read_jieba
from spacy_qie.training.tokenizer.labelling import simplified

from .common import parser, print_table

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
    sets = {name: list(read_gold(path)) for name, path in paths.items()}

    fold = Folding.standard()
    listed = {fold(row[0]) for row in (*read_jieba(), *read_cedict())}
    words = {word for gold in sets.values() for sentence in gold for word in sentence}
    known = {word for word in words if fold(word) in listed or not word.isalpha()}

    scores = {
        system: [
            word_scores(gold, (cut("".join(s)) for s in gold), known) for gold in sets.values()
        ]
        for system, cut in systems(arguments.model).items()
    }
    header = ["", *SIGHAN, "mean", "UD GSD"]
    for title, field in (("Word F1", "f1"), ("Recall of unlisted words", "oov_recall")):
        rows = []
        for system, found in scores.items():
            *sighan, treebank = (getattr(score, field) for score in found)
            rows.append([system, *sighan, sum(sighan) / len(sighan), treebank])
        print_table(title, header, rows)
    on_msr = [[system, *found[0][:3]] for system, found in scores.items()]
    print_table("MSR", ["", "precision", "recall", "F1"], on_msr)


if __name__ == "__main__":
    main()
