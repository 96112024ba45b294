"""The detector's network as a thinc model, so that `spacy train` can update it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ...detector.features import SYMBOLS
from ...detector.network import Network, probabilities_of

_HIDDEN_SYMBOLS = 0.3  # the share of embeddings left out in training, against learning by heart


def build_classifier(rows: int, width: int, hidden_width: int) -> Model:
    attrs = {"sizes": (rows, width, hidden_width), "dropout_rate": 0.0}
    params = dict.fromkeys(Network._fields)
    return Model("candidate_classifier", _forward, init=_initialize, params=params, attrs=attrs)


def network_of(model: Model) -> Network:
    return Network(*(model.ops.to_numpy(model.get_param(name)) for name in Network._fields))


def set_network(model: Model, network: Network) -> None:
    for name, weights in network._asdict().items():
        model.set_param(name, model.ops.asarray2f(weights))


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    set_network(model, Network.untrained(*model.attrs["sizes"]))


def _forward(model: Model, features: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    network = network_of(model)
    kept: Any = 1.0
    if is_train:
        rates = np.repeat(
            [_HIDDEN_SYMBOLS, model.attrs["dropout_rate"]], [SYMBOLS, len(network.hidden)]
        )
        kept = (np.random.random((len(features), len(rates))) >= rates) / (1 - rates)
    layers = network.run(features, kept)

    def backprop(d_logits: np.ndarray) -> np.ndarray:
        for name, gradient in network.gradient(layers, d_logits)._asdict().items():
            model.inc_grad(name, model.ops.asarray2f(gradient))
        return np.zeros_like(features)

    return probabilities_of(layers), backprop
