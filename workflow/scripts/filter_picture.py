"""The fixed kernels and pooling, on a user's picture."""

from convbook.duck.results import Drawn
from convbook.kernels.fixed import apply_kernels
from convbook.kernels.results import Filtered


def main(drawn: Drawn) -> Filtered:
    return Filtered(apply_kernels(drawn.scene.picture))
