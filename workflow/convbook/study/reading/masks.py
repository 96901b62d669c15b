"""Tell the masks that lie beside photographs, by their names and their pixels."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from convbook.study.reading.results import Decoded

MASK_WORDS = re.compile(
    r"[ _.-]*(?<![a-z])(masks?|seg|segmentations?|gt|ground[\W_]?truth|labels?|annotations?)"
    r"(?![a-z])([\W_]\d$)?"
)
MOST_SHADES = 8  # one for each kind of thing that a mask marks
COVERED = 0.9  # the share of its pixels in those shades; JPEG blurs the rest
SAME_SHAPE = 0.02  # a mask may have been scaled, and its sides rounded


def is_flat(image: Image.Image) -> bool:
    sample = image.resize((64, 64), Image.Resampling.NEAREST).convert("L")
    counts = np.sort(sample.histogram())
    return bool(counts[-MOST_SHADES:].sum() >= COVERED * counts.sum())


def masks_among(images: dict[str, Decoded]) -> dict[str, str]:
    """For the path of each mask, that of its photograph.

    A mask is flat, and has a photograph's shape and name. It lies in the same folder, or else has
    a word like "mask" in its path.
    """
    photographs = defaultdict(list)
    for name, image in images.items():
        if not image.is_flat or not MASK_WORDS.search(name.lower()):
            photographs[PurePosixPath(name.lower()).stem].append(name)
    found = {}
    for name, image in images.items():
        if not image.is_flat:
            continue
        path = PurePosixPath(name.lower())
        says_so = bool(MASK_WORDS.search(str(path)))
        for other in photographs[MASK_WORDS.sub("", path.stem)]:
            beside = PurePosixPath(other.lower()).parent == path.parent
            fits = abs(images[other].shape / image.shape - 1) < SAME_SHAPE
            if fits and (says_so or (beside and not images[other].is_flat)):
                found[name] = other
    return found
