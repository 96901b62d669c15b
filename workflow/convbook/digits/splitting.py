"""The chapter's way to split examples."""

import numpy as np
from sklearn.model_selection import train_test_split

from convbook.digits.results import Examples, Rows
from convbook.errors import UserError


def stratified(examples: Examples, rows: np.ndarray, test_share: float, seed: int) -> Rows:
    labels = examples.labels[rows]
    classes = len(set(labels))
    if min(test_share, 1 - test_share) * len(rows) < classes:
        raise UserError(
            f"setting digits.test_share: {test_share:g} of {len(rows):,} examples leaves one side "
            f"with fewer than the {classes} classes; choose a share nearer to a half"
        )
    return Rows(*train_test_split(rows, test_size=test_share, stratify=labels, random_state=seed))
