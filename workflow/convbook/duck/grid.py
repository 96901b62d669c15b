"""The three-layer net from every start at every step size."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from convbook.duck import controls, net
from convbook.duck.results import Scene
from convbook.duck.settings import Marking

JUMP = 2  # a loss that is this many times another has taken another course


def grid_of_runs(
    scene: Scene, marking: Marking, threads: int
) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """Every run's row, and its last weights."""
    rows = []
    trained = []
    with ThreadPoolExecutor(threads) as pool:
        for step_size in marking.step_sizes:
            from_seed = partial(_one_run, scene, marking, step_size)
            for row, weights in pool.map(from_seed, range(marking.starts)):
                rows.append(row)
                trained.append(weights)
            print(f"step size {step_size:g} done")
    return pd.DataFrame(rows), trained


def _one_run(
    scene: Scene, marking: Marking, step_size: float, seed: int
) -> tuple[dict[str, object], np.ndarray]:
    start = net.random_start(seed)
    run = net.train(scene, start, step_size, marking.steps)
    ending = net.describe(run, scene.mask, marking.steps, marking.learned_share)
    row = {
        "step_size": step_size,
        "start": seed,
        **ending._asdict(),
        "hidden_gradient": controls.hidden_gradient(scene, run.weights),
        "usual": step_size == marking.usual_step_size,
        "fragile": is_fragile(run, scene, start, step_size, marking),
    }
    return row, run.weights


def is_fragile(
    run: net.Run, scene: Scene, start: np.ndarray, step_size: float, marking: Marking
) -> bool:
    """Whether a change in the last bit of the start sends the run on another course."""
    if (run.loss <= JUMP * np.minimum.accumulate(run.loss)).all():
        return False  # a run that never overshoots does not magnify small differences
    twin = net.train(scene, np.nextafter(start, np.float32(np.inf)), step_size, marking.steps)
    endings = (
        net.describe(one, scene.mask, marking.steps, marking.learned_share) for one in (run, twin)
    )
    if len({ending.outcome for ending in endings}) > 1:
        return True
    both = min(len(run.loss), len(twin.loss))
    losses = np.stack([run.loss[:both], twin.loss[:both]])
    return bool((losses.max(axis=0) > JUMP * losses.min(axis=0)).any())
