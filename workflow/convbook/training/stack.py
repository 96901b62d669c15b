"""Train many independent copies of a net at once.

A small net spends most of a plain step outside arithmetic. Here one call serves every member:
convolutions become the groups of one convolution, and linear layers one batched product.
Tensors passed in and out are (member, example, ...); an input of one member is shared by all.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adam import adam

from convbook.training.draws import Draws

EVALUATED_AT_ONCE = 2**16  # input values of a member times members; more falls out of the cache


class Stack:
    """Plain nets of one shape. Their parameters become views of the stacked ones."""

    def __init__(self, nets: Sequence[nn.Sequential], device: torch.device) -> None:
        self.members, self.device = len(nets), device
        self.layers = _relu_last(list(nets[0]))
        self.parameters: dict[nn.Module, list[Tensor]] = {}
        for copies in zip(*nets, strict=True):
            if isinstance(copies[0], nn.Conv2d | nn.Linear):
                self.parameters[copies[0]] = [self._join(copies, n) for n in ("weight", "bias")]

    def _join(self, layers: Sequence[nn.Module], name: str) -> Tensor:
        parts = [layer.get_parameter(name) for layer in layers]
        joined = torch.stack([part.detach().to(self.device) for part in parts])
        for part, view in zip(parts, joined, strict=True):
            part.data = view
        return joined.requires_grad_()

    @torch.no_grad()
    def __call__(self, inputs: Tensor) -> Tensor:
        """Every member's outputs, without dropout."""
        inputs = inputs.to(self.device).expand(self.members, *inputs.shape[1:])
        chunk = max(64, EVALUATED_AT_ONCE // inputs[:, 0].numel())
        return torch.cat([self._forward(part, self.layers) for part in inputs.split(chunk, 1)], 1)

    def steps(
        self, inputs: Tensor, labels: Tensor, draws: Draws, batch_size: int, rates: Sequence[float]
    ) -> Iterator[None]:
        """Adam on the cross-entropy, a step for each `next`. `rates` has one for each layer."""
        first, *rest = self.layers
        inputs, examples = inputs.to(self.device), inputs.shape[1]
        # The first convolution's input never changes, so its windows are cut once.
        table = _cut(inputs, first) if isinstance(first, nn.Conv2d) else inputs.flatten(0, 1)
        offsets = torch.arange(len(inputs), device=self.device)[:, None] * examples
        labels = labels.to(self.device).expand(self.members, -1)
        weights = [tensor for pair in self.parameters.values() for tensor in pair]
        optimiser = _Adam(weights, [rate for rate in rates for _ in ("weight", "bias")])
        for batch in draws.batches(examples, batch_size):
            batch = batch.to(self.device)
            x = table.index_select(0, (batch + offsets).flatten()).unflatten(0, batch.shape)
            if isinstance(first, nn.Conv2d):
                scores = self._forward(self._multiply(x, first), rest, draws)
            else:
                scores = self._forward(x, self.layers, draws)
            # Summed over members, so that each gets the gradient of its own mean loss.
            losses = functional.cross_entropy(scores.mT, labels.gather(1, batch), reduction="sum")
            gradients = torch.autograd.grad(losses / batch.shape[1], weights)
            optimiser.step(gradients)
            yield

    def _multiply(self, patches: Tensor, layer: nn.Conv2d) -> Tensor:
        weight, bias = self.parameters[layer]
        matrix = torch.cat([weight.flatten(2).mT, bias[:, None]], 1)
        maps = torch.bmm(patches.flatten(1, 3), matrix)
        return maps.view(*patches.shape[:4], -1).permute(0, 1, 4, 2, 3)

    def _forward(self, x: Tensor, layers: list[nn.Module], draws: Draws | None = None) -> Tensor:
        members, examples = x.shape[:2]
        # Maps are (member × example, channel, ...) through the first pooling, then grouped as
        # (example, member × channel, ...). Channels stay last in memory throughout.
        grouped = False
        x = x.flatten(0, 1) if x.ndim == 5 else x

        def by_member(maps: Tensor) -> Tensor:
            if grouped:
                return maps.unflatten(1, (members, -1)).transpose(0, 1)
            return maps.unflatten(0, (members, examples))

        for layer in layers:
            if isinstance(layer, nn.ReLU | nn.Conv2d) and x.ndim == 4 and not grouped:
                x = x.permute(0, 2, 3, 1).unflatten(0, (members, examples))
                x = x.movedim(0, 3).flatten(3).permute(0, 3, 1, 2)
                grouped = True
            match layer:
                case nn.Conv2d(groups=1, padding_mode="zeros"):
                    weight, bias = (p.flatten(0, 1) for p in self.parameters[layer])
                    stride, padding, dilation = layer.stride, layer.padding, layer.dilation
                    x = functional.conv2d(x, weight, bias, stride, padding, dilation, members)
                case nn.MaxPool2d() | nn.ReLU():
                    x = layer(x)
                case nn.Flatten():
                    x = by_member(x).contiguous().flatten(2)
                case nn.Dropout() if x.ndim == 3:
                    if draws:
                        keep = draws.keep(examples, x.shape[2], layer.p).to(self.device)
                        x = x * keep.to(x.dtype).mul_(1 / (1 - layer.p))
                case nn.Linear():
                    weight, bias = self.parameters[layer]
                    x = torch.baddbmm(bias[:, None], x, weight.mT)
                case _:
                    raise TypeError(f"the stacked trainer has no form of {layer}")
        return by_member(x) if x.ndim == 4 else x


def _relu_last(layers: list[nn.Module]) -> list[nn.Module]:
    """ReLU commutes with pooling and flattening. After them it sees fewer values, in order."""
    for n in range(len(layers) - 1):
        if isinstance(layers[n], nn.ReLU) and isinstance(layers[n + 1], nn.MaxPool2d | nn.Flatten):
            layers[n], layers[n + 1] = layers[n + 1], layers[n]
    return layers


def _cut(inputs: Tensor, layer: Any) -> Tensor:
    """(member × example, row, column, the window's values and a one for the bias)"""
    if (layer.groups, layer.dilation, layer.padding_mode) != (1, (1, 1), "zeros"):
        raise TypeError(f"the stacked trainer has no form of {layer}")
    rows, columns = layer.padding
    maps = functional.pad(inputs.flatten(0, 1), (columns, columns, rows, rows))
    for axis, size, stride in zip((2, 3), layer.kernel_size, layer.stride, strict=True):
        maps = maps.unfold(axis, size, stride)
    return functional.pad(maps.permute(0, 2, 3, 1, 4, 5).flatten(3), (0, 1), value=1)


class _Adam:
    """torch's fused Adam without its optimiser class, whose first use imports for two seconds."""

    def __init__(self, weights: list[Tensor], rates: list[float]) -> None:
        self.groups: dict[float, list[tuple]] = {}
        for n, (weight, rate) in enumerate(zip(weights, rates, strict=True)):
            mean, square = torch.zeros_like(weight), torch.zeros_like(weight)
            state = (n, weight.detach(), mean, square, torch.zeros((), device=weight.device))
            self.groups.setdefault(rate, []).append(state)

    def step(self, gradients: Sequence[Tensor]) -> None:
        for rate, group in self.groups.items():
            places, weights, means, squares, counts = map(list, zip(*group, strict=True))
            adam(
                weights, [gradients[n].contiguous() for n in places], means, squares, [], counts,
                fused=True, lr=rate, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0,
                amsgrad=False, maximize=False,
            )  # fmt: skip
