"""Sense vectors from an inventory's examples, projected into the space of the graph."""

from collections.abc import Iterable

import numpy as np
from sklearn.linear_model import RidgeCV

from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...idiomaticity.compositeness import SenseVectors
from ...idiomaticity.compoundness import CharacterVectors, han_characters
from ...idiomaticity.encoder import Encoder
from ...idiomaticity.inventory import NO_SENSE, Inventory
from ...idiomaticity.snippets import corpus_snippets
from .vectors import log_normalisers, unit

STAND_IN_CONTEXTS = 3  # corpus occurrences for a character without senses
RIDGE_PENALTIES = np.logspace(0, 5, 11)


def train_senses(
    inventory: Inventory,
    index: CorpusIndex,
    graph: CharacterVectors,
    encoder: Encoder,
    texts: Iterable[str],
) -> SenseVectors:
    """Vectors for the graph's listed characters and those of `texts`.

    A character of `texts` that the inventory lacks takes its mean vector in the corpus.
    """
    senses = inventory.senses(index.folding)
    wanted = han_characters(index.folding("".join(texts)))
    rows = []
    for character in sorted({*wanted, *(graph.rows.keys() & senses.keys())}):
        if character in senses:
            rows += [(character, sense.id, sense.examples) for sense in senses[character]]
        elif snippets := corpus_snippets(index, character, STAND_IN_CONTEXTS):
            rows.append((character, NO_SENSE, tuple(snippets)))
    first_senses: dict[str, int] = {}
    for row, (character, sense, _) in enumerate(rows):
        if sense != NO_SENSE and character in graph.rows:
            first_senses.setdefault(character, row)
    if len(first_senses) < 2:
        raise InputError("The graph and the inventory share no characters: train them together.")

    characters, ids, examples = zip(*rows, strict=True)
    vectors = encoder.means(examples, "Senses")
    targets = unit(graph.vectors[[graph.rows[character] for character in first_senses]])
    projection = RidgeCV(RIDGE_PENALTIES).fit(vectors[list(first_senses.values())], targets)
    projected = unit(projection.predict(vectors))
    return SenseVectors(
        list(characters),
        np.array(ids, np.uint16),
        vectors.astype(np.float16),
        projected,
        log_normalisers(projected, graph.vectors),
        inventory.name,
        encoder.fingerprint,
    )
