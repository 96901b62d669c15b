"""Describe a net for the ledger and the page, which do without torch."""

import inspect
from copy import deepcopy

import torch
from pydantic import JsonValue
from torch import nn

from convbook.cnn.anatomy import learning_layers, new_net, outputs_of_layers, parts_of
from convbook.cnn.results import Layer, Outline
from convbook.cnn.settings import Layers
from convbook.training.plain import count_parameters

MOST_SHOWN = 4  # sheets of maps that fit side by side


def outline_of(cnn: Layers, classes: int, shape: tuple[int, ...]) -> Outline:
    torch.manual_seed(0)
    net = new_net(cnn, classes, shape)
    shapes = [list(output.shape) for output in outputs_of_layers(net, torch.zeros(shape))]
    parts = parts_of(net)
    return Outline(
        layers=[
            Layer(type(layer).__name__, _options(layer), shape, count_parameters(layer))
            for layer, shape in zip(net, shapes, strict=True)
        ],
        last_block=len(parts.early),
        head=len(parts.backbone),
        shown=_ends_of_blocks(net, shapes)[:MOST_SHOWN],
        untouched=_untouched(net),
    )


def _options(layer: nn.Module) -> dict[str, JsonValue]:
    """The arguments that it was built with, but for those left at their defaults."""
    options: dict[str, JsonValue] = {}
    for name, parameter in inspect.signature(type(layer)).parameters.items():
        value = getattr(layer, name, parameter.default)
        if name == "bias":
            value = value is not None
        if isinstance(value, tuple | list):
            value = value[0] if len(set(value)) == 1 else list(value)
        if isinstance(value, bool | int | float | str | list) and value != parameter.default:
            options[name] = value
    return options


def _ends_of_blocks(net: nn.Sequential, shapes: list[list[int]]) -> list[int]:
    """For each convolution, the last layer before its maps are pooled, flattened or mixed again."""
    learning = learning_layers(net)
    ends = []
    for end in (number for number in learning if len(shapes[number]) == 3):
        while end + 1 not in learning and shapes[end + 1] == shapes[end]:
            end += 1
        ends.append(end)
    return ends


def _untouched(net: nn.Sequential) -> bool:
    """Whether a net built after manual_seed(0) is just its layers, as torch starts them."""
    again = deepcopy(net)
    torch.manual_seed(0)
    for layer in again:
        getattr(layer, "reset_parameters", lambda: None)()
    pairs = zip(net.parameters(), again.parameters(), strict=True)
    hooked = any(layer._forward_hooks or layer._forward_pre_hooks for layer in net)
    return not hooked and all(ours.requires_grad and ours.equal(usual) for ours, usual in pairs)
