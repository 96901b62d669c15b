"""Controls for the three-layer net: what one kernel can do, and what ReLU adds."""

import numpy as np
from scipy.optimize import linear_sum_assignment, linprog

from convbook.basics import Arrays, Record
from convbook.convolution import correlate, windows
from convbook.duck import backprop, net


def _patches(picture: np.ndarray, size: int) -> np.ndarray:
    """Each pixel's window as a row, and a one for the bias."""
    rows = windows(picture, size, padding=size // 2).reshape(picture.size, -1)
    return np.c_[rows, np.ones(picture.size)]


def best_kernel_output(scene: Arrays) -> np.ndarray:
    """The map of the 3×3 kernel and bias that come nearest the mask, by least squares."""
    patches, mask = _patches(scene["picture"], 3), scene["mask"]
    return (patches @ np.linalg.lstsq(patches, mask.ravel() * 1.0)[0]).reshape(mask.shape)


def one_kernel_suffices(scene: Arrays) -> bool:
    """Whether any 3×3 kernel and bias at all get every pixel right: a linear programme."""
    sides = np.where(scene["mask"].ravel(), -1, 1)[:, None] * _patches(scene["picture"], 3)
    return bool(linprog(np.zeros(10), sides, -np.ones(len(sides)), bounds=(None, None)).success)


def collapse(weights: np.ndarray) -> Record:
    """Read the one kernel that a net without ReLU amounts to off its answer to a single dot."""
    dot = np.zeros((21, 21))
    dot[10, 10] = 1
    lit, dark = (
        net.inspect({"picture": picture, "mask": dot}, weights, relu=False)["maps"][8]
        for picture in (dot, 0 * dot)
    )
    rows, columns = np.nonzero(lit != dark)
    kernel = (lit - dark)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return {"kernel": kernel[::-1, ::-1].astype(float), "bias": float(dark[10, 10])}


def linear_gaps(scene: Arrays, weights: np.ndarray) -> Record:
    """How far the net without ReLU is from its one kernel, as a share of the output's size."""
    single = collapse(weights)
    side = len(single["kernel"])
    output = net.inspect(scene, weights, relu=False)["maps"][8]
    gap = correlate(scene["picture"], single["kernel"], padding=side // 2) + single["bias"] - output
    gap = np.abs(gap) / np.abs(output).max()
    return {"receptive_field": side, "inner_gap": gap[2:-2, 2:-2].max(), "border_gap": gap.max()}


def relu_gate(scene: Arrays, weights: np.ndarray) -> Record:
    """Nudge every input of layer 2's ReLU, and see what the loss does on either side of zero."""
    seen = net.inspect(scene, weights)
    _, _, k2, b2, k3, _ = backprop.layers(weights)
    nudge, error = 1e-6, np.pad(seen["maps"][8] - scene["mask"], 1)
    inputs, slopes = [], []
    for m in range(4):
        maps = (correlate(seen["maps"][i], k2[i, m].reshape(3, 3), padding=1) for i in range(4))
        before = sum(maps, np.float64(b2[m]))
        passed = (np.maximum(before + nudge, 0) - np.maximum(before, 0)) / nudge
        inputs.append(before)
        slopes.append(passed * correlate(2 * error, k3[m, ::-1].reshape(3, 3)) / before.size)
    ours, before = seen["g"][4:8], np.array(inputs)
    clear = np.abs(before) > 1e-4  # at the kink itself there is no slope to compare
    return {
        "open_units": int((clear & (before > 0)).sum()),
        "shut_units": int((clear & (before < 0)).sum()),
        "gradient_through_shut": np.abs(ours[clear & (before < 0)]).max(initial=0),
        "gate_error": np.abs(ours - slopes)[clear].max(initial=0) / (np.abs(slopes).max() or 1),
    }


def hidden_gradient(scene: Arrays, weights: np.ndarray) -> float:
    """The largest gradient that reaches a weight or bias of layers 1 and 2."""
    parts = backprop.layers(net.inspect(scene, weights)["gradient"])[:4]
    return float(max(np.abs(part).max() for part in parts))


def map_likeness(first: np.ndarray, second: np.ndarray) -> float:
    """Mean correlation of two nets' eight hidden maps, paired as well as they can be."""
    scores = []
    for layer in (slice(0, 4), slice(4, 8)):
        a, b = (maps[layer].reshape(4, -1).astype(float) for maps in (first, second))
        a, b = ((m - m.mean(1, keepdims=True)) / (m.std(1, keepdims=True) + 1e-12) for m in (a, b))
        correlation = a @ b.T / a.shape[1]
        correlation[np.outer(~a.any(1), ~b.any(1))] = 1  # two blank maps are alike
        scores.extend(correlation[linear_sum_assignment(correlation, maximize=True)])
    return float(np.mean(scores))
