"""Sizes, parameter counts, receptive fields, equivariance and invariance."""

from convbook.digits.results import Dataset
from convbook.kernels import probes
from convbook.kernels.results import Probes


def main(dataset: Dataset) -> Probes:
    return Probes(probes.measure(dataset.examples.images[:, 0].astype(float)))
