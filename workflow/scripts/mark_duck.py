"""Train the three-layer net from every start at every step size, and run its controls."""

from itertools import combinations

from convbook.basics import Arrays, Outputs, Settings
from convbook.duck import controls, net
from convbook.duck.grid import grid_of_runs


def main(scene: Arrays, marking: Settings) -> Outputs:
    runs, replays = grid_of_runs(scene, marking)
    ends = dict(zip(map(int, replays["run"]), replays["weights"], strict=True))  # last frames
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
        **controls.linear_gaps(scene, linear["weights"][-1]),
        **controls.relu_gate(scene, net.random_start(0)),
    }
    maps = {**outputs, "hidden": seen[usual[0]]["maps"][:8]}
    return {"runs": runs, "replays": replays, "maps": maps, "controls": measured}
