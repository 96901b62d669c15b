"""The usual torch loop. It replays the chapter's runs, and trains any net on any device."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import torch
from torch import Tensor, nn

from convbook.training.draws import Batches, stream
from convbook.training.settings import ADAM_MEMORY, Optimiser
from convbook.training.task import Labelled

EVALUATED_AT_ONCE = 2**17  # input values; the maps of more fall out of the cache


def seeded(build: Callable[[], nn.Sequential], seed: int, purpose: str) -> nn.Sequential:
    """Build a new net, whose start depends only on the seed and the purpose."""
    torch.default_generator.manual_seed(int(stream(seed, purpose).integers(2**63)))
    return build()


def make_optimiser(
    rates: Mapping[Tensor, float], settings: Optimiser, fused: bool | None = None
) -> torch.optim.Optimizer:
    """training/lanes/optimisers.py has the twin of each."""
    by_rate: dict[float, list[Tensor]] = {}
    for parameter, rate in rates.items():
        by_rate.setdefault(rate, []).append(parameter)
    groups = [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
    if settings.optimiser == "sgd":
        return torch.optim.SGD(groups, momentum=settings.momentum, fused=fused)
    kind = torch.optim.AdamW if settings.optimiser == "adamw" else torch.optim.Adam
    betas = (settings.momentum, ADAM_MEMORY)
    return kind(groups, betas=betas, weight_decay=settings.decay, fused=fused)


def step(net: nn.Module, optimiser: torch.optim.Optimizer, inputs: Tensor, labels: Tensor) -> None:
    optimiser.zero_grad()
    loss = nn.functional.cross_entropy(_scores(net, inputs), labels)
    loss.backward()
    optimiser.step()


def _scores(net: nn.Module, inputs: Tensor) -> Tensor:
    try:
        return net(inputs)
    except ValueError:
        if len(inputs) > 1:
            raise
    # An epoch may end with one example, which gives BatchNorm no statistics. Use its running ones.
    scores = net.eval()(inputs)
    net.train()
    return scores


def epochs(net: nn.Module, examples: Labelled, settings: Optimiser, count: int) -> Iterator[int]:
    """Train as the chapter does, on torch's own random draws. Pauses after each epoch."""
    inputs, labels = map(torch.from_numpy, examples)
    optimiser = make_optimiser(at_rate(net, settings.learning_rate), settings)
    for epoch in range(1, count + 1):
        net.train()
        for batch in torch.randperm(len(inputs)).split(settings.batch_size):
            step(net, optimiser, inputs[batch], labels[batch])
        yield epoch


def fit(net: nn.Module, examples: Labelled, settings: Optimiser, count: int) -> None:
    for _ in epochs(net, examples, settings, count):
        pass


@torch.no_grad()
def outputs(net: nn.Module, inputs: np.ndarray) -> np.ndarray:
    """What a net answers outside training: no dropout, and BatchNorm's running statistics."""
    device = next(net.parameters(), torch.zeros(())).device
    parts = torch.from_numpy(inputs).split(max(64, EVALUATED_AT_ONCE // inputs[0].size))
    net.eval()
    # A copy, because a first layer may work in place.
    return torch.cat([net(part.to(device, copy=True)).cpu() for part in parts]).numpy()


def accuracy(scores: np.ndarray, labels: np.ndarray) -> float:
    return float(np.mean(scores.argmax(1) == labels))


def at_rate(net: nn.Module, rate: float) -> dict[Tensor, float]:
    """A learning rate for each parameter that is not frozen."""
    return {parameter: rate for parameter in net.parameters() if parameter.requires_grad}


def count_parameters(net: nn.Module) -> int:
    return sum(parameter.numel() for parameter in net.parameters() if parameter.requires_grad)


class PlainTrainer:
    """The general path: the same steps as `epochs`, on the batches that it is given."""

    def __init__(
        self,
        net: nn.Sequential,
        examples: Labelled,
        optimiser: Optimiser,
        rates: Mapping[Tensor, float],
        rng: np.random.Generator,
        device: torch.device,
    ) -> None:
        self.net = net.to(device)
        self.inputs, self.labels = (torch.from_numpy(part).to(device) for part in examples)
        self.optimiser = make_optimiser(rates, optimiser, fused=True)
        torch.manual_seed(int(rng.integers(2**63)))  # for dropout, or any other random layer

    def train(self, batches: Batches) -> None:
        self.net.train()
        rows = torch.from_numpy(batches.rows).to(self.inputs.device)
        for batch, size in zip(rows, batches.sizes, strict=True):
            step(self.net, self.optimiser, self.inputs[batch[:size]], self.labels[batch[:size]])

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return outputs(self.net, inputs)

    def finish(self) -> None:
        self.net.cpu()
