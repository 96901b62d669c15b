"""What a study's rules hand on."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from convbook.pipeline.files import Array, TextTable, Weights
from convbook.study.card import BackboneSpec, Card
from convbook.study.folder import Listed
from convbook.training.interval import Interval


@dataclass
class Backbone:
    weights: Weights
    spec: BackboneSpec


@dataclass
class Encoded:
    """Each array has a row for each distinct file that is an image."""

    maps: np.ndarray  # where the backbone's frozen trunk ends
    features: np.ndarray  # where the whole backbone ends
    small: np.ndarray  # the scratch net's pixels
    digests: np.ndarray  # of the files
    files: list[Listed]


@dataclass
class Used:
    """Each array but the last has an element for each image in use."""

    path: np.ndarray
    split: np.ndarray  # train, val or test
    group: np.ndarray  # images of one group are not independent
    row: np.ndarray  # in the arrays of Encoded
    label: np.ndarray  # a place in `classes`
    classes: np.ndarray

    def part(self, *splits: str) -> "Used":
        chosen = np.isin(self.split, splits)
        each = {name: values[chosen] for name, values in vars(self).items() if name != "classes"}
        return Used(**each, classes=self.classes)


@dataclass
class Reading:
    """What became of the folder."""

    files: int
    copies: int
    skipped: int
    dropped: list[str]  # folders without a usable image
    own_val: bool  # the user set the validation images apart


@dataclass
class SplitImages:
    used: Used
    reading: Reading
    listing: TextTable  # path, label, split, note


@dataclass
class Runs:
    """Each array has an element for each run."""

    regime: np.ndarray
    n_train: np.ndarray
    seed: np.ndarray
    steps: np.ndarray
    seconds: np.ndarray
    val: np.ndarray  # (run, image): whether it was right
    test: np.ndarray


@dataclass
class Repeat:
    runs: Runs


class MoreLabels(StrEnum):
    PAYING = "paying"
    LEVELLED = "levelled"
    UNCLEAR = "unclear"
    UNKNOWN = "unknown"


@dataclass
class Advice:
    regime: str
    n_train: int
    independent: int  # images or subfolders in validation
    validation: Interval
    leads: dict[str, Interval]  # over each other regime
    more_labels: MoreLabels
    gain: Interval | None  # from the last doubling of the labels
    gain_from: int | None


@dataclass
class Advised:
    runs: pd.DataFrame  # protocol, regime, n_train, seed, steps, accuracy, val_accuracy, seconds
    curves: pd.DataFrame  # regime, n_train, seconds, mean, low, high
    advice: Advice


@dataclass
class Answers:
    """For each test image."""

    predicted: np.ndarray
    confidence: np.ndarray


@dataclass
class Exported:
    card: Card
    weights: Weights
    answers: Answers


@dataclass
class Mistake:
    path: str
    label: str
    predicted: str
    confidence: float
    thumbnail: str  # a data address


@dataclass
class Outcome:
    classes: list[str]
    labels: Array
    predicted: Array
    accuracy: Interval
    recall: list[Interval]  # of each class
    mistakes: list[Mistake]


@dataclass
class Assessed:
    outcome: Outcome
    predictions: TextTable  # path, label, predicted, confidence
