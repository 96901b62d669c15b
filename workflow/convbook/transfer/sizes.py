"""Refuse sizes that the target task cannot give."""

import numpy as np

from convbook.errors import UserError


def _check(key: str, sizes: list[int], labels: np.ndarray, most: int, reason: str) -> None:
    classes = len(set(labels))
    if min(sizes) < classes:
        raise UserError(
            f"setting {key}: {min(sizes)} examples cannot hold one of each of the target's "
            f"{classes} classes; use {classes} or more"
        )
    if max(sizes) > most:
        raise UserError(
            f"setting {key}: {max(sizes)} is too many, since the target has {len(labels)} examples "
            f"to train on{reason}; use {most} or fewer, or give it more classes or digits.examples"
        )


def check_sweep(sizes: list[int], labels: np.ndarray) -> None:
    _check("transfer.sizes", sizes, labels, len(labels), "")


def check_fading(sizes: list[int], labels: np.ndarray) -> None:
    _check("fading.sizes", sizes, labels, len(labels) // 2, " and the source takes half or more")
