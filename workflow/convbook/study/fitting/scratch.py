"""The small CNN that trains from scratch on a user's images."""

from itertools import pairwise, product
from threading import Lock

import numpy as np
import torch
from torch import nn

from convbook.study.fitting.nets import Examples, Fitted, Schedule, descend
from convbook.study.fitting.results import Head
from convbook.study.fitting.rounds import Round
from convbook.study.pretrained.body import Body
from convbook.study.reading.results import Encoded, Used
from convbook.study.scores import Estimate, estimate
from convbook.study.settings import Scratching
from convbook.study.threads import in_order
from convbook.training.device import choose_device
from convbook.training.plain import seeded

WIDTHS = (24, 48, 96, 128)
RATE, BATCH, FEWEST_STEPS = 0.005, 32, 100
SAMPLE = 1000  # images from which the colours' mean and spread are taken
# The trial of mirroring is brief: it trains on up to so many images, for so many epochs or steps.
TRIAL_IMAGES = 400
TRIAL = Schedule(RATE, batch=16, epochs=10, fewest_steps=60)

_starting = Lock()  # torch draws a new net's weights from one generator for all threads


def scratch_layers() -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, width in pairwise((3, *WIDTHS)):
        pool = [nn.MaxPool2d(2)] if width != WIDTHS[-1] else []
        convolution = nn.Conv2d(before, width, 3, padding=1, bias=False)
        layers += [convolution, *pool, nn.BatchNorm2d(width), nn.ReLU()]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


class Scratch:
    def __init__(self, encoded: Encoded, used: Used, study: Scratching) -> None:
        self.examples = Examples(encoded.small, used, choose_device(study.device))
        self.schedule = Schedule(RATE, BATCH, study.scratch_epochs, FEWEST_STEPS)

    def fit(
        self, train: np.ndarray, seed: int, mirror: bool, schedule: Schedule | None = None
    ) -> Fitted:
        sample = self.examples.pixels(train[:SAMPLE]).flatten(0, 2) / 255
        std = sample.std(0).clamp(min=1e-3)  # a colour may be the same everywhere
        with _starting:
            net = seeded(scratch_layers, seed, "scratch")
        body = Body(net, sample.mean(0).tolist(), std.tolist())
        body.to(self.examples.device).to(memory_format=torch.channels_last)
        weight = np.zeros((len(self.examples.used.classes), WIDTHS[-1]), np.float32)
        start = Head(weight, weight[:, 0])
        return descend(body, start, self.examples, train, schedule or self.schedule, mirror, seed)

    def mirroring_helps(self, rounds: list[Round], threads: int) -> list[bool]:
        """For each round: train with it and without, all within the round's training images.

        A net that learns nothing either way shows nothing, so then it is not used.
        """
        used = self.examples.used

        def trial(which: tuple[Round, bool]) -> Estimate:
            one, mirror = which
            learn = one.subset(min(one.size // 2, TRIAL_IMAGES))
            check = one.train[len(learn) :][: 2 * TRIAL_IMAGES]
            if not len(check):
                return Estimate(0, 0, 0, 1, 1)
            answers = self.fit(learn, one.repeat, mirror, TRIAL).scores(check).argmax(1)
            return estimate(answers == used.label[check], used.label[check], used.group[check])

        def helps(mirrored: Estimate, plain: Estimate) -> bool:
            at_least = mirrored.mean - 2 * mirrored.image_variance**0.5
            return bool(mirrored.mean > plain.mean and at_least > 1 / len(used.classes))

        found = list(in_order(trial, product(rounds, (True, False)), threads))
        return list(map(helps, found[::2], found[1::2]))
