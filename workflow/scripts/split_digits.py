"""The examples that the CNN trains on, and those that it is tested on."""

import numpy as np

from convbook.digits.results import Dataset, Split
from convbook.digits.splitting import stratified


def main(dataset: Dataset, test_share: float, split_seed: int) -> Split:
    labels = dataset.examples.labels
    return Split(stratified(np.arange(len(labels)), labels, test_share, split_seed))
