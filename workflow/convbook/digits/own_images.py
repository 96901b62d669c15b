"""A user's images in place of the digits: grey, square and small."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from convbook.depth import shared_scales
from convbook.digits import idx
from convbook.digits.choosing import checked, in_order_of_choice
from convbook.digits.results import Examples
from convbook.digits.settings import SMALLEST_SIDE
from convbook.errors import UserError
from convbook.images import Unreadable, read_extent, read_image, square
from convbook.pipeline.userfiles import UserFolder
from convbook.study.reading.listing import list_images


def read_examples(folder: UserFolder, most: int, side: int, bit_depth: int | None) -> Examples:
    if idx.image_files(folder):
        images, labels = idx.read_idx(folder)
        return _choose(labels, lambda n: Image.fromarray(images[n]), most, side)
    # In order of content, so that renaming a file changes nothing.
    files = [file for file in list_images(folder).files if file.label]
    files.sort(key=lambda file: folder.files[file.path].digest)
    labels = np.array([file.label for file in files])
    likely = (folder.root / files[n].path for n in in_order_of_choice(labels)[:most])
    scales = shared_scales(filter(None, map(read_extent, likely)), bit_depth)

    def read(n: int) -> Image.Image:
        return read_image(folder.root / files[n].path, scales).convert("L")

    return _choose(labels, read, most, side)


def _choose(
    labels: np.ndarray, read: Callable[[int], Image.Image], most: int, side: int
) -> Examples:
    """Only the images that are chosen are decoded. Of several alike, one is kept, or a copy of a
    test image would be trained on."""
    chosen: dict[bytes, tuple[int, Image.Image]] = {}
    left_out = 0
    for n in in_order_of_choice(labels):
        if len(chosen) == most:
            break
        try:
            image = read(n)
        except Unreadable:
            left_out += 1
            continue
        small = Image.fromarray(square(image, int(np.clip(max(image.size), SMALLEST_SIDE, side))))
        left_out += small.tobytes() in chosen
        chosen.setdefault(small.tobytes(), (n, small))
    if not chosen:
        raise UserError("setting digits.dataset: none of its files is an image that can be read")
    rows, smalls = zip(*chosen.values(), strict=True)
    side = max(small.width for small in smalls)
    images = np.stack([square(small, side) for small in smalls])[:, None] / np.float32(255)
    classes, places = np.unique(labels[list(rows)], return_inverse=True)
    print(f"{len(rows):,} of {len(labels):,} images in use; {left_out:,} unreadable or copies")
    return checked(Examples(images, places, classes.astype(str), False, len(labels), left_out))
