"""Scoring a lexicon ahead of time, from a corpus, the graph and BERT."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...files.opener import line_error
from ...files.records import read_jsonl
from ...idiomaticity.compositeness import SenseVectors
from ...idiomaticity.compoundness import CharacterVectors
from ...idiomaticity.encoder import Encoder, group_means
from ...idiomaticity.opacity import OpacityModel
from ...idiomaticity.scores import MAX_LENGTH, Scores, Variation
from ...idiomaticity.snippets import CONTEXTS, corpus_snippets
from ...idiomaticity.table import ScoreTable
from ...idiomaticity.variation import count_variation
from ...text.folding import HAN
from ...text.scripts import to_simplified
from .counts import cprs
from .table import Row, score_table

# Stored variants are few and as short as headwords: the pipeline holds no text of its corpus.
STORED_VARIANTS, LONGEST_VARIANT = 3, 6
_ALL_HAN = re.compile(f"[{HAN}]+")


class Measures(NamedTuple):
    """What the corpus and the models say about some expressions, in their order."""

    scores: list[Scores]
    variations: list[Variation | None]
    senses: list[list[int]]  # the ids of the chosen senses
    vectors: np.ndarray  # BERT's; NaN for an expression that the corpus lacks
    single: np.ndarray  # compositeness in one occurrence alone, or NaN


def read_lexicon(path: Path) -> dict[str, str]:
    """The label of each expression."""
    lexicon = {}
    for number, record in read_jsonl(path):
        text, label = record.get("text"), record.get("label")
        if not (isinstance(text, str) and isinstance(label, str) and text.isprintable() and text):
            raise line_error(path, number, 'write {"text": "化险为夷", "label": "IDIOM"}.')
        if len(text) <= MAX_LENGTH:
            lexicon[text] = label
    if not lexicon:
        raise InputError(f"{path} lists no expression: train the lexicon again.")
    return lexicon


def measure(
    texts: Sequence[str],
    index: CorpusIndex,
    characters: CharacterVectors,
    senses: SenseVectors,
    encoder: Encoder,
    contexts: int = CONTEXTS,
) -> Measures:
    """The paper's three indices and cpr. BERT reads the frequent expressions first."""
    variations = count_variation(index, texts, variants=STORED_VARIANTS, longest=LONGEST_VARIANT)
    pairs = zip(texts, variations, strict=True)
    frequencies = [found.frequency if found else index.frequency(text) for text, found in pairs]
    attested = sorted(np.flatnonzero(frequencies).tolist(), key=lambda row: -frequencies[row])
    rows = tqdm(attested, "Contexts", mininterval=2)
    groups = [corpus_snippets(index, texts[row], contexts) for row in rows]
    occurrences = encoder.vectors(list(itertools.chain(*groups)), "Expressions")
    vectors, firsts = np.full((2, len(texts), encoder.width), np.nan, np.float32)
    vectors[attested] = group_means(occurrences, groups)
    firsts[attested] = occurrences[np.cumsum([0, *map(len, groups)])[:-1]]

    result = Measures([], variations, [], vectors, np.full(len(texts), np.nan, np.float32))
    for row, cpr in enumerate(cprs(index, texts, frequencies)):
        folded, variation = index.folding(texts[row]), variations[row]
        chosen = senses.choose(folded) or []
        compositeness = None
        if chosen and frequencies[row]:
            both = np.stack([vectors[row], firsts[row]])
            compositeness, result.single[row] = senses.compositeness(chosen, both)
        scores = Scores().updated(
            variation=variation.score if variation else None,
            compoundness=characters.compoundness(folded),
            compositeness=compositeness,
            cpr=None if np.isnan(cpr) else cpr,
        )
        result.scores.append(scores)
        result.senses.append(senses.ids[chosen].tolist())
    return result


def score_lexicon(
    lexicon: Mapping[str, str],
    index: CorpusIndex,
    characters: CharacterVectors,
    senses: SenseVectors,
    opacity: OpacityModel,
    encoder: Encoder,
    contexts: int = CONTEXTS,
) -> ScoreTable:
    texts = list(lexicon)
    found = measure(texts, index, characters, senses, encoder, contexts)
    opacities = opacity.opacities(texts, encoder, "Opacity")
    rows: dict[str, Row] = {}
    for row, (text, label) in enumerate(lexicon.items()):
        scores = found.scores[row].updated(opacity=opacities[row])
        variation = _storable(found.variations[row])
        entry = Row(label == "IDIOM", scores, variation, found.senses[row], found.single[row])
        rows.setdefault(index.folding(text), entry)
    return score_table(rows, index.folding, senses.inventory)


def _storable(variation: Variation | None) -> Variation | None:
    if variation is None:
        return None
    variants = [(to_simplified(t), n) for t, n in variation.variants if _ALL_HAN.fullmatch(t)]
    return variation._replace(variants=variants)
