"""The fixed kernels and pooling, on one of the examples."""

from convbook.digits.results import Dataset
from convbook.kernels.fixed import apply_kernels
from convbook.kernels.results import Filtered


def main(dataset: Dataset, image: int) -> Filtered:
    return Filtered(apply_kernels(dataset.examples.images[image, 0].astype(float)))
