"""Learn the edge kernel by gradient descent, and set each run beside its prediction."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from convbook.duck import backprop, theory
from convbook.duck.results import BLOWN_UP, KernelReplay
from convbook.duck.settings import KernelLearning
from convbook.kernels.convolution import SOBEL, correlate

FRAMES = 160  # of a run that the static figures are drawn from, at most
SETTLED = 1e-4  # a weight this near its goal, or a loss this share of its goal, shows no more


class Descent(NamedTuple):
    """Before each step, and after the last."""

    loss: np.ndarray
    weights: np.ndarray
    gradients: np.ndarray

    @property
    def diverged(self) -> bool:
        return not self.loss[-1] <= self.loss[0]


class KernelRun(NamedTuple):
    """A row of kernel_runs.csv. A count of steps is None where its goal was not met."""

    step_size: float
    steps_to_loss: int | None
    steps_to_weights: int | None
    diverged: bool
    cutoff: float
    predicted_steps_to_loss: int | None
    predicted_steps_to_weights: int | None
    steps_to_billions: int | None
    steps_run: int
    cut_short: bool  # it was still descending at the end
    first_loss: float
    last_loss: float
    last_weight_error: float
    first_gradient: float
    last_gradient: float
    gradient_rises: int


def small_start(seed: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(0, 0.1, 9)


def descend(picture: np.ndarray, start: np.ndarray, step_size: float, steps: int) -> Descent:
    grid = backprop.Grid.of(picture)
    target = np.pad(correlate(picture, SOBEL), 1)
    counted = np.pad(np.ones_like(picture[1:-1, 1:-1]), 1)  # no padding: the rim has no output
    flat = map(grid.flatten, (picture, target, counted))
    course = backprop.Course(float(step_size), steps, BLOWN_UP)
    return Descent(*backprop.train_kernel(start.copy(), *flat, grid, course))


def observed_cutoff(picture: np.ndarray, start: np.ndarray, steps: int = 4000) -> float:
    """Find the cutoff by trial alone, halving an interval on a log scale."""
    low, high = 1e-6, 1e9
    while high > low * 1.0002:  # finer than the three digits that are shown
        middle = (low * high) ** 0.5
        if descend(picture, start, middle, steps).diverged:
            high = middle
        else:
            low = middle
    return low


def cutoffs(picture: np.ndarray, start: np.ndarray) -> pd.DataFrame:
    """The cutoff by theory and by trial, for the picture and for some changes to it."""
    changes = {
        "as it is": picture,
        "twice the size": np.kron(picture, np.ones((2, 2))),
        "twice as bright": picture * 2,
        "half as bright": picture / 2,
    }
    rows = [
        (name, changed[2:, 2:].size, theory.cutoff(changed), observed_cutoff(changed, start))
        for name, changed in changes.items()
    ]
    return pd.DataFrame(rows, columns=["picture", "outputs", "predicted", "observed"])


def step_sizes(picture: np.ndarray, settings: KernelLearning) -> list[float]:
    cutoff = theory.cutoff(picture)
    around_cutoff = [float(f"{share * cutoff:.4g}") for share in settings.cutoff_shares]
    return sorted({*settings.step_sizes, *around_cutoff})


def _first_step(reached: np.ndarray) -> int | None:
    return int(reached.argmax()) if reached.any() else None


def experiment(
    picture: np.ndarray, step_size: float, settings: KernelLearning
) -> tuple[KernelRun, KernelReplay]:
    start = small_start(settings.seed)
    run = descend(picture, start, step_size, settings.steps)
    last = len(run.loss) - 1
    error = np.abs(run.weights - SOBEL.ravel()).max(axis=1)
    slope = np.linalg.norm(run.gradients, axis=1)
    predicted_loss, predicted_error = theory.predict(picture, start, step_size, last)
    row = KernelRun(
        step_size=step_size,
        steps_to_loss=_first_step(run.loss < settings.loss_goal),
        steps_to_weights=_first_step(error < settings.weight_goal),
        diverged=run.diverged,
        cutoff=theory.cutoff(picture),
        predicted_steps_to_loss=_first_step(predicted_loss < settings.loss_goal),
        predicted_steps_to_weights=_first_step(predicted_error < settings.weight_goal),
        steps_to_billions=_first_step(run.loss > 1e9),
        steps_run=last,
        cut_short=not run.diverged and predicted_error[-1] > SETTLED,
        first_loss=run.loss[0],
        last_loss=run.loss[-1],
        last_weight_error=error[-1],
        first_gradient=slope[0],
        last_gradient=slope[-1],
        gradient_rises=int((np.diff(slope) > 1e-12).sum()),  # by more than rounding
    )
    end = _first_step(run.loss < settings.loss_goal * SETTLED) or last
    frames = np.unique(np.geomspace(1, end + 1, FRAMES).round().astype(int) - 1)
    replay = KernelReplay(
        step_size=step_size,
        steps=frames,
        loss=run.loss[frames],
        predicted=predicted_loss[frames],
        weights=run.weights[frames],
        gradients=run.gradients[frames],
    )
    return row, replay
