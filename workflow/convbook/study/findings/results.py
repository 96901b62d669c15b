"""What a study's page is made of."""

from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from convbook.pipeline.files import Array
from convbook.tables import TextTable
from convbook.training.interval import Interval


@dataclass
class Lead:
    """By how much one regime is ahead of another, on the same images."""

    leader: str
    other: str
    n_train: int
    gap: Interval
    dropped: bool  # the other left the race at this size


@dataclass
class Advice:
    regime: str
    leads: list[Lead]
    power: Interval | None  # its errors fall as the training images to minus this power


@dataclass
class Advised:
    runs: pd.DataFrame  # protocol, regime, n_train, seed, steps, accuracy, val_accuracy, seconds
    curves: pd.DataFrame  # regime, n_train, seconds, mean, low, high
    advice: Advice


class MoreLabels(StrEnum):
    PAYING = "paying"
    LEVELLED = "levelled"
    UNPROVEN = "unproven"


@dataclass
class Forecast:
    verdict: MoreLabels
    twice: Interval  # the score with twice the labels
    four_times: Interval


@dataclass
class Band:
    """The answers within a range of confidence."""

    low: float
    high: float
    count: int
    confidence: float
    right: Interval


@dataclass
class Shown:
    path: str
    label: str
    predicted: str
    confidence: float
    thumbnail: str  # a data address


@dataclass
class Outcome:
    classes: list[str]
    labels: Array  # of the images that were scored
    predicted: Array
    groups: int  # among them
    accuracy: Interval
    recall: list[Interval]  # of each class
    bands: list[Band]
    forecast: Forecast | None
    doubted: int  # images whose label is not the model's answer
    suspects: list[Shown]


@dataclass
class Assessed:
    outcome: Outcome
    predictions: TextTable  # path, label, predicted, confidence
    suspects: TextTable  # path, label, suggested, confidence


@dataclass
class Applied:
    """What took running the exported model on files."""

    heat_maps: list[Shown]
    unlabelled: TextTable  # path, label, confidence
