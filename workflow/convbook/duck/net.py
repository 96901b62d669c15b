"""The three-layer net that marks the duck: start it, train it, and say how each run ended."""

from itertools import pairwise

import numpy as np

from convbook.basics import Arrays, Record
from convbook.duck import backprop
from convbook.duck.backprop import WIDTHS, Grid

MIDWAY = 500  # the chapter reports on this step


def random_start(seed: int) -> np.ndarray:
    """Uniform within 1/√(inputs of a unit), as torch starts a convolution."""
    rng = np.random.default_rng(seed)
    sizes = pairwise(WIDTHS)
    draws = [rng.uniform(-1, 1, (9 * i + 1) * o) / np.sqrt(9 * i) for i, o in sizes]
    return np.concatenate(draws).astype(np.float32)


def frame_steps(steps: int) -> np.ndarray:
    """The steps at which weights are kept: every early one, then ever fewer."""
    spaced = np.geomspace(1, steps, 48).round().astype(int)
    return np.unique([0, *spaced, min(MIDWAY, steps)])


def train(scene: Arrays, seed: int, step_size: float, steps: int, relu: bool = True) -> Arrays:
    picture, mask = scene["picture"].astype(np.float32), scene["mask"].astype(np.float32)
    grid, frames = Grid.of(picture), frame_steps(steps)
    flat = map(grid.flatten, (picture, mask, np.ones_like(picture)))
    history, weights = backprop.train_net(random_start(seed), *flat, grid, relu, step_size, frames)
    return {
        "loss": history[:, 0],
        "right": history[:, 1].astype(int),
        "activity": history[:, 2:],
        "frames": frames[: len(weights)],
        "weights": weights,
    }


def inspect(scene: Arrays, weights: np.ndarray, relu: bool = True) -> Arrays:
    """One forward and backward pass: the nine maps, their gradients, and the weights' gradient."""
    picture = scene["picture"].astype(weights.dtype)
    grid, rows = Grid.of(picture), len(picture)
    flat, target, inside = (
        grid.flatten(plane.astype(weights.dtype))
        for plane in (picture, scene["mask"], np.ones_like(picture))
    )
    maps, g = np.zeros((2, 9, len(flat)), weights.dtype)
    backprop.forward(weights, flat, inside, grid, relu, maps)
    backprop.squared_error(maps[8], target, inside, g[8])
    gradient = backprop.backward(weights, flat, inside, grid, relu, maps, g)
    return {"maps": grid.unflatten(maps, rows), "g": grid.unflatten(g, rows), "gradient": gradient}


def describe(run: Arrays, mask: np.ndarray, steps: int, learned_share: float) -> Record:
    """Class a run by inspection, and pick out the numbers that the chapter quotes."""
    loss, right, last = run["loss"], run["right"], len(run["loss"]) - 1
    silent = run["activity"] == 0  # (step, hidden layer)
    deaths = [
        (int(np.flatnonzero(~layer).max(initial=-1)) + 1, number)
        for number, layer in enumerate(silent.T, 1)
        if layer[-1]
    ]
    constant_errors = min(mask.sum(), (~mask).sum())
    if last < steps:
        outcome = "diverged"
    elif deaths:
        outcome = "dead"
    elif mask.size - right[-1] <= (1 - learned_share) * constant_errors:
        outcome = "learned"
    else:
        outcome = "stalled"
    dead_step, dead_layer = min(deaths) if outcome == "dead" else (None, None)
    return {
        "outcome": outcome,
        "dead_layer": dead_layer,
        "dead_step": dead_step,
        "steps_run": last,
        "first_loss": loss[0],
        "first_right": right[0],
        "midway_loss": loss[MIDWAY] if last >= MIDWAY else None,
        "midway_right": right[MIDWAY] if last >= MIDWAY else None,
        "last_loss": loss[-1],
        "last_right": right[-1],
    }


def layer_sizes() -> list[int]:
    """The number of weights and biases that each layer really trains."""
    sizes = [part.size for part in backprop.layers(random_start(0))]
    return [kernels + biases for kernels, biases in zip(sizes[::2], sizes[1::2], strict=True)]
