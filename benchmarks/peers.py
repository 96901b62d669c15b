"""What convbook is timed against: the same jobs, done as one usually does them in torch."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import count, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call, stack_module_state, vmap
from torch.nn.functional import cross_entropy

from convbook.basics import Arrays, Record, Settings
from convbook.digits.net import HEAD, LAST_BLOCK
from convbook.digits.regimes import new_nets
from convbook.training import plain
from convbook.training.block import Block, Nets
from convbook.training.task import Task


def duck_net() -> nn.Sequential:
    first, middle, last = (nn.Conv2d(i, o, 3, padding=1) for i, o in [(1, 4), (4, 4), (4, 1)])
    return nn.Sequential(first, nn.ReLU(), middle, nn.ReLU(), last)


def duck(scene: Arrays, starts: int, steps: int, rate: float, together: bool) -> float:
    """Train, recording loss and pixels right; return the median share right at the end."""
    picture, mask = (torch.tensor(scene[key]).float()[None, None] for key in ("picture", "mask"))
    nets, ends = [duck_net() for _ in range(starts)], []
    for net in nets[:1] if together else nets:
        weights = stack_module_state(nets)[0] if together else dict(net.named_parameters())
        optimiser, history = torch.optim.SGD(weights.values(), rate), []
        stacked = vmap(lambda w, net=net: functional_call(net, w, picture))
        for _ in range(steps):
            output = stacked(weights) if together else net(picture)
            losses = (output - mask).square().flatten(1).mean(1)
            history.append((losses.detach(), ((output > 0.5) == mask).flatten(1).sum(1)))
            optimiser.zero_grad()
            losses.sum().backward()
            optimiser.step()
        ends += history[-1][1].tolist()
    return float(np.median(ends)) / mask.numel()


def _groups(weights: Iterable[Tensor], rates: list | None, default: float) -> list[Record]:
    trained = [weight for weight in weights if weight.requires_grad]
    pairs = [trained[n : n + 2] for n in range(0, len(trained), 2)]
    return (
        [{"params": p, "lr": r} for p, r in zip(pairs, rates, strict=True)]
        if rates
        else [{"params": trained, "lr": default}]
    )


class PlainBlock(Block):
    """One net after another."""

    def train(
        self, nets: Nets, task: Task, stops: Iterable[int], purpose: str, rates: list | None = None
    ) -> dict[int, np.ndarray]:
        scores = {stop: np.zeros(len(nets)) for stop in sorted(set(stops))}
        for member, net in enumerate(nets):
            x, y, *test = (tensor[member % len(tensor)] for tensor in task)
            optimiser = torch.optim.Adam(
                _groups(net.parameters(), rates, self.cnn["learning_rate"])
            )
            batches = (
                b for _ in count() for b in torch.randperm(len(x)).split(self.cnn["batch_size"])
            )
            for stop, steps in zip(scores, np.diff([0, *scores]), strict=True):
                net.train()
                for batch in islice(batches, steps):
                    optimiser.zero_grad()
                    cross_entropy(net(x[batch]), y[batch]).backward()
                    optimiser.step()
                scores[stop][member] = plain.accuracy(net, *test)
        return scores


class VmapBlock(Block):
    """All nets at once through torch.func.vmap, with fused Adam."""

    def train(
        self, nets: Nets, task: Task, stops: Iterable[int], purpose: str, rates: list | None = None
    ) -> dict[int, np.ndarray]:
        weights, shape = stack_module_state(nets)[0], deepcopy(nets[0])
        forward = vmap(lambda w, x: functional_call(shape, w, x), randomness="different")
        groups = _groups(weights.values(), rates, self.cnn["learning_rate"])
        optimiser, members = torch.optim.Adam(groups, fused=True), torch.arange(len(nets))[:, None]
        x, y, test_x, test_y = (tensor.expand(len(nets), *tensor.shape[1:]) for tensor in task)
        orders = (torch.rand(y.shape).argsort(1) for _ in count())
        batches = (batch for order in orders for batch in order.split(self.cnn["batch_size"], 1))
        scores, ordered = {}, sorted(set(stops))
        for stop, steps in zip(ordered, np.diff([0, *ordered]), strict=True):
            shape.train()
            for batch in islice(batches, steps):
                optimiser.zero_grad()
                loss = cross_entropy(forward(weights, x[members, batch]).mT, y[members, batch])
                (loss * len(nets)).backward()
                optimiser.step()
            shape.eval()
            with torch.no_grad():
                scores[stop] = (
                    (forward(weights, test_x).argmax(2) == test_y).double().mean(1).numpy()
                )
        for member, net in enumerate(nets):
            net.load_state_dict({name: weight[member] for name, weight in weights.items()})
        return scores


def compare_uncached(
    block: Block, backbones: dict[str, Nets], task: Task, stops: dict[int, set], tuning: Settings
) -> Iterator[Record]:
    """digits.regimes.compare with the whole net run at every step, frozen layers included."""

    def on_top_of(sources: Nets) -> Nets:
        nets = new_nets(block, "target")
        for net, source in zip(nets, sources, strict=True):
            net[:HEAD].load_state_dict(source[:HEAD].state_dict())
            net[:HEAD].requires_grad_(False)
        return nets

    for size, steps in stops.items():
        starts = {regime: on_top_of(sources) for regime, sources in backbones.items()}
        starts["scratch"], subset = new_nets(block, "target"), task.first(size)
        results = [block.train(nets, subset, steps, "") for nets in starts.values()]
        nets, wait = on_top_of(backbones["frozen"]), tuning["head_steps"]
        block.train(nets, subset, [wait], "")
        for net in nets:
            net[LAST_BLOCK].requires_grad_(True)
        rates = [tuning["tuning_rate"], block.cnn["learning_rate"]]
        results.append(block.train(nets, subset, [step - wait for step in steps], "", rates))
        yield from ({"accuracy": a.mean()} for scores in results for a in scores.values())
