"""Measure, on real layers, what the chapter says about sizes, shifts and windows."""

from itertools import product

import numpy as np
import torch
from scipy.signal import convolve2d
from torch import nn

from convbook.basics import Record
from convbook.convolution import KERNELS, SOBEL, correlate, max_pool, output_size
from convbook.training.plain import count_parameters


def parameter_counts() -> Record:
    colour = torch.zeros(3, 224, 224)
    one_filter = nn.Conv2d(3, 1, 3)
    shapes = list(product((1, 3, 16), (1, 8, 64), (1, 3, 5)))
    layers = [nn.Conv2d(*shape) for shape in shapes]
    return {
        "inputs": colour.numel(),
        "dense_weights": nn.Linear(colour.numel(), 1000, device="meta").weight.numel(),
        "conv_weights": nn.Conv2d(3, 64, 3).weight.numel(),
        "filter_weights": one_filter.weight.numel(),
        "filter_maps": len(one_filter(colour)),
        "layers_counted": len(layers),
        "layers_miscounted": sum(
            count_parameters(layer) != o * (k * k * i + 1)
            or any(len(layer(torch.zeros(i, side, side))) != o for side in (8, 31))
            for layer, (i, o, k) in zip(layers, shapes, strict=True)
        ),
    }


def against_torch() -> Record:
    """The written-out sum and the size formula, against torch's convolution."""
    rng, gaps, wrong_sizes = np.random.default_rng(0), [], 0
    for n, k, s, p in product((7, 8, 32), (1, 2, 3, 5), (1, 2, 3), (0, 1, 2)):
        image, kernel = rng.normal(size=(n, n)), rng.normal(size=(k, k))
        weight = torch.tensor(kernel)[None, None]
        theirs = torch.conv2d(torch.tensor(image)[None], weight, None, s, p)[0].numpy()
        wrong_sizes += len(theirs) != output_size(n, k, s, p)
        gaps.append(np.abs(correlate(image, kernel, s, p) - theirs).max())
    return {"shapes_tried": len(gaps), "wrong_sizes": wrong_sizes, "sum_gap": max(gaps)}


def shifted(images: np.ndarray) -> np.ndarray:
    """One pixel to the right; zeros come in, and the last column is lost."""
    return np.concatenate([np.zeros_like(images[..., :1]), images[..., :-1]], axis=-1)


def shifts(images: np.ndarray) -> Record:
    maps, moved = (correlate(x, SOBEL, padding=1) for x in (images, shifted(images)))
    gap = np.abs(moved - shifted(maps))

    def change(before: np.ndarray, after: np.ndarray) -> float:
        return float(np.linalg.norm(after - before) / np.linalg.norm(before))

    return {
        "shift_gap_inside": gap[..., 1:-1].max(),
        "shift_gap_border": gap.max(),
        "change_unpooled": change(maps, moved),
        "change_pooled": change(max_pool(maps), max_pool(moved)),
    }


def receptive_field(layers: list[nn.Module]) -> int:
    """The number of input columns that can move one output in the middle of the map."""
    columns = torch.eye(64)[:, None, None, :].expand(64, 1, 64, 64)
    net = nn.Sequential(*layers).requires_grad_(False)
    for name, parameter in net.named_parameters():
        parameter.fill_("weight" in name)
    maps = net(columns)
    return int((maps[:, 0, maps.shape[2] // 2, maps.shape[3] // 2] > 0).sum())


def pooling() -> Record:
    pool, conv = nn.MaxPool2d(2), nn.Conv2d(1, 1, 3, padding=1)
    return {
        "pool_parameters": count_parameters(pool),
        "pool_shrinks_by": 8 / pool(torch.zeros(1, 8, 8)).shape[-1],
        "window": receptive_field([conv]),
        "window_after_two_pools": receptive_field([pool, pool, conv]),
    }


def fixed_kernels(images: np.ndarray) -> Record:
    step = np.repeat([[0.0] * 4 + [1.0] * 4], 8, axis=0)  # one vertical edge
    across, down, blur = KERNELS.values()

    def roughness(maps: np.ndarray) -> float:
        return float(np.mean(np.diff(maps, axis=-1) ** 2) + np.mean(np.diff(maps, axis=-2) ** 2))

    def flip_gap(kernel: np.ndarray, sign: int = 1) -> float:
        theirs = np.array([convolve2d(image, kernel, mode="same") for image in images])
        return float(np.abs(sign * theirs - correlate(images, kernel, padding=1)).max())

    return {
        "own_edge": min(correlate(step, across).max(), correlate(step.T, down).max()),
        "other_edge": np.abs([correlate(step.T, across), correlate(step, down)]).max(),
        "roughness_left": roughness(correlate(images, blur)) / roughness(images[:, 1:-1, 1:-1]),
        "sobel_flip_gap": max(flip_gap(across), flip_gap(down)),
        "sobel_negated_gap": max(flip_gap(across, -1), flip_gap(down, -1)),
        "blur_flip_gap": flip_gap(blur),
    }
