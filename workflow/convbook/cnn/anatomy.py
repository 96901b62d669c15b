"""Build whatever net small_cnn defines, and find its parts."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from convbook.cnn.net import small_cnn
from convbook.cnn.settings import Layers
from convbook.errors import UserError

WHERE = "small_cnn in workflow/convbook/cnn/net.py"


class Parts(NamedTuple):
    """Stretches of one net, which share its layers."""

    early: nn.Sequential  # never trained on a target
    last_block: nn.Sequential  # what fine-tuning trains as well as the head
    head: nn.Sequential

    @property
    def backbone(self) -> nn.Sequential:
        return self.early + self.last_block


def new_net(cnn: Layers, classes: int, shape: tuple[int, ...]) -> nn.Sequential:
    """A flat sequence of layers that has been tried on an image of this shape."""
    try:
        defined = small_cnn(cnn, classes)
    except (ValueError, IndexError, TypeError) as error:
        raise UserError(f"{WHERE} fails: {error} (it was given cnn.widths {cnn.widths})") from None
    if type(defined) is not nn.Sequential:
        raise UserError(f"{WHERE} must return an nn.Sequential; any module can be a layer of it")
    net = nn.Sequential(*_layers(defined))
    *_, scores = outputs_of_layers(net, torch.zeros(shape))
    if scores.shape != (classes,):
        raise UserError(
            f"{WHERE} ends in {_by(scores)} values, but this task has {classes} classes; "
            f"size its last layer by `classes`"
        )
    if not any(map(_learns, net)):
        raise UserError(f"{WHERE} has no layer with weights")
    return net.train()


def _layers(net: nn.Sequential) -> Iterator[nn.Module]:
    for layer in net:
        yield from _layers(layer) if type(layer) is nn.Sequential else [layer]


def _by(values: Tensor) -> str:
    return "×".join(map(str, values.shape))


@torch.no_grad()
def outputs_of_layers(net: nn.Sequential, image: Tensor) -> list[Tensor]:
    """One image's way through the net, outside training."""
    values = [image]
    for number, layer in enumerate(net.eval(), 1):
        try:
            values.append(layer(values[-1][None].clone())[0])
        except (RuntimeError, ValueError, IndexError) as error:
            name = f"layer {number} of {WHERE}, {type(layer).__name__}"
            cause = str(error).partition("\n")[0]
            raise UserError(f"{name}, cannot take its {_by(values[-1])} input: {cause}") from None
    return values[1:]


def _learns(layer: nn.Module) -> bool:
    """Whether it has weights that mix its inputs, as a bias or a norm's scale does not."""
    mixing = (part for part in layer.modules() if not isinstance(part, nn.LayerNorm | nn.RMSNorm))
    return any(weight.ndim > 1 for part in mixing for weight in part.parameters(recurse=False))


def learning_layers(net: nn.Sequential) -> list[int]:
    return [number for number, layer in enumerate(net) if _learns(layer)]


def parts_of(net: nn.Sequential) -> Parts:
    """The head begins at Flatten or, if that leaves a side without weights, at the last weights.

    The last block begins at the last weights before that.
    """
    learning = learning_layers(net)
    flattens = (number for number, layer in enumerate(net) if isinstance(layer, nn.Flatten))
    head = next(
        (number for number in flattens if learning[0] < number < learning[-1]), learning[-1]
    )
    while head and isinstance(net[head - 1], nn.Dropout):  # a frozen backbone would switch it off
        head -= 1
    block = max((number for number in learning if number < head), default=head)
    layers = list(net)
    return Parts(
        *(nn.Sequential(*part) for part in (layers[:block], layers[block:head], layers[head:]))
    )


def first_filters(net: nn.Sequential) -> Tensor:
    """(filter, row, column), with no filter unless the net begins with windows of 2×2 or more."""
    first = net[learning_layers(net)[0]]
    if isinstance(first, nn.Conv2d) and first.in_channels == 1 and min(first.kernel_size) > 1:
        return first.weight.detach()[:, 0].clone()
    return torch.zeros(0, 3, 3)
