"""The interactive look inside the CNN."""

from convbook.cnn import live
from convbook.cnn.results import CheckedFigure, SingleRun
from convbook.digits.results import Dataset
from convbook.reporting.markup import say, text
from convbook.reporting.page import Page
from convbook.reporting.players import embed


def inside_cnn(page: Page, name: str = "@fig-inside") -> None:
    """Without data, a figure keeps its still."""
    if obstacle := page.results[CheckedFigure].agreement.obstacle:
        say(f"{name} is a still here, because {text(obstacle)}.")
        return
    run = page.results[SingleRun]
    examples = page.results[Dataset].examples
    embed("inside", **live.figure_data(run, examples, live.offered(run, examples)))
