"""The second step: each candidate's label, confidence and rank."""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

import math
from typing import Any

import numpy as np

from ..kernels import helper, kernel
from ..lexicon.entries import IDIOM, MISSPELT, NONE, PREFAB, PROPER
from .alphabet import NOT_HAN
from .context import IMPOSSIBLE, readings
from .evidence import FREQUENCY, NOTE, level, look_up
from .features import extract_features
from .misspellings import context_odds, slip_odds
from .network import FEATURES, PROBABILITIES, Network, forward
from .records import Settings, Tables

# Log-odds, set on development data.
_SPLIT_COST = 4.0  # against each edge that falls inside a token
_ACCIDENTS = 1.2  # a count of strings overstates how often they are the expression
_MAX_ODDS = 6.0
# Most rare phrases in the shape of an idiom are a writer's own, so they must look very like one.
_CONVENTIONAL, _SURE_OF_RARE = 5, 0.9  # the level of ten occurrences in the corpus; a probability
_USERS_COUNT = 1000  # how frequent we take a user's expression to be, at least


@kernel
def score(
    tables: Tables,
    settings: Settings,
    network: Network,
    sheet: np.ndarray,
    candidates: np.ndarray,
    layers: np.ndarray,
) -> None:
    """One that cannot be an expression gets the label NONE. `layers` is for the network.

    Only an expression of the user's may split a word that has a class.
    """
    best = -1  # the likeliest so far of the near misses that start together
    for i in range(len(candidates)):
        candidate = candidates[i]
        candidate.label = NONE
        is_users = candidate.is_listed and tables.rows[candidate.row].is_users
        if not is_users and (
            _is_guarded(sheet[candidate.start]) or _is_guarded(sheet[candidate.end])
        ):
            continue
        if candidate.is_listed:
            _score_listed(candidate, sheet, tables)
        elif candidate.match == MISSPELT:
            odds = slip_odds(_packed(sheet, candidate.start), candidate.row, tables)
            if best >= 0 and candidates[best].start == candidate.start:
                if odds <= candidates[best].total:
                    continue
                candidates[best].label = NONE
            best, candidate.total = i, odds
            _score_misspelt(candidate, odds, sheet, tables, settings)
        else:
            _score_unseen(candidate, sheet, tables, settings, network, layers)


@helper
def _score_listed(candidate: Any, sheet: np.ndarray, tables: Tables) -> None:
    """How likely the characters are a unit here, and no accident."""
    entry, split = tables.rows[candidate.row], _split_edges(candidate, sheet)
    if (
        entry.label == IDIOM
        or entry.is_users
        or not split
        or _spills(candidate, sheet, entry.label)
    ):
        log_count = math.log(max(entry.count + 1, _USERS_COUNT * entry.is_users))
        inside, across = readings(sheet, candidate.start, candidate.end, tables.ngrams)
        odds = across - min(inside, tables.ngrams.unknown_cost - log_count + _ACCIDENTS)
        candidate.label, candidate.confidence = entry.label, _chance(odds - _SPLIT_COST * split)
        rank = 8.0 if entry.is_users else 4.0 if entry.label == IDIOM else 1.5
        candidate.rank = rank + log_count / 100


@helper
def _score_misspelt(
    candidate: Any, odds: float, sheet: np.ndarray, tables: Tables, settings: Settings
) -> None:
    """`odds` are those out of context."""
    split = _split_edges(candidate, sheet)
    if _chance(odds + context_odds(IMPOSSIBLE, IMPOSSIBLE, split, True)) >= settings.threshold:
        inside, across = readings(sheet, candidate.start, candidate.end, tables.ngrams)
        odds += context_odds(inside, across, split, sheet[candidate.end].number == NOT_HAN)
        candidate.label = tables.rows[candidate.row].label if odds > -np.inf else NONE
        candidate.confidence, candidate.rank = _chance(odds), 2.0 - candidate.label


@helper
def _score_unseen(
    candidate: Any,
    sheet: np.ndarray,
    tables: Tables,
    settings: Settings,
    network: Network,
    layers: np.ndarray,
) -> None:
    """A set phrase is an idiom only where that alone is likely."""
    packed, chances = _packed(sheet, candidate.start), layers[PROBABILITIES]
    extract_features(packed, np.bool_(False), tables.ngrams, layers[FEATURES])
    forward(network, layers)
    if 1 - chances[NONE] < settings.threshold or look_up(tables.ngrams, packed | NOTE):
        return
    is_attested = level(look_up(tables.ngrams, packed), FREQUENCY) >= _CONVENTIONAL
    sure = max(settings.idiom_threshold, 0.0 if is_attested else _SURE_OF_RARE)
    phrase, name = np.float64(chances[IDIOM] + chances[PREFAB]), np.float64(chances[PROPER])
    candidate.label = PROPER if name > phrase else IDIOM if chances[IDIOM] >= sure else PREFAB
    candidate.confidence, candidate.rank = min(max(phrase, name), 1.0), 1.0


@helper
def _packed(sheet: np.ndarray, start: int) -> int:
    packed = 0
    for at in range(start, start + 4):
        packed = packed << 16 | sheet[at].number
    return packed


@helper
def _split_edges(candidate: Any, sheet: np.ndarray) -> int:
    return 2 - sheet[candidate.start].is_cut - sheet[candidate.end].is_cut


@helper
def _is_guarded(column: Any) -> bool:
    return not column.is_cut and column.word_class > 0


@helper
def _spills(candidate: Any, sheet: np.ndarray, label: int) -> bool:
    """Whether a prefab lies across tokens. Within one token, it is part of a longer word."""
    for gap in range(candidate.start + 1, candidate.end):
        if sheet[gap].is_cut:
            return label == PREFAB
    return False


@helper
def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(min(odds, _MAX_ODDS), -30.0)))
