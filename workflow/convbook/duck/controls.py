"""Controls for the three-layer net: what one kernel can do, and what ReLU adds."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment, linprog

from convbook.duck import backprop, net
from convbook.duck.results import (
    Capacity,
    Controls,
    Frames,
    Gate,
    Linearity,
    Outcome,
    Outputs,
    Scene,
)
from convbook.duck.settings import Marking
from convbook.kernels.convolution import correlate, windows

NUDGE = 1e-6  # small beside any input of ReLU that is judged, and large beside rounding
KINK = 1e-4  # nearer zero than this, a nudge may cross it, and there is no slope to compare
RIM = 2  # pixels that the padding of the two hidden layers reaches


def run_controls(
    scene: Scene, marking: Marking, runs: pd.DataFrame, frames: Frames
) -> tuple[Controls, Outputs]:
    recorded = runs[runs["usual"] & runs.index.isin(frames.run)]
    ends = {run: net.inspect(scene, frames.of(run).weights[-1]) for run in recorded.index}
    first = ends[recorded.index[0]]
    learned = [ends[run].hidden for run in recorded.index[recorded["outcome"] == Outcome.LEARNED]]
    capacity = Capacity(
        parameters=net.layer_sizes(),
        map_shape=first.output.shape,
        one_kernel_suffices=one_kernel_suffices(scene),
        map_likeness=max((map_likeness(*pair) for pair in combinations(learned, 2)), default=None),
    )
    linear = net.train(scene, 0, marking.usual_step_size, marking.steps, relu=False).weights[-1]
    gate = relu_gate(scene, net.random_start(0))
    outputs = Outputs(
        best_kernel=best_kernel_output(scene),
        without_relu=net.inspect(scene, linear, relu=False).output,
        with_relu=first.output,
        hidden=first.hidden,
    )
    return Controls(**vars(capacity), **vars(linearity(scene, linear)), **vars(gate)), outputs


def _patches(picture: np.ndarray) -> np.ndarray:
    """Each pixel's 3×3 window as a row, and a one for the bias."""
    rows = windows(picture, 3, padding=1).reshape(picture.size, -1)
    return np.c_[rows, np.ones(picture.size)]


def best_kernel_output(scene: Scene) -> np.ndarray:
    """The map of the 3×3 kernel and bias that come nearest the mask, by least squares."""
    patches = _patches(scene.picture)
    kernel, *_ = np.linalg.lstsq(patches, scene.mask.ravel().astype(float))
    return (patches @ kernel).reshape(scene.mask.shape)


def one_kernel_suffices(scene: Scene) -> bool:
    """Whether any 3×3 kernel and bias at all get every pixel right: a linear programme."""
    # Each marked pixel needs an output of 1 or more, and each other one of −1 or less.
    sides = np.where(scene.mask.ravel(), -1, 1)[:, None] * _patches(scene.picture)
    no_cost = np.zeros(sides.shape[1])
    return bool(linprog(no_cost, sides, -np.ones(len(sides)), bounds=(None, None)).success)


def collapse(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The one kernel and bias that a net without ReLU amounts to, from its answer to a dot."""
    dot = np.pad([[1.0]], 10)  # far from the border
    lit = net.inspect(Scene(dot, mask=dot), weights, relu=False).output
    dark = net.inspect(Scene(0 * dot, mask=dot), weights, relu=False).output
    rows, columns = np.nonzero(lit != dark)
    answer = (lit - dark)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return answer[::-1, ::-1].astype(float), dark[dot == 1].item()


def linearity(scene: Scene, weights: np.ndarray) -> Linearity:
    kernel, bias = collapse(weights)
    output = net.inspect(scene, weights, relu=False).output
    single = correlate(scene.picture, kernel, padding=len(kernel) // 2) + bias
    gap = np.abs(single - output) / np.abs(output).max()
    return Linearity(len(kernel), inner_gap=gap[RIM:-RIM, RIM:-RIM].max(), border_gap=gap.max())


def relu_gate(scene: Scene, weights: np.ndarray) -> Gate:
    """Nudge every input of layer 2's ReLU, and see what the loss does on either side of zero."""
    seen = net.inspect(scene, weights)
    _, _, middle_kernels, middle_biases, last_kernels, _ = backprop.layers(weights)
    error = np.pad(seen.output - scene.mask, 1)
    inputs = []
    slopes = []
    for m, bias in enumerate(middle_biases):
        pairs = zip(seen.hidden[0], middle_kernels[:, m].reshape(-1, 3, 3), strict=True)
        before = sum((correlate(below, k, padding=1) for below, k in pairs), np.float64(bias))
        passed = (np.maximum(before + NUDGE, 0) - np.maximum(before, 0)) / NUDGE
        turned = last_kernels[m, ::-1].reshape(3, 3)
        inputs.append(before)
        slopes.append(passed * correlate(2 * error, turned) / before.size)
    ours = seen.hidden_gradients[1]
    is_open = np.array(inputs) > KINK
    is_shut = np.array(inputs) < -KINK
    worst = np.abs(ours - slopes)[is_open | is_shut].max(initial=0)
    return Gate(
        open_units=int(is_open.sum()),
        shut_units=int(is_shut.sum()),
        gradient_through_shut=np.abs(ours[is_shut]).max(initial=0),
        gate_error=worst / (np.abs(slopes).max() or 1),
    )


def hidden_gradient(scene: Scene, weights: np.ndarray) -> float:
    """The largest gradient that reaches a weight or bias of layers 1 and 2."""
    *hidden, _, _ = backprop.layers(net.inspect(scene, weights).gradient)
    return float(max(np.abs(part).max() for part in hidden))


def _standardised(maps: np.ndarray) -> np.ndarray:
    flat = maps.reshape(len(maps), -1).astype(float)
    return (flat - flat.mean(1, keepdims=True)) / (flat.std(1, keepdims=True) + 1e-12)


def map_likeness(first: np.ndarray, second: np.ndarray) -> float:
    """Mean correlation of two nets' hidden maps, paired as well as they can be in each layer."""
    scores = []
    for ours, theirs in zip(map(_standardised, first), map(_standardised, second), strict=True):
        correlation = ours @ theirs.T / ours.shape[1]
        correlation[np.outer(~ours.any(1), ~theirs.any(1))] = 1  # two blank maps are alike
        scores.extend(correlation[linear_sum_assignment(correlation, maximize=True)])
    return float(np.mean(scores))
