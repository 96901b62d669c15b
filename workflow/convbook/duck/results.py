"""What the duck's rules hand on."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from convbook.pipeline.files import Array

THRESHOLD = 0.5  # a pixel counts as marked above this output
MIDWAY = 500  # the chapter reports on this step


@dataclass
class Scene:
    picture: np.ndarray  # grey, from 0 to 1
    mask: np.ndarray  # true where the net should answer 1; nowhere, if a user gave none
    parts: np.ndarray | None = None  # of a drawing: sky, water, body, beak or eye


@dataclass
class Drawn:
    scene: Scene


@dataclass
class KernelReplay:
    """Some of one run's steps."""

    step_size: float
    steps: Array
    loss: Array
    predicted: Array  # the loss by theory
    weights: Array  # (frame, 9)
    gradients: Array


@dataclass
class LearnedKernel:
    runs: pd.DataFrame  # a kernel.KernelRun for each step size
    cutoffs: pd.DataFrame  # picture, outputs, predicted, observed
    replays: list[KernelReplay]

    @property
    def opening(self) -> int:
        """The run that the text follows: the largest step size safely under the cutoff."""
        safe = self.runs[self.runs["step_size"] < 0.9 * self.runs["cutoff"]]
        return int(safe.index[-1]) if len(safe) else 0


class Outcome(StrEnum):
    LEARNED = "learned"
    STALLED = "stalled"
    DEAD = "dead"
    DIVERGED = "diverged"


@dataclass
class Linearity:
    """How far the net without ReLU is from its one kernel, as a share of the output's size."""

    receptive_field: int
    inner_gap: float
    border_gap: float


@dataclass
class Gate:
    """What reaches the inputs of layer 2's ReLU."""

    open_units: int
    shut_units: int
    gradient_through_shut: float
    gate_error: float  # from a finite nudge, as a share of the largest slope


@dataclass
class Capacity:
    parameters: list[int]  # of each layer
    map_shape: tuple[int, ...]
    one_kernel_suffices: bool
    map_likeness: float | None  # of the two most alike among the recorded nets that learned


@dataclass
class Controls(Gate, Linearity, Capacity):
    """All of the above, in one file."""


@dataclass
class Frames:
    """The recorded runs, end to end. Each array has an element for each frame."""

    run: np.ndarray  # its row in the table of runs
    step: np.ndarray
    loss: np.ndarray
    right: np.ndarray
    weights: np.ndarray

    def of(self, run: int) -> "Frames":
        return Frames(*(values[self.run == run] for values in vars(self).values()))


@dataclass
class Outputs:
    best_kernel: np.ndarray
    without_relu: np.ndarray
    with_relu: np.ndarray  # of the first start at the usual step size
    hidden: np.ndarray  # that net's eight hidden maps


@dataclass
class Marked:
    runs: pd.DataFrame  # step_size, start, a net.Ending, hidden_gradient and usual
    controls: Controls
    frames: Frames
    outputs: Outputs
