"""See whether the page's JavaScript computes the trained net as torch does."""

from convbook.cnn.live import agreement
from convbook.cnn.results import CheckedFigure, SingleRun
from convbook.digits.results import Dataset


def main(dataset: Dataset, run: SingleRun, quarto: str) -> CheckedFigure:
    return CheckedFigure(agreement(run, dataset.examples, quarto))
