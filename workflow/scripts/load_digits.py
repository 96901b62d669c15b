"""scikit-learn's digits."""

import numpy as np
from sklearn.datasets import load_digits

from convbook.digits.choosing import checked, in_order_of_choice
from convbook.digits.results import Dataset, Examples

DARKEST = 16  # each pixel counts the ink in a block of 4×4


def main(examples: int) -> Dataset:
    digits = load_digits()
    rows = np.sort(in_order_of_choice(digits.target)[:examples])
    images = (digits.images[rows, None] / DARKEST).astype(np.float32)
    classes = digits.target_names.astype(str)
    return Dataset(
        checked(Examples(images, digits.target[rows], classes, True, len(digits.target), 0))
    )
