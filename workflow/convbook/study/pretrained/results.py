"""The backbones of a study, as they are stored."""

from dataclasses import dataclass

import numpy as np
from pydantic import JsonValue

from convbook.pipeline.files import Weights


@dataclass
class Spec:
    """What it takes to build a backbone again offline, and to feed it."""

    name: str
    architecture: str  # timm's name for it
    arguments: dict[str, JsonValue]  # for timm.create_model
    size: int
    mean: list[float]
    std: list[float]
    stages: list[int]  # timm's numbers of those whose features are taken too
    last_width: int  # the number of features of its last layer
    width: int  # and with those of its stages


@dataclass
class Backbones:
    """The first is the one that is fine-tuned."""

    specs: list[Spec]
    weights: Weights  # each name begins with its backbone's place and a dot
    graphs: dict[str, np.ndarray]  # by their backbone's place: the bytes of an ONNX file

    def weights_of(self, place: int) -> Weights:
        prefix = f"{place}."
        own = (name for name in self.weights if name.startswith(prefix))
        return {name.removeprefix(prefix): self.weights[name] for name in own}

    def graph_of(self, place: int) -> bytes:
        return self.graphs[str(place)].tobytes()


@dataclass(frozen=True)
class View:
    """The columns of the stored features that one frozen candidate reads."""

    backbone: int  # its place in Backbones
    name: str
    stages: bool
    start: int
    stop: int

    def of(self, features: np.ndarray) -> np.ndarray:
        return features[:, self.start : self.stop]
