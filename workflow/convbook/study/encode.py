"""Decode each image once, and keep all that training needs of it."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from convbook.errors import UserError
from convbook.images import Unreadable, read_image, square
from convbook.pipeline.userfiles import UserFolder
from convbook.study import backbone
from convbook.study.folder import list_images
from convbook.study.inputs import FILES_AT_ONCE, for_each_file, normalise
from convbook.study.results import Backbone, Encoded
from convbook.study.settings import Encoding
from convbook.training.device import choose_device

TWELVE_BIT_WHITE = 16  # out of 255, when such a file is scaled as if it used all 16 bits


class Row(NamedTuple):
    """One image's part of Encoded."""

    maps: np.ndarray
    features: np.ndarray
    small: np.ndarray
    pixels: str


class Encoder:
    def __init__(self, pretrained: Backbone, study: Encoding, bit_depth: int | None) -> None:
        self.spec = pretrained.spec
        self.small_side = study.scratch_size
        self.bit_depth = bit_depth
        self.device = choose_device(study.device)
        model = backbone.build(self.spec.name, pretrained.weights)
        model.to(self.device).to(memory_format=torch.channels_last)
        self.trunk, self.tail = backbone.cut(model, study.tuned_blocks)

    @torch.no_grad()
    def __call__(self, paths: list[Path]) -> list[Row | Unreadable]:
        # Always a whole batch: torch rounds differently at other sizes, and an image's numbers
        # must not depend on which others were new.
        large = np.zeros((FILES_AT_ONCE, self.spec.size, self.spec.size, 3), np.uint8)
        decoded: list[tuple[np.ndarray, str] | Unreadable] = []
        for n, path in enumerate(paths):
            try:
                image = read_image(path, self.bit_depth)
            except Unreadable as reason:
                decoded.append(reason)
                continue
            digest = hashlib.sha256(repr(image.size).encode())
            digest.update(image.tobytes())
            large[n] = square(image, self.spec.size)
            decoded.append((square(image, self.small_side), digest.hexdigest()))
        pixels = torch.from_numpy(large).to(self.device)
        maps = self.trunk(normalise(pixels, self.spec.mean, self.spec.std))
        kept = maps.cpu().numpy().copy()  # the tail may change its input in place
        features = self.tail(maps).cpu().numpy()
        return [
            found if isinstance(found, Unreadable) else Row(kept[n], features[n], *found)
            for n, found in enumerate(decoded)
        ]


def _known_rows(earlier: Iterable[Encoded]) -> dict[str, Row | Unreadable]:
    """By the digests of their files."""
    return {
        str(old.digests[file.row]): Row(
            old.maps[file.row], old.features[file.row], old.small[file.row], file.pixels
        )
        for old in earlier
        for file in old.files
        if file.row >= 0
    }


def encode(images: UserFolder, encoder: Encoder, earlier: list[Encoded], threads: int) -> Encoded:
    """Only the files that no earlier result holds are decoded."""
    found = _known_rows(earlier)
    paths = {seen.digest: images.root / name for name, seen in images.files.items()}
    new = [digest for digest in paths if digest not in found]
    print(f"{len(images.files):,} files, {len(new):,} to decode")
    answers = for_each_file(encoder, [paths[digest] for digest in new], threads)
    for done, (digest, answer) in enumerate(zip(new, answers, strict=True), 1):
        found[digest] = answer
        if done % max(200, len(new) // 10) == 0:
            print(f"{done:,} of {len(new):,} new files read")

    rows = {digest: row for digest in sorted(paths) if isinstance(row := found[digest], Row)}
    if not rows:
        raise UserError(f"none of the files in {images.root} is an image that can be read")
    places = {digest: place for place, digest in enumerate(rows)}
    files = []
    for file in list_images(images):
        digest = images.files[file.path].digest
        if digest in rows:
            files.append(replace(file, row=places[digest], pixels=rows[digest].pixels))
        else:
            files.append(replace(file, note=f"skipped: {found[digest]}"))
    small = np.stack([row.small for row in rows.values()])
    if small.max() <= TWELVE_BIT_WHITE and not encoder.bit_depth:
        raise UserError(
            f"every image in {images.root} is nearly black. If they are 16-bit files that use 10 "
            f"or 12 bits, set bit_depth to that; if they are meant to be so dark, set it to 16."
        )
    return Encoded(
        maps=np.ascontiguousarray(np.stack([row.maps for row in rows.values()])),
        features=np.stack([row.features for row in rows.values()]),
        small=small,
        digests=np.array(list(rows)),
        files=files,
    )
