"""A user's picture in grey at a small size, and its mask if there is one."""

from pathlib import Path

import numpy as np
from PIL import Image

from convbook.depth import stated
from convbook.duck.results import Scene
from convbook.duck.settings import SHORTEST
from convbook.duck.theory import check_mask, check_picture
from convbook.errors import UserError
from convbook.images import Unreadable, read_image


def read_scene(picture: Path, mask: Path | None, size: int, bit_depth: int | None = None) -> Scene:
    image = _read(picture, bit_depth, "white")
    width, height = (round(side * size / max(image.size)) for side in image.size)
    if min(width, height) < SHORTEST:
        raise UserError(
            f"{picture} would be {width}×{height} pixels, and each side needs {SHORTEST}; "
            f"crop it, or raise own_picture.size"
        )

    def scaled(plane: np.ndarray) -> np.ndarray:
        full = Image.fromarray(plane.astype(np.float32))
        return np.asarray(full.resize((width, height), Image.Resampling.BILINEAR), float)

    grey = scaled(np.asarray(image.convert("L"))) / 255
    check_picture(grey, picture)
    if mask is None:
        return Scene(grey, np.zeros(grey.shape, bool))
    marks = _read(mask, None, "black")
    if marks.size != image.size:
        raise UserError(
            f"the mask {mask} is {marks.width}×{marks.height} pixels, but the picture is "
            f"{image.width}×{image.height}; give them one shape"
        )
    light = np.asarray(marks).max(axis=2)  # so that a red mark, or a label of 1, counts too
    marked = scaled(light > light.max() / 2) > 0.5
    check_mask(marked, mask)
    return Scene(grey, marked)


def _read(path: Path, bit_depth: int | None, background: str) -> Image.Image:
    try:
        return read_image(path, stated(bit_depth), background)
    except Unreadable as reason:
        raise UserError(f"cannot read {path}: {reason}") from None
