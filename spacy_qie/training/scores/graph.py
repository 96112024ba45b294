"""The morphological graph of short words, and node2vec's vectors for its characters."""

import math
import statistics
import sys
from typing import Literal

import networkx as nx
from node2vec import Node2Vec

from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...idiomaticity.compoundness import CharacterVectors
from ...idiomaticity.inventory import Inventory
from .cache import Cache
from .counts import table_values
from .vectors import character_vectors

WALKS = 20
WALK_SETTINGS = {"dimensions": 100, "walk_length": 10, "p": 2, "q": 0.5}
SKIP_GRAM_SETTINGS = {"window": 5, "min_count": 1, "epochs": 1}

Links = Literal["both", "first"]


def build_graph(inventory: Inventory, index: CorpusIndex, links: Links = "both") -> nx.Graph:
    """Words joined to related words, and two-character words to the characters that `links` names.

    Longer words stay out, so that the graph never sees an expression that it will score.
    """
    fold = index.folding
    words = sorted({fold(word) for word in inventory.words})
    counts = zip(words, table_values(index, words, "frequency").tolist(), strict=True)
    weights = {word: math.log(count) for word, count in counts if count > 1}
    compounds = [word for word in weights if len(word) == 2]
    if not compounds:
        raise InputError("The corpus has no word of the sense inventory: index more text.")
    graph = nx.Graph()
    related = sorted({(fold(one), fold(other)) for one, other in inventory.relations})
    graph.add_edges_from(
        ((one, other) for one, other in related if one != other and {one, other} <= weights.keys()),
        weight=statistics.fmean(weights.values()),
    )
    for word in compounds:
        for character in word if links == "both" else word[0]:
            graph.add_edge(word, character, weight=weights[word])
    return graph


def train_vectors(
    graph: nx.Graph, *, walks: int = WALKS, seed: int = 0, cache: Cache | None = None
) -> CharacterVectors:
    name = repr([list(graph.edges(data="weight")), WALK_SETTINGS, SKIP_GRAM_SETTINGS, walks, seed])
    if cache and (stored := cache.get([name])):
        return CharacterVectors.load(stored[name])
    # One worker, since threads would make the result depend on their timing.
    quiet = not sys.stderr.isatty()
    walker = Node2Vec(graph, num_walks=walks, seed=seed, workers=1, quiet=quiet, **WALK_SETTINGS)
    model = walker.fit(seed=seed, **SKIP_GRAM_SETTINGS)
    characters = sorted(node for node in graph if len(node) == 1)
    vectors = character_vectors(characters, model.wv[characters])
    if cache:
        cache.put({name: vectors.to_bytes()})
    return vectors
