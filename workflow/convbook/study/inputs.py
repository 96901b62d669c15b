"""From files to a net's outputs, in the same way for the study and for `predict`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

FILES_AT_ONCE = 16  # on one core; more fall out of its cache
Answer = TypeVar("Answer")


def normalise(pixels: Tensor, mean: Sequence[float], std: Sequence[float]) -> Tensor:
    """(image, row, column, colour) bytes -> (image, colour, row, column), colours last in memory"""
    centred = pixels / 255 - torch.tensor(mean, device=pixels.device)
    return (centred / torch.tensor(std, device=pixels.device)).permute(0, 3, 1, 2)


def for_each_file(
    answer: Callable[[list[Path]], list[Answer]], paths: list[Path], threads: int
) -> Iterator[Answer]:
    """The answers in order. Each thread takes whole batches, on one core."""
    batches = [paths[n : n + FILES_AT_ONCE] for n in range(0, len(paths), FILES_AT_ONCE)]
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        for answers in pool.map(answer, batches):
            yield from answers
    finally:
        pool.shutdown(cancel_futures=True)
