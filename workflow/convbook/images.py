"""The one image reader: a picture as upright 8-bit RGB, as a viewer shows it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageSequence, PngImagePlugin, UnidentifiedImageError
from pillow_heif import register_heif_opener

from convbook import formats
from convbook.depth import Extent, Scales, as_bytes, extent_of
from convbook.errors import UserError

MAX_PIXELS = 120_000_000  # above a phone's 108 megapixels
UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
WHITE_IS_ZERO = 0  # a value of TIFF's PhotometricInterpretation
PAGED = ("TIFF", "GIF", "PNG", "WEBP")  # the further frames of a JPEG or HEIC are only previews

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns at this size, and refuses at twice it
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # colour profiles can be large
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # about odd metadata


class Unreadable(Exception):
    """The file is no image that can be used; the message says why."""


def read_image(path: Path, scales: Scales | None = None, background: str = "white") -> Image.Image:
    with opened(path) as stored:
        if stored:
            _refuse_pages(_pages(stored))
        values = _deep_values(stored, path)
        if values is None:
            assert stored
            return as_shown(stored, stored, background)
        return as_shown(Image.fromarray(as_bytes(values, scales or {})), stored, background)


def from_memory(image: Image.Image | np.ndarray, scales: Scales) -> Image.Image:
    """An array is (row, column) or (row, column, colour)."""
    stored = image if isinstance(image, Image.Image) else None
    if stored and not is_deep_grey(stored):
        return as_shown(stored, stored, "white")
    values = np.asarray(image)
    eight_bits = values if values.dtype == np.uint8 else as_bytes(values, scales)
    return as_shown(Image.fromarray(eight_bits), stored, "white")


def read_extent(path: Path) -> Extent | None:
    """None for an image of eight bits, which is not decoded, and for what is no image."""
    with suppress(Unreadable), opened(path) as stored:
        values = _deep_values(stored, path)
        return None if values is None else extent_of(values)
    return None


@cache
def _safe_formats() -> list[str]:
    Image.init()
    return [name for name in Image.ID if name not in formats.NEVER_OPENED]


@contextmanager
def opened(path: Path) -> Iterator[Image.Image | None]:
    """None for a TIFF file of a kind that Pillow lacks, such as floating-point colour."""
    try:
        try:
            stored = Image.open(path, formats=_safe_formats())
        except UnidentifiedImageError:
            if not formats.start_of(path).startswith(formats.TIFF_STARTS):
                raise Unreadable(formats.why_not_read(path)) from None
            yield None
        else:
            with stored:
                yield stored
    except Image.DecompressionBombError:
        limit = f"{MAX_PIXELS // 10**6} megapixels"
        raise UserError(f"{path} has more than {limit}; scale it down or remove it") from None
    except Exception as error:  # a damaged file can make a decoder raise anything
        cause = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        raise Unreadable(cause) from None


def as_shown(image: Image.Image, stored: Image.Image | None, background: str) -> Image.Image:
    """Upright, opaque and in colour. `stored` has the metadata."""
    image.load()
    if stored:  # a decoder that turns the image itself has dropped the tag by now
        with suppress(Exception):  # damaged metadata is no reason to lose the picture
            image = image.transpose(UPRIGHT[stored.getexif()[ExifTags.Base.Orientation]])
    if image.has_transparency_data:
        behind = Image.new("RGBA", image.size, background)
        image = Image.alpha_composite(behind, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _pages(stored: Image.Image) -> int:
    if stored.format not in PAGED or not getattr(stored, "is_animated", False):
        return 1
    if stored.format != "TIFF":
        return getattr(stored, "n_frames", 1)
    width = stored.width  # a narrower page is a preview of the first
    pages = sum(page.width >= width for page in ImageSequence.Iterator(stored))
    stored.seek(0)
    return pages


def _refuse_pages(pages: int) -> None:
    if pages > 1:
        raise Unreadable(
            f"it has {pages} pages or frames; save the one to use, or their projection"
        )


def _deep_values(stored: Image.Image | None, path: Path) -> np.ndarray | None:
    """The pixels as they are stored, if they have more than eight bits. Higher is brighter."""
    if stored is None or _has_deep_colour(stored):
        return _deep_colour(path, is_png=bool(stored and stored.format == "PNG"))
    if not is_deep_grey(stored):
        return None
    values = np.asarray(stored)
    if getattr(stored, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO:
        return 1 - values if stored.mode == "F" else ~values
    return values


def is_deep_grey(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def _has_deep_colour(stored: Image.Image) -> bool:
    """Pillow opens such a file, but keeps only the high byte of each value."""
    if stored.mode not in ("RGB", "RGBA"):
        return False
    if stored.format == "TIFF":
        return np.max(getattr(stored, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, 8)) > 8
    return stored.format == "PNG" and ";16" in str(getattr(stored, "tile", ""))


def _deep_colour(path: Path, is_png: bool) -> np.ndarray:
    import imagecodecs  # few folders need these
    import tifffile

    if is_png:
        return _without_alpha(imagecodecs.png_decode(path.read_bytes()))
    with tifffile.TiffFile(path) as file:
        first = file.pages.first
        if first.imagewidth * first.imagelength > MAX_PIXELS:
            raise Image.DecompressionBombError
        _refuse_pages(file.series[0].size // first.size)
        if first.samplesperpixel > len("RGBA"):
            raise Unreadable(f"it has {first.samplesperpixel} channels; save three of them as RGB")
        values = first.asarray()
        return _without_alpha(np.moveaxis(values, 0, -1) if first.axes[0] == "S" else values)


def _without_alpha(values: np.ndarray) -> np.ndarray:
    if values.ndim == 2:
        return values
    return values[..., :3] if values.shape[2] >= 3 else values[..., 0]


def square(image: Image.Image, side: int) -> np.ndarray:
    """The whole picture as (side, side, 3) bytes. Nothing is cropped away."""
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC, reducing_gap=3))
