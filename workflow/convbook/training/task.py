"""The data that a net trains and is tested on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Labelled(NamedTuple):
    inputs: np.ndarray  # (example, ...)
    labels: np.ndarray  # from 0

    def take(self, rows: np.ndarray | slice) -> "Labelled":
        return Labelled(self.inputs[rows], self.labels[rows])


class Task(NamedTuple):
    train: Labelled
    test: Labelled

    @property
    def classes(self) -> int:
        return int(max(self.train.labels.max(), self.test.labels.max())) + 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self.train.inputs.shape[1:]

    def first(self, examples: int) -> "Task":
        return Task(self.train.take(slice(examples)), self.test)

    def through(self, change: Callable[[np.ndarray], np.ndarray]) -> "Task":
        return Task(*(Labelled(change(part.inputs), part.labels) for part in self))
