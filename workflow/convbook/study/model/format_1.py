"""Models of format 1: torch weights, and images read as those models saw them in training."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torch import nn

from convbook.depth import Scale, Scales, as_bytes, kind_of, stated
from convbook.images import Unreadable, as_shown, is_deep_grey, opened
from convbook.study.fitting.scratch import WIDTHS, scratch_layers
from convbook.study.model.labelling import Answer
from convbook.study.pretrained.body import Body


class Format1:
    def __init__(self, card: dict[str, Any], folder: Path) -> None:
        wanted = card["preprocessing"]
        self.classes: list[str] = card["classes"]
        self.size: int = wanted["size"]
        self.scales: Scales = stated(wanted["bit_depth"] or 16) | {"float": Scale(0, 1)}
        weights = load_file(folder / "model.safetensors")
        net = nn.Sequential()
        if card["backbone"]:
            import timm  # takes seconds

            net.add_module("backbone", timm.create_model(card["backbone"], num_classes=0))
            features = weights["classifier.weight"].shape[1]
            net.add_module("classifier", nn.Linear(features, len(self.classes)))
        else:
            last = nn.Linear(WIDTHS[-1], len(self.classes))
            net.add_module("classifier", scratch_layers().append(last))
        net.load_state_dict(weights)
        self.scores = Body(net, wanted["mean"], wanted["std"]).eval()
        self.scores.to(memory_format=torch.channels_last)

    def read(self, path: Path) -> Image.Image:
        """The first page, with only grey scaled, and never inverted."""
        with opened(path) as stored:
            if not stored:
                raise Unreadable("not an image")
            if not is_deep_grey(stored):
                return as_shown(stored, stored, "white")
            values = np.asarray(stored)
            white = self.scales[kind_of(values)].white
            if not 0 <= values.min() <= values.max() <= white:
                raise Unreadable(f"its values lie outside 0 to {white}; save it with 8 bits")
            return as_shown(Image.fromarray(as_bytes(values, self.scales)), stored, "white")

    @torch.no_grad()
    def answer(self, pixels: list[np.ndarray]) -> list[Answer]:
        probabilities = self.scores(torch.from_numpy(np.stack(pixels))).softmax(1)
        return [Answer(one, familiar=True) for one in probabilities.numpy()]
