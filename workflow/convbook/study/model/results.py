"""What exporting hands on."""

from dataclasses import dataclass

import numpy as np

from convbook.pipeline.files import Weights
from convbook.study.model.card import Card


@dataclass
class Answers:
    """An image never trained or helped to choose the model that gave its answer."""

    probabilities: np.ndarray  # (image, class), for each image in use
    scored: np.ndarray  # the places of those that the score rests on: the test images, or else all


@dataclass
class Exported:
    card: Card
    weights: Weights
    graph: bytes  # model.onnx
    answers: Answers
