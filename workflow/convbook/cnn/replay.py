"""The chapter's single run of the CNN (D11), with its own order of random draws."""

import numpy as np
import pandas as pd
import torch

from convbook.cnn.anatomy import first_filters, new_net, outputs_of_layers
from convbook.cnn.outline import outline_of
from convbook.cnn.results import Inside, SingleRun
from convbook.cnn.settings import Cnn
from convbook.digits.results import Examples, Rows
from convbook.training import plain


def replay(examples: Examples, rows: Rows, cnn: Cnn) -> SingleRun:
    task = examples.task(rows.train, rows.test)
    outline = outline_of(cnn, task.classes, task.shape)
    torch.manual_seed(cnn.seed)
    net = new_net(cnn, task.classes, task.shape)
    curves = pd.DataFrame(
        {
            "epoch": epoch,
            "train_accuracy": plain.accuracy(
                plain.outputs(net, task.train.inputs), task.train.labels
            ),
            "test_accuracy": plain.accuracy(plain.outputs(net, task.test.inputs), task.test.labels),
            "parameters": plain.count_parameters(net),
        }
        for epoch in plain.epochs(net, task.train, cnn, cnn.epochs)
    )
    scores = plain.outputs(net, task.test.inputs)
    probabilities = torch.from_numpy(scores).softmax(1).numpy()
    predictions = pd.DataFrame(
        {
            "image": rows.test,
            "label": task.test.labels,
            "predicted": scores.argmax(1),
            "confidence": probabilities.max(1),
        }
    )
    wrong = predictions["predicted"] != predictions["label"]
    shown = int(np.argmax(probabilities.max(1) + wrong.to_numpy()))  # the surest mistake
    outputs = outputs_of_layers(net, torch.from_numpy(task.test.inputs[shown]))
    maps = [outputs[number].numpy() for number in outline.shown]
    return SingleRun(
        curves=curves,
        predictions=predictions,
        weights={name: tensor.numpy() for name, tensor in net.state_dict().items()},
        outline=outline,
        filters=first_filters(net).numpy(),
        scores=scores,
        inside=Inside(shown, maps, probabilities[shown]),
    )
