"""What the kernels' rules hand on."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Counts:
    inputs: int  # of a 224×224 colour image
    dense_weights: int
    conv_weights: int
    filter_weights: int
    filter_maps: int
    layers_counted: int
    layers_miscounted: int


@dataclass
class Formulas:
    shapes_tried: int
    wrong_sizes: int
    sum_gap: float  # the largest, from torch's sum


@dataclass
class Pooling:
    pool_parameters: int
    pool_shrinks_by: float
    window: int  # its width in the input
    window_after_two_pools: int


@dataclass
class Shifts:
    shift_gap_inside: float  # between the shifted map and the map of the shifted image
    shift_gap_border: float
    change_unpooled: float  # that a shift makes, as a share of the map's length
    change_pooled: float


@dataclass
class FixedKernels:
    own_edge: float  # a Sobel kernel's answer to a straight edge
    other_edge: float
    roughness_left: float  # by the blur
    sobel_flip_gap: float  # from SciPy's convolve2d
    sobel_negated_gap: float
    blur_flip_gap: float


@dataclass
class Measurements(FixedKernels, Shifts, Pooling, Formulas, Counts):
    """All of the above, in one file."""


@dataclass
class Probes:
    measured: Measurements


@dataclass
class Maps:
    """One picture, and what the fixed kernels and pooling make of it."""

    picture: np.ndarray
    vertical: np.ndarray
    horizontal: np.ndarray
    blurred: np.ndarray
    pooled: np.ndarray  # the vertical edges
    flipped: np.ndarray  # the vertical edges by a kernel turned half a circle
    flipped_pooled: np.ndarray


@dataclass
class Filtered:
    maps: Maps
