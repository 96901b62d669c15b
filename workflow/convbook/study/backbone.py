"""A pretrained timm model, cut into a trunk that never changes and a tail that may be tuned."""

from pathlib import Path

import numpy as np
import timm
import torch
from timm.models import get_notrace_functions, get_notrace_modules, group_parameters
from torch import fx, nn
from torchvision.models.feature_extraction import NodePathTracer

from convbook.errors import UserError
from convbook.study.card import BackboneSpec


def fetch(name: str, weights: Path | None) -> nn.Module:
    if not timm.is_model(name):
        raise UserError(
            f"setting study.backbone: timm has no model {name!r}; see timm.list_models()"
        )
    try:
        overlay = {"file": str(weights)} if weights else None
        return timm.create_model(name, True, num_classes=0, pretrained_cfg_overlay=overlay)
    except Exception as error:  # the hub, torch and safetensors each raise their own
        cause = str(error).strip().partition("\n")[0][:200]
        if weights:
            raise UserError(f"{weights} does not hold weights of {name} ({cause})") from None
        raise UserError(
            f"could not download the backbone {name} ({cause}). Check the name and the network, "
            f"or set study.weights to a local file."
        ) from None


def describe(model: nn.Module, name: str, size: int) -> BackboneSpec:
    known = timm.data.resolve_model_data_config(model)
    if model.pretrained_cfg.get("fixed_input_size"):  # type: ignore[operator, union-attr]
        size = known["input_size"][-1]
    try:
        model(torch.zeros(1, 3, size, size))
    except (RuntimeError, AssertionError):
        raise UserError(f"setting study.image_size: {name} cannot take {size} pixels") from None
    return BackboneSpec(name, size, list(known["mean"]), list(known["std"]))


def build(name: str, weights: dict[str, np.ndarray] | None = None) -> nn.Module:
    """In eval mode for good, so that BatchNorm keeps its statistics even while it is tuned."""
    model = timm.create_model(name, num_classes=0).eval()
    if weights:
        model.load_state_dict({key: torch.as_tensor(value) for key, value in weights.items()})
    return model


def cut(model: nn.Module, blocks: int) -> tuple[nn.Module, nn.Module]:
    """Trunk and tail, which share the model's parameters, named with a leading "0.".

    The cut is the last place, before timm's last `blocks` groups of weights, where a single
    tensor carries everything: never inside a skip connection.
    """
    groups = group_parameters(model, model.group_matcher(coarse=False))  # type: ignore[operator]
    ordered = [names for _, names in sorted(groups.items())]
    weighty = [names for names in ordered if any(model.get_parameter(n).ndim > 1 for n in names)]
    tuned = {f"0.{name}" for names in weighty[-blocks:] for name in names}
    tuned |= {name.rpartition(".")[0] for name in tuned}
    model = nn.Sequential(model)  # so that optional arguments are traced at their defaults
    try:
        leaves = {
            "leaf_modules": get_notrace_modules(),
            "autowrap_functions": get_notrace_functions(),
        }
        nodes = list(NodePathTracer(**leaves).trace(model).nodes)
    except Exception as error:  # tracing runs the model's own code
        raise UserError(
            f"this backbone cannot be cut into blocks ({error}); choose another"
        ) from None
    live: set[fx.Node] = set()
    passed = set()
    boundary = 0
    for n, node in enumerate(nodes):
        if node.op in ("call_module", "get_attr") and node.target in tuned:
            break
        passed.add(node)
        live = {other for other in live | {node} if not passed.issuperset(other.users)}
        if live == {node}:
            boundary = n
    if not any(node.op == "call_module" for node in nodes[: boundary + 1]):
        raise UserError(f"setting study.tuned_blocks: {blocks} leaves no layer frozen; lower it")
    return _stretch(model, nodes[: boundary + 1]), _stretch(model, nodes[boundary:-1])


def _stretch(model: nn.Module, nodes: list[fx.Node]) -> nn.Module:
    """The part of the model from the first node's value to the last's."""
    graph = fx.Graph()
    copies = {nodes[0]: graph.placeholder("x")}
    for node in nodes[1:]:
        copies[node] = graph.node_copy(node, copies.__getitem__)
    graph.output(copies[nodes[-1]])
    return fx.GraphModule(model, graph).eval()
