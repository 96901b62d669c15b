"""What the digits' rules hand on."""

from dataclasses import dataclass

import numpy as np

from convbook.training.task import Labelled, Task


@dataclass
class Examples:
    images: np.ndarray  # (example, 1, row, column), from 0 to 1
    labels: np.ndarray  # places in `classes`
    classes: np.ndarray  # names
    digits: bool  # these are the chapter's, which are shown dark on light
    found: int  # before the cap, and before any were left out
    left_out: int  # copies and unreadable files that were met on the way to the cap

    def __post_init__(self) -> None:  # an NPZ file holds even these as arrays
        self.digits, self.found, self.left_out = (
            bool(self.digits),
            int(self.found),
            int(self.left_out),
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]

    def labelled(self, rows: np.ndarray) -> Labelled:
        """Some examples, with the classes that are among them numbered from 0."""
        return Labelled(self.images[rows], np.unique(self.labels[rows], return_inverse=True)[1])

    def task(self, train: np.ndarray, test: np.ndarray) -> Task:
        both = self.labelled(np.concatenate([train, test]))
        return Task(both.take(slice(len(train))), both.take(slice(len(train), None)))


@dataclass
class Dataset:
    examples: Examples


@dataclass
class Rows:
    """Places among the examples."""

    train: np.ndarray
    test: np.ndarray


@dataclass
class Split:
    rows: Rows
