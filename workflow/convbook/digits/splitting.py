"""The chapter's way to split examples."""

import numpy as np
from sklearn.model_selection import train_test_split

from convbook.digits.results import Rows


def stratified(rows: np.ndarray, labels: np.ndarray, test_share: float, seed: int) -> Rows:
    parts = train_test_split(rows, test_size=test_share, stratify=labels[rows], random_state=seed)
    return Rows(*parts)
