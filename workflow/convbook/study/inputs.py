"""From bytes of pixels to a net's outputs, in the same way for the study and for `predict`."""

from collections.abc import Callable

import torch
from torch import Tensor

from convbook.basics import Record

BATCH = 32


def normalise(pixels: Tensor, preprocessing: Record) -> Tensor:
    """(image, row, column, colour) bytes -> (image, colour, row, column), colours last in memory"""
    mean, std = (torch.tensor(preprocessing[key], device=pixels.device) for key in ("mean", "std"))
    return ((pixels / 255 - mean) / std).permute(0, 3, 1, 2)


@torch.no_grad()
def in_batches(net: Callable[[Tensor], Tensor], table: Tensor, rows: Tensor) -> Tensor:
    return torch.cat([net(table[batch]).cpu() for batch in rows.split(BATCH)])
