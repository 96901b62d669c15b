"""The small CNN that trains from scratch on a user's images."""

import torch
from torch import Tensor, nn

WIDTHS = (24, 48, 96, 128)


def scratch_cnn(classes: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, width in zip((3, *WIDTHS), WIDTHS, strict=False):
        pool = [nn.MaxPool2d(2)] if width != WIDTHS[-1] else []
        convolution = nn.Conv2d(before, width, 3, padding=1, bias=False)
        layers += [convolution, *pool, nn.BatchNorm2d(width), nn.ReLU()]
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(WIDTHS[-1], classes)]
    return nn.Sequential(*layers, *head)


def augment(pixels: Tensor, mirror: bool) -> Tensor:
    """Shift each (row, column, colour) image by up to an eighth, and mirror half if allowed."""
    count, side = pixels.shape[:2]
    shifts = torch.randint(-(side // 8), side // 8 + 1, (2, count, 1))
    rows, columns = (torch.arange(side) + shifts).clamp(0, side - 1)
    if mirror:
        columns = torch.where(torch.rand(count, 1) < 0.5, columns.flip(1), columns)
    return pixels[torch.arange(count)[:, None, None], rows[:, :, None], columns[:, None, :]]
