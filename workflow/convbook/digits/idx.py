"""Read a folder of IDX files, as MNIST and its relatives come."""

import gzip
import math
import re
import zlib
from pathlib import Path

import numpy as np

from convbook.errors import UserError
from convbook.pipeline.userfiles import UserFolder

IMAGES = re.compile(r"images([-.])idx3([-.]ubyte)(\.gz)?$")
MOST_BYTES = 10**9  # of one file, unpacked; the largest of EMNIST has 550 million


def image_files(folder: UserFolder) -> list[str]:
    """A file that lies there both packed and unpacked counts once."""
    found = filter(IMAGES.search, folder.files)
    return sorted({name.removesuffix(".gz") for name in found})


def read_idx(folder: UserFolder) -> tuple[np.ndarray, np.ndarray]:
    """The images and labels of all the files, whichever split they are named for."""
    images = []
    labels = []
    for name in image_files(folder):
        images.append(_read(folder, name, axes=3))
        labels.append(_read(folder, IMAGES.sub(r"labels\1idx1\2", name), axes=1))
        if len(images[-1]) != len(labels[-1]):
            counts = f"{len(images[-1]):,} images, but there are {len(labels[-1]):,} labels"
            raise UserError(f"{folder.root / name} has {counts}")
        if images[-1].shape[1:] != images[0].shape[1:]:
            raise UserError(f"{folder.root / name} has images of another size than the other files")
    return np.concatenate(images), np.concatenate(labels)


def _read(folder: UserFolder, name: str, axes: int) -> np.ndarray:
    path = folder.root / (name if name in folder.files else f"{name}.gz")
    if not path.exists():
        raise UserError(f"setting digits.dataset: the labels {folder.root / name} are missing")
    try:
        return _array(path, axes)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"{path} is not a whole IDX file of bytes ({error})") from None


def _array(path: Path, axes: int) -> np.ndarray:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        if file.read(4) != bytes([0, 0, 8, axes]):  # 8 stands for unsigned bytes
            raise ValueError("it begins otherwise")
        shape = np.frombuffer(file.read(4 * axes), ">u4", count=axes).tolist()
        if not 0 < math.prod(shape) <= MOST_BYTES:
            raise UserError(f"{path} holds {math.prod(shape):,} bytes; the limit is {MOST_BYTES:,}")
        return np.frombuffer(file.read(math.prod(shape)), np.uint8).reshape(shape)
