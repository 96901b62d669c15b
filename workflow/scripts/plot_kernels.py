"""The figures of fixed kernels and pooling."""

from matplotlib.figure import Figure

from convbook.kernels import figures
from convbook.kernels.results import Filtered


def main(filtered: Filtered, ink: bool) -> dict[str, Figure]:
    return {
        "sliding_window": figures.sliding_window(filtered.maps, ink),
        "fixed_kernels": figures.fixed_kernels(filtered.maps, ink),
        "pooling": figures.pooling(filtered.maps, ink),
        "flipped_kernel": figures.flipped_kernel(filtered.maps),
    }
