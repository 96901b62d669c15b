"""The figures of a study."""

from matplotlib.figure import Figure

from convbook.study.findings import figures
from convbook.study.findings.results import Advised, Assessed


def main(advised: Advised, assessed: Assessed) -> dict[str, Figure]:
    return {
        "study_curves": figures.curves(
            advised.curves, advised.advice, len(assessed.outcome.classes)
        ),
        "study_confusion": figures.confusion_matrix(assessed.outcome),
    }
