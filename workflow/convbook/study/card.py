"""What it takes to use a backbone, or an exported model. The Card is its model.json."""

from dataclasses import dataclass

FORMAT_VERSION = 1


@dataclass
class BackboneSpec:
    """What it takes to build a backbone again offline, and to feed it."""

    name: str
    size: int
    mean: list[float]
    std: list[float]


@dataclass
class Preprocessing:
    size: int
    mean: list[float]
    std: list[float]
    bit_depth: int | None


@dataclass
class Card:
    format_version: int
    regime: str
    backbone: str | None
    classes: list[str]
    preprocessing: Preprocessing
