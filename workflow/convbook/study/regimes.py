"""The three ways to train on a user's images. Each reads only what `encode` stored."""

import math
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from convbook.basics import Arrays, Record, Settings
from convbook.study.inputs import BATCH, in_batches, normalise
from convbook.study.scratch import augment, scratch_cnn
from convbook.training.device import choose_device
from convbook.training.draws import Draws, seeded

SCRATCH_RATE, FEWEST_SCRATCH_STEPS, FEWEST_TUNING_STEPS = 0.005, 200, 10
FULL_EPOCHS_UP_TO = 2000  # training images; beyond, the steps grow with the square root


class Fitted(NamedTuple):
    scores: Callable[[Tensor], Tensor]  # of rows of the store
    head: nn.Module  # what was trained: the whole net, or the layer on top of the backbone
    backbone: Arrays  # the backbone's weights, if there is one
    preprocessing: Record
    steps: int


class Trainer:
    def __init__(
        self, store: Path, weights: Path, spec: Record, classes: int, study: Settings
    ) -> None:
        self.store = load_file(store)  # mapped, not read: jobs share its memory
        self.backbone = load_file(weights)
        self.spec, self.classes, self.study = spec, classes, study
        self.device = choose_device(study["device"])

    @cached_property
    def tail(self) -> nn.Module:
        from convbook.study import backbone  # timm takes seconds to import; only tuning needs it

        model = backbone.build(self.spec["backbone"], self.backbone)
        return backbone.cut(model, self.study["tuned_blocks"])[1]

    def warm_up(self, regime: str) -> None:
        """Do the imports that a first run would, so that they stay out of its time."""
        torch.optim.AdamW([torch.zeros(1)])
        if regime != "scratch":
            self.fine_tuned(torch.arange(self.classes), torch.arange(self.classes), 0)

    def fit(self, regime: str, rows: Tensor, labels: Tensor, seed: int) -> Fitted:
        return getattr(self, regime)(rows, labels, seed)

    def frozen(self, rows: Tensor, labels: Tensor, seed: int) -> Fitted:
        """Logistic regression on the stored features."""
        from sklearn.linear_model import LogisticRegression

        features = self.store["features"][rows].numpy()
        centre = features.mean(0)
        spread = float((features - centre).std()) or 1
        fit = LogisticRegression(
            C=1 / self.study["head_penalty"], class_weight="balanced", max_iter=500
        )
        fit.fit((features - centre) / spread, labels.numpy())
        weight, bias = fit.coef_ / spread, fit.intercept_ - fit.coef_ @ centre / spread
        if self.classes == 2:  # scikit-learn gives one row, the difference of the two scores
            weight, bias = np.r_[-weight, weight] / 2, np.r_[-bias, bias] / 2
        head = nn.Linear(*weight.T.shape)
        head.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
        return Fitted(
            self._scorer(head, "features"), head, self.backbone, self.spec, int(fit.n_iter_[0])
        )

    def fine_tuned(self, rows: Tensor, labels: Tensor, seed: int) -> Fitted:
        """Start from the frozen fit, and train the tail on the trunk's stored maps."""
        head = self.frozen(rows, labels, seed).head
        tail = deepcopy(self.tail)
        net = nn.Sequential(tail, head).to(self.device).to(memory_format=torch.channels_last)

        def forward(maps: Tensor) -> Tensor:
            layout = torch.channels_last if maps.ndim == 4 else torch.contiguous_format
            return net(maps.to(self.device).contiguous(memory_format=layout))

        steps = max(FEWEST_TUNING_STEPS, steps_for(len(rows), self.study["tuning_epochs"]))
        batches = (
            (forward(self.store["maps"][rows[b]]), b) for b in shuffled(len(rows), steps, seed)
        )
        descend(net, batches, labels.to(self.device), steps, self.study["tuning_rate"])
        tuned = self.backbone | {name[2:]: weight for name, weight in tail.named_parameters()}
        return Fitted(self._scorer(forward, "maps"), head, tuned, self.spec, steps)

    def scratch(self, rows: Tensor, labels: Tensor, seed: int) -> Fitted:
        pixels = self.store["small"][rows]
        sample = pixels[:1000].flatten(0, 2) / 255
        spec: Record = {
            "mean": sample.mean(0).tolist(),
            "std": sample.std(0).clamp(min=1e-3).tolist(),
        }
        net = seeded(lambda: scratch_cnn(self.classes), seed, "scratch")
        net.to(self.device).to(memory_format=torch.channels_last)

        def forward(images: Tensor) -> Tensor:
            return net(normalise(images.to(self.device), spec))

        steps = max(FEWEST_SCRATCH_STEPS, steps_for(len(rows), self.study["scratch_epochs"]))
        order = shuffled(len(rows), steps, seed)
        batches = ((forward(augment(pixels[b], self.study["mirror"])), b) for b in order)
        descend(net, batches, labels.to(self.device), steps, SCRATCH_RATE)
        spec |= {"size": pixels.shape[1], "bit_depth": self.spec["bit_depth"]}
        return Fitted(self._scorer(forward, "small"), net.eval(), {}, spec, steps)

    def _scorer(self, net: Callable[[Tensor], Tensor], table: str) -> Callable[[Tensor], Tensor]:
        return lambda rows: in_batches(net, self.store[table], rows)


def examples(split: Arrays, *parts: str) -> tuple[Tensor, Tensor]:
    """The rows in the store, and the labels, of these parts of the split."""
    chosen = np.isin(split["split"], parts)
    return torch.tensor(split["row"][chosen]), torch.tensor(split["label"][chosen])


def steps_for(images: int, epochs: int) -> int:
    return math.ceil(epochs * min(images, math.sqrt(images * FULL_EPOCHS_UP_TO)) / BATCH)


def shuffled(images: int, steps: int, seed: int) -> Iterable[Tensor]:
    """Whole batches only: a last batch of one or two images would upset BatchNorm."""
    batches = (batch[0] for batch in Draws([seed], "study").batches(images, BATCH))
    return islice((batch for batch in batches if len(batch) == min(BATCH, images)), steps)


def descend(
    net: nn.Module,
    batches: Iterable[tuple[Tensor, Tensor]],
    labels: Tensor,
    steps: int,
    rate: float,
) -> None:
    """AdamW, with a rate that rises and falls, on a loss in which all classes weigh alike."""
    weights = (len(labels) / labels.bincount() / (labels.max() + 1))[labels]
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.05, fused=True)
    for step, (scores, batch) in enumerate(batches):
        progress = (step + 0.5) / steps
        optimiser.param_groups[0]["lr"] = rate * min(progress / 0.2, (1 - progress) / 0.8)
        losses = nn.functional.cross_entropy(
            scores, labels[batch], reduction="none", label_smoothing=0.1
        )
        optimiser.zero_grad()
        (losses * weights[batch]).mean().backward()
        optimiser.step()
