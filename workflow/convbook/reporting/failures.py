"""Say when runs learned nothing, which a mean over them would hide."""

import numpy as np
import pandas as pd

from convbook.reporting.words import listing
from convbook.training.statistics import DECIMALS


def learned_nothing(accuracies: pd.Series, names: pd.Series, test_labels: np.ndarray) -> str:
    """`names` says what each accuracy is of. Empty if all beat the best constant answer."""
    constant = np.bincount(test_labels).max() / len(test_labels)
    failed = names[(accuracies - constant).round(DECIMALS) <= 0]
    if failed.empty:
        return ""
    counts = failed.value_counts(sort=False).items()
    which = listing(f"{count:,} for *{name}*" for name, count in counts)
    return (
        f"**In {len(failed):,} of these {len(accuracies):,} scores, nothing was learned** "
        f"({which}): one answer for every image would get {constant:.1%}, and they get no more. "
        f"Such a run has diverged, died or had too few steps, and it counts in the means. Try "
        f"another `cnn.learning_rate` before you draw a lesson from them."
    )
