"""Write the lab's two notebooks, and run the solutions."""

import tempfile
from functools import partial
from pathlib import Path

import nbformat

from convbook.lab import prose, source
from convbook.lab.results import Notebooks
from convbook.pipeline import kernel, publishing
from convbook.pipeline.results import Results
from convbook.pipeline.schema import Chapters
from convbook.reporting.context import Context, Handover
from convbook.reporting.page import Page


def main(results: Results, settings: Chapters) -> Notebooks:
    page = Page(Handover.of(Context(settings=settings.model_dump(mode="json")), results))
    exercises = source.notebook(source.blank, partial(prose.filled, page=page, solutions=False))
    solutions = source.notebook(source.solved, partial(prose.filled, page=page, solutions=True))
    # They run as a student's will: in a results folder, away from the store.
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        entries = [made.record.recipe.entry for made in results.made]
        publishing.publish(Path(scratch), entries, whole=True)
        kernel.execute(solutions, Path(scratch))
    return Notebooks(nbformat.writes(exercises), nbformat.writes(solutions))
