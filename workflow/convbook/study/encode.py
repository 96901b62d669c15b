"""Decode each image once, and keep all that training needs of it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from convbook.errors import UserError
from convbook.images import Unreadable, read_image, refuse_nearly_black, square
from convbook.pipeline.userfiles import UserFolder
from convbook.study import backbone
from convbook.study.folder import list_images
from convbook.study.inputs import FILES_AT_ONCE, for_each_file, normalise
from convbook.study.results import Backbone, Encoded
from convbook.study.settings import Encoding
from convbook.training.device import choose_device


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


def _known_rows(earlier: Iterable[Encoded]) -> dict[str, Row]:
    """By the digests of their files."""
    return {
        str(old.digests[file.row]): Row(
            old.maps[file.row], old.features[file.row], old.small[file.row], file.pixels
        )
        for old in earlier
        for file in old.files
        if file.row >= 0
    }


def _each_row(
    images: UserFolder, encoder: Encoder, known: dict[str, Row], threads: int
) -> Iterator[tuple[str, Row | Unreadable]]:
    """One for each distinct file, in the order of their digests."""
    paths = {seen.digest: images.root / name for name, seen in images.files.items()}
    new = [paths[digest] for digest in sorted(paths) if digest not in known]
    print(f"{len(images.files):,} files, {len(new):,} to decode")
    answers = enumerate(for_each_file(encoder, new, threads), 1)
    for digest in sorted(paths):
        if digest in known:
            yield digest, known[digest]
            continue
        done, answer = next(answers)
        if done % max(200, len(new) // 10) == 0:
            print(f"{done:,} of {len(new):,} new files read")
        yield digest, answer


class _Table:
    """Rows copied into one array as they come.

    Kept apart, each would lie among the backbone's large maps, and the freed room between them
    would go unused: up to ten times the rows' own size.
    """

    def __init__(self, most: int) -> None:
        self.most = most
        self.room = np.empty(0)
        self.count = 0

    def add(self, row: np.ndarray) -> None:
        if not self.count:
            self.room = np.empty((self.most, *row.shape), row.dtype)
        self.room[self.count] = row
        self.count += 1

    @property
    def rows(self) -> np.ndarray:
        return self.room[: self.count]


def encode(images: UserFolder, encoder: Encoder, earlier: list[Encoded], threads: int) -> Encoded:
    """Only the files that no earlier result holds are decoded."""
    maps, features, small = (_Table(len(images.files)) for _ in range(3))
    pixels = {}  # by the digests of the files, in the order of the rows
    faults = {}
    for digest, row in _each_row(images, encoder, _known_rows(earlier), threads):
        if isinstance(row, Unreadable):
            faults[digest] = str(row)
            continue
        maps.add(row.maps)
        features.add(row.features)
        small.add(row.small)
        pixels[digest] = row.pixels
    if not pixels:
        raise UserError(f"none of the files in {images.root} is an image that can be read")
    refuse_nearly_black(small.rows.max() / 255, images.root, encoder.bit_depth)

    places = {digest: place for place, digest in enumerate(pixels)}
    files = []
    for file in list_images(images):
        digest = images.files[file.path].digest
        if digest in faults:
            files.append(replace(file, note=f"skipped: {faults[digest]}"))
        else:
            files.append(replace(file, row=places[digest], pixels=pixels[digest]))
    return Encoded(
        maps=maps.rows,
        features=features.rows,
        small=small.rows,
        digests=np.array(list(pixels)),
        files=files,
    )
