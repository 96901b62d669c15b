"""Train the three-layer net from every start at every step size, and run its controls."""

from itertools import combinations

import numpy as np
import pandas as pd

from convbook.basics import Arrays, Outputs, Settings
from convbook.duck import controls, net

REPLAYS = 30  # the page has room for about this many runs


def grid_of_runs(scene: Arrays, marking: Settings) -> tuple[pd.DataFrame, Arrays]:
    """Every run's row, and the frames of the first starts and of each outcome's first example."""
    rows, kept, seen = [], [], set()
    for step_size in marking["step_sizes"]:
        for start in range(marking["starts"]):
            run = net.train(scene, start, step_size, marking["steps"])
            row = net.describe(run, scene["mask"], marking["steps"], marking["learned_share"])
            row["hidden_gradient"] = controls.hidden_gradient(scene, run["weights"][-1])
            rows.append({"step_size": step_size, "start": start, **row})
            kind = (step_size, row["outcome"])
            if kind not in seen or start < REPLAYS // len(marking["step_sizes"]):
                frames = run["frames"]
                curves = np.c_[frames, run["loss"][frames], run["right"][frames]]
                kept.append(np.c_[np.full(len(frames), len(rows) - 1), curves, run["weights"]])
            seen.add(kind)
        print(f"step size {step_size:g} done")
    table = np.concatenate(kept).astype(np.float32)
    replays = dict(zip(("run", "step", "loss", "right"), table[:, :4].T, strict=True))
    return pd.DataFrame(rows), replays | {"weights": table[:, 4:]}


def main(scene: Arrays, marking: Settings) -> Outputs:
    runs, replays = grid_of_runs(scene, marking)
    runs["usual"] = runs["step_size"] == marking["usual_step_size"]
    ends = {
        int(run): weights for run, weights in zip(replays["run"], replays["weights"], strict=True)
    }
    seen = {run: net.inspect(scene, weights) for run, weights in ends.items()}
    usual = [run for run in ends if runs.usual[run]]
    learned = [seen[run]["maps"] for run in usual if runs.outcome[run] == "learned"]
    likeness = [controls.map_likeness(*pair) for pair in combinations(learned, 2)]
    linear = net.train(scene, 0, marking["usual_step_size"], marking["steps"], relu=False)
    outputs = {
        "best kernel": controls.best_kernel_output(scene),
        "no ReLU": net.inspect(scene, linear["weights"][-1], relu=False)["maps"][8],
        "with ReLU": seen[usual[0]]["maps"][8],
    }
    measured = {
        "parameters": net.layer_sizes(),
        "map_shape": seen[0]["maps"].shape[1:],
        "one_kernel_suffices": controls.one_kernel_suffices(scene),
        "map_likeness": max(likeness, default=None),
        "nets_compared": len(learned),
        **controls.linear_gaps(scene, linear["weights"][-1]),
        **controls.relu_gate(scene, net.random_start(0)),
    }
    maps = {**outputs, "hidden": seen[usual[0]]["maps"][:8]}
    return {"runs": runs, "replays": replays, "maps": maps, "controls": measured}
