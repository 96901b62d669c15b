"""What reading a user's folder hands on."""

from dataclasses import dataclass

import numpy as np

from convbook.depth import Extent, Scales
from convbook.study.pretrained.results import View
from convbook.tables import TextTable

FOLDS = 6  # an even number, since they are held out in pairs
NO_FOLD = -1


@dataclass
class Decoded:
    """What is known of one image, besides its rows."""

    digest: str  # of its file
    pixels: str  # their digest, which copies share
    variety: float  # of its shades, in bits; a mask has little
    extent: Extent | None  # if it has more than eight bits


@dataclass
class Contents:
    images: list[Decoded]  # one for each row
    faults: dict[str, str]  # why a file was not read, by its digest
    scales: Scales
    views: list[View]  # of the features


@dataclass
class Encoded:
    """Each array has a row for each distinct file that is an image."""

    features: np.ndarray  # of all the backbones, side by side
    pixels: np.ndarray  # for fine-tuning, and for finding relatives
    small: np.ndarray  # for the scratch net
    contents: Contents


@dataclass
class Pairs:
    """Each array has an element for each pair of images that was compared."""

    rows: np.ndarray  # (pair, 2), in the arrays of Encoded
    key: np.ndarray  # the digest of both images' pixels
    likeness: np.ndarray  # the correlation of their detail, once aligned


@dataclass
class Compared:
    pairs: Pairs


@dataclass
class Used:
    """Each array but the last has an element for each image in use."""

    path: np.ndarray
    split: np.ndarray  # train, val or test
    fold: np.ndarray  # from 0; NO_FOLD for a test image
    group: np.ndarray  # images of one group are not independent; numbered by their pixels
    row: np.ndarray  # in the arrays of Encoded
    label: np.ndarray  # a place in `classes`
    classes: np.ndarray

    def places(self, *splits: str) -> np.ndarray:
        return np.flatnonzero(np.isin(self.split, splits))


@dataclass
class Leaked:
    """Training images that were left out, for having a relative in a ready-made val or test."""

    row: np.ndarray
    label: np.ndarray


@dataclass
class Family:
    """A group of images, as the page shows it."""

    size: int
    paths: list[str]  # of a few
    labels: list[str]
    thumbnails: list[str]  # data addresses


@dataclass
class Conflict:
    """Two copies or relatives with different labels."""

    path: str
    label: str
    other_path: str
    other_label: str


@dataclass
class Reading:
    """What became of the folder."""

    cautions: list[str]  # sentences for the page's first screen
    remarks: list[str]
    own_val: bool  # the user set the validation images apart
    own_test: bool
    unlabelled: list[str]  # paths of images for the model to label
    largest: list[Family]
    conflicts: list[Conflict]


@dataclass
class SplitImages:
    used: Used
    leaked: Leaked
    reading: Reading
    listing: TextTable  # path, label, split, note, group
