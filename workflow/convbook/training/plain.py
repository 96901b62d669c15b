"""The usual torch loop. It replays the chapter's runs, and is the stacked trainer's oracle."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from convbook.training.settings import Optimiser


def epochs(
    net: nn.Module, images: Tensor, labels: Tensor, cnn: Optimiser, count: int
) -> Iterator[int]:
    """Train, pausing after each epoch."""
    optimiser = torch.optim.Adam(trainable(net), lr=cnn.learning_rate)
    for epoch in range(1, count + 1):
        net.train()
        for batch in torch.randperm(len(images)).split(cnn.batch_size):
            optimiser.zero_grad()
            nn.functional.cross_entropy(net(images[batch]), labels[batch]).backward()
            optimiser.step()
        yield epoch


def fit(net: nn.Module, images: Tensor, labels: Tensor, cnn: Optimiser, count: int) -> None:
    for _ in epochs(net, images, labels, cnn, count):
        pass


@torch.no_grad()
def accuracy(net: nn.Module, images: Tensor, labels: Tensor) -> float:
    return int((net.eval()(images).argmax(1) == labels).sum()) / len(labels)


def trainable(net: nn.Module) -> list[nn.Parameter]:
    return [parameter for parameter in net.parameters() if parameter.requires_grad]


def count_parameters(net: nn.Module) -> int:
    return sum(parameter.numel() for parameter in trainable(net))
