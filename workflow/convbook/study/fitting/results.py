"""What training hands on. An axis called "image" follows the arrays of Used."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from convbook.study.pretrained.results import View


class Run(NamedTuple):
    repeat: int
    n_train: int
    steps: int
    seconds: float
    right: np.ndarray  # (image,): 1 or 0, and NaN for one that it could have trained on


@dataclass
class Runs:
    """Run's fields, each with an element for each run of one regime."""

    repeat: np.ndarray
    n_train: np.ndarray
    steps: np.ndarray
    seconds: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, runs: list[Run]) -> "Runs":
        ordered = sorted(runs, key=lambda run: (run.n_train, run.repeat))
        return cls(*map(np.array, zip(*ordered, strict=True)))

    def sizes_of_all(self) -> list[int]:
        """The sizes at which every repeat ran."""
        sizes, repeats = np.unique(self.n_train, return_counts=True)
        return sizes[repeats == len(set(self.repeat))].tolist()

    def at(self, size: int) -> np.ndarray:
        """(repeat, image), for the repeats that got so far."""
        return self.right[self.n_train == size]


@dataclass
class Head:
    """A linear layer, from features to a score for each class."""

    weight: np.ndarray  # (class, feature)
    bias: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weight.T + self.bias

    def sharpened(self, factor: float) -> "Head":
        return Head(self.weight * np.float32(factor), self.bias * np.float32(factor))


@dataclass(frozen=True)
class Candidate:
    view: View
    penalty: float


@dataclass
class Tried:
    candidate: Candidate
    accuracy: float  # on validation


@dataclass
class FrozenChoice:
    best: Candidate
    tried: list[Tried]  # the best penalty for each view
    careless: float | None  # the score with groups ignored, if there are any


@dataclass
class Frozen:
    runs: Runs  # on each fold, of the candidate that was chosen without that fold
    rivals: np.ndarray  # (judge, repeat, image): how each judge's own choice did, at full size
    probabilities: np.ndarray  # (image, class), out of fold; NaN for test images
    head: Head  # of the best candidate, calibrated, and fitted to all that the model may see
    choice: FrozenChoice


@dataclass
class Raced:
    runs: Runs
    scores: np.ndarray  # (image, class), held out at full size; else NaN, as for test images


@dataclass
class Scratched(Raced):
    mirrored: np.ndarray  # for each repeat, whether it trained on mirrored images too


@dataclass
class Tuned(Raced):
    pass
