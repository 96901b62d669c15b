"""The examples that the CNN trains on, and those that it is tested on."""

import numpy as np

from convbook.digits.results import Dataset, Split
from convbook.digits.splitting import stratified


def main(dataset: Dataset, test_share: float, split_seed: int) -> Split:
    everything = np.arange(len(dataset.examples.labels))
    return Split(stratified(dataset.examples, everything, test_share, split_seed))
