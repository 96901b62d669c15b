"""The three-layer net from every start at every step size."""

import numpy as np
import pandas as pd

from convbook.basics import Arrays, Settings
from convbook.duck import controls, net

REPLAYS = 30  # the page has room for about this many runs
USUAL_REPLAYS = 4  # enough to compare the starts' hidden maps


def grid_of_runs(scene: Arrays, marking: Settings) -> tuple[pd.DataFrame, Arrays]:
    """Every run's row, and the frames of the first starts and of each outcome's first example."""
    rows, kept, seen = [], [], set()
    for step_size in marking["step_sizes"]:
        usual = step_size == marking["usual_step_size"]
        for start in range(marking["starts"]):
            run = net.train(scene, start, step_size, marking["steps"])
            row = net.describe(run, scene["mask"], marking["steps"], marking["learned_share"])
            row["hidden_gradient"] = controls.hidden_gradient(scene, run["weights"][-1])
            rows.append({"step_size": step_size, "start": start, **row, "usual": usual})
            kind = (step_size, row["outcome"])
            if kind not in seen or start < (
                USUAL_REPLAYS if usual else REPLAYS // len(marking["step_sizes"])
            ):
                frames = run["frames"]
                curves = np.c_[frames, run["loss"][frames], run["right"][frames]]
                kept.append(np.c_[np.full(len(frames), len(rows) - 1), curves, run["weights"]])
            seen.add(kind)
        print(f"step size {step_size:g} done")
    table = np.concatenate(kept).astype(np.float32)
    replays = dict(zip(("run", "step", "loss", "right"), table[:, :4].T, strict=True))
    return pd.DataFrame(rows), replays | {"weights": table[:, 4:]}
