"""The figures of the CNN."""

from matplotlib.figure import Figure

from convbook.cnn import figures
from convbook.cnn.results import SingleRun, Variants
from convbook.digits.results import Dataset


def main(dataset: Dataset, run: SingleRun, variants: Variants) -> dict[str, Figure]:
    examples = dataset.examples
    accuracy = run.curves["test_accuracy"].iloc[-1]
    return {
        "learning_curves": figures.learning_curves(run.curves, run.filters),
        "confusion_matrix": figures.confusion_matrix(run.predictions, examples.classes.tolist()),
        "mistakes": figures.mistakes(run.predictions, examples),
        "inside_cnn": figures.inside_cnn(run, examples),
        "variants": figures.variants(variants.runs, variants.summary, accuracy),
    }
