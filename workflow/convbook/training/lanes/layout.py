"""Where each value and weight of a torch net lies in the tuned path's flat arrays."""

import math
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from convbook.training.lanes import loop
from convbook.training.lanes.sums import OVERRUN
from convbook.training.lanes.vector import LANES

Border = tuple[tuple[int, int], ...]  # zeros before and after the rows, then the columns
NO_BORDER = ((0, 0), (0, 0))


def fits(net: nn.Sequential, shape: tuple[int, ...]) -> bool:
    """Whether the tuned path computes just what torch would, on inputs of this shape."""
    flat = len(shape) == 1
    for layer in net:
        if not _fits(layer, flat) or layer._forward_hooks or layer._forward_pre_hooks:
            return False
        flat = flat or type(layer) is nn.Flatten
    parameters = [parameter for layer in net for parameter in layer.parameters()]
    shared = len(set(parameters)) < len(parameters)
    return len(shape) in (1, 3) and type(net[-1]) is nn.Linear and not shared


def _fits(layer: nn.Module, flat: bool) -> bool:
    """A subclass may compute anything, so only the very types count."""
    if type(layer) is nn.Conv2d:
        return layer.groups == 1 and layer.padding_mode == "zeros"
    if type(layer) is nn.MaxPool2d:
        return _pair(layer.padding) == (0, 0) and not layer.ceil_mode
    if type(layer) is nn.Flatten:
        return (layer.start_dim, layer.end_dim) == (1, -1)
    if type(layer) is nn.Dropout:
        return layer.p < 1
    return type(layer) is nn.ReLU or (type(layer) is nn.Linear and flat)


def whole_vectors(size: int) -> int:
    return math.ceil(size / LANES) * LANES


def _pair(value: int | tuple[int, ...]) -> tuple[int, ...]:
    return (value, value) if isinstance(value, int) else tuple(value)


def _border(layer: nn.Conv2d) -> Border:
    if layer.padding == "same":
        reaches = (d * (k - 1) for d, k in zip(layer.dilation, layer.kernel_size, strict=True))
        return tuple((reach // 2, reach - reach // 2) for reach in reaches)
    return NO_BORDER if isinstance(layer.padding, str) else tuple((p, p) for p in layer.padding)


def _relu_last(net: nn.Sequential) -> list[nn.Module]:
    """ReLU commutes with max pooling, and after it has a quarter as many values to look at."""
    layers = list(net)
    for n in range(len(layers) - 1):
        if isinstance(layers[n], nn.ReLU) and isinstance(layers[n + 1], nn.MaxPool2d):
            layers[n], layers[n + 1] = layers[n + 1], layers[n]
    return layers


@dataclass
class Values:
    """Where one example's values lie, between two layers."""

    size: int
    units: np.ndarray  # the place of each of torch's values, in torch's shape
    grid: np.ndarray  # of maps: every place, as (row, column, channel)
    inside: np.ndarray  # the same without the border

    @classmethod
    def flat(cls, count: int) -> "Values":
        places = np.arange(count)
        return cls(whole_vectors(count), places, places, places)

    @classmethod
    def maps(
        cls, shape: tuple[int, ...], border: Border = NO_BORDER, thin: bool = False
    ) -> "Values":
        """Thin maps keep their few channels as they are, and are not filled up to a vector."""
        channels, rows, columns = shape
        (above, below), (left, right) = border
        depth = channels if thin else whole_vectors(channels)
        padded = (above + rows + below, left + columns + right, depth)
        grid = np.arange(math.prod(padded)).reshape(padded)
        inside = grid[above : above + rows, left : left + columns]
        return cls(grid.size, inside[..., :channels].transpose(2, 0, 1), grid, inside)

    def windows(self, layer: nn.Conv2d | nn.MaxPool2d) -> tuple[np.ndarray, np.ndarray]:
        """The corners as (row, column), and the taps as (row, column, channel)."""
        rows, columns, _ = self.grid.shape
        high, wide = _pair(layer.kernel_size)
        down, across = _pair(layer.dilation)
        taps = self.grid[: high * down : down, : wide * across : across]
        fitting = self.grid[: rows - (high - 1) * down, : columns - (wide - 1) * across, 0]
        stride = _pair(layer.stride)
        return fitting[:: stride[0], :: stride[1]], taps


NOWHERE = np.zeros(0, int)


class Stage(NamedTuple):
    """One row of the table of layers, for one example. The arrays hold places."""

    kind: int
    x: Values
    y: Values
    corners: np.ndarray = NOWHERE
    taps: np.ndarray = NOWHERE
    weights: np.ndarray = NOWHERE
    biases: np.ndarray = NOWHERE
    spare: int = 0
    share: float = 0


class Layout:
    def __init__(
        self, net: nn.Sequential, shape: tuple[int, ...], rng: np.random.Generator
    ) -> None:
        self.stages: list[Stage] = []
        self.places: dict[Tensor, np.ndarray] = {}  # of each of the net's parameters
        self.parameter_count = 0
        self._rng = rng
        layers = _relu_last(net)
        values = self.input = _input(shape, layers[0])
        for layer, following in zip_longest(layers, layers[1:]):
            values = self._add(layer, values, pooled=isinstance(following, nn.MaxPool2d))

    def _add(self, layer: nn.Module, x: Values, pooled: bool) -> Values:
        if isinstance(layer, nn.Flatten):  # moves nothing
            return replace(x, units=x.units.ravel())
        if isinstance(layer, nn.Conv2d):
            stage = self._convolution(layer, self._padded(x, _border(layer)), pooled)
        elif isinstance(layer, nn.MaxPool2d):
            stage = _pooling(layer, x)
        elif isinstance(layer, nn.Linear):
            stage = self._linear(layer, x)
        elif isinstance(layer, nn.Dropout):
            seeds = np.zeros(x.size, int)  # they take the place of taps
            seeds[x.units] = self._rng.integers(2**32, size=x.units.shape)
            stage = Stage(loop.DROPOUT, x, x, taps=seeds, spare=x.size, share=layer.p)
        else:
            stage = Stage(loop.RELU, x, x)
        self.stages.append(stage)
        return stage.y

    def _padded(self, x: Values, border: Border) -> Values:
        if border == NO_BORDER or not self.stages:
            return x
        y = Values.maps(x.units.shape, border)
        self.stages.append(Stage(loop.PADDING, x, y, corners=y.inside[..., ::LANES]))
        return y

    def _convolution(self, layer: nn.Conv2d, x: Values, pooled: bool) -> Stage:
        corners, taps = x.windows(layer)
        filters = whole_vectors(layer.out_channels)
        weights = self._room(filters, *taps.shape)
        self._room(OVERRUN, filters)
        biases = self._room(filters)
        in_use = weights[: layer.out_channels, ..., : layer.in_channels]
        self._place(layer, in_use.transpose(0, 3, 1, 2), biases[: layer.out_channels])
        y = Values.maps((layer.out_channels, *corners.shape))
        if pooled and x.grid.shape[-1] % LANES == 0:  # its lanes hold the input's channels
            return Stage(loop.SPARSE_CONVOLUTION, x, y, corners, taps, weights, biases)
        spare = corners.size * taps.size if self.stages else 0
        return Stage(loop.CONVOLUTION, x, y, corners, taps, weights, biases, spare)

    def _linear(self, layer: nn.Linear, x: Values) -> Stage:
        weights = self._room(layer.out_features, x.size)
        biases = self._room(layer.out_features)
        self._place(layer, weights[:, x.units], biases)
        return Stage(loop.LINEAR, x, Values.flat(len(biases)), weights=weights, biases=biases)

    def _room(self, *shape: int) -> np.ndarray:
        places = self.parameter_count + np.arange(math.prod(shape)).reshape(shape)
        self.parameter_count += whole_vectors(places.size)
        return places

    def _place(self, layer: nn.Conv2d | nn.Linear, weights: np.ndarray, biases: np.ndarray) -> None:
        self.places[layer.weight] = weights
        if layer.bias is not None:
            self.places[layer.bias] = biases


def _input(shape: tuple[int, ...], first: nn.Module) -> Values:
    if len(shape) == 1 or isinstance(first, nn.Flatten):
        return Values.flat(math.prod(shape))
    if isinstance(first, nn.Conv2d):  # the examples are stored with their border, once
        return Values.maps(shape, _border(first), thin=shape[0] < LANES // 2)
    return Values.maps(shape)


def _pooling(layer: nn.MaxPool2d, x: Values) -> Stage:
    corners, taps = x.windows(layer)
    each_vector = corners[..., None] + np.arange(0, x.grid.shape[-1], LANES)
    y = Values.maps((len(x.units), *corners.shape))
    return Stage(loop.POOLING, x, y, each_vector, taps[..., 0])
