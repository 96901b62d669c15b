"""Fine-tuning. The head is fitted first, since a random one would spoil the backbone."""

from copy import deepcopy

import numpy as np
import torch

from convbook.study.fitting.heads import fit_heads
from convbook.study.fitting.nets import Examples, Fitted, Schedule, descend
from convbook.study.pretrained.backbone import build, freeze_all_but
from convbook.study.pretrained.body import Body
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.results import Encoded, Used
from convbook.study.settings import Tuning
from convbook.training.device import choose_device

BATCH, FEWEST_STEPS = 16, 8
HEAD_IMAGES = 2000  # are enough for the head that it starts from
# A ridge head scores the true class near 1. As a logit, this multiple is about as sure as the
# smoothed labels are.
SHARPNESS = 6


class Tuner:
    def __init__(self, encoded: Encoded, backbones: Backbones, used: Used, study: Tuning) -> None:
        self.examples = Examples(encoded.pixels, used, choose_device(study.device))
        self.schedule = Schedule(study.tuning_rate, BATCH, study.tuning_epochs, FEWEST_STEPS)
        self.spec = backbones.specs[0]
        net = build(self.spec, backbones.weights_of(0), self.examples.side)
        if study.tuned_blocks:
            freeze_all_but(net, study.tuned_blocks)
        # It stays in eval mode: batches this small would spoil BatchNorm's statistics.
        self.body = Body(net, self.spec.mean, self.spec.std).eval()
        self.body.to(self.examples.device).to(memory_format=torch.channels_last)

    def fit(self, train: np.ndarray, seed: int, mirror: bool) -> Fitted:
        used = self.examples.used
        first = train[:HEAD_IMAGES]
        features = self.examples.features(self.body, first)
        [head] = fit_heads(features, used.label[first], len(used.classes), [features.shape[1]])
        start = head.sharpened(SHARPNESS)
        body = deepcopy(self.body)
        return descend(body, start, self.examples, train, self.schedule, mirror, seed)
