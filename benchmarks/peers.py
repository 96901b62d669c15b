"""What convbook is timed against: the same jobs, done as one usually does them in torch.

Each trainer takes several nets with a task each, and returns their mean accuracy at each stop.
"""

from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from itertools import count, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call, stack_module_state, vmap
from torch.nn.functional import cross_entropy

from convbook.cnn.anatomy import parts_of
from convbook.cnn.settings import Cnn
from convbook.duck.results import THRESHOLD, Scene
from convbook.training import plain
from convbook.training.task import Task
from convbook.transfer import regimes
from convbook.transfer.settings import Sweep

Rates = dict[str, float]  # of the parameters that do not take the usual one
Trainer = Callable[[list[nn.Sequential], list[Task], Collection[int], Cnn, Rates], list[float]]


def duck_net() -> nn.Sequential:
    first, middle, last = (nn.Conv2d(i, o, 3, padding=1) for i, o in [(1, 4), (4, 4), (4, 1)])
    return nn.Sequential(first, nn.ReLU(), middle, nn.ReLU(), last)


def duck(scene: Scene, starts: int, steps: int, rate: float, together: bool) -> float:
    """Train, recording loss and pixels right; return the median share right at the end."""
    picture = torch.tensor(scene.picture).float()[None, None]
    mask = torch.tensor(scene.mask).float()[None, None]
    nets = [duck_net() for _ in range(starts)]
    ends = []
    for net in nets[:1] if together else nets:
        weights = stack_module_state(nets)[0] if together else dict(net.named_parameters())
        optimiser = torch.optim.SGD(weights.values(), rate)
        stacked = vmap(lambda w, net=net: functional_call(net, w, picture))
        history = []
        for _ in range(steps):
            output = stacked(weights) if together else net(picture)
            losses = (output - mask).square().flatten(1).mean(1)
            right = ((output > THRESHOLD) == mask).flatten(1).sum(1)
            history.append((losses.detach(), right))
            optimiser.zero_grad()
            losses.sum().backward()
            optimiser.step()
        ends += right.tolist()
    return float(np.median(ends)) / mask.numel()


def _by_rate(weights: dict[str, Tensor], cnn: Cnn, rates: Rates) -> dict[Tensor, float]:
    return {weight: rates.get(name, cnn.learning_rate) for name, weight in weights.items()}


def _stretches(stops: Collection[int]) -> list[int]:
    return np.diff([0, *sorted(stops)]).tolist()


def one_by_one(
    nets: list[nn.Sequential], tasks: list[Task], stops: Collection[int], cnn: Cnn, rates: Rates
) -> list[float]:
    accuracies = np.zeros(len(stops))
    for net, task in zip(nets, tasks, strict=True):
        inputs, labels = map(torch.from_numpy, task.train)
        optimiser = plain.make_optimiser(_by_rate(dict(net.named_parameters()), cnn, rates), cnn)
        epochs = (torch.randperm(len(labels)).split(cnn.batch_size) for _ in count())
        batches = (batch for epoch in epochs for batch in epoch)
        for stop, steps in enumerate(_stretches(stops)):
            net.train()
            for batch in islice(batches, steps):
                plain.step(net, optimiser, inputs[batch], labels[batch])
            accuracies[stop] += plain.accuracy(
                plain.outputs(net, task.test.inputs), task.test.labels
            )
    return (accuracies / len(nets)).tolist()


def all_at_once(
    nets: list[nn.Sequential], tasks: list[Task], stops: Collection[int], cnn: Cnn, rates: Rates
) -> list[float]:
    """Through torch.func.vmap, with a fused optimiser."""
    weights, _ = stack_module_state(nets)
    form = deepcopy(nets[0])
    forward = vmap(lambda w, x: functional_call(form, w, x), randomness="different")
    optimiser = plain.make_optimiser(_by_rate(weights, cnn, rates), cnn, fused=True)
    arrays = zip(*((*task.train, *task.test) for task in tasks), strict=True)
    inputs, labels, test_inputs, test_labels = (torch.from_numpy(np.stack(a)) for a in arrays)
    members = torch.arange(len(nets))[:, None]
    epochs = (torch.rand(labels.shape).argsort(1).split(cnn.batch_size, 1) for _ in count())
    batches = (batch for epoch in epochs for batch in epoch)
    accuracies = []
    for steps in _stretches(stops):
        form.train()
        for batch in islice(batches, steps):
            optimiser.zero_grad()
            loss = cross_entropy(
                forward(weights, inputs[members, batch]).mT, labels[members, batch]
            )
            (loss * len(nets)).backward()
            optimiser.step()
        form.eval()
        with torch.no_grad():
            right = forward(weights, test_inputs).argmax(2) == test_labels
        accuracies.append(right.double().mean().item())
    for member, net in enumerate(nets):
        net.load_state_dict({name: weight[member] for name, weight in weights.items()})
    return accuracies


def sweep(
    train: Trainer, seeds: range, source: Task, target: Task, cnn: Cnn, transfer: Sweep
) -> Iterator[float]:
    """The fair sweep with every saving of ours: cached features, and one run for two protocols."""

    def through(bodies: list[nn.Sequential], tasks: list[Task]) -> list[Task]:
        pairs = zip(bodies, tasks, strict=True)
        return [task.through(lambda x, body=body: plain.outputs(body, x)) for body, task in pairs]  # type: ignore[misc]

    def heads() -> list[nn.Sequential]:
        return [deepcopy(parts_of(start).head) for start in starts]

    sources = [regimes.start_for(source, cnn, seed, "source") for seed in seeds]
    train(
        sources,
        [source] * len(seeds),
        [cnn.steps_in(cnn.epochs, len(source.train.labels))],
        cnn,
        {},
    )
    parts = list(map(parts_of, sources))
    starts = [regimes.start_for(target, cnn, seed, "target") for seed in seeds]
    images = [regimes.in_own_order(target, seed) for seed in seeds]
    early_maps = through([part.early for part in parts], images)
    features = through([part.last_block for part in parts], early_maps)
    random_features = through([parts_of(start).backbone for start in starts], images)
    slower = {name: transfer.tuning_rate for name, _ in parts[0].last_block.named_parameters()}
    for size in transfer.sizes:
        stops = {cnn.steps_in(cnn.epochs, size), transfer.steps}
        for nets, tasks in (
            (deepcopy(starts), images),
            (heads(), features),
            (heads(), random_features),
        ):
            yield from train(nets, [task.first(size) for task in tasks], stops, cnn, {})
        warmed = heads()
        train(warmed, [task.first(size) for task in features], [transfer.head_steps], cnn, {})
        tuned = [deepcopy(part.last_block) + head for part, head in zip(parts, warmed, strict=True)]
        later = [stop - transfer.head_steps for stop in stops]
        yield from train(tuned, [task.first(size) for task in early_maps], later, cnn, slower)
