"""An image's features from all of a study's backbones."""

import ctypes
from collections.abc import Callable

import numpy as np
from PIL import Image

from convbook.images import square
from convbook.study.model.runtime import session
from convbook.study.pretrained.results import Backbones, View

Features = Callable[[np.ndarray], np.ndarray]  # of (image, row, column, colour) bytes


class Embedder:
    """One image at a time, so that its numbers cannot depend on which others were new."""

    def __init__(self, backbones: Backbones, device: str) -> None:
        on_gpu = device == "cuda" or (device == "auto" and _has_driver())
        self.sides = [spec.size for spec in backbones.specs]
        self.bodies = [
            (on_gpu and _with_torch(backbones, place, device)) or _with_onnx(backbones, place)
            for place in range(len(backbones.specs))
        ]
        self.views = []
        self.width = 0
        for place, spec in enumerate(backbones.specs):
            start = self.width
            self.width += spec.width
            self.views.append(View(place, spec.name, False, start, start + spec.last_width))
            if spec.stages:
                self.views.append(View(place, spec.name, True, start, self.width))

    def __call__(self, image: Image.Image) -> np.ndarray:
        pixels = {side: square(image, side)[None] for side in set(self.sides)}
        pairs = zip(self.bodies, self.sides, strict=True)
        return np.concatenate([body(pixels[side])[0] for body, side in pairs])


def _has_driver() -> bool:
    """Asking torch would cost its import on every machine without a GPU."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _with_onnx(backbones: Backbones, place: int) -> Features:
    running = session(backbones.graph_of(place))
    return lambda pixels: running.run(["features"], {"pixels": pixels})[0]


def _with_torch(backbones: Backbones, place: int, name: str) -> Features | None:
    import torch

    from convbook.study.pretrained.backbone import build
    from convbook.study.pretrained.body import Body
    from convbook.training.device import choose_device

    device = choose_device(name)
    if device.type == "cpu":
        return None
    spec = backbones.specs[place]
    net = build(spec, backbones.weights_of(place), spec.size)
    body = Body(net, spec.mean, spec.std, spec.stages).to(device).requires_grad_(False)
    return lambda pixels: body(torch.tensor(pixels, device=device)).cpu().numpy()
