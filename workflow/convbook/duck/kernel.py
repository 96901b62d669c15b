"""Learn the edge kernel by gradient descent, and set each run beside its prediction."""

import numpy as np

from convbook.basics import Arrays, Record, Settings
from convbook.convolution import SOBEL, correlate
from convbook.duck import backprop, theory

FRAMES = 160


def small_start(seed: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(0, 0.1, 9)


def descend(picture: np.ndarray, start: np.ndarray, step_size: float, steps: int) -> Arrays:
    grid = backprop.Grid.of(picture)
    target = np.pad(correlate(picture, SOBEL), 1)
    counted = np.pad(np.ones_like(picture[1:-1, 1:-1]), 1)  # no padding: the rim has no output
    flat = map(grid.flatten, (picture, target, counted))
    loss, weights, gradients = backprop.train_kernel(start.copy(), *flat, grid, step_size, steps)
    return {"loss": loss, "weights": weights, "gradients": gradients}


def diverged(run: Arrays) -> bool:
    return not run["loss"][-1] <= run["loss"][0]


def observed_cutoff(picture: np.ndarray, start: np.ndarray, steps: int = 4000) -> float:
    """Find the cutoff by trial alone, halving an interval on a log scale."""
    low, high = 1e-6, 1e9
    while high > low * 1.0002:
        middle = (low * high) ** 0.5
        too_large = diverged(descend(picture, start, middle, steps))
        low, high = (low, middle) if too_large else (middle, high)
    return low


def first_step(reached: np.ndarray) -> int | None:
    return int(reached.argmax()) if reached.any() else None


def experiment(picture: np.ndarray, step_size: float, settings: Settings) -> tuple[Record, Record]:
    """One run: its row of the table, and its frames for the figures."""
    start = small_start(settings["seed"])
    run = descend(picture, start, step_size, settings["steps"])
    loss, last = run["loss"], len(run["loss"]) - 1
    error = np.abs(run["weights"] - SOBEL.ravel()).max(axis=1)
    slope = np.linalg.norm(run["gradients"], axis=1)
    predicted_loss, predicted_error = theory.predict(picture, start, step_size, last)
    row = {
        "step_size": step_size,
        "steps_to_loss": first_step(loss < settings["loss_goal"]),
        "steps_to_weights": first_step(error < settings["weight_goal"]),
        "diverged": diverged(run),
        "cutoff": theory.cutoff(picture),
        "predicted_steps_to_loss": first_step(predicted_loss < settings["loss_goal"]),
        "predicted_steps_to_weights": first_step(predicted_error < settings["weight_goal"]),
        "steps_to_billions": first_step(loss > 1e9),
        "steps_run": last,
        "cut_short": not diverged(run) and predicted_error[-1] > 1e-4,
        "first_loss": loss[0],
        "last_loss": loss[-1],
        "last_weight_error": error[-1],
        "first_gradient": slope[0],
        "last_gradient": slope[-1],
        "gradient_rises": int((np.diff(slope) > 1e-12).sum()),
    }
    # Past this loss there is nothing more to see.
    end = first_step(loss < settings["loss_goal"] * 1e-4) or last
    frames = np.unique(np.geomspace(1, end + 1, FRAMES).round().astype(int) - 1)
    replay = {name: values[frames] for name, values in run.items()}
    replay |= {"step_size": step_size, "steps": frames, "predicted": predicted_loss[frames]}
    return row, replay
