"""The change that moves images away from themselves, and loses nothing."""

import numpy as np

from convbook.training.draws import stream


def shuffle_pixels(images: np.ndarray, seed: int, share: float) -> np.ndarray:
    """Move a share of the pixels to each other's places, alike in all of a seed's images."""
    places = np.arange(images[0].size)
    moved = stream(seed, "pixels").permutation(len(places))[: round(share * len(places))]
    places[moved] = np.roll(moved, 1)
    return images.reshape(len(images), -1).take(places, axis=1).reshape(images.shape)
