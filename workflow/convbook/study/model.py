"""The exported model: model.json and model.safetensors, and labelling files with them."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from convbook.basics import Arrays, Record, UserError
from convbook.images import Unreadable, read_image, square
from convbook.study.inputs import normalise
from convbook.study.scratch import scratch_cnn
from convbook.training.device import choose_device

FORMAT_VERSION = 1
BATCH = 16


def describe(regime: str, classes: list[str], spec: Record) -> Record:
    return {
        "format_version": FORMAT_VERSION,
        "regime": regime,
        "backbone": spec.get("backbone"),
        "classes": classes,
        "preprocessing": {key: spec[key] for key in ("size", "mean", "std", "bit_depth")},
    }


def weights_of(head: nn.Module, backbone: Arrays) -> Arrays:
    parts = {"backbone": backbone, "classifier": head.state_dict()}
    return {f"{p}.{name}": t.detach().cpu().numpy() for p in parts for name, t in parts[p].items()}


def load(folder: Path) -> tuple[nn.Module, Record]:
    try:
        card = json.loads((folder / "model.json").read_bytes())
        if card["format_version"] != FORMAT_VERSION:
            version = card["format_version"]
            raise UserError(f"{folder} has model format {version}; upgrade convbook to read it")
        weights, net = load_file(folder / "model.safetensors"), nn.Sequential()
        if card["backbone"]:
            from convbook.study.backbone import build

            net.add_module("backbone", build(card["backbone"]))
            features = weights["classifier.weight"].shape[1]
            net.add_module("classifier", nn.Linear(features, len(card["classes"])))
        else:
            net.add_module("classifier", scratch_cnn(len(card["classes"])))
        net.load_state_dict(weights)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"{folder} is not the model/ folder of a study ({cause})") from None
    return net.eval(), card


def predict(folder: Path, paths: list[Path]) -> Iterator[tuple[Path, str | Exception, float]]:
    """Each path with its label and confidence, or with what kept it from being read."""
    net, card = load(folder)
    device, spec = choose_device("auto"), card["preprocessing"]
    net.to(device).to(memory_format=torch.channels_last)

    @torch.no_grad()
    def label(batch: list[Path]) -> list[tuple[Path, str | Exception, float]]:
        pixels, faults = np.zeros((len(batch), spec["size"], spec["size"], 3), np.uint8), {}
        for n, path in enumerate(batch):
            try:
                pixels[n] = square(read_image(path, spec["bit_depth"]), spec["size"])
            except (Unreadable, UserError) as fault:
                faults[n] = fault
        scores = net(normalise(torch.from_numpy(pixels).to(device), spec))
        confidence, best = (values.tolist() for values in scores.softmax(1).max(1))
        names = [faults.get(n, card["classes"][index]) for n, index in enumerate(best)]
        return list(zip(batch, names, confidence, strict=True))

    pool = ThreadPoolExecutor(torch.get_num_threads(), "", torch.set_num_threads, (1,))
    try:
        for rows in pool.map(label, [paths[n : n + BATCH] for n in range(0, len(paths), BATCH)]):
            yield from rows
    finally:
        pool.shutdown(cancel_futures=True)
