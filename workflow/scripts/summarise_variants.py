"""Means, paired differences and edge-like filters over all seeds of the CNN."""

import numpy as np
import pandas as pd

from convbook.basics import Arrays, Outputs, Settings
from convbook.convolution import EDGE_LIKE, edge_likeness
from convbook.training.statistics import differences, first_seeds, summarise

PAIRS = [("cnn_shuffled", "cnn"), ("dense_shuffled", "dense"), ("strided", "cnn")]


def main(
    blocks: list[pd.DataFrame], filters: list[Arrays], seeds: int, statistics: Settings
) -> Outputs:
    runs, level = first_seeds(blocks, seeds), statistics["confidence"]
    counts = pd.DataFrame({"seed": range(seeds)})
    for state in ("untrained", "trained"):
        likeness = edge_likeness(np.concatenate([block[state] for block in filters])[:seeds])
        counts[state] = (likeness >= EDGE_LIKE).sum(axis=1)
    counts["gained"] = counts["trained"] - counts["untrained"]
    gaps = differences(runs, [], "variant", PAIRS)
    return {
        "runs": runs,
        "summary": summarise(runs, ["variant", "parameters"], level),
        "gaps": summarise(gaps, ["first", "second"], level),
        "edge_filters": summarise(counts.melt("seed", var_name="state"), ["state"], level, "value"),
    }
