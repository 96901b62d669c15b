"""One step of each optimiser, as torch defines it. training/plain.py has their twins."""

from typing import NamedTuple

import numpy as np

from convbook.training.lanes.compiled import inner
from convbook.training.settings import ADAM_EPSILON, ADAM_MEMORY


class Descent(NamedTuple):
    """An optimiser's settings and state. The arrays have an element for each weight."""

    adaptive: bool  # Adam, and otherwise plain momentum
    momentum: float
    decay: float
    rates: np.ndarray
    means: np.ndarray  # of the gradients so far
    squares: np.ndarray  # likewise, of their squares


@inner
def sgd_step(weights: np.ndarray, gradients: np.ndarray, descent: Descent) -> None:
    momentum = np.float32(descent.momentum)
    for n in range(len(weights)):
        descent.means[n] = momentum * descent.means[n] + gradients[n]
        weights[n] -= descent.rates[n] * descent.means[n]


@inner
def adam_step(weights: np.ndarray, gradients: np.ndarray, descent: Descent, step: int) -> None:
    """Each weight moves by its mean gradient over that gradient's usual size."""
    mean_gain = np.float32(1 - descent.momentum)
    square_gain = np.float32(1 - ADAM_MEMORY)
    # Both means start at zero, and so are too small at first.
    mean_boost = np.float32(1 / (1 - descent.momentum**step))
    size_boost = np.float32(1 / np.sqrt(1 - ADAM_MEMORY**step))
    decay = np.float32(descent.decay)
    for n in range(len(weights)):
        mean = descent.means[n] + mean_gain * (gradients[n] - descent.means[n])
        square = descent.squares[n] + square_gain * (
            gradients[n] * gradients[n] - descent.squares[n]
        )
        size = size_boost * np.sqrt(square) + np.float32(ADAM_EPSILON)
        weights[n] -= descent.rates[n] * (mean_boost * mean / size + decay * weights[n])
        descent.means[n] = mean
        descent.squares[n] = square
