"""What the duck's rules hand on."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from convbook.pipeline.files import Array

THRESHOLD = 0.5  # a pixel counts as marked above this output
MIDWAY = 500  # the chapter reports on this step
BLOWN_UP = 1e12  # a run stops at this loss, well before the numbers overflow


def right_to_learn(mask: np.ndarray, learned_share: float) -> int:
    """The pixels to get right, to have mended that share of a constant answer's errors."""
    constant_errors = min(mask.sum(), (~mask).sum())
    return mask.size - math.floor((1 - learned_share) * constant_errors)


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
    """Some of one run's steps, for the static figures."""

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

    open_units: int  # of those that were nudged
    shut_units: int
    gradient_through_shut: float
    gate_error: (
        float  # from the change that a nudge makes in the loss, as a share of the largest slope
    )


@dataclass
class Capacity:
    parameters: list[int]  # of each layer
    map_shape: tuple[int, ...]  # of the smallest map
    right_to_learn: int  # pixels; the one standard for the net and for a single kernel
    one_kernel_suffices: bool  # for every pixel
    map_likeness: float | None  # of the two most alike nets that learned at one step size


@dataclass
class Controls(Gate, Linearity, Capacity):
    """All of the above, in one file."""


@dataclass
class Outputs:
    best_kernel: np.ndarray
    without_relu: np.ndarray
    with_relu: np.ndarray  # of the first start at the usual step size
    hidden: np.ndarray  # that net's eight hidden maps


@dataclass
class Marked:
    runs: pd.DataFrame  # step_size, start, a net.Ending, hidden_gradient, usual and fragile
    controls: Controls
    starts: np.ndarray  # (start, weight), in the order of torch
    outputs: Outputs
