"""The figures of kernel learning."""

from matplotlib.figure import Figure

from convbook.duck import kernel_figures
from convbook.duck.results import Drawn, LearnedKernel


def main(drawn: Drawn, learned: LearnedKernel, loss_goal: float) -> dict[str, Figure]:
    opening = learned.replays[learned.opening]
    return {
        "picture": kernel_figures.picture(drawn.scene),
        "kernel_snapshots": kernel_figures.snapshots(drawn.scene.picture, opening),
        "kernel_losses": kernel_figures.losses(learned.replays, loss_goal),
    }
