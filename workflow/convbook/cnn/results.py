"""What the CNN's rules hand on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from convbook.pipeline.files import Weights

VARIANTS = {
    "cnn": "CNN",
    "cnn_shuffled": "CNN, pixels shuffled",
    "strided": "CNN, stride 2",
    "dense": "dense net",
    "dense_shuffled": "dense, pixels shuffled",
}


@dataclass
class Inside:
    """One image on its way through the net."""

    image: np.ndarray
    first: np.ndarray
    second: np.ndarray
    probabilities: np.ndarray


@dataclass
class SingleRun:
    curves: pd.DataFrame  # epoch, train_accuracy, test_accuracy, parameters
    predictions: pd.DataFrame  # image, label, predicted, confidence
    weights: Weights
    inside: Inside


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
