"""Measure, on real layers, what the chapter says about sizes, shifts and windows."""

from itertools import product

import numpy as np
import torch
from scipy.signal import convolve2d
from torch import nn

from convbook.kernels.convolution import BLUR, SOBEL, correlate, max_pool, output_size
from convbook.kernels.results import Counts, FixedKernels, Formulas, Measurements, Pooling, Shifts


def measure(images: np.ndarray) -> Measurements:
    parts = [parameter_counts(), against_torch(), pooling(), shifts(images), fixed_kernels(images)]
    return Measurements(**{name: value for part in parts for name, value in vars(part).items()})


def count_parameters(layer: nn.Module) -> int:
    return sum(parameter.numel() for parameter in layer.parameters())


def _follows_formula(inputs: int, filters: int, size: int) -> bool:
    layer = nn.Conv2d(inputs, filters, size)
    maps = [len(layer(torch.zeros(inputs, side, side))) for side in (8, 31)]
    return count_parameters(layer) == filters * (size**2 * inputs + 1) and set(maps) == {filters}


def parameter_counts() -> Counts:
    colour = torch.zeros(3, 224, 224)
    one_filter = nn.Conv2d(3, 1, 3)
    followed = [_follows_formula(*shape) for shape in product((1, 3, 16), (1, 8, 64), (1, 3, 5))]
    return Counts(
        inputs=colour.numel(),
        dense_weights=nn.Linear(colour.numel(), 1000, device="meta").weight.numel(),
        conv_weights=nn.Conv2d(3, 64, 3).weight.numel(),
        filter_weights=one_filter.weight.numel(),
        filter_maps=len(one_filter(colour)),
        layers_counted=len(followed),
        layers_miscounted=followed.count(False),
    )


def against_torch() -> Formulas:
    """The written-out sum and the size formula, against torch's convolution."""
    rng = np.random.default_rng(0)
    gaps = []
    wrong_sizes = 0
    for side, size, stride, padding in product((7, 8, 32), (1, 2, 3, 5), (1, 2, 3), (0, 1, 2)):
        image = rng.normal(size=(side, side))
        kernel = rng.normal(size=(size, size))
        weight = torch.tensor(kernel)[None, None]
        theirs = torch.conv2d(torch.tensor(image)[None], weight, None, stride, padding)[0].numpy()
        wrong_sizes += len(theirs) != output_size(side, size, stride, padding)
        gaps.append(np.abs(correlate(image, kernel, stride, padding) - theirs).max())
    return Formulas(shapes_tried=len(gaps), wrong_sizes=wrong_sizes, sum_gap=max(gaps))


def shifted(images: np.ndarray) -> np.ndarray:
    """One pixel to the right; zeros come in, and the last column is lost."""
    return np.concatenate([np.zeros_like(images[..., :1]), images[..., :-1]], axis=-1)


def shifts(images: np.ndarray) -> Shifts:
    maps = correlate(images, SOBEL, padding=1)
    moved = correlate(shifted(images), SOBEL, padding=1)
    gap = np.abs(moved - shifted(maps))

    def change(before: np.ndarray, after: np.ndarray) -> float:
        return float(np.linalg.norm(after - before) / np.linalg.norm(before))

    return Shifts(
        shift_gap_inside=gap[..., 1:-1].max(),
        shift_gap_border=gap.max(),
        change_unpooled=change(maps, moved),
        change_pooled=change(max_pool(maps), max_pool(moved)),
    )


def receptive_field(layers: list[nn.Module], side: int = 64) -> int:
    """The number of input columns that can move one output in the middle of the map."""
    one_column_lit = torch.eye(side)[:, None, None, :].expand(side, 1, side, side)
    net = nn.Sequential(*layers).requires_grad_(False)
    for name, parameter in net.named_parameters():
        parameter.fill_("weight" in name)
    maps = net(one_column_lit)
    middle = maps.shape[-1] // 2
    return int((maps[:, 0, middle, middle] > 0).sum())


def pooling() -> Pooling:
    pool = nn.MaxPool2d(2)
    convolution = nn.Conv2d(1, 1, 3, padding=1)
    return Pooling(
        pool_parameters=count_parameters(pool),
        pool_shrinks_by=8 / pool(torch.zeros(1, 8, 8)).shape[-1],
        window=receptive_field([convolution]),
        window_after_two_pools=receptive_field([pool, pool, convolution]),
    )


def fixed_kernels(images: np.ndarray) -> FixedKernels:
    edge = np.repeat([[0.0] * 4 + [1.0] * 4], 8, axis=0)  # a vertical one

    def roughness(maps: np.ndarray) -> float:
        return float(np.mean(np.diff(maps, axis=-1) ** 2) + np.mean(np.diff(maps, axis=-2) ** 2))

    def flip_gap(kernel: np.ndarray, sign: int = 1) -> float:
        theirs = np.array([convolve2d(image, kernel, mode="same") for image in images])
        return float(np.abs(sign * theirs - correlate(images, kernel, padding=1)).max())

    return FixedKernels(
        own_edge=min(correlate(edge, SOBEL).max(), correlate(edge.T, SOBEL.T).max()),
        other_edge=np.abs([correlate(edge.T, SOBEL), correlate(edge, SOBEL.T)]).max(),
        roughness_left=roughness(correlate(images, BLUR)) / roughness(images[:, 1:-1, 1:-1]),
        sobel_flip_gap=max(flip_gap(SOBEL), flip_gap(SOBEL.T)),
        sobel_negated_gap=max(flip_gap(SOBEL, -1), flip_gap(SOBEL.T, -1)),
        blur_flip_gap=flip_gap(BLUR),
    )
