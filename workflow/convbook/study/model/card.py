"""An exported model's model.json."""

from dataclasses import dataclass

from convbook.depth import Scales

FORMAT_VERSION = 2


@dataclass
class Preprocessing:
    size: int  # an image is squeezed to a square of this side
    scales: Scales  # for images of more than eight bits
    mean: list[float]  # model.onnx applies these two itself
    std: list[float]


@dataclass
class Card:
    format_version: int
    regime: str
    backbone: str | None
    stages: list[int]  # whose mean and spread the classifier reads, after the last layer
    classes: list[str]
    preprocessing: Preprocessing
