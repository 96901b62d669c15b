"""Whether an image is like any that the model learned from, by its nearest neighbour."""

from typing import NamedTuple

import numpy as np

from convbook.study.fitting.heads import Standard
from convbook.study.scores import class_weights
from convbook.training.draws import nested_order, stream

REMEMBERED = 1000  # training images whose features the model keeps
CHECKED = 3000  # from which the threshold is set
FALSE_ALARMS = 0.01  # the share of ordinary images that may be called unfamiliar


class Familiarity(NamedTuple):
    standard: Standard
    known: np.ndarray  # (remembered image, feature), standardised and of length one
    threshold: float  # on the cosine with the nearest of them


def sample_of(labels: np.ndarray) -> np.ndarray:
    return nested_order(labels, stream(0, "familiar"))[:CHECKED]


def familiarity(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Familiarity:
    """Each image is compared with those outside its group, as a new one would be."""
    standard = Standard.of(features, class_weights(labels))
    values = standard(features)
    values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)
    known = values[:REMEMBERED]
    cosines = np.where(groups[:, None] == groups[:REMEMBERED], -1, values @ known.T)
    threshold = np.quantile(cosines.max(1), FALSE_ALARMS, method="lower")
    return Familiarity(standard, known, float(threshold))
