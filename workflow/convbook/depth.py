"""Pixels of more than eight bits, and the scale that turns them into bytes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

Kind: TypeAlias = Literal["integer", "float"]

STRAY = 0.001  # this share of an image's pixels, at either end, may be dead or hot
FEW_VALUES, SAMPLE = 8, 10_000  # an image is plain with fewer values among so many pixels
NOTCHES = 8  # a scale's ends are rounded to these parts of its span, so new files seldom move it


@dataclass(frozen=True)
class Extent:
    """The values that one deep image uses."""

    kind: Kind
    low: float
    high: float
    is_plain: bool  # it has few values, as a mask does


@dataclass(frozen=True)
class Scale:
    black: float
    white: float


Scales: TypeAlias = dict[Kind, Scale]


def kind_of(values: np.ndarray) -> Kind:
    return "float" if values.dtype.kind == "f" else "integer"


def extent_of(values: np.ndarray) -> Extent:
    finite = values[np.isfinite(values)]
    ends = (finite.min(), finite.max()) if finite.size else (0, 0)
    between = finite[(ends[0] < finite) & (finite < ends[1])]  # an end may mean "no data"
    if len(np.unique(between[:: max(1, len(between) // SAMPLE)])) < FEW_VALUES:
        return Extent(kind_of(values), float(ends[0]), float(ends[1]), is_plain=True)
    low, high = np.quantile(between, [STRAY, 1 - STRAY], method="nearest")
    return Extent(kind_of(values), float(low), float(high), is_plain=False)


def stated(bit_depth: int | None) -> Scales:
    """What the setting bit_depth says, if anything."""
    return {"integer": Scale(0, 2**bit_depth - 1)} if bit_depth else {}


def shared_scales(extents: Iterable[Extent], bit_depth: int | None) -> Scales:
    """One scale for all the integer images of a folder, so that brightness can be compared
    between them, and one for all the floating-point ones."""
    by_kind: dict[Kind, list[Extent]] = {}
    for extent in extents:
        by_kind.setdefault(extent.kind, []).append(extent)
    found = {}
    for kind, alike in by_kind.items():
        pictures = [one for one in alike if not one.is_plain] or alike
        found[kind] = _spanning(min(one.low for one in pictures), max(one.high for one in pictures))
    return found | stated(bit_depth)


def _spanning(low: float, high: float) -> Scale:
    starts_near_zero = 0 <= low <= high / 2 and high >= 0.5
    if starts_near_zero or low == high:
        bits = max(1, math.ceil(math.log2(abs(high) + 1)))
        return Scale(0, 2**bits - 1)
    notch = 2 ** math.floor(math.log2(high - low)) / NOTCHES
    return Scale(math.floor(low / notch) * notch, math.ceil(high / notch) * notch)


def as_bytes(values: np.ndarray, scales: Scales) -> np.ndarray:
    """Without a scale for its kind, an image gets its own."""
    kind = kind_of(values)
    scale = scales.get(kind) or shared_scales([extent_of(values)], None)[kind]
    levels = (values - np.float32(scale.black)) * np.float32(255 / (scale.white - scale.black))
    return np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8)
