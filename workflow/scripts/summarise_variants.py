"""Means, paired differences and edge-like filters over all seeds of the CNN."""

import numpy as np
import pandas as pd

from convbook.cnn.results import VariantBlock, Variants
from convbook.kernels.convolution import EDGE_LIKE, edge_likeness
from convbook.training.statistics import accuracies, differences, first_seeds, summarise

PAIRS = [("cnn_shuffled", "cnn"), ("dense_shuffled", "dense"), ("strided", "cnn")]


def main(blocks: list[VariantBlock], seeds: int, confidence: float) -> Variants:
    def edge_like(filters: list[np.ndarray]) -> np.ndarray:
        return (edge_likeness(np.concatenate(filters)[:seeds]) >= EDGE_LIKE).sum(axis=1)

    runs = first_seeds((block.runs for block in blocks), seeds)
    before = edge_like([block.filters.untrained for block in blocks])
    after = edge_like([block.filters.trained for block in blocks])
    counts = pd.DataFrame({"untrained": before, "trained": after, "gained": after - before})
    edge_filters = summarise(counts.melt(var_name="state"), ["state"], confidence, "value")
    return Variants(
        runs=runs,
        summary=accuracies(runs, ["variant", "parameters"], confidence),
        gaps=summarise(differences(runs, [], "variant", PAIRS), ["first", "second"], confidence),
        edge_filters=edge_filters if blocks[0].filters.trained.size else edge_filters.head(0),
    )
