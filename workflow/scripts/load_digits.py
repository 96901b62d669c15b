"""scikit-learn's digits."""

import numpy as np
from sklearn.datasets import load_digits

from convbook.digits.results import Dataset, Examples


def main() -> Dataset:
    digits = load_digits()
    images = (digits.images[:, None] / 16).astype(np.float32)
    return Dataset(Examples(images, digits.target, digits.target_names.astype(str)))
