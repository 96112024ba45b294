"""Cross-validated SVMs on each set of features."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from .groups import FOLDS, INDICES, Sample

COMPONENTS = 64  # of BERT's vector
FEATURES = {
    "the three indices": INDICES,
    "with cpr": (*INDICES, "cpr"),
    "with cpr and BERT's vector": (*INDICES, "cpr", "vector"),
    "frequency alone": ("frequency",),
}
ABLATION = {f"{name} alone": (name,) for name in INDICES} | {
    f"without {name}": tuple(other for other in INDICES if other != name) for name in INDICES
}


class Result(NamedTuple):
    task: str
    features: str
    sizes: tuple[int, int]
    accuracies: np.ndarray  # a row for each seed, a column for each fold


def run_experiments(sample: Sample, seeds: int) -> Iterator[Result]:
    for name, task in sample.tasks().items():
        draws = [sample.draw(task, seed) for seed in range(seeds)]
        sizes = len(draws[0][0]), len(draws[0][1])
        for description, features in (FEATURES | ABLATION if task.ablate else FEATURES).items():
            matrix = np.column_stack([sample.features[feature] for feature in features])
            indices = len(features) - ("vector" in features)
            accuracies = [
                cross_val_score(
                    _classifier(indices, matrix.shape[1], sum(sizes)),
                    matrix[np.concatenate(rows)],
                    np.repeat([1, 0], sizes),
                    cv=StratifiedKFold(FOLDS, shuffle=True, random_state=seed),
                )
                for seed, rows in enumerate(draws)
            ]
            yield Result(name, description, sizes, np.array(accuracies))


def _classifier(indices: int, columns: int, size: int) -> Pipeline:
    """An SVM with the default RBF kernel. Scaling and reduction are fitted within each fold."""
    if indices == columns:
        return make_pipeline(StandardScaler(), SVC())
    reduction = PCA(min(COMPONENTS, size // 2, columns - indices), svd_solver="covariance_eigh")
    reduce_vector = make_column_transformer(
        (reduction, slice(indices, None)), remainder="passthrough"
    )
    return make_pipeline(reduce_vector, StandardScaler(), SVC())
