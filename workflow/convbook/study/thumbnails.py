"""Small pictures to put in a page."""

import io

from PIL import Image, ImageOps

from convbook.pipeline.bulk import data_address

SIDE = 256  # pixels
BEHIND = "#f4f6f9"  # the page's wash


def thumbnail(image: Image.Image) -> str:
    content = io.BytesIO()
    ImageOps.pad(image, (SIDE, SIDE), color=BEHIND).save(content, "JPEG", quality=85)
    return data_address(content.getvalue(), "image/jpeg")
