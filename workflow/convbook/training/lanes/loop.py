"""Forward, loss, backward and step, for a net that is given as a table of layers.

Sizes are data here, so the code is compiled once for all nets. Only a few examples are in hand at
a time, so that their maps stay in the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from convbook.training.lanes import layers
from convbook.training.lanes.compiled import compiled, inner, merged
from convbook.training.lanes.optimisers import Descent, adam_step, sgd_step
from convbook.training.lanes.slices import part, stretch

PADDING, CONVOLUTION, SPARSE_CONVOLUTION, RELU, POOLING, DROPOUT, LINEAR = range(7)

# A part of one of Net's arrays. Where each example has its own, the size is that of one.
SPAN = [("start", np.intp), ("size", np.intp)]
LAYER = np.dtype(
    [
        ("kind", np.intp),
        ("x", SPAN),  # of values, and of slopes
        ("y", SPAN),
        ("spare", SPAN),  # of values: room for the layer's own use
        ("corners", SPAN),  # of places
        ("taps", SPAN),
        ("rows", SPAN),  # of places: where each window's outputs begin in y
        ("columns", SPAN),  # and each filter among those
        ("weights", SPAN),  # of parameters and gradients, turned or not
        ("biases", SPAN),
        ("share", np.float64),  # that dropout drops
    ]
)


class Net(NamedTuple):
    layers: np.ndarray  # of LAYER
    first_trained: int  # no gradient is needed below this layer
    at_once: int  # examples
    classes: int
    places: np.ndarray  # every layer's tables
    parameters: np.ndarray  # with a convolution's weights as (filter, tap)
    gradients: np.ndarray
    turned: np.ndarray  # those weights again, as (tap, filter)
    turned_gradients: np.ndarray
    values: np.ndarray  # every layer's input and output
    slopes: np.ndarray  # the gradient of the loss at each value


@merged
def forward(net: Net, examples: int, seen: int, learning: bool) -> None:
    for layer in net.layers:
        x = part(net.values, layer.x, examples)
        y = part(net.values, layer.y, examples)
        corners = part(net.places, layer.corners, examples)
        taps = part(net.places, layer.taps, 1)
        biases = part(net.parameters, layer.biases, 1)
        if layer.kind == PADDING:
            layers.padding_forward(x, y, corners)
        elif layer.kind == RELU:
            layers.relu_forward(x, y)
        elif layer.kind == POOLING:
            layers.pooling_forward(x, y, corners, taps)
        elif layer.kind == DROPOUT:
            factors = part(net.values, layer.spare, examples)
            layers.draw_dropout(factors, taps, seen, layer.share if learning else 0.0)
            layers.dropout_forward(x, y, factors)
        elif layer.kind == LINEAR:
            layers.linear_forward(x, y, examples, part(net.parameters, layer.weights, 1), biases)
        else:
            by_tap = part(net.turned, layer.weights, 1)
            layers.convolution_forward(x, y, corners, taps, by_tap, biases)


@merged
def backward(net: Net, examples: int) -> None:
    for number in range(len(net.layers) - 1, net.first_trained - 1, -1):
        layer = net.layers[number]
        x = part(net.values, layer.x, examples)
        y = part(net.values, layer.y, examples)
        dx = part(net.slopes, layer.x, examples if number > net.first_trained else 0)
        dy = part(net.slopes, layer.y, examples)
        corners = part(net.places, layer.corners, examples)
        taps = part(net.places, layer.taps, 1)
        weights = part(net.parameters, layer.weights, 1)
        dw = part(net.gradients, layer.weights, 1)
        db = part(net.gradients, layer.biases, 1)
        spare = part(net.values, layer.spare, examples)
        if layer.kind == PADDING:
            layers.padding_backward(dx, dy, corners)
        elif layer.kind == RELU:
            layers.relu_backward(y, dx, dy)
        elif layer.kind == POOLING:
            layers.pooling_backward(x, y, dx, dy, corners, taps)
        elif layer.kind == DROPOUT:
            layers.dropout_backward(dx, dy, spare)
        elif layer.kind == LINEAR:
            layers.linear_backward(x, dx, dy, examples, weights, dw, db)
        elif layer.kind == SPARSE_CONVOLUTION:
            layers.bias_backward(dy, db)
            layers.sparse_convolution_backward(x, dx, dy, corners, taps, weights, dw)
        else:
            layers.bias_backward(dy, db)
            dw_by_tap = part(net.turned_gradients, layer.weights, 1)
            layers.convolution_backward_to_weights(x, dy, corners, taps, dw_by_tap)
            if len(dx):
                rows = part(net.places, layer.rows, examples)
                columns = part(net.places, layer.columns, 1)
                layers.convolution_backward_to_input(
                    dx, dy, corners, taps, weights, rows, columns, spare
                )


@inner
def transpose(source: np.ndarray, target: np.ndarray, rows: int) -> None:
    columns = len(source) // rows
    for row in range(rows):
        for column in range(columns):
            target[column * rows + row] = source[row * columns + column]


@merged
def begin_batch(net: Net) -> None:
    layers.clear(net.gradients)
    for layer in net.layers:
        if layer.kind == CONVOLUTION or layer.kind == SPARSE_CONVOLUTION:
            turned = part(net.turned, layer.weights, 1)
            transpose(part(net.parameters, layer.weights, 1), turned, layer.biases.size)
        if layer.kind == CONVOLUTION:
            layers.clear(part(net.turned_gradients, layer.weights, 1))


@merged
def end_batch(net: Net) -> None:
    for layer in net.layers:
        if layer.kind == CONVOLUTION:
            turned = part(net.turned_gradients, layer.weights, 1)
            transpose(turned, part(net.gradients, layer.weights, 1), layer.taps.size)


@compiled
def run_batches(
    net: Net,
    descent: Descent,
    steps_before: int,
    inputs: np.ndarray,
    labels: np.ndarray,
    batches: np.ndarray,
    sizes: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Take a step on each batch or, if `scores` has room for them, only write down the scores."""
    learning = len(scores) == 0
    first = net.layers[0].x
    last = net.layers[len(net.layers) - 1].y
    for b in range(len(batches)):
        step = steps_before + b
        begin_batch(net)
        for done in range(0, sizes[b], net.at_once):
            examples = min(net.at_once, sizes[b] - done)
            for n in range(examples):
                room = stretch(net.values, first.start + n * first.size, first.size)
                layers.copy(inputs[batches[b, done + n]], room)
            forward(net, examples, step * batches.shape[1] + done, learning)
            for n in range(examples):
                row = batches[b, done + n]
                answer = stretch(net.values, last.start + n * last.size, net.classes)
                slopes = stretch(net.slopes, last.start + n * last.size, net.classes)
                if learning:
                    layers.cross_entropy_backward(answer, slopes, labels[row], sizes[b])
                else:
                    layers.copy(answer, scores[row])
            if learning:
                backward(net, examples)
        end_batch(net)
        if learning and descent.adaptive:
            adam_step(net.parameters, net.gradients, descent, step + 1)
        elif learning:
            sgd_step(net.parameters, net.gradients, descent)
