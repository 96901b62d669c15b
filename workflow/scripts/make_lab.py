"""Write the lab's two notebooks, and run the solutions."""

import tempfile
from functools import partial
from pathlib import Path

import nbformat

from convbook.lab import source
from convbook.lab.prose import Prose
from convbook.lab.results import Notebooks
from convbook.pipeline import kernel, view
from convbook.pipeline.results import Results
from convbook.pipeline.schema import Chapters


def main(results: Results, settings: Chapters) -> Notebooks:
    prose = Prose(results, settings)
    exercises = source.notebook(source.blank, partial(prose.filled, solutions=False))
    solutions = source.notebook(source.solved, partial(prose.filled, solutions=True))
    # They run as a student's will: in a results folder, away from the store.
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        view.publish(Path(scratch), [made.record.recipe.entry for made in results.made], whole=True)
        kernel.execute(solutions, Path(scratch))
    return Notebooks(nbformat.writes(exercises), nbformat.writes(solutions))
