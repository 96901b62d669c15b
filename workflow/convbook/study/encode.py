"""Decode each image once, and keep all that training needs of it."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import nn

from convbook.basics import Arrays, Record
from convbook.images import Unreadable, read_image, square
from convbook.study.inputs import normalise

BATCH = 16


class Encoder:
    def __init__(
        self, trunk: nn.Module, tail: nn.Module, spec: Record, small: int, device: torch.device
    ) -> None:
        self.trunk, self.tail = (
            half.to(device).to(memory_format=torch.channels_last) for half in (trunk, tail)
        )
        self.spec, self.small, self.device = spec, small, device

    @torch.no_grad()
    def batch(self, paths: list[Path]) -> tuple[Arrays, list[str]]:
        """Rows for the store, and for each file the reason why it is unreadable, if it is."""
        # Always a whole batch: torch rounds differently at other sizes, and an image's numbers
        # must not depend on which others were new.
        large = np.zeros((BATCH, self.spec["size"], self.spec["size"], 3), np.uint8)
        small = np.zeros((BATCH, self.small, self.small, 3), np.uint8)
        pixels, reasons = np.zeros((BATCH, 32), np.uint8), [""] * len(paths)
        for n, path in enumerate(paths):
            try:
                image = read_image(path, self.spec["bit_depth"])
            except Unreadable as reason:
                reasons[n] = f"skipped: {reason}"
                continue
            digest = hashlib.sha256(repr(image.size).encode())
            digest.update(image.tobytes())
            pixels[n] = np.frombuffer(digest.digest(), np.uint8)
            large[n], small[n] = square(image, self.spec["size"]), square(image, self.small)
        maps = self.trunk(normalise(torch.from_numpy(large).to(self.device), self.spec))
        rows = {"maps": maps.cpu().numpy().copy(), "features": self.tail(maps).cpu().numpy()}
        return {**rows, "small": small, "pixels": pixels}, reasons

    def each(self, paths: list[Path], threads: int) -> Iterator[tuple[Arrays, str]]:
        """A row and a reason for each path. Each thread takes whole batches, on one core."""
        batches = [paths[n : n + BATCH] for n in range(0, len(paths), BATCH)]
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            for done, (rows, reasons) in enumerate(pool.map(self.batch, batches), 1):
                for n, reason in enumerate(reasons):
                    yield {name: values[n] for name, values in rows.items()}, reason
                if done % max(10, len(batches) // 10) == 0:
                    print(f"{min(done * BATCH, len(paths)):,} of {len(paths):,} new files read")
        finally:
            pool.shutdown(cancel_futures=True)
