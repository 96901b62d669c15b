"""A linear head on fixed features, by ridge regression onto the classes.

It is as accurate here as logistic regression, and has a closed form in which several penalties
share most of the work.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from convbook.study.fitting.results import Head
from convbook.study.scores import class_weights

# A feature that hardly varies is not blown up: this share of the usual variance is added to each.
VARIANCE_FLOOR = 0.1


class Standard(NamedTuple):
    """What brings each feature to a mean of zero and a spread of about one."""

    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray, weights: np.ndarray) -> "Standard":
        variance = features.var(0)
        usual = max(np.median(variance), variance.mean() / 100)  # most features may be dead
        spread = np.sqrt(variance + VARIANCE_FLOOR * usual)
        return cls(weights.astype(np.float32) @ features, np.where(spread > 0, spread, 1))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        values = features - self.centre
        values /= self.spread
        return values


def fit_heads(
    features: np.ndarray, labels: np.ndarray, classes: int, penalties: Sequence[float]
) -> list[Head]:
    """One for each penalty. All classes weigh alike."""
    weights = class_weights(labels)
    standard = Standard.of(features, weights)
    roots = np.sqrt(len(labels) * weights, dtype=np.float32)[:, None]
    inputs = standard(features)
    inputs *= roots
    one_hot = np.eye(classes, dtype=np.float32)[labels]
    intercept = weights.astype(np.float32) @ one_hot
    targets = roots * (one_hot - intercept)

    # Solve for the images or for the features, whichever are fewer.
    few_images = len(inputs) < inputs.shape[1]
    gram = inputs @ inputs.T if few_images else inputs.T @ inputs
    right_side = targets if few_images else inputs.T @ targets
    diagonal = gram.diagonal().copy()
    heads = []
    for penalty in penalties:
        np.fill_diagonal(gram, diagonal + penalty)
        solution = np.linalg.solve(gram, right_side)
        weight = (inputs.T @ solution if few_images else solution).T / standard.spread
        heads.append(Head(weight, intercept - weight @ standard.centre))
    return heads
