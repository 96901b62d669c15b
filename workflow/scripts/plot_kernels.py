"""The figures of fixed kernels and pooling."""

from convbook.basics import Arrays, Outputs
from convbook.figures import kernels


def main(maps: Arrays, ink: bool) -> Outputs:
    return {
        "sliding_window": kernels.sliding_window(maps, ink),
        "fixed_kernels": kernels.fixed_kernels(maps, ink),
        "pooling": kernels.pooling(maps, ink),
        "flipped_kernel": kernels.flipped_kernel(maps),
    }
