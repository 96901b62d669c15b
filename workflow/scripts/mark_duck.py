"""Train the three-layer net from every start at every step size, and run its controls."""

import numpy as np

from convbook.duck import net
from convbook.duck.controls import run_controls
from convbook.duck.grid import grid_of_runs
from convbook.duck.results import Drawn, Marked
from convbook.duck.settings import Marking


def main(drawn: Drawn, marking: Marking, threads: int) -> Marked:
    runs, trained = grid_of_runs(drawn.scene, marking, threads)
    controls, outputs = run_controls(drawn.scene, marking, runs, trained)
    starts = [net.as_in_torch(net.random_start(seed)) for seed in range(marking.starts)]
    return Marked(runs, controls, np.array(starts), outputs)
