"""The thinc model that judges four characters. `features.judge` applies it at run time."""

# thinc's array types do not accept NumPy's.
# mypy: disable-error-code="arg-type, call-overload, var-annotated"

from collections.abc import Callable
from pathlib import Path

import numpy as np
from thinc.api import Dropout, Model, Relu, Softmax_v2, chain

from ...detector.features import MEASURES, SYMBOLS
from ...detector.finder import Weights
from ...files.storage import Format
from ...lexicon.entries import LABELS

MODEL_FORMAT = Format("detector model", 1)
_HIDDEN_SYMBOLS = 0.3  # the share of embeddings left out in training, against learning by heart


def build_classifier(rows: int, width: int, hidden_width: int) -> Model:
    size = (SYMBOLS + 2) * width + MEASURES
    dims = {"nV": rows, "width": width, "nO": size}
    inputs: Model = Model("candidate", _embed, init=_initialize, dims=dims, params={"E": None})
    hidden, output = Relu(hidden_width, size), Softmax_v2(len(LABELS), hidden_width)
    model = chain(inputs, hidden, Dropout(0.0), output)
    for name, layer in {"inputs": inputs, "hidden": hidden, "output": output}.items():
        model.set_ref(name, layer)
    return model


def weights_of(model: Model) -> Weights:
    """A copy of the weights, each layer's with its bias as a last column."""
    layers = [model.get_ref(name) for name in ("hidden", "output")]
    arrays = [model.get_ref("inputs").get_param("E")]
    arrays += [
        model.ops.xp.column_stack([each.get_param("W"), each.get_param("b")]) for each in layers
    ]
    return Weights(*(np.array(model.ops.to_numpy(array), np.float32) for array in arrays))


def pack_weights(model: Model) -> bytes:
    return MODEL_FORMAT.pack(weights_of(model)._asdict(), compress=False)


def load_weights(model: Model, source: bytes | Path) -> None:
    arrays, _ = MODEL_FORMAT.unpack(source, dict.fromkeys(Weights._fields, (np.float32, 2)))
    weights, inputs = Weights(**arrays), model.get_ref("inputs")
    layers = [model.get_ref(name) for name in ("hidden", "output")]
    shapes = [(inputs.get_dim("nV"), inputs.get_dim("width"))]
    shapes += [(layer.get_dim("nO"), layer.get_dim("nI") + 1) for layer in layers]
    MODEL_FORMAT.require(
        shapes == [array.shape for array in weights], "its sizes are not the config's"
    )
    MODEL_FORMAT.require(all(np.isfinite(a).all() for a in weights), "a weight is no number")
    inputs.set_param("E", model.ops.asarray(weights.embeddings))
    for layer, array in zip(layers, weights[1:], strict=True):
        layer.set_param("W", model.ops.asarray(array[:, :-1].copy()))
        layer.set_param("b", model.ops.asarray(array[:, -1].copy()))


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    shape = model.get_dim("nV"), model.get_dim("width")
    model.set_param("E", model.ops.asarray2f(np.random.normal(0, 0.1, shape)))


def _embed(model: Model, rows: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    """The symbols' embeddings, the product of those of the two halves, and the measures."""
    ops, table, width = model.ops, model.get_param("E"), model.get_dim("width")
    symbols = rows[:, :SYMBOLS].astype("i").clip(max=len(table) - 1)
    kept = ops.get_dropout_mask((*symbols.shape, 1), _HIDDEN_SYMBOLS if is_train else 0)
    vectors = (table[symbols] * kept).reshape(len(rows), SYMBOLS * width)
    first, second = vectors[:, : 2 * width], vectors[:, 2 * width : 4 * width]

    def backprop(d_inputs: np.ndarray) -> np.ndarray:
        d_vectors, d_product, _ = ops.xp.split(
            d_inputs, [SYMBOLS * width, (SYMBOLS + 2) * width], 1
        )
        d_vectors[:, : 4 * width] += ops.xp.hstack([d_product * second, d_product * first])
        d_rows = (d_vectors.reshape(*symbols.shape, width) * kept).reshape(-1, width)
        d_table = ops.xp.zeros_like(table)
        ops.scatter_add(d_table, symbols.ravel(), d_rows)
        model.inc_grad("E", d_table)
        return ops.xp.zeros_like(rows)

    return ops.xp.hstack([vectors, first * second, rows[:, SYMBOLS:]]), backprop
