"""The chapter's single run of the CNN (D11), with its own order of random draws."""

import pandas as pd
import torch

from convbook.basics import Arrays, Outputs, Settings
from convbook.digits.net import HEAD, LAST_BLOCK, small_cnn
from convbook.digits.tasks import part
from convbook.training import plain


def main(digits: Arrays, cnn: Settings) -> Outputs:
    train, test = part(digits, digits["train"]), part(digits, digits["test"])
    torch.manual_seed(cnn["seed"])
    net = small_cnn(cnn, classes=10)
    curves = pd.DataFrame(
        {
            "epoch": epoch,
            "train_accuracy": plain.accuracy(net, *train),
            "test_accuracy": plain.accuracy(net, *test),
        }
        for epoch in plain.epochs(net, *train, cnn)
    ).assign(parameters=plain.count_parameters(net))
    net.requires_grad_(False)
    probabilities = net(test[0]).softmax(1)
    confidence, predicted = probabilities.max(1)
    predictions = {"label": test[1], "predicted": predicted, "confidence": confidence}
    shown = int((confidence + (predicted != test[1])).argmax())  # the surest mistake
    depths = {"input": 0, "layer 1": LAST_BLOCK - 1, "layer 2": HEAD - 1}
    layers = {name: net[:depth](test[0][shown]).numpy() for name, depth in depths.items()}
    return {
        "curves": curves,
        "predictions": pd.DataFrame({"image": digits["test"], **predictions}),
        "weights": {name: tensor.numpy() for name, tensor in net.state_dict().items()},
        "layers": {**layers, "probabilities": probabilities[shown].numpy()},
    }
