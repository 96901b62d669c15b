"""What the digits' rules hand on."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Examples:
    images: np.ndarray  # (example, 1, row, column), from 0 to 1
    labels: np.ndarray  # places in `classes`
    classes: np.ndarray  # names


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
