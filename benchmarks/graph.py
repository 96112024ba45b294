"""Whether a word of the morphological graph is better joined to both characters or to its first.

The test is to tell jieba's two-character words that the graph has never seen from the same
characters paired at random.
"""

from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from spacy_qie.idiomaticity.inventory import Inventory
from spacy_qie.training.lexicon.dictionaries import read_jieba
from spacy_qie.training.scores.cache import Cache
from spacy_qie.training.scores.graph import build_graph, train_vectors

from ._needs import training_index
from .common import parser, print_table


def rows(inventory, index, cache):
    graphs = {links: build_graph(inventory, index, links) for links in ("both", "first")}
    words = {index.folding(word) for word, _, _ in read_jieba() if len(word) == 2}
    unseen = sorted(
        word
        for word in words - set(graphs["both"])
        if word[0] != word[1] and all(character in graphs["first"] for character in word)
    )
    partners = np.random.default_rng(0).permutation(unseen)
    pairs = [word[0] + partner[1] for word, partner in zip(unseen, partners, strict=True)]
    for links, graph in graphs.items():
        vectors = train_vectors(graph, cache=cache)
        scores = [vectors.compoundness(pair) for pair in unseen + pairs]
        auc = roc_auc_score(np.repeat([1, 0], len(unseen)), scores)
        yield links, len(graph), len(vectors.rows), len(unseen), auc


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, help="by default, the workflow's")
    arguments.add_argument("--inventory", type=Path, help="instead of the data's lexicon/")
    options = arguments.parse_args()
    inventory = Inventory.from_disk(options.inventory or options.data / "lexicon")
    index = training_index(options)
    cache = Cache(options.cache or options.build.parent / "cache")
    header = ["links", "nodes", "characters", "unseen words", "AUC"]
    print_table(f"The {inventory.name} inventory", header, rows(inventory, index, cache))


if __name__ == "__main__":
    main()
