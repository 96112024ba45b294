"""Mode `trained` on People's Daily 1998, tested on PKU: what each kind of evidence adds."""

import spacy

from spacy_qie.evaluation import word_scores
from spacy_qie.files.tagged import Tagged
from spacy_qie.tokenizer.tokenizer import Tokenizer
from spacy_qie.training.lists import read_word_lists
from spacy_qie.training.tokenizer.evidence import CorpusStatistics
from spacy_qie.training.tokenizer.features import corpus_features
from spacy_qie.training.tokenizer.fitness import estimate_words
from spacy_qie.training.tokenizer.trainer import Trainer, adapt

from ._needs import built, training_index
from .common import parser, peoples_daily, print_table
from .gold_sets import read_gold

EPOCHS, SIZE = 8, 1_200_000
CPR = {"cpr", "lattice"}  # the lattice's fitness is built on cpr
OTHER_STATISTICS = {"frequency", "freedom", "entropy", "pmi"}


def main():
    arguments = parser(__doc__).parse_args()
    development, rest = peoples_daily()
    gold = [Tagged([word for word, _ in paragraph]) for paragraph in development + rest]
    known = {word for paragraph in gold for word in paragraph.words}
    test = list(read_gold(arguments.data / "gold" / "sighan2005" / "pku_test_gold.utf8"))

    def row(name, model):
        cut = Tokenizer(model=model).cut
        scores = word_scores(test, (cut("".join(words)) for words in test), known)
        return name, f"{scores.f1:.4f}", scores.oov_recall

    index = training_index(arguments)
    corpus = CorpusStatistics(index.ngrams)
    lists = read_word_lists(built(arguments, "lists/words", "lists"))
    shipped = spacy.load(arguments.model).tokenizer.model
    trainer = Trainer(index.folding, gold, lists, shipped.idioms)
    ngrams = trainer.choose_ngrams(corpus, *estimate_words(index, corpus), SIZE)
    features = trainer.features(ngrams) | corpus_features(ngrams, corpus.fill(ngrams))
    everything = set(features)
    features["length"] = ngrams.lengths
    choices = {
        "character n-grams and the idiom rule": set(),
        "+ cpr": CPR,
        "+ frequency, entropy and PMI": OTHER_STATISTICS,
        "+ word lists": everything - CPR - OTHER_STATISTICS,
        "all but cpr": everything - CPR,
        "all": everything,
    }
    rows = [
        row(
            name,
            trainer.fit(ngrams, {key: features[key] for key in ("length", *sorted(keys))}, EPOCHS),
        )
        for name, keys in choices.items()
    ]
    rows.append(row("all, starting from `zh_qie`", adapt(shipped, gold, lists, None, EPOCHS)))
    print_table("Trained on People's Daily", ["evidence", "PKU F1", "OOV recall"], rows)


if __name__ == "__main__":
    main()
