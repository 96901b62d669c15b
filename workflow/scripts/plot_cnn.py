"""The figures of the CNN."""

from matplotlib.figure import Figure

from convbook.cnn import figures
from convbook.cnn.results import SingleRun, Variants
from convbook.digits.results import Dataset


def main(dataset: Dataset, run: SingleRun, variants: Variants) -> dict[str, Figure]:
    accuracy = run.curves["test_accuracy"].iloc[-1]
    return {
        "learning_curves": figures.learning_curves(run.curves, run.weights["0.weight"][:, 0]),
        "confusion_matrix": figures.confusion_matrix(run.predictions),
        "mistakes": figures.mistakes(run.predictions, dataset.examples.images),
        "inside_cnn": figures.inside_cnn(run.inside),
        "variants": figures.variants(variants.runs, variants.summary, accuracy),
    }
