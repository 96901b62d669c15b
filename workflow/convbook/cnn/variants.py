"""The CNN beside its controls: without pooling, without windows, and without geometry."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn

from convbook.cnn.anatomy import first_filters, new_net, outputs_of_layers
from convbook.cnn.results import Filters, VariantBlock
from convbook.cnn.settings import InEpochs, Layers
from convbook.digits.shuffling import shuffle_pixels
from convbook.training.plain import count_parameters, seeded
from convbook.training.runs import Repeat
from convbook.training.task import Task

POOLING = nn.MaxPool2d | nn.AvgPool2d


def _same_shape(layer: nn.Conv2d, maps: torch.Tensor, pooled: torch.Tensor) -> bool:
    """With ceil_mode a pooling may have a last, partial window, which no convolution has."""
    return min(maps.shape[1:]) >= max(layer.kernel_size) and layer(maps).shape == pooled.shape


def strided_cnn(cnn: Layers, classes: int, shape: tuple[int, ...]) -> nn.Sequential:
    """The same net, with a learned convolution of the same window in place of each pooling."""
    net = new_net(cnn, classes, shape)
    image = torch.zeros(shape)
    inputs = [image, *outputs_of_layers(net, image)]
    for number, pool in enumerate(list(net)):
        if isinstance(pool, POOLING):
            width = len(inputs[number])
            window = (pool.kernel_size, pool.stride, pool.padding, getattr(pool, "dilation", 1))
            convolution = nn.Conv2d(width, width, *window)
            if not pool.ceil_mode or _same_shape(convolution, *inputs[number : number + 2]):
                net[number] = convolution
    return net


def dense_net(cnn: Layers, classes: int, shape: tuple[int, ...]) -> nn.Sequential:
    """One hidden layer on the flattened pixels, with about as many parameters as the CNN."""
    budget = count_parameters(new_net(cnn, classes, shape))
    pixels = math.prod(shape)
    hidden = max(1, round((budget - classes) / (pixels + 1 + classes)))
    return nn.Sequential(
        nn.Flatten(),
        nn.Linear(pixels, hidden),
        nn.ReLU(),
        nn.Dropout(cnn.dropout),
        nn.Linear(hidden, classes),
    )


def train_variants(task: Task, repeats: Iterable[Repeat], cnn: InEpochs) -> VariantBlock:
    steps = cnn.steps_in(cnn.epochs, len(task.train.labels))
    rows = []
    untrained = []
    trained = []
    for repeat in repeats:
        seed = repeat.seed
        shuffled = task.through(partial(shuffle_pixels, seed=seed, share=1))
        variants = {
            "cnn": (new_net, task),
            "cnn_shuffled": (new_net, shuffled),
            "strided": (strided_cnn, task),
            "dense": (dense_net, task),
            "dense_shuffled": (dense_net, shuffled),
        }
        parameters = {}
        for variant, (build, data) in variants.items():
            net = seeded(partial(build, cnn, task.classes, task.shape), seed, "start of digits")
            parameters[variant] = count_parameters(net)
            if variant == "strided" and parameters["strided"] == parameters["cnn"]:
                continue  # there was no pooling to replace
            before = first_filters(net)
            accuracy = repeat.train(net, data, [steps], "digits")[steps]
            rows.append((variant, parameters[variant], seed, steps, accuracy))
            if variant == "cnn":
                untrained.append(before)
                trained.append(first_filters(net))
        print(f"seed {seed} done")
    runs = pd.DataFrame(rows, columns=["variant", "parameters", "seed", "steps", "accuracy"])
    return VariantBlock(runs, Filters(np.stack(untrained), np.stack(trained)))
