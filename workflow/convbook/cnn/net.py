"""The chapter's CNN, defined once, and the two nets that it is compared with."""

from torch import nn

from convbook.cnn.settings import Layers

LAST_BLOCK, HEAD = 3, 6  # where the second convolution and the head begin


def small_cnn(cnn: Layers, classes: int, side: int = 8) -> nn.Sequential:
    first, second = cnn.widths
    return nn.Sequential(
        nn.Conv2d(1, first, 3, padding=1),  # 16 × 8 × 8, with the chapter's widths
        nn.ReLU(),
        nn.MaxPool2d(2),  # 16 × 4 × 4
        nn.Conv2d(first, second, 3, padding=1),  # 32 × 4 × 4
        nn.ReLU(),
        nn.MaxPool2d(2),  # 32 × 2 × 2
        nn.Flatten(),  # 128
        nn.Dropout(cnn.dropout),
        nn.Linear(second * (side // 4) ** 2, classes),
    )


def strided_cnn(cnn: Layers, classes: int) -> nn.Sequential:
    """The same net, with a learned 2×2 convolution of stride 2 in place of each pooling."""
    net = small_cnn(cnn, classes)
    for at, width in zip((LAST_BLOCK - 1, HEAD - 1), cnn.widths, strict=True):
        net[at] = nn.Conv2d(width, width, 2, stride=2)
    return net


def dense_net(cnn: Layers, classes: int) -> nn.Sequential:
    """One hidden layer on the flattened pixels, as wide as the CNN's parameters allow."""
    budget = sum(parameter.numel() for parameter in small_cnn(cnn, classes).parameters())
    hidden = max(1, (budget - classes) // (64 + 1 + classes))
    return nn.Sequential(
        nn.Flatten(),
        nn.Linear(64, hidden),
        nn.ReLU(),
        nn.Dropout(cnn.dropout),
        nn.Linear(hidden, classes),
    )
