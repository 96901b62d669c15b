"""A user's images, in place of the digits."""

from convbook.digits.own_images import read_examples
from convbook.digits.results import Dataset
from convbook.pipeline.userfiles import UserFolder


def main(dataset: UserFolder, examples: int, side: int, bit_depth: int | None) -> Dataset:
    return Dataset(read_examples(dataset, examples, side, bit_depth))
