"""See that the tuned path still trains as the plain loop does, on this processor."""

from copy import deepcopy

import numpy as np
import torch
from torch import nn

from convbook.training import plain
from convbook.training.runs import Repeat
from convbook.training.settings import Optimiser
from convbook.training.task import Labelled, Task

EXAMPLES, STEPS = 6, 4  # one whole batch, so that the order of examples plays no part
TOLERANCE = 1e-4  # a hundredth of one of Adam's steps here


def trainers_agree() -> bool:
    """False once someone has edited the loss or an optimiser in one of the two."""
    rng = np.random.default_rng(0)
    examples = Labelled(rng.random((EXAMPLES, 1, 8, 8), np.float32), np.arange(EXAMPLES) % 3)
    torch.manual_seed(0)
    blocks = [nn.Conv2d(1, 3, 3), nn.ReLU(), nn.Conv2d(3, 3, 3, padding=1), nn.MaxPool2d(2)]
    start = nn.Sequential(*blocks, nn.Flatten(), nn.Linear(27, 3))
    for name in ("adam", "adamw", "sgd"):
        settings = Optimiser(optimiser=name, learning_rate=0.01, momentum=0.9, batch_size=EXAMPLES)
        theirs = deepcopy(start)
        plain.fit(theirs, examples, settings, STEPS)
        ours = deepcopy(start)
        Repeat(0, settings, "cpu").train(ours, Task(examples, examples), [STEPS], "check")
        pairs = zip(ours.parameters(), theirs.parameters(), strict=True)
        if not all(torch.allclose(*pair, rtol=0, atol=TOLERANCE) for pair in pairs):
            return False
    return True
