"""The three-layer net that marks the duck: start it, train it, and say how each run ended."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from convbook.duck import backprop
from convbook.duck.backprop import WIDTHS, Grid
from convbook.duck.results import BLOWN_UP, MIDWAY, Outcome, Scene, right_to_learn


class Run(NamedTuple):
    loss: np.ndarray  # at every step
    right: np.ndarray  # pixels
    activity: np.ndarray  # (step, hidden layer): the sum of its maps
    weights: np.ndarray  # at the end


class Pass(NamedTuple):
    """One forward and backward pass."""

    hidden: np.ndarray  # (layer, map, row, column)
    output: np.ndarray
    hidden_gradients: np.ndarray  # at the inputs of ReLU; shaped like `hidden`
    gradient: np.ndarray  # of each weight


class Ending(NamedTuple):
    """How a run went, with the numbers that the chapter quotes."""

    outcome: Outcome
    dead_layer: int | None
    dead_step: int | None
    steps_run: int
    first_loss: float
    first_right: int
    midway_loss: float | None
    midway_right: int | None
    last_loss: float
    last_right: int


def random_start(seed: int) -> np.ndarray:
    """Uniform within 1/√(inputs of a unit), as torch starts a convolution."""
    rng = np.random.default_rng(seed)
    draws = [
        rng.uniform(-1, 1, (9 * inputs + 1) * outputs) / np.sqrt(9 * inputs)
        for inputs, outputs in pairwise(WIDTHS)
    ]
    return np.concatenate(draws).astype(np.float32)


def as_in_torch(weights: np.ndarray) -> np.ndarray:
    """The same weights, with each filter's kernels together, as the browser's net takes them."""
    parts = list(backprop.layers(weights))
    parts[2] = parts[2].swapaxes(0, 1)
    return np.concatenate([part.ravel() for part in parts])


def _flat(scene: Scene, grid: Grid, precision: np.dtype) -> list[np.ndarray]:
    """The picture, the target, and ones wherever there is a pixel."""
    planes = (scene.picture, scene.mask, np.ones_like(scene.picture))
    return [grid.flatten(plane.astype(precision)) for plane in planes]


def train(scene: Scene, start: np.ndarray, step_size: float, steps: int, relu: bool = True) -> Run:
    grid = Grid.of(scene.picture)
    flat = _flat(scene, grid, start.dtype)
    course = backprop.Course(float(step_size), steps, BLOWN_UP)
    history, weights = backprop.train_net(start.copy(), *flat, grid, relu, course)
    loss, right, *activity = history.T
    return Run(loss, right.astype(int), np.transpose(activity), weights)


def inspect(scene: Scene, weights: np.ndarray, relu: bool = True) -> Pass:
    grid = Grid.of(scene.picture)
    picture, target, inside = _flat(scene, grid, weights.dtype)
    maps = np.zeros((sum(WIDTHS[1:]), len(picture)), weights.dtype)
    gradients = np.zeros_like(maps)
    backprop.forward(weights, picture, inside, grid, relu, maps)
    backprop.squared_error(maps[-1], target, inside, gradients[-1])
    gradient = backprop.backward(weights, picture, inside, grid, relu, maps, gradients)
    maps, gradients = (grid.unflatten(flat, len(scene.picture)) for flat in (maps, gradients))
    by_layer = (2, -1, *scene.picture.shape)
    return Pass(maps[:-1].reshape(by_layer), maps[-1], gradients[:-1].reshape(by_layer), gradient)


def describe(run: Run, mask: np.ndarray, steps: int, learned_share: float) -> Ending:
    last = len(run.loss) - 1
    deaths = []
    for layer, activity in enumerate(run.activity.T, 1):
        if activity[-1] == 0:
            last_alive = int(np.flatnonzero(activity).max(initial=-1))
            deaths.append((last_alive + 1, layer))
    if last < steps:
        outcome = Outcome.DIVERGED
    elif deaths:
        outcome = Outcome.DEAD
    elif run.right[-1] >= right_to_learn(mask, learned_share):
        outcome = Outcome.LEARNED
    else:
        outcome = Outcome.STALLED
    dead_step, dead_layer = min(deaths) if outcome == Outcome.DEAD else (None, None)
    return Ending(
        outcome=outcome,
        dead_layer=dead_layer,
        dead_step=dead_step,
        steps_run=last,
        first_loss=run.loss[0],
        first_right=run.right[0],
        midway_loss=run.loss[MIDWAY] if last >= MIDWAY else None,
        midway_right=run.right[MIDWAY] if last >= MIDWAY else None,
        last_loss=run.loss[-1],
        last_right=run.right[-1],
    )


def layer_sizes() -> list[int]:
    """The number of weights and biases that each layer really trains."""
    sizes = [part.size for part in backprop.layers(random_start(0))]
    return [kernels + biases for kernels, biases in zip(sizes[::2], sizes[1::2], strict=True)]
