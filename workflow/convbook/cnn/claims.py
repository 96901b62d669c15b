"""Claims about the small CNN, judged over all seeds."""

from convbook.cnn.results import Variants
from convbook.reporting.verdicts import Finding, above, below, weakest
from convbook.reporting.words import points, with_interval
from convbook.tables import row
from convbook.training.interval import Interval

MARGIN = 0.01  # a smaller difference of accuracies does not matter


def geometry(variants: Variants) -> Finding:
    """The CNN's interval lies below zero, and the dense net's within one point of zero.
    Inconclusive if one spans its threshold."""
    dense = Interval.of(row(variants.gaps, first="dense_shuffled"))
    cnn = Interval.of(row(variants.gaps, first="cnn_shuffled"))
    verdict = weakest(below(cnn), above(dense, -MARGIN), below(dense, MARGIN))
    return Finding(f"shuffling: CNN {points(cnn)}, dense net {points(dense)}", verdict)


def stride(variants: Variants) -> Finding:
    """The interval shows that stride 2 loses less than one point. Inconclusive if it spans that."""
    gap = Interval.of(row(variants.gaps, first="strided"))
    return Finding(f"{points(gap)} against pooling", above(gap, -MARGIN))


def edge_filters(variants: Variants) -> Finding:
    """The intervals show more than two edge-like filters a net, and more than before training.
    Inconclusive if one spans its threshold."""
    before = Interval.of(row(variants.edge_filters, state="untrained"))
    after = Interval.of(row(variants.edge_filters, state="trained"))
    gained = Interval.of(row(variants.edge_filters, state="gained"))
    measured = (
        f"{with_interval(after)} edge-like filters a net; "
        f"{with_interval(gained)} more than the {before.mean:.1f} before training"
    )
    return Finding(measured, weakest(above(after, 2), above(gained)))
