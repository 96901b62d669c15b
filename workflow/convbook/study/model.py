"""The exported model: model.json and model.safetensors, and labelling files with them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from convbook.errors import UserError
from convbook.images import Unreadable, read_image, square
from convbook.study.card import FORMAT_VERSION, Card
from convbook.study.inputs import for_each_file, normalise
from convbook.study.scratch import scratch_cnn
from convbook.training.device import choose_device


class Prediction(NamedTuple):
    path: Path
    label: str
    confidence: float
    fault: str  # what kept the file from being read, if anything did


def load(folder: Path) -> tuple[nn.Module, Card]:
    try:
        written = json.loads((folder / "model.json").read_bytes())
        if written["format_version"] != FORMAT_VERSION:
            version = written["format_version"]
            raise UserError(f"{folder} has model format {version}; upgrade convbook to read it")
        card = TypeAdapter(Card).validate_python(written)
        weights = load_file(folder / "model.safetensors")
        net = nn.Sequential()
        if card.backbone:
            from convbook.study.backbone import build  # timm takes seconds to import

            net.add_module("backbone", build(card.backbone))
            features = weights["classifier.weight"].shape[1]
            net.add_module("classifier", nn.Linear(features, len(card.classes)))
        else:
            net.add_module("classifier", scratch_cnn(len(card.classes)))
        net.load_state_dict(weights)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"{folder} is not the model/ folder of a study ({cause})") from None
    return net.eval(), card


def predict(folder: Path, paths: list[Path]) -> Iterator[Prediction]:
    net, card = load(folder)
    device = choose_device("auto")
    net.to(device).to(memory_format=torch.channels_last)
    wanted = card.preprocessing

    @torch.no_grad()
    def label(batch: list[Path]) -> list[Prediction]:
        pixels = np.zeros((len(batch), wanted.size, wanted.size, 3), np.uint8)
        faults = [""] * len(batch)
        for n, path in enumerate(batch):
            try:
                pixels[n] = square(read_image(path, wanted.bit_depth), wanted.size)
            except (Unreadable, UserError) as fault:
                faults[n] = str(fault) or "unreadable"
        scores = net(normalise(torch.from_numpy(pixels).to(device), wanted.mean, wanted.std))
        confidence, best = scores.softmax(1).max(1)
        labels = [card.classes[index] for index in best.tolist()]
        return list(map(Prediction, batch, labels, confidence.tolist(), faults))

    return for_each_file(label, paths, torch.get_num_threads())
