"""The data of the interactive sliding window."""

import numpy as np

from convbook.digits.results import Dataset
from convbook.duck.results import Drawn
from convbook.kernels.convolution import KERNELS
from convbook.kernels.results import Filtered
from convbook.reporting.page import Page
from convbook.reporting.players import as_map, embed


def sliding_window(page: Page) -> None:
    scene = {"map": as_map(page.results[Drawn].scene.picture), "ink": False}
    pictures = {"your picture": scene}
    if Dataset in page.results:
        examples = page.results[Dataset].examples
        example = {"map": as_map(page.results[Filtered].maps.picture), "ink": examples.digits}
        pictures = {"a digit" if examples.digits else "an example": example, "the duck": scene}
    kernels = {**KERNELS, "identity": np.pad([[1.0]], 1)}
    weights = {name: kernel.ravel().tolist() for name, kernel in kernels.items()}
    embed("window", pictures=pictures, kernels=weights)
