"""What training from scratch and fine-tuning share."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from convbook.study.fitting.results import Head
from convbook.study.pretrained.body import Body
from convbook.study.reading.results import Used
from convbook.study.scores import class_weights
from convbook.training.draws import stream

FULL_EPOCHS_UP_TO = 2000  # training images; beyond, the steps grow with the square root
WARMING = 0.2  # the share of the steps over which the rate rises
WEIGHT_DECAY, LABEL_SMOOTHING = 0.05, 0.1  # the usual values with AdamW
PIXELS_AT_ONCE = 100_000  # when only answering; more fall out of a core's cache
MOST_SHIFT = 1 / 8  # of the side

torch.set_num_threads(1)  # runs go side by side, and none depends on the number of cores


class Examples(NamedTuple):
    """The images in use, at the size that one net takes."""

    stored: np.ndarray  # an array of Encoded
    used: Used
    device: torch.device

    def pixels(self, places: np.ndarray) -> Tensor:
        return torch.from_numpy(self.stored[self.used.row[places]]).to(self.device)

    @property
    def side(self) -> int:
        return self.stored.shape[1]

    @torch.no_grad()
    def features(self, body: Body, places: np.ndarray) -> np.ndarray:
        batches = np.array_split(places, math.ceil(len(places) * self.side**2 / PIXELS_AT_ONCE))
        found = [body(self.pixels(batch)) for batch in batches if len(batch)]
        return torch.cat(found).cpu().numpy()


class Fitted(NamedTuple):
    body: Body
    head: Head
    steps: int
    examples: Examples

    def features(self, places: np.ndarray) -> np.ndarray:
        return self.examples.features(self.body, places)

    def scores(self, places: np.ndarray) -> np.ndarray:
        return self.head(self.features(places))


class Schedule(NamedTuple):
    rate: float
    batch: int
    epochs: int
    fewest_steps: int  # or a small subset would hardly train

    def steps(self, images: int) -> int:
        seen = self.epochs * min(images, math.sqrt(images * FULL_EPOCHS_UP_TO))
        return max(self.fewest_steps, math.ceil(seen / self.batch))


def augment(pixels: Tensor, mirror: bool, rng: np.random.Generator) -> Tensor:
    """Shift each (row, column, colour) image, and mirror half of them if allowed."""
    count, side = pixels.shape[:2]
    reach = int(side * MOST_SHIFT)
    shifts = rng.integers(-reach, reach + 1, (2, count, 1))
    rows, columns = (np.arange(side) + shifts).clip(0, side - 1)
    mirrored = mirror & (rng.random((count, 1)) < 0.5)
    columns = np.where(mirrored, columns[:, ::-1], columns)
    images = torch.arange(count)[:, None, None]
    return pixels[images, torch.tensor(rows[:, :, None]), torch.tensor(columns[:, None, :])]


def _whole_batches(images: int, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Endless. A last batch of one or two images would upset BatchNorm, and is left out."""
    size = min(size, images)
    while True:
        yield from rng.permutation(images)[: images // size * size].reshape(-1, size)


def descend(
    body: Body,
    start: Head,
    examples: Examples,
    train: np.ndarray,
    schedule: Schedule,
    mirror: bool,
    seed: int,
) -> Fitted:
    """AdamW, with a rate that rises and falls, on a loss in which all classes weigh alike."""
    device = examples.device
    weight = nn.Parameter(torch.tensor(start.weight, device=device).contiguous())
    bias = nn.Parameter(torch.tensor(start.bias, device=device))
    trained = [weight, bias, *(one for one in body.parameters() if one.requires_grad)]
    optimiser = torch.optim.AdamW(trained, schedule.rate, weight_decay=WEIGHT_DECAY, fused=True)
    labels = torch.tensor(examples.used.label[train], device=device)
    importance = len(train) * class_weights(examples.used.label[train])
    rng = stream(seed, "batches of study")
    steps = schedule.steps(len(train))
    for step, batch in enumerate(islice(_whole_batches(len(train), schedule.batch, rng), steps)):
        progress = (step + 0.5) / steps
        share = min(progress / WARMING, (1 - progress) / (1 - WARMING))
        optimiser.param_groups[0]["lr"] = schedule.rate * share
        features = body(augment(examples.pixels(train[batch]), mirror, rng))
        scores = nn.functional.linear(features, weight, bias)
        losses = nn.functional.cross_entropy(
            scores, labels[batch], reduction="none", label_smoothing=LABEL_SMOOTHING
        )
        optimiser.zero_grad()
        (losses * losses.new_tensor(importance[batch])).mean().backward()
        optimiser.step()
    head = Head(weight.detach().cpu().numpy(), bias.detach().cpu().numpy())
    return Fitted(body.eval(), head, steps, examples)
