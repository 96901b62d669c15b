"""Probabilities that mean what they say: temperature scaling."""

import numpy as np

from convbook.study.reading.results import FOLDS, Used
from convbook.study.scores import class_weights

FACTORS = np.geomspace(0.01, 100, 97)  # tried on scores of unit spread; a tenth apart
MOST_SCORES = 10**6  # more would only take longer


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))


def sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """The factor that gives held-out scores the least log loss. Rows of NaN are passed over."""
    known = np.flatnonzero(np.isfinite(scores[:, 0]))[: MOST_SCORES // scores.shape[1]]
    if not len(known):
        return 1
    scores, labels = scores[known], labels[known]
    factors = FACTORS / (scores.std(1).mean() or 1)
    weights = class_weights(labels)
    doubt = 1 / (len(labels) + 2)  # Platt's: n right answers do not prove that all will be

    def loss(factor: float) -> float:
        logs = _log_softmax(factor * scores)
        of_label = logs[np.arange(len(labels)), labels]
        return -weights @ ((1 - doubt) * of_label + doubt * logs.mean(1))

    return float(min(factors, key=loss))


def on_fold(fold: int, scores: np.ndarray, used: Used) -> np.ndarray:
    """The probabilities of one fold's images, calibrated on the other folds."""
    own = used.fold == fold
    others = ~own & np.isin(used.fold, range(FOLDS))
    return np.exp(_log_softmax(sharpness(scores[others], used.label[others]) * scores[own]))
