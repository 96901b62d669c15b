"""The fixed kernels and pooling, on one picture."""

import numpy as np

from convbook.kernels.convolution import BLUR, SOBEL, correlate, max_pool
from convbook.kernels.results import Maps


def apply_kernels(picture: np.ndarray) -> Maps:
    vertical = correlate(picture, SOBEL, padding=1)
    flipped = correlate(picture, SOBEL[::-1, ::-1], padding=1)
    return Maps(
        picture=picture,
        vertical=vertical,
        horizontal=correlate(picture, SOBEL.T, padding=1),
        blurred=correlate(picture, BLUR, padding=1),
        pooled=max_pool(vertical),
        flipped=flipped,
        flipped_pooled=max_pool(flipped),
    )
