"""Learn the edge kernel at each step size, and find the cutoff of some changed pictures."""

import numpy as np
import pandas as pd

from convbook.basics import Arrays, Outputs, Settings
from convbook.duck import kernel, theory


def main(scene: Arrays, learning: Settings) -> Outputs:
    picture, start = scene["picture"], kernel.small_start(learning["seed"])
    bracket = [float(f"{s * theory.cutoff(picture):.4g}") for s in learning["cutoff_shares"]]
    step_sizes = sorted({*learning["step_sizes"], *bracket})
    rows, replays = zip(*(kernel.experiment(picture, s, learning) for s in step_sizes), strict=True)
    changes = {
        "as it is": picture,
        "twice the size": np.kron(picture, np.ones((2, 2))),
        "twice as bright": picture * 2,
        "half as bright": picture / 2,
    }
    cutoffs = [
        {
            "picture": name,
            "outputs": changed[2:, 2:].size,
            "predicted": theory.cutoff(changed),
            "observed": kernel.observed_cutoff(changed, start),
        }
        for name, changed in changes.items()
    ]
    return {"runs": pd.DataFrame(rows), "cutoffs": pd.DataFrame(cutoffs), "replays": replays}
