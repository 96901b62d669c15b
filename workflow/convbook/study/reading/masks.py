"""Tell the masks that lie beside photographs, by their names and their pixels."""

import posixpath
import re
from collections import defaultdict
from statistics import median

from PIL import Image

from convbook.study.reading.results import Decoded

MASK_WORDS = re.compile(
    r"(?<![a-z])(masks?|seg|segmentations?|gt|ground.?truth|labels?|annotations?)(?![a-z])",
    re.IGNORECASE,
)
MOST_BITS = 3  # of variety in a mask: eight shades, or fewer with JPEG's blur between them
PLAINER_BY = 0.5  # bits; what tells a mask from a photograph of calm water


def variety_of(image: Image.Image) -> float:
    """The entropy of its shades, in bits."""
    return image.resize((64, 64), Image.Resampling.NEAREST).convert("L").entropy()


def masks_among(images: dict[str, Decoded]) -> set[str]:
    """A mask has few shades. It has a word like "mask" in its path and is plainer than the images
    that do not, or is plainer than an image whose path differs only in its suffix."""
    common = posixpath.commonpath(list(images))
    named = {path for path in images if MASK_WORDS.search(path.removeprefix(common))}
    usual = median([images[path].variety for path in images.keys() - named] or [0])
    richest: dict[str, float] = defaultdict(float)
    for path, image in images.items():
        stem, _ = posixpath.splitext(path)
        richest[stem] = max(richest[stem], image.variety)

    def is_mask(path: str) -> bool:
        stem, _ = posixpath.splitext(path)
        photograph = max(richest[stem], usual if path in named else 0)
        return images[path].variety <= min(MOST_BITS, photograph - PLAINER_BY)

    return set(filter(is_mask, images))
