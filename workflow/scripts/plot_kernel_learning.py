"""The figures of kernel learning."""

import pandas as pd

from convbook.basics import Arrays, Outputs, Record
from convbook.figures import kernel_learning


def main(scene: Arrays, runs: pd.DataFrame, replays: list[Record], goal: float) -> Outputs:
    return {
        "picture": kernel_learning.scene(scene),
        "kernel_snapshots": kernel_learning.snapshots(scene["picture"], runs, replays),
        "kernel_losses": kernel_learning.losses(replays, goal),
    }
