"""A user's picture in grey at a small size, and its mask if there is one."""

from pathlib import Path

import numpy as np
from PIL import Image

from convbook.basics import Outputs, UserError
from convbook.duck.theory import check_learnable
from convbook.images import Unreadable, read_image

NARROWEST = 8


def read(path: str, bit_depth: int | None, background: str) -> Image.Image:
    try:
        return read_image(Path(path), bit_depth, background)
    except Unreadable as reason:
        raise UserError(f"cannot read {path}: {reason}") from None


def main(picture: str, mask: str | None, size: int, bit_depth: int | None = None) -> Outputs:
    image = read(picture, bit_depth, "white")
    width, height = (round(side * size / max(image.size)) for side in image.size)
    if min(width, height) < NARROWEST:
        raise UserError(
            f"{picture} would be {width}×{height} pixels, and each side needs {NARROWEST}; "
            f"crop it, or raise own_picture.size"
        )

    def scaled(plane: np.ndarray) -> np.ndarray:
        full = Image.fromarray(plane.astype(np.float32))
        return np.asarray(full.resize((width, height), Image.Resampling.BILINEAR), float)

    scene = {"picture": scaled(np.asarray(image.convert("L"))) / 255}
    if mask:
        marks = read(mask, None, "black")
        if marks.size != image.size:
            raise UserError(
                f"the mask {mask} is {marks.width}×{marks.height} pixels, but the picture is "
                f"{image.width}×{image.height}; give them one shape"
            )
        light = np.asarray(marks).max(axis=2)  # so that a red mark, or a label of 1, counts too
        scene["mask"] = scaled(light > light.max() / 2) > 0.5
    check_learnable(scene["picture"], scene.get("mask"), picture, str(mask))
    return {"scene": scene}
