"""Train the three-layer net from every start at every step size, and run its controls."""

from convbook.duck.controls import run_controls
from convbook.duck.grid import grid_of_runs
from convbook.duck.results import Drawn, Marked
from convbook.duck.settings import Marking


def main(drawn: Drawn, marking: Marking) -> Marked:
    runs, frames = grid_of_runs(drawn.scene, marking)
    controls, outputs = run_controls(drawn.scene, marking, runs, frames)
    return Marked(runs, controls, frames, outputs)
