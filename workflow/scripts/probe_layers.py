"""Sizes, parameter counts, receptive fields, equivariance and invariance."""

from convbook.basics import Arrays, Outputs
from convbook.digits import probes


def main(digits: Arrays) -> Outputs:
    images = digits["images"][:, 0].astype(float)
    measured = probes.parameter_counts() | probes.against_torch() | probes.pooling()
    return {"probes": measured | probes.shifts(images) | probes.fixed_kernels(images)}
