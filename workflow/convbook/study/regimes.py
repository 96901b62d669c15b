"""The three ways to train on a user's images. Each reads only what `encode` stored."""

import math
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from convbook.pipeline.files import Weights
from convbook.study.inputs import normalise
from convbook.study.results import Backbone, Encoded, Used
from convbook.study.scratch import augment, scratch_cnn
from convbook.study.settings import Pretraining, Scratching
from convbook.training.device import choose_device
from convbook.training.draws import stream
from convbook.training.plain import seeded

BATCH = 32
SCRATCH_RATE = 0.005
FEWEST_SCRATCH_STEPS, FEWEST_TUNING_STEPS = 200, 10  # or a small subset would hardly train
FULL_EPOCHS_UP_TO = 2000  # training images; beyond, the steps grow with the square root
WARMING = 0.2  # the share of the steps over which the rate rises


class Examples(NamedTuple):
    rows: Tensor  # in the arrays of Encoded
    labels: Tensor

    @classmethod
    def of(cls, used: Used) -> "Examples":
        return cls(torch.tensor(used.row), torch.tensor(used.label))

    def take(self, places: np.ndarray) -> "Examples":
        return Examples(self.rows[places], self.labels[places])


class Fitted(NamedTuple):
    net: Callable[[Tensor], Tensor]
    table: Tensor  # the array of Encoded that the net reads
    steps: int
    weights: Callable[[], Weights]  # under the names that they have in model.safetensors
    size: int  # with mean and std: how a file becomes the exported model's input
    mean: list[float]
    std: list[float]

    @torch.no_grad()
    def scores(self, rows: Tensor) -> Tensor:
        return torch.cat([self.net(self.table[batch]).cpu() for batch in rows.split(BATCH)])


def _named(prefix: str, weights: Iterable[tuple[str, Tensor | np.ndarray]]) -> Weights:
    return {f"{prefix}.{name}": torch.as_tensor(w).detach().cpu().numpy() for name, w in weights}


class Pretrained:
    """The regimes that start from the backbone."""

    def __init__(self, encoded: Encoded, backbone: Backbone, study: Pretraining) -> None:
        self.maps = torch.from_numpy(encoded.maps)
        self.features = torch.from_numpy(encoded.features)
        self.backbone = backbone
        self.study = study
        self.device = choose_device(study.device)

    @cached_property
    def tail(self) -> nn.Module:
        from convbook.study import backbone  # timm takes seconds to import; only tuning needs it

        model = backbone.build(self.backbone.spec.name, self.backbone.weights)
        return backbone.cut(model, self.study.tuned_blocks)[1]

    def warm_up(self) -> None:
        """Do the imports and tracing that a first run would, so that they stay out of its time."""
        self.fine_tuned(Examples(torch.arange(2), torch.arange(2)), seed=0)

    def frozen(self, examples: Examples, seed: int) -> Fitted:
        head, iterations = self._head(examples)
        return self._fitted(head, self.features, iterations, head, tuned={})

    def fine_tuned(self, examples: Examples, seed: int) -> Fitted:
        """Start from the frozen fit, and train the tail on the trunk's stored maps."""
        head, _ = self._head(examples)
        tail = deepcopy(self.tail)
        net = nn.Sequential(tail, head).to(self.device).to(memory_format=torch.channels_last)

        def forward(maps: Tensor) -> Tensor:
            layout = torch.channels_last if maps.ndim == 4 else torch.contiguous_format
            return net(maps.to(self.device).contiguous(memory_format=layout))

        def scores_of(batch: Tensor) -> Tensor:
            return forward(self.maps[examples.rows[batch]])

        steps = max(FEWEST_TUNING_STEPS, steps_for(len(examples.rows), self.study.tuning_epochs))
        descend(
            net, scores_of, examples.labels.to(self.device), steps, self.study.tuning_rate, seed
        )
        tuned = {name.removeprefix("0."): weight for name, weight in tail.named_parameters()}
        return self._fitted(forward, self.maps, steps, head, dict(tuned))

    def _head(self, examples: Examples) -> tuple[nn.Linear, int]:
        """Logistic regression on the stored features, and the iterations that it took."""
        from sklearn.linear_model import LogisticRegression

        features = self.features[examples.rows].numpy()
        centre = features.mean(0)
        spread = float((features - centre).std()) or 1
        fit = LogisticRegression(
            C=1 / self.study.head_penalty, class_weight="balanced", max_iter=500
        )
        fit.fit((features - centre) / spread, examples.labels.numpy())
        weight = fit.coef_ / spread
        bias = fit.intercept_ - fit.coef_ @ centre / spread
        if len(weight) == 1:  # of two classes, scikit-learn gives the difference of the scores
            weight = np.r_[-weight, weight] / 2
            bias = np.r_[-bias, bias] / 2
        head = nn.Linear(*weight.T.shape)
        head.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
        return head, int(fit.n_iter_[0])

    def _fitted(
        self, net: Callable, table: Tensor, steps: int, head: nn.Module, tuned: dict[str, Tensor]
    ) -> Fitted:
        def weights() -> Weights:
            body = _named("backbone", [*self.backbone.weights.items(), *tuned.items()])
            return body | _named("classifier", head.state_dict().items())

        spec = self.backbone.spec
        return Fitted(net, table, steps, weights, spec.size, spec.mean, spec.std)


class Scratch:
    def __init__(self, encoded: Encoded, study: Scratching) -> None:
        self.small = torch.from_numpy(encoded.small)
        self.study = study
        self.device = choose_device(study.device)

    def scratch(self, examples: Examples, seed: int) -> Fitted:
        pixels = self.small[examples.rows]
        sample = pixels[:1000].flatten(0, 2) / 255
        mean = sample.mean(0).tolist()
        std = sample.std(0).clamp(min=1e-3).tolist()  # a colour may be the same everywhere
        net = seeded(lambda: scratch_cnn(int(examples.labels.max()) + 1), seed, "scratch")
        net.to(self.device).to(memory_format=torch.channels_last)

        def forward(images: Tensor) -> Tensor:
            return net(normalise(images.to(self.device), mean, std))

        def scores_of(batch: Tensor) -> Tensor:
            return forward(augment(pixels[batch], self.study.mirror))

        def weights() -> Weights:
            return _named("classifier", net.state_dict().items())

        steps = max(FEWEST_SCRATCH_STEPS, steps_for(len(pixels), self.study.scratch_epochs))
        descend(net, scores_of, examples.labels.to(self.device), steps, SCRATCH_RATE, seed)
        net.eval()
        return Fitted(forward, self.small, steps, weights, pixels.shape[1], mean, std)


def steps_for(images: int, epochs: int) -> int:
    return math.ceil(epochs * min(images, math.sqrt(images * FULL_EPOCHS_UP_TO)) / BATCH)


def whole_batches(images: int, seed: int) -> Iterable[Tensor]:
    """Endless. A last batch of one or two images would upset BatchNorm, and is left out."""
    rng = stream(seed, "batches of study")
    while True:
        batches = torch.from_numpy(rng.permutation(images)).split(BATCH)
        yield from (batch for batch in batches if len(batch) == min(BATCH, images))


def descend(
    net: nn.Module,
    scores_of: Callable[[Tensor], Tensor],
    labels: Tensor,
    steps: int,
    rate: float,
    seed: int,
) -> None:
    """AdamW, with a rate that rises and falls, on a loss in which all classes weigh alike."""
    counts = labels.bincount()
    weights = (len(labels) / counts / len(counts))[labels]
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.05, fused=True)
    for step, batch in enumerate(islice(whole_batches(len(labels), seed), steps)):
        progress = (step + 0.5) / steps
        share = min(progress / WARMING, (1 - progress) / (1 - WARMING))
        optimiser.param_groups[0]["lr"] = rate * share
        losses = nn.functional.cross_entropy(
            scores_of(batch), labels[batch], reduction="none", label_smoothing=0.1
        )
        optimiser.zero_grad()
        (losses * weights[batch]).mean().backward()
        optimiser.step()
