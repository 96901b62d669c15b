"""A check for each exercise. It tries the student's function on made-up inputs.

So no check depends on the build's data, and none can pass because a net makes no mistakes.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from itertools import islice, product

import numpy as np
import torch
from scipy.signal import correlate2d
from torch import nn

from convbook.duck import theory
from convbook.kernels.convolution import max_pool as pooled
from convbook.kernels.convolution import output_size, windows
from convbook.lab.feedback import NotYet, as_array, expect, passed


def _made_up(*shape: int) -> np.ndarray:
    """Of both signs and with no symmetry, so that a flip or a lost sign shows."""
    return np.random.default_rng(shape).normal(size=shape)


def convolve(answer: Callable) -> None:
    for picture_shape, kernel_shape in [((5, 5), (3, 3)), ((6, 9), (3, 3)), ((7, 6), (2, 4))]:
        picture, kernel = _made_up(*picture_shape), _made_up(*kernel_shape)
        right = correlate2d(picture, kernel, "valid")
        slips = {
            "The kernel is turned half a circle; a net's convolution leaves it as it is.": (
                correlate2d(picture, kernel[::-1, ::-1], "valid")
            ),
            "The kernel's rows and columns are swapped.": correlate2d(picture, kernel.T, "valid"),
            "The window fits once more in each direction.": right[:-1, :-1],
            "Use no padding here.": correlate2d(picture, kernel, "same"),
            "Add the products up; do not average them.": right / kernel.size,
        }
        call = f"convolve, on a picture of shape {picture.shape} and a kernel of {kernel.shape},"
        expect(call, answer(picture, kernel), right, slips)
    passed("your convolution agrees with SciPy's correlate2d")


def map_side(answer: Callable) -> None:
    for padding, stride, side, window in product((0, 1, 2), (1, 2, 3), (8, 11), (3, 4)):
        right = output_size(side, window, stride, padding)
        slips = {
            "Count the window's first place, as well as its moves.": right - 1,
            "Round down: a window must fit whole.": (side + 2 * padding - window) / stride + 1,
        }
        if padding:
            one_sided = output_size(side + padding, window, stride, 0)
            slips = {"Padding is added on both sides.": one_sided}
        call = f"map_side({side=}, {window=}, {stride=}, {padding=})"
        expect(call, answer(side, window, stride, padding), right, slips)
    passed("every stride and padding gives the side that a real layer does")


def max_pool(answer: Callable) -> None:
    for shape in [(4, 4), (6, 8), (5, 7)]:
        values = _made_up(*shape)
        blocks = windows(values, 2, stride=2)
        with_rim = np.pad(values, (0, 1), constant_values=-np.inf)
        slips = {
            "That is each block's mean.": blocks.mean(axis=(2, 3)),
            "Keep the largest value, not the largest size.": pooled(np.abs(values)),
            "A block's largest value may be below zero.": pooled(values).clip(min=0),
            "The blocks must not overlap.": windows(values, 2).max(axis=(2, 3)),
            "Drop a row or column that fills no block.": pooled(with_rim),
        }
        right = pooled(values)
        expect(f"max_pool, on a map of shape {shape},", answer(values), right, slips)
    passed("your pooling is the report's")


def gradient(answer: Callable) -> None:
    for shape in [(6, 6), (5, 8)]:
        picture = _made_up(*shape)
        kernel = torch.tensor(_made_up(3, 3), requires_grad=True)
        output = nn.functional.conv2d(torch.tensor(picture)[None], kernel[None, None])[0]
        target = _made_up(*output.shape)
        loss = nn.functional.mse_loss(output, torch.tensor(target))
        right = torch.autograd.grad(loss, kernel)[0].numpy()
        slips = {
            "The slope of a square has a factor of 2.": right / 2,
            "The loss is a mean over the outputs, not a sum.": right * target.size,
            "The mean is over the outputs, not the pixels.": right * target.size / picture.size,
            "The sign is wrong: a gradient points uphill.": -right,
            "Rows and columns are swapped.": right.T,
        }
        given = answer(picture, output.detach().numpy(), target)
        expect(f"gradient, on a picture of shape {shape},", given, right, slips)
    passed("your gradient agrees with torch's autograd")


def cutoff(answer: Callable) -> None:
    for shape in [(8, 8), (7, 12)]:
        picture = np.abs(_made_up(*shape))
        right = theory.cutoff(picture)
        flattest = np.linalg.eigvalsh(theory.hessian(picture))[0]
        outputs = picture[2:, 2:].size
        slips = {
            "The steepest axis fails first, not the flattest.": 2 / flattest,
            "The Hessian has a factor of 2.": right * 2,
            "At that step size the error is wiped out; it takes more to make it grow.": right / 2,
            "The loss is a mean, so divide the Hessian by the windows' number.": right / outputs,
            "That is the curvature; turn it into a step size.": 2 / right,
        }
        expect(f"cutoff, on a picture of shape {shape},", answer(picture), right, slips)
    passed("your cutoff is the one that the report predicts")


def mistakes(answer: Callable) -> None:
    scores = torch.tensor(_made_up(12, 4))
    labels = torch.arange(12) % 4
    wrong = scores.argmax(1) != labels

    def ranked(sureness: torch.Tensor) -> torch.Tensor:
        order = sureness.argsort(descending=True)
        return order[wrong[order]]

    confidence = scores.softmax(1).amax(1)
    slips = {
        "Those are the mistakes; now put the surest first.": torch.arange(12)[wrong],
        "The surest should come first, not last.": ranked(-confidence),
        "A raw score is no confidence; turn each row into probabilities.": ranked(scores.amax(1)),
        "Take the softmax over classes, not over images.": ranked(scores.softmax(0).amax(1)),
        "Leave out the images that are read rightly.": confidence.argsort(descending=True),
        "Give the mistakes' row numbers, not a mask.": wrong,
    }
    right = ranked(confidence)
    expect("mistakes, on 12 images of 4 classes,", answer(scores, labels), right, slips)
    passed("those are the mistakes, the surest first")


def features(answer: Callable) -> None:
    backbone = nn.Sequential(nn.Conv2d(1, 4, 3), nn.BatchNorm2d(4), nn.ReLU())
    images = torch.tensor(_made_up(5, 1, 6, 6), dtype=torch.float32)
    with torch.no_grad():
        right = deepcopy(backbone).eval()(images)
        slips = {
            "The backbone is still in training mode, where some layers go on changing.": (
                deepcopy(backbone)(images)
            ),
            "Leave the flattening to the head.": right.flatten(1),
        }
    given = answer(backbone, images)
    expect("features, of a backbone with batch normalisation,", given, right, slips)
    if not isinstance(given, torch.Tensor):
        raise NotYet("features has the right values, but the head needs them as a torch tensor.")
    if given.requires_grad:
        raise NotYet("features has the right values, but gradients would still reach the backbone.")
    passed("the backbone is frozen")


def balanced(answer: Callable) -> None:
    labels = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [60, 25, 15]))
    for size in (12, 20):
        call = f"balanced, asked for {size} of {len(labels)} examples in 3 classes,"
        first, again, other = (
            _rows(answer(labels.copy(), size, np.random.default_rng(seed)), len(labels), call)
            for seed in (0, 0, 1)
        )
        if len(first) != size:
            raise NotYet(f"{call} gives {len(first)}.")
        for counts in (np.bincount(labels[rows], minlength=3) for rows in (first, other)):
            if np.ptp(counts) > 1:
                raise NotYet(f"{call} takes {counts.tolist()}. These may differ by one at most.")
        if set(first) == set(other):
            raise NotYet(f"{call} takes the same ones for every seed. Draw them with rng.")
        if set(first) != set(again):
            raise NotYet(f"{call} cannot be repeated from its seed. Draw only with rng.")
    passed("every class has its share, and the seed chooses the examples")


def batches(answer: Callable) -> None:
    for examples, batch_size, steps in [(12, 4, 3), (10, 4, 8), (5, 64, 7), (30, 4, 2)]:
        call = f"batches({examples=}, {batch_size=}, {steps=})"
        given = answer(examples, batch_size, steps, np.random.default_rng(0))
        if not isinstance(given, Iterable):
            as_array(given, call)
            raise NotYet(f"{call} should give a list of batches.")
        # One more than is wanted shows a surplus, even of a generator that never ends.
        found = [_rows(batch, examples, f"a batch of {call}") for batch in islice(given, steps + 1)]
        if len(found) != steps:
            number = len(found) if len(found) < steps else f"more than {steps}"
            raise NotYet(f"{call} gives {number} batches. Give exactly one for each step.")
        _check_epochs(found, examples, batch_size, call)
        again = answer(examples, batch_size, steps, np.random.default_rng(0))
        if not all(map(np.array_equal, found, again)):
            raise NotYet(f"{call} cannot be repeated from its seed. Draw only with rng.")
    passed("every size now trains for the same number of steps")


def _check_epochs(found: list[np.ndarray], examples: int, batch_size: int, call: str) -> None:
    sizes = [min(batch_size, left) for left in range(examples, 0, -batch_size)]  # of one epoch
    lengths, wanted = list(map(len, found)), np.resize(sizes, len(found)).tolist()
    if lengths != wanted:
        raise NotYet(f"{call} gives batches of {lengths} examples, and should give {wanted}.")
    starts = range(0, len(found), len(sizes))
    epochs = [tuple(np.concatenate(found[start : start + len(sizes)])) for start in starts]
    if any(len(set(epoch)) < len(epoch) for epoch in epochs):
        raise NotYet(f"{call} repeats an example before the epoch is over.")
    if len(epochs) > 2 and epochs[0] == epochs[1]:  # with a third begun, these two are whole
        raise NotYet(f"{call} goes through each epoch in the same order. Shuffle anew for each.")


def _rows(answer: object, examples: int, call: str) -> np.ndarray:
    rows = as_array(answer, call)
    if rows.ndim != 1 or np.asarray(answer).dtype.kind not in "iu":
        raise NotYet(f"{call} should be a row of whole numbers: places among the examples.")
    if not np.isin(rows, range(examples)).all():
        raise NotYet(f"{call} has a place outside 0 to {examples - 1}.")
    if len(set(rows)) < len(rows):
        raise NotYet(f"{call} has one example twice.")
    return rows.astype(int)
