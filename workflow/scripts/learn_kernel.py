"""Learn the edge kernel at each step size, and find the cutoff of some changed pictures."""

import pandas as pd

from convbook.duck import kernel
from convbook.duck.results import Drawn, LearnedKernel
from convbook.duck.settings import KernelLearning


def main(drawn: Drawn, kernel_learning: KernelLearning) -> LearnedKernel:
    picture = drawn.scene.picture
    step_sizes = kernel.step_sizes(picture, kernel_learning)
    runs = [kernel.experiment(picture, step_size, kernel_learning) for step_size in step_sizes]
    return LearnedKernel(
        runs=pd.DataFrame(row for row, _ in runs),
        cutoffs=kernel.cutoffs(picture, kernel.small_start(kernel_learning.seed)),
        replays=[replay for _, replay in runs],
    )
