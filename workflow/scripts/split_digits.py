"""scikit-learn's digits, and the rows of each split."""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from convbook.basics import Outputs, Settings


def main(splits: Settings) -> Outputs:
    digits = load_digits()
    labels, rows = digits.target, np.arange(len(digits.target))

    def split(rows: np.ndarray, share: float) -> list[np.ndarray]:
        seed = splits["split_seed"]
        return train_test_split(rows, test_size=share, stratify=labels[rows], random_state=seed)

    arrays = {"images": (digits.images[:, None] / 16).astype(np.float32), "labels": labels}
    arrays["train"], arrays["test"] = split(rows, splits["test_share"])
    arrays["source"] = rows[labels < 5]
    arrays["target_train"], arrays["target_test"] = split(rows[labels >= 5], 0.5)
    return {"digits": arrays}
