"""Balanced accuracy, and differences of it, with intervals over images and repeats."""

from typing import NamedTuple

import numpy as np

from convbook.training.interval import Interval
from convbook.training.statistics import t_quantile

# By the rule of three, two models that agree on n images may still differ on 3 in n. At about
# two standard errors to the interval's end, that is a standard error of 1.5 in n.
UNSEEN_DIFFERENCES = 1.5


class Estimate(NamedTuple):
    mean: float
    variance: float  # of the mean, over images and repeats
    effective_size: float  # Kish's: the number of equal, independent images that these are worth
    freedom: int


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Each image's weight in a mean over which all classes count alike."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return 1 / counts[classes] / len(counts)


def _estimate(values: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Estimate:
    """Of (repeat, image) values. The variance is cluster-robust: a group counts as one draw."""
    weights = class_weights(labels)
    _, group = np.unique(groups, return_inverse=True)
    freedom = max(group.max(), 1)
    by_repeat = values @ weights
    residuals = np.bincount(group, weights * (values.mean(0) - by_repeat.mean()))
    variance = (residuals**2).sum() * (freedom + 1) / freedom
    if len(values) > 1:
        variance += by_repeat.var(ddof=1) / len(values)
    effective_size = 1 / (np.bincount(group, weights) ** 2).sum()
    return Estimate(by_repeat.mean(), variance, effective_size, freedom)


def difference(gaps: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Interval:
    """Student's interval for paired differences."""
    found = _estimate(gaps, labels, groups)
    floor = (UNSEEN_DIFFERENCES / found.effective_size) ** 2
    half = t_quantile(found.freedom, level) * np.sqrt(found.variance + floor)
    return Interval(found.mean, max(found.mean - half, -1), min(found.mean + half, 1))


def accuracy(right: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Interval:
    """Wilson's score interval, which stays honest near 100%, at the sample size that fits."""
    found = _estimate(np.atleast_2d(right).astype(float), labels, groups)
    p = float(np.clip(found.mean, 0, 1))
    n = found.effective_size
    if found.variance > 1e-12:  # more than rounding
        n = min(n, p * (1 - p) / found.variance)
    shrinkage = t_quantile(found.freedom, level) ** 2 / n
    centre = p + shrinkage / 2
    half = np.sqrt(shrinkage * p * (1 - p) + shrinkage**2 / 4)
    return Interval(p, (centre - half) / (1 + shrinkage), (centre + half) / (1 + shrinkage))
