"""What the transfer rules hand on."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from convbook.digits.results import Examples
from convbook.training.task import Task

PROTOCOLS = {"chapter": "the chapter's way", "epochs": "equal epochs", "steps": "equal steps"}


@dataclass
class TaskRows:
    """Places among the examples."""

    source: np.ndarray
    target_train: np.ndarray
    target_test: np.ndarray

    def target(self, examples: Examples) -> Task:
        return examples.task(self.target_train, self.target_test)

    def classes(self, examples: Examples) -> tuple[list[str], list[str]]:
        """The names of the source's, and of the target's."""
        source, target = (
            np.unique(examples.labels[rows]) for rows in (self.source, self.target_train)
        )
        return examples.classes[source].tolist(), examples.classes[target].tolist()


@dataclass
class Tasks:
    rows: TaskRows


@dataclass
class Checked:
    """That the data can give the sizes."""

    target_examples: int


@dataclass
class SingleRuns:
    runs: pd.DataFrame  # claim, regime, n_train, steps, parameters, accuracy


@dataclass
class SweepBlock:
    runs: pd.DataFrame  # protocol, regime, n_train, seed, steps, accuracy
    curve: pd.DataFrame  # the same with subsets for protocol, at many steps of one size


@dataclass
class FadingBlock:
    runs: pd.DataFrame  # shuffled, regime, n_train, seed, steps, accuracy


class Answer(StrEnum):
    """Whether the curves of frozen and scratch cross."""

    CROSSES = "crosses"
    OTHER_WAY = "crosses the other way"
    NONE = "no crossing"
    UNCLEAR = "too close to call"


@dataclass
class Sweeps:
    runs: pd.DataFrame
    unbalanced_runs: pd.DataFrame
    summary: pd.DataFrame  # by protocol, regime, n_train and steps
    gaps: pd.DataFrame  # by first, second, protocol and n_train
    crossings: pd.DataFrame  # a crossing.Crossing for each protocol
    curve: pd.DataFrame  # by subsets, regime, n_train and steps
    fading_runs: pd.DataFrame
    fading_summary: pd.DataFrame  # by regime, shuffled and n_train
    fading_gaps: pd.DataFrame  # by first, second, shuffled and n_train
