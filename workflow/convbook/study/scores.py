"""Balanced accuracy of results, and its variance over images and repeats.

Results are (repeat, image) arrays, with NaN where a repeat has no answer for an image.
"""

from typing import NamedTuple

import numpy as np

WORTH_HAVING = 0.01  # a smaller gain in accuracy counts as none


class Estimate(NamedTuple):
    mean: float
    image_variance: float  # of the mean, by the luck of which groups were drawn
    repeat_variance: float  # and by the luck of training; NaN with one repeat
    repeats: int
    effective_size: float  # Kish's: the number of equal, independent images that these are worth


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Each image's weight in a mean over which all classes count alike."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return 1 / counts[classes] / len(counts)


def balanced_mean(results: np.ndarray, labels: np.ndarray) -> float:
    results = np.atleast_2d(results).astype(float)
    answered = np.isfinite(results).any(0)
    return float(np.nanmean(results[:, answered], axis=0) @ class_weights(labels[answered]))


def estimate(results: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Estimate:
    """The variance over images is cluster-robust: a group counts as one draw."""
    results = np.atleast_2d(results).astype(float)
    by_repeat = [balanced_mean(one, labels) for one in results if np.isfinite(one).any()]
    answered = np.isfinite(results).any(0)
    values = np.nanmean(results[:, answered], axis=0)
    weights = class_weights(labels[answered])
    _, group = np.unique(groups[answered], return_inverse=True)
    mean = float(values @ weights)
    residuals = np.bincount(group, weights * (values - mean))
    draws = len(residuals)
    repeats = len(by_repeat)
    return Estimate(
        mean=mean,
        image_variance=(residuals**2).sum() * draws / max(draws - 1, 1),
        repeat_variance=float(np.var(by_repeat, ddof=1)) / repeats if repeats > 1 else np.nan,
        repeats=repeats,
        effective_size=1 / (np.bincount(group, weights) ** 2).sum(),
    )
