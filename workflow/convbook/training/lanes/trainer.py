"""Train a torch net on the tuned path."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from convbook.training.draws import Batches
from convbook.training.lanes import loop
from convbook.training.lanes.layout import Layout, Stage, whole_vectors
from convbook.training.lanes.optimisers import Descent
from convbook.training.lanes.sums import OVERRUN
from convbook.training.lanes.vector import LANES
from convbook.training.settings import Optimiser
from convbook.training.task import Labelled

IN_HAND = 12_000  # values of all layers; with their slopes, 96 kB, which stays near the processor
MOST_AT_ONCE = 16  # examples
SCORED_AT_ONCE = 4096  # examples, which bounds the memory of their padded copies


class LanesTrainer:
    def __init__(
        self,
        net: nn.Sequential,
        examples: Labelled,
        optimiser: Optimiser,
        rates: Mapping[Tensor, float],
        rng: np.random.Generator,
    ) -> None:
        self.layout = Layout(net, examples.inputs.shape[1:], rng)
        self.net = _assemble(self.layout)
        self.inputs = self._packed(examples.inputs)
        self.labels = examples.labels.astype(np.intp)
        self.steps = 0
        each_rate, means, squares = (_aligned(self.layout.parameter_count) for _ in range(3))
        adaptive = optimiser.optimiser != "sgd"
        self.descent = Descent(
            adaptive, optimiser.momentum, optimiser.decay, each_rate, means, squares
        )
        for parameter, places in self.layout.places.items():
            self.net.parameters[places] = parameter.detach().cpu().numpy()
            each_rate[places] = rates.get(parameter, 0)

    def train(self, batches: Batches) -> None:
        self._run(self.inputs, batches, scores=np.zeros((0, 0), np.float32))
        self.steps += len(batches.sizes)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(inputs), self.net.classes), np.float32)
        for start in range(0, len(inputs), SCORED_AT_ONCE):
            some = self._packed(inputs[start : start + SCORED_AT_ONCE])
            as_one = Batches(np.arange(len(some))[None], np.array([len(some)]))
            self._run(some, as_one, scores[start:])
        return scores

    @torch.no_grad()
    def finish(self) -> None:
        """Hand the trained weights back to the torch net."""
        for parameter, places in self.layout.places.items():
            parameter.copy_(torch.from_numpy(self.net.parameters[places]))

    def _packed(self, inputs: np.ndarray) -> np.ndarray:
        packed = np.zeros((len(inputs), self.layout.input.size), np.float32)
        packed[:, self.layout.input.units.ravel()] = inputs.reshape(len(inputs), -1)
        return packed

    def _run(self, inputs: np.ndarray, batches: Batches, scores: np.ndarray) -> None:
        with _without_denormals():
            loop.run_batches(
                self.net, self.descent, self.steps, inputs, self.labels, *batches, scores
            )


@contextmanager
def _without_denormals() -> Iterator[None]:
    """A silent unit's mean gradient decays below 1e-38, where arithmetic is many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _aligned(size: int) -> np.ndarray:
    """Zeros that start where a vector does. One that straddles two cache lines loads slowly."""
    room = np.zeros(size + LANES, np.float32)
    skip = -room.ctypes.data // room.itemsize % LANES
    return room[skip : skip + size]


class _Room:
    """Hands out stretches of one flat array."""

    def __init__(self) -> None:
        self.size = 0

    def take(self, size: int) -> int:
        start = self.size
        self.size += whole_vectors(size)
        return start


def _span(places: np.ndarray) -> tuple[int, int]:
    return (places.flat[0] if places.size else 0, places.size)


def _assemble(layout: Layout) -> loop.Net:
    stages = layout.stages
    at_once = int(np.clip(IN_HAND // sum(stage.y.size for stage in stages), 1, MOST_AT_ONCE))
    table = np.zeros(len(stages), loop.LAYER)
    values = _Room()
    places: list[np.ndarray] = []

    def listed(some: np.ndarray) -> int:
        start = sum(map(len, places))
        places.append(np.concatenate([some.ravel(), np.zeros(OVERRUN, int)]))
        return start

    x = values.take(at_once * layout.input.size)
    for row, stage in zip(table, stages, strict=True):
        y = values.take(at_once * stage.y.size + OVERRUN * stage.biases.size)
        row["kind"] = stage.kind
        row["x"] = (x, stage.x.size)
        row["y"] = (y, stage.y.size)
        row["spare"] = (values.take(at_once * stage.spare + OVERRUN * stage.taps.size), stage.spare)
        row["corners"] = (listed(_for_each_example(stage, at_once)), stage.corners.size)
        row["taps"] = (listed(stage.taps), stage.taps.size)
        if stage.kind == loop.CONVOLUTION:
            filters = stage.biases.size
            row["rows"] = (
                listed(np.arange(0, at_once * stage.y.size, filters)),
                stage.corners.size,
            )
            row["columns"] = (listed(np.arange(filters)), filters)
        row["weights"] = _span(stage.weights)
        row["biases"] = _span(stage.biases)
        row["share"] = stage.share
        x = y
    return loop.Net(
        layers=table,
        first_trained=next(n for n, stage in enumerate(stages) if stage.weights.size),
        at_once=at_once,
        classes=stages[-1].biases.size,
        places=np.concatenate(places),
        parameters=_aligned(layout.parameter_count),
        gradients=_aligned(layout.parameter_count),
        turned=_aligned(layout.parameter_count),
        turned_gradients=_aligned(layout.parameter_count),
        values=_aligned(values.size),
        slopes=_aligned(values.size),
    )


def _for_each_example(stage: Stage, examples: int) -> np.ndarray:
    """The corners lie in the input, but for those of padding, which says where things go."""
    apart = stage.y.size if stage.kind == loop.PADDING else stage.x.size
    return np.add.outer(np.arange(examples) * apart, stage.corners)
