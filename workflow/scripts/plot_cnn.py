"""The figures of the digits CNN."""

from convbook.basics import Outputs
from convbook.figures import cnn
from convbook.pipeline.files import Results


def main(results: Results) -> Outputs:
    curves, predictions = results["cnn_curves"], results["cnn_predictions"]
    single_run = curves["test_accuracy"].iloc[-1]
    return {
        "learning_curves": cnn.learning_curves(curves, results["cnn"]["0.weight"][:, 0]),
        "confusion_matrix": cnn.confusion_matrix(predictions),
        "mistakes": cnn.mistakes(predictions, results["digits"]["images"]),
        "inside_cnn": cnn.inside_cnn(results["cnn_layers"]),
        "variants": cnn.variants(results["variant_runs"], results["variant_summary"], single_run),
    }
