"""What the CNN's rules hand on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import JsonValue

from convbook.pipeline.files import Array, Weights

VARIANTS = {
    "cnn": "CNN",
    "cnn_shuffled": "CNN, pixels shuffled",
    "strided": "CNN, stride for pooling",
    "dense": "dense net",
    "dense_shuffled": "dense, pixels shuffled",
}


@dataclass
class Layer:
    kind: str  # the name of its class
    options: dict[str, JsonValue]  # its arguments, but for those at their defaults
    shape: list[int]  # of its output
    parameters: int


@dataclass
class Outline:
    """The net that small_cnn defines. The numbers are places in `layers`."""

    layers: list[Layer]
    last_block: int  # where it begins
    head: int
    shown: list[int]  # the layers whose maps the figures show
    untouched: bool  # no start, hook or freezing of the user's own


@dataclass
class Inside:
    """One test image on its way through the net."""

    example: int  # its row among the predictions
    maps: list[Array]  # of each layer that is shown
    probabilities: Array


@dataclass
class SingleRun:
    curves: pd.DataFrame  # epoch, train_accuracy, test_accuracy, parameters
    predictions: pd.DataFrame  # image, label, predicted, confidence
    weights: Weights
    outline: Outline
    filters: np.ndarray  # of the first convolution, as (filter, row, column)
    scores: np.ndarray  # (test image, class)
    inside: Inside


@dataclass
class Agreement:
    """Whether the page's own forward pass computes the net as torch does."""

    obstacle: str  # what keeps it from that, if anything does
    images: int  # that were compared


@dataclass
class CheckedFigure:
    agreement: Agreement


@dataclass
class Filters:
    """The first convolution's, as (seed, filter, row, column)."""

    untrained: np.ndarray
    trained: np.ndarray


@dataclass
class VariantBlock:
    runs: pd.DataFrame  # variant, parameters, seed, steps, accuracy
    filters: Filters


@dataclass
class Variants:
    runs: pd.DataFrame
    summary: pd.DataFrame  # by variant
    gaps: pd.DataFrame  # by first and second
    edge_filters: pd.DataFrame  # by state: untrained, trained or gained
