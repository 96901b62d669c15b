"""The fixed kernels and pooling, on one of the examples."""

from convbook.digits.results import Dataset
from convbook.errors import UserError
from convbook.kernels.fixed import apply_kernels
from convbook.kernels.results import Filtered


def main(dataset: Dataset, image: int) -> Filtered:
    images = dataset.examples.images
    if image >= len(images):
        raise UserError(f"setting kernels.image: the images are numbered 0 to {len(images) - 1}")
    return Filtered(apply_kernels(images[image, 0].astype(float)))
