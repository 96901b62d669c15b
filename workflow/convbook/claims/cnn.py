"""Claims about the small CNN, judged over all seeds."""

from convbook.claims.verdicts import Finding, above, below, weakest
from convbook.pipeline.files import Results
from convbook.tables import points, row

MARGIN = 0.01  # a smaller difference of accuracies does not matter


def geometry(results: Results) -> Finding:
    """The CNN's interval lies below zero, and the dense net's within one point of zero."""
    dense = row(results["variant_gaps"], first="dense_shuffled")
    cnn = row(results["variant_gaps"], first="cnn_shuffled")
    verdict = weakest(below(cnn), above(dense, -MARGIN), below(dense, MARGIN))
    return Finding(f"shuffling: CNN {points(cnn)}, dense net {points(dense)}", verdict)


def stride(results: Results) -> Finding:
    """The interval shows that stride 2 loses less than one point."""
    gap = row(results["variant_gaps"], first="strided")
    return Finding(f"{points(gap)} against pooling", above(gap, -MARGIN))


def edge_filters(results: Results) -> Finding:
    """The intervals show more than two edge-like filters, and more than before training."""
    states = ("untrained", "trained", "gained")
    before, after, gained = (row(results["edge_filters"], state=state) for state in states)
    measured = f"{after['mean']:.1f} edge-like filters a net, from {before['mean']:.1f} untrained"
    return Finding(measured, weakest(above(after, 2), above(gained)))
