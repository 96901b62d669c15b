"""Controls for the three-layer net: what one kernel can do, and what ReLU adds."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment, linprog

from convbook.duck import backprop, net
from convbook.duck.results import (
    Capacity,
    Controls,
    Gate,
    Linearity,
    Outcome,
    Outputs,
    Scene,
    right_to_learn,
)
from convbook.duck.settings import Marking
from convbook.kernels.convolution import correlate, windows

NUDGE = 1e-6  # small beside any input of ReLU that is judged, and large beside rounding
KINK = 1e-4  # nearer zero than this, a nudge may cross it, and there is no slope to compare
MOST_NUDGED = 100  # open units, and as many shut ones; each takes two passes
MOST_COMPARED = 32  # nets; the pairs grow with the square
RIM = 2  # pixels that the padding of the two hidden layers reaches


def run_controls(
    scene: Scene, marking: Marking, runs: pd.DataFrame, trained: list[np.ndarray]
) -> tuple[Controls, Outputs]:
    """`trained` has the weights of each run."""
    likenesses = []
    for _, alike in runs[runs["outcome"] == Outcome.LEARNED].groupby("step_size"):
        hidden = [net.inspect(scene, trained[run]).hidden for run in alike.index[:MOST_COMPARED]]
        likenesses += [map_likeness(*pair) for pair in combinations(hidden, 2)]
    capacity = Capacity(
        parameters=net.layer_sizes(),
        map_shape=smallest_map(scene),
        right_to_learn=right_to_learn(scene.mask, marking.learned_share),
        one_kernel_suffices=one_kernel_suffices(scene),
        map_likeness=max(likenesses, default=None),
    )
    start = net.random_start(0)
    linear = net.train(scene, start, marking.usual_step_size, marking.steps, relu=False).weights
    first = net.inspect(scene, trained[runs["usual"].idxmax()])
    outputs = Outputs(
        best_kernel=best_kernel_output(scene),
        without_relu=net.inspect(scene, linear, relu=False).output,
        with_relu=first.output,
        hidden=first.hidden,
    )
    gate = relu_gate(scene, start)
    return Controls(**vars(capacity), **vars(linearity(scene, linear)), **vars(gate)), outputs


def smallest_map(scene: Scene) -> tuple[int, int]:
    """Count the rows and columns of all nine maps that a window reaches.

    With a white picture, weights of one and no biases, those are the ones that light up.
    """
    weights = np.zeros_like(net.random_start(0))
    for kernels in backprop.layers(weights)[::2]:
        kernels.fill(1)
    seen = net.inspect(Scene(np.ones_like(scene.picture), scene.mask), weights)
    lit = (seen.hidden > 0).all(axis=(0, 1)) & (seen.output > 0)
    return int(lit.any(axis=1).sum()), int(lit.any(axis=0).sum())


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
    """Nudge inputs of layer 2's ReLU one by one, and measure the loss again each time."""
    seen = net.inspect(scene, weights)
    _, _, middle_kernels, middle_biases, last_kernels, last_bias = backprop.layers(weights)

    def layer(maps: np.ndarray, kernels: np.ndarray, bias: float) -> np.ndarray:
        pairs = zip(maps.astype(float), kernels.reshape(-1, 3, 3), strict=True)
        return np.sum([correlate(below, k, padding=1) for below, k in pairs], axis=0) + bias

    inputs = np.array(
        [layer(seen.hidden[0], middle_kernels[:, m], bias) for m, bias in enumerate(middle_biases)]
    )

    def loss_with(unit: int, nudge: float) -> float:
        nudged = inputs.copy()
        nudged.flat[unit] += nudge
        output = layer(np.maximum(nudged, 0), last_kernels, last_bias[0])
        return np.mean((output - scene.mask) ** 2)

    rng = np.random.default_rng(0)
    is_open = rng.permutation(np.flatnonzero(inputs > KINK))[:MOST_NUDGED]
    is_shut = rng.permutation(np.flatnonzero(inputs < -KINK))[:MOST_NUDGED]
    units = np.r_[is_open, is_shut]
    slopes = np.array([loss_with(n, NUDGE) - loss_with(n, -NUDGE) for n in units]) / (2 * NUDGE)
    ours = seen.hidden_gradients[1].ravel()
    worst = np.abs(ours[units] - slopes).max(initial=0)
    return Gate(
        open_units=len(is_open),
        shut_units=len(is_shut),
        gradient_through_shut=np.abs(ours[is_shut]).max(initial=0),
        gate_error=worst / (np.abs(slopes).max(initial=0) or 1),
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
