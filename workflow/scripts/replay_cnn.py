"""The chapter's single run of the CNN (D11), with its own order of random draws."""

import pandas as pd
import torch

from convbook.cnn.net import HEAD, LAST_BLOCK, small_cnn
from convbook.cnn.results import Inside, SingleRun
from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset, Split
from convbook.digits.tasks import part
from convbook.training import plain


def main(dataset: Dataset, split: Split, cnn: Cnn) -> SingleRun:
    train = part(dataset.examples, split.rows.train)
    test = part(dataset.examples, split.rows.test)
    torch.manual_seed(cnn.seed)
    net = small_cnn(cnn, classes=10)
    curves = pd.DataFrame(
        {
            "epoch": epoch,
            "train_accuracy": plain.accuracy(net, *train),
            "test_accuracy": plain.accuracy(net, *test),
        }
        for epoch in plain.epochs(net, *train, cnn, cnn.epochs)
    ).assign(parameters=plain.count_parameters(net))
    net.requires_grad_(False)
    probabilities = net(test[0]).softmax(1)
    confidence, predicted = probabilities.max(1)
    predictions = {"label": test[1], "predicted": predicted, "confidence": confidence}
    shown = int((confidence + (predicted != test[1])).argmax())  # the surest mistake
    layers = [net[:depth](test[0][shown]).numpy() for depth in (0, LAST_BLOCK - 1, HEAD - 1)]
    return SingleRun(
        curves=curves,
        predictions=pd.DataFrame({"image": split.rows.test, **predictions}),
        weights={name: tensor.numpy() for name, tensor in net.state_dict().items()},
        inside=Inside(layers[0], layers[1], layers[2], probabilities[shown].numpy()),
    )
