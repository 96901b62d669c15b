"""Download a backbone or read it from a file, and make sure that it is whole."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import timm
import torch
from pydantic import JsonValue
from timm.models import load_model_config_from_hf, load_state_dict, parse_model_name
from torch import nn

from convbook.errors import UserError
from convbook.pipeline.files import Weights
from convbook.study.pretrained.backbone import build, size_arguments
from convbook.study.pretrained.body import Body
from convbook.study.pretrained.choice import Wanted
from convbook.study.pretrained.results import Backbones, Spec

STAGES = 4  # whose mean and spread are taken, from early to late


class Fetched(NamedTuple):
    spec: Spec
    weights: Weights
    graph: bytes


def fetch_all(wanted: list[Wanted], file: Path | None = None) -> Backbones:
    backbones = Backbones([], {}, {})
    for place, one in enumerate(wanted):
        spec, weights, graph = fetch(one.name, one.side, file)
        backbones.specs.append(spec)
        backbones.weights |= {f"{place}.{name}": values for name, values in weights.items()}
        backbones.graphs[str(place)] = np.frombuffer(graph, np.uint8)
    return backbones


@torch.no_grad()
def fetch(name: str, side: int, file: Path | None = None) -> Fetched:
    architecture, arguments = _architecture(name)
    model = _load(name, arguments | size_arguments(architecture, side), file).eval()
    known = timm.data.resolve_model_data_config(model)
    mean, std = list(known["mean"]), list(known["std"])
    probe = torch.randint(256, (1, side, side, 3), dtype=torch.uint8)
    try:
        last = Body(model, mean, std)(probe)
    except (RuntimeError, AssertionError):
        raise UserError(f"setting study.image_size: {name} cannot take {side} pixels") from None
    if not last.isfinite().all():
        raise UserError(f"{file or name} holds weights that give no finite features")
    weights = {key: tensor.numpy() for key, tensor in model.state_dict().items()}
    spec = Spec(name, architecture, arguments, side, mean, std, _stages(model), last.shape[1], 0)

    body = Body(build(spec, weights, side), mean, std, spec.stages)
    features = body(probe)
    if not torch.allclose(features[:, : spec.last_width], last, atol=1e-4):
        raise UserError(f"setting study.backbone: {name} cannot be rebuilt offline; choose another")
    try:
        graph = body.as_onnx(side)
    except RuntimeError as error:
        cause = _briefly(error)
        raise UserError(f"setting study.backbone: {name} has no ONNX form ({cause})") from None
    return Fetched(replace(spec, width=features.shape[1]), weights, graph)


def _architecture(name: str) -> tuple[str, dict[str, JsonValue]]:
    source, address = parse_model_name(name)
    if source != "hf-hub":
        if not timm.is_model(name):
            raise UserError(
                f"setting study.backbone: timm has no model {name!r}; see timm.list_models()"
            )
        return name, {}
    try:
        _, architecture, arguments = load_model_config_from_hf(address)
    except Exception as error:  # the hub and its HTTP client each raise their own
        raise _not_downloaded(name, error) from None
    return architecture, {key: value for key, value in arguments.items() if key != "num_classes"}


def _load(name: str, arguments: dict, file: Path | None) -> nn.Module:
    try:
        if file:
            return _from_file(name, arguments, file)
        return timm.create_model(name, pretrained=True, num_classes=0, **arguments)
    except Exception as error:  # the hub, torch and safetensors each raise their own
        if file:
            raise UserError(f"{file} does not hold weights of {name} ({_briefly(error)})") from None
        raise _not_downloaded(name, error) from None


def _from_file(name: str, arguments: dict, file: Path) -> nn.Module:
    """Once the classifier is dropped, timm loads what fits and keeps quiet about the rest."""
    tensors = load_state_dict(str(file))
    if not tensors:
        raise ValueError("it is empty")
    overlay = {"state_dict": dict(tensors), "custom_load": False, "source": None}
    model = timm.create_model(
        name, True, pretrained_cfg_overlay=overlay, num_classes=0, **arguments
    )
    family = sys.modules[type(model).__module__]
    if convert := getattr(family, "checkpoint_filter_fn", None):  # from its makers' own names
        tensors = convert(tensors, model)
    misfit = model.load_state_dict(tensors, strict=False)
    classifier = model.pretrained_cfg.get("classifier") or ()  # type: ignore[operator, union-attr]
    spare = [key for key in misfit.unexpected_keys if not key.startswith(classifier)]
    if lacking := misfit.missing_keys:
        raise ValueError(f"it lacks {len(lacking)} tensors, such as {lacking[0]}")
    if spare:
        raise ValueError(f"it has {len(spare)} tensors too many, such as {spare[0]}")
    return model


def _stages(model: nn.Module) -> list[int]:
    """A convolutional net lists its few stages, and a transformer each of its blocks."""
    if not hasattr(model, "forward_intermediates"):
        return []
    count = len(getattr(model, "feature_info", []))
    step = max(1, count // STAGES)
    return sorted(range(count - 1, -1, -step)[:STAGES])


def _briefly(error: Exception) -> str:
    return " ".join(str(error).split())[:200]


def _not_downloaded(name: str, error: Exception) -> UserError:
    return UserError(
        f"could not download the backbone {name} ({_briefly(error)}). Check the name and the "
        f"network, or set study.weights to a local file."
    )
