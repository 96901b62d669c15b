"""The recorded runs that the duck's interactive figures replay."""

import numpy as np

from convbook.duck.marks import MARKS
from convbook.duck.results import Drawn, LearnedKernel, Marked
from convbook.kernels.convolution import SOBEL
from convbook.reporting.page import Page
from convbook.reporting.players import as_map, embed

STARTS_SHOWN = 128  # more would make each cell of the grid too narrow to pick


def kernel_learning(page: Page) -> None:
    learned = page.results[LearnedKernel]
    embed(
        "kernel",
        picture=as_map(page.results[Drawn].scene.picture),
        goal=SOBEL,
        runs=[vars(replay) for replay in learned.replays],
        cutoff=learned.runs["cutoff"][0],
        opening=learned.opening,
    )


def marking(page: Page) -> None:
    scene = page.results[Drawn].scene
    marked = page.results[Marked]
    columns = ["step_size", "start", "outcome", "dead_layer", "dead_step", "steps_run", "usual"]
    runs = marked.runs[columns].fillna(0).to_dict("records")
    for number in np.unique(marked.frames.run):
        runs[number]["frames"] = vars(marked.frames.of(number))
    runs = [run for run in runs if run["start"] < STARTS_SHOWN or "frames" in run]
    marks = {outcome: mark._asdict() for outcome, mark in MARKS.items()}
    embed("marking", picture=as_map(scene.picture), mask=scene.mask, runs=runs, marks=marks)
