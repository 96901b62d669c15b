"""Build a timm model from stored weights, and choose which of them may be tuned."""

import timm
import torch
from timm.models import get_pretrained_cfg, group_parameters
from torch import nn

from convbook.pipeline.files import Weights
from convbook.study.pretrained.results import Spec


def size_arguments(architecture: str, side: int) -> dict[str, int]:
    """A transformer is built for one size; timm then fits its position embedding to that."""
    known = get_pretrained_cfg(architecture)
    return {"img_size": side} if known and known.fixed_input_size else {}


def build(spec: Spec, weights: Weights, side: int) -> nn.Module:
    """As a pretrained model, since timm builds some differently when they are not."""
    tensors = {name: torch.as_tensor(values) for name, values in weights.items()}
    return timm.create_model(
        spec.architecture,
        pretrained=True,
        pretrained_cfg_overlay={"state_dict": tensors, "custom_load": False},
        num_classes=0,
        **spec.arguments | size_arguments(spec.architecture, side),  # type: ignore[arg-type]
    ).eval()


def freeze_all_but(model: nn.Module, blocks: int) -> None:
    """Leave the last blocks to train, with the normalisations that follow them."""
    groups = group_parameters(model, model.group_matcher(coarse=False))  # type: ignore[operator]
    model.requires_grad_(False)
    for _, names in sorted(groups.items(), reverse=True):
        if not blocks:
            break
        weights = [model.get_parameter(name).requires_grad_(True) for name in names]
        blocks -= any(weight.ndim > 1 for weight in weights)
