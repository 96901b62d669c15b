"""The fixed kernels and pooling, on one digit or on a user's picture."""

from scipy.signal import convolve2d

from convbook.basics import Arrays, Outputs
from convbook.convolution import KERNELS, SOBEL, correlate, max_pool


def main(source: Arrays, image: int | None) -> Outputs:
    picture = source["picture"] if image is None else source["images"][image, 0].astype(float)
    maps = {name: correlate(picture, kernel, padding=1) for name, kernel in KERNELS.items()}
    flipped = convolve2d(picture, SOBEL, mode="same")
    pooled = {"pooled": max_pool(maps["vertical edges"]), "flipped pooled": max_pool(flipped)}
    return {"maps": {"input": picture, **maps, "flipped": flipped, **pooled}}
