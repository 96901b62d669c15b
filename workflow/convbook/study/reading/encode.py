"""Decode each image once, and keep all that training needs of it."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from convbook.depth import Extent, Scales, shared_scales
from convbook.errors import UserError
from convbook.images import Unreadable, read_extent, read_image, square
from convbook.pipeline.userfiles import UserFolder
from convbook.study.pretrained.embedding import Embedder
from convbook.study.reading.masks import variety_of
from convbook.study.reading.results import Contents, Decoded, Encoded
from convbook.study.threads import in_order


class Sides(NamedTuple):
    pixels: int
    small: int


class Row(NamedTuple):
    """One image's part of Encoded."""

    features: np.ndarray
    pixels: np.ndarray
    small: np.ndarray
    decoded: Decoded


class Source(NamedTuple):
    path: Path
    digest: str
    extent: Extent | None


def encode(
    images: UserFolder,
    embedder: Embedder,
    sides: Sides,
    bit_depth: int | None,
    earlier: list[Encoded],
    threads: int,
) -> Encoded:
    """Only the files that no earlier result holds are decoded."""
    paths = {seen.digest: images.root / name for name, seen in images.files.items()}
    extents = _extents(paths, earlier, threads)
    scales = shared_scales(filter(None, extents.values()), bit_depth)
    sources = [Source(paths[digest], digest, extents[digest]) for digest in sorted(paths)]
    if bit_depth:
        _check_depth(sources, bit_depth)
    known = _known_rows(earlier, scales)
    print(f"{len(images.files):,} files, {len(paths.keys() - known.keys()):,} to decode")

    def row_of(source: Source) -> Row | Unreadable:
        return known.get(source.digest) or _decode(source, scales, embedder, sides)

    encoded = Encoded(
        features=np.empty((len(sources), embedder.width), np.float32),
        pixels=np.empty((len(sources), sides.pixels, sides.pixels, 3), np.uint8),
        small=np.empty((len(sources), sides.small, sides.small, 3), np.uint8),
        contents=Contents([], {}, scales, embedder.views),
    )
    _fill(encoded, sources, row_of, threads)
    if not encoded.contents.images:
        raise UserError(
            f"none of the files in {images.root} is an image that can be read; "
            f"{sources[0].path}: {encoded.contents.faults[sources[0].digest]}"
        )
    return encoded


def _fill(
    encoded: Encoded,
    sources: list[Source],
    row_of: Callable[[Source], Row | Unreadable],
    threads: int,
) -> None:
    """Rows are copied into place as they come, so that none is in memory twice."""
    images = encoded.contents.images
    rows = in_order(row_of, sources, threads)
    for done, (source, row) in enumerate(zip(sources, rows, strict=True), 1):
        if done % max(200, len(sources) // 10) == 0:
            print(f"{done:,} of {len(sources):,} files done")
        if isinstance(row, Unreadable):
            encoded.contents.faults[source.digest] = str(row)
            continue
        encoded.features[len(images)] = row.features
        encoded.pixels[len(images)] = row.pixels
        encoded.small[len(images)] = row.small
        images.append(row.decoded)
    encoded.features = encoded.features[: len(images)]
    encoded.pixels = encoded.pixels[: len(images)]
    encoded.small = encoded.small[: len(images)]


def _decode(source: Source, scales: Scales, embedder: Embedder, sides: Sides) -> Row | Unreadable:
    try:
        image = read_image(source.path, scales)
    except Unreadable as reason:
        return reason
    pixels = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()
    return Row(
        features=embedder(image),
        pixels=square(image, sides.pixels),
        small=square(image, sides.small),
        decoded=Decoded(source.digest, pixels, variety_of(image), source.extent),
    )


def _extents(
    paths: dict[str, Path], earlier: list[Encoded], threads: int
) -> dict[str, Extent | None]:
    known = {image.digest: image.extent for old in earlier for image in old.contents.images}
    new = [digest for digest in paths if digest not in known]
    known.update(zip(new, in_order(read_extent, [paths[n] for n in new], threads), strict=True))
    return {digest: known[digest] for digest in paths}


def _check_depth(sources: list[Source], bit_depth: int) -> None:
    for path, _, extent in sources:
        if extent and extent.kind == "integer" and extent.high >= 2**bit_depth:
            raise UserError(
                f"setting bit_depth: {path} reaches {extent.high:,.0f}, more than {bit_depth} "
                f"bits hold; raise it, or leave it empty"
            )


def _known_rows(earlier: Iterable[Encoded], scales: Scales) -> dict[str, Row]:
    """By the digests of their files. A deep image counts only if its scale is still the same."""
    return {
        image.digest: Row(old.features[row], old.pixels[row], old.small[row], image)
        for old in earlier
        for row, image in enumerate(old.contents.images)
        if not image.extent or old.contents.scales == scales
    }
