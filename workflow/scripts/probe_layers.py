"""Sizes, parameter counts, receptive fields, equivariance and invariance."""

from convbook.digits.results import Dataset
from convbook.kernels import probes
from convbook.kernels.results import Probes

MOST_PROBED = 2000  # images; a share of them tells as much as all


def main(dataset: Dataset) -> Probes:
    return Probes(probes.measure(dataset.examples.images[:MOST_PROBED, 0].astype(float)))
