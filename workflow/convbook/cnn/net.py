"""The chapter's CNN. Edit it, and every experiment, number, sentence and figure follows."""

from torch import nn

from convbook.cnn.settings import Layers


def small_cnn(cnn: Layers, classes: int) -> nn.Sequential:
    """Any sequence of layers from a grey image to a score for each class.

    The head begins at Flatten. The shapes here are for the chapter's widths and images.
    """
    first, second = cnn.widths
    return nn.Sequential(
        nn.Conv2d(1, first, 3, padding=1),  # 16 × 8 × 8
        nn.ReLU(),
        nn.MaxPool2d(2),  # 16 × 4 × 4
        nn.Conv2d(first, second, 3, padding=1),  # 32 × 4 × 4
        nn.ReLU(),
        nn.MaxPool2d(2),  # 32 × 2 × 2
        nn.Flatten(),  # 128
        nn.Dropout(cnn.dropout),
        nn.LazyLinear(classes),  # a Linear that counts its own inputs
    )
