"""Intervals for a balanced accuracy and for a paired difference. docs/study-method.md has more."""

import numpy as np
from scipy.special import betaincinv

from convbook.study.reading.results import FOLDS
from convbook.study.scores import Estimate, estimate
from convbook.training.interval import Interval
from convbook.training.statistics import t_quantile

# Folds train each other's models, so their errors are correlated. Nadeau and Bengio allow
# for that with this factor on the variance.
SHARED_TRAINING = 1 + FOLDS / (FOLDS - 1)
# By the rule of three, two models that agree on n images may still differ on 3 in n. At about
# two standard errors to the interval's end, that is a standard error of 1.5 in n.
UNSEEN_DIFFERENCES = 1.5
SIZE_RATIO = 4  # classes within this ratio in size are pooled; a much rarer one stands alone


def difference(gaps: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Interval:
    """Student's interval, with Satterthwaite's degrees of freedom for images and repeats.

    One repeat cannot show the luck of training, and gives no interval.
    """
    found = estimate(gaps, labels, groups)
    if found.repeats == 1:
        return Interval(found.mean, np.nan, np.nan)
    images = found.image_variance + (UNSEEN_DIFFERENCES / found.effective_size) ** 2
    variance = images + found.repeat_variance
    freedom = variance**2 / (
        images**2 / max(found.effective_size - 1, 1)
        + found.repeat_variance**2 / (found.repeats - 1)
    )
    half = t_quantile(freedom, level) * np.sqrt(variance)
    return Interval(found.mean, max(found.mean - half, -1), min(found.mean + half, 1))


def accuracy(
    right: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float, inflation: float = 1
) -> Interval:
    """An exact interval for the classes of each size, joined by variance recovery (MOVER)."""
    right = np.atleast_2d(right).astype(float)
    answered = np.isfinite(right).any(0)
    right, labels, groups = right[:, answered], labels[answered], groups[answered]
    classes, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
    strata = np.floor(np.log(counts.max() / counts) / np.log(SIZE_RATIO))
    mean = below = above = 0.0
    for stratum in np.unique(strata):
        members = strata[places] == stratum
        found = estimate(right[:, members], labels[members], groups[members])
        part = _proportion(found, level, inflation)
        share = (strata == stratum).sum() / len(classes)
        mean += share * part.mean
        below += (share * (part.mean - part.low)) ** 2
        above += (share * (part.high - part.mean)) ** 2
    return Interval(mean, mean - below**0.5, mean + above**0.5)


def _proportion(found: Estimate, level: float, inflation: float) -> Interval:
    """Korn and Graubard's: Clopper and Pearson's, at the sample size that the data are worth."""
    share = float(np.clip(found.mean, 0, 1))
    size = found.effective_size
    variance = found.image_variance + np.nan_to_num(found.repeat_variance)
    if variance > 1e-12:  # more than rounding
        size = min(size, share * (1 - share) / variance)
    size /= inflation
    hits, misses = share * size, (1 - share) * size
    tail = (1 - level) / 2
    low = betaincinv(hits, misses + 1, tail) if hits > 1e-9 else 0
    high = betaincinv(hits + 1, misses, 1 - tail) if misses > 1e-9 else 1
    return Interval(share, float(low), float(high))
