"""The three-layer net from every start at every step size."""

import numpy as np
import pandas as pd

from convbook.duck import controls, net
from convbook.duck.results import Frames, Scene
from convbook.duck.settings import Marking

REPLAYS = 30  # the page has room for about this many runs
USUAL_REPLAYS = 4  # enough to compare the starts' hidden maps


def grid_of_runs(scene: Scene, marking: Marking) -> tuple[pd.DataFrame, Frames]:
    """Every run's row, and the frames of the first starts and of each outcome's first example."""
    rows: list[dict[str, object]] = []
    recorded = []
    for step_size in marking.step_sizes:
        usual = step_size == marking.usual_step_size
        first_starts = USUAL_REPLAYS if usual else REPLAYS // len(marking.step_sizes)
        outcomes_seen = set()
        for start in range(marking.starts):
            run = net.train(scene, start, step_size, marking.steps)
            ending = net.describe(run, scene.mask, marking.steps, marking.learned_share)
            if start < first_starts or ending.outcome not in outcomes_seen:
                recorded.append(_frames(len(rows), run))
            outcomes_seen.add(ending.outcome)
            hidden_gradient = controls.hidden_gradient(scene, run.weights[-1])
            row = {"step_size": step_size, "start": start, **ending._asdict()}
            rows.append(row | {"hidden_gradient": hidden_gradient, "usual": usual})
        print(f"step size {step_size:g} done")
    columns = zip(*(vars(frames).values() for frames in recorded), strict=True)
    return pd.DataFrame(rows), Frames(*map(np.concatenate, columns))


def _frames(number: int, run: net.Run) -> Frames:
    numbers = np.full(len(run.frames), number)
    return Frames(numbers, run.frames, run.loss[run.frames], run.right[run.frames], run.weights)
