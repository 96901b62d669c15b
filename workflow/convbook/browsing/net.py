"""Rebuild the net that was trained, whatever has become of small_cnn since."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import torch
from torch import nn

from convbook.cnn.anatomy import WHERE, new_net
from convbook.cnn.outline import outline_of
from convbook.cnn.results import SingleRun
from convbook.cnn.settings import Layers
from convbook.errors import UserError
from convbook.training.plain import outputs
from convbook.training.task import Labelled

ROUNDING = 1e-4  # as a share of the largest score; processors differ by about a millionth
# What torch raises when it lacks a layer, or when arguments, weights or shapes do not fit.
MISFITS = (AttributeError, TypeError, ValueError, RuntimeError, UserError)


def trained_net(run: SingleRun, cnn: Layers, test: Labelled) -> nn.Sequential:
    """A net counts as the trained one only if it gives the scores that the build recorded."""

    def as_recorded() -> nn.Sequential:
        layers = run.outline.layers
        return nn.Sequential(*(getattr(nn, layer.kind)(**layer.options) for layer in layers))

    def as_defined() -> nn.Sequential:
        """For a layer of the user's own, whose code the folder does not hold."""
        classes, shape = run.scores.shape[1], test.inputs.shape[1:]
        if outline_of(cnn, classes, shape).layers != run.outline.layers:
            raise ValueError("other layers")
        return new_net(cnn, classes, shape)

    for build in (as_recorded, as_defined):
        with suppress(*MISFITS):
            net = _with_weights(build, run)
            if _agree(outputs(net, test.inputs), run.scores):
                return net.eval()
    raise UserError(
        f"the trained net needs code of its own, and {WHERE} no longer gives that net; "
        f"undo the edit, or build again to train the present one"
    )


def _with_weights(build: Callable[[], nn.Sequential], run: SingleRun) -> nn.Sequential:
    with torch.random.fork_rng(devices=[]):  # leave the caller's random draws as they were
        net = build()
    net.load_state_dict({name: torch.tensor(values) for name, values in run.weights.items()})
    return net


def _agree(scores: np.ndarray, recorded: np.ndarray) -> bool:
    largest = np.abs(recorded[np.isfinite(recorded)]).max(initial=0)  # a run may have diverged
    return np.allclose(scores, recorded, rtol=0, atol=ROUNDING * largest, equal_nan=True)
