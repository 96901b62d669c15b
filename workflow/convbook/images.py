"""The one image reader: any picture that Pillow opens, as upright 8-bit RGB."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from convbook.errors import UserError

MAX_PIXELS = 120_000_000  # above a phone's 108 megapixels
TWELVE_BIT_WHITE = 1 / 15  # read as 16 bits, such files reach a sixteenth, and rounding a bit more

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns at this size, and refuses at twice it
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


class Unreadable(Exception):
    """The file is no image that can be used; the message says why."""


def read_image(path: Path, bit_depth: int | None = None, background: str = "white") -> Image.Image:
    try:
        with Image.open(path) as stored:
            image = _eight_bit(ImageOps.exif_transpose(stored), bit_depth or 16)
        if image.has_transparency_data:
            behind = Image.new("RGBA", image.size, background)
            image = Image.alpha_composite(behind, image.convert("RGBA"))
        return image if image.mode == "RGB" else image.convert("RGB")
    except Image.DecompressionBombError:
        limit = f"{MAX_PIXELS // 10**6} megapixels"
        raise UserError(f"{path} has more than {limit}; scale it down or remove it") from None
    except UnidentifiedImageError:
        raise Unreadable("not an image") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Unreadable(getattr(error, "strerror", None) or str(error).strip()) from None


def _eight_bit(image: Image.Image, bit_depth: int) -> Image.Image:
    """Scale deep grey pixels, which Pillow's own conversion would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    values, white = np.asarray(image), 1 if image.mode == "F" else 2**bit_depth - 1
    if not 0 <= values.min() <= values.max() <= white:
        raise ValueError(
            f"its values lie outside 0 to {white}; check bit_depth, or save it with 8 bits"
        )
    return Image.fromarray((values * np.float32(255 / white)).round().astype(np.uint8))


def square(image: Image.Image, side: int) -> np.ndarray:
    """The whole picture as (side, side, 3) bytes. Nothing is cropped away."""
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC, reducing_gap=3))


def refuse_nearly_black(brightest: float, folder: Path, bit_depth: int | None) -> None:
    """`brightest` is of all the folder's images, from 0 to 1."""
    if brightest < TWELVE_BIT_WHITE and not bit_depth:
        raise UserError(
            f"every image in {folder} is nearly black. If they are 16-bit files that use 10 or 12 "
            f"bits, set bit_depth to that; if they are meant to be so dark, set it to 16."
        )
