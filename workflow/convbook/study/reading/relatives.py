"""Find the versions of one picture. Features propose pairs, and pixels confirm them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import cv2
import numpy as np

from convbook.pipeline.disk import digest
from convbook.study.reading.alignment import Keypoints, Picture, likeness
from convbook.study.reading.groups import RELATED, components
from convbook.study.reading.results import Encoded, Pairs
from convbook.study.threads import in_order

NEIGHBOURS = 2  # proposed for each image by each description of it
PASSES = 4  # each proposes pairs between groups, so that a large family is not left in pieces
REMEMBERED = 30_000  # images whose keypoints are kept, at 10 kB each
BLOCK = 500  # images whose neighbours are sought at once
RINGS = 24
FREQUENCIES = 12  # in each direction, of an image's outline

Pair = tuple[int, int]


def find_pairs(encoded: Encoded, earlier: list[Pairs], threads: int) -> Pairs:
    """Only the pairs that no earlier result holds are compared."""
    known = {
        key: value for old in earlier for key, value in zip(old.key, old.likeness, strict=True)
    }
    names = [digest(pixels.tobytes()) for pixels in encoded.pixels]
    descriptions = list(_descriptions(encoded))

    def key(pair: Pair) -> str:
        return digest(names[pair[0]] + names[pair[1]])

    @lru_cache(REMEMBERED)
    def keypoints(row: int) -> Keypoints:
        return Picture.of(encoded.pixels[row]).keypoints

    def picture(row: int) -> Picture:
        made = Picture.of(encoded.pixels[row])
        made.keypoints = keypoints(row)
        return made

    def compare(pairs: list[Pair]) -> list[float]:
        first = picture(pairs[0][0])
        return [likeness(first, picture(second)) for _, second in pairs]

    found: dict[Pair, float] = {}
    groups = np.arange(len(names))
    seeking = groups
    compared = 0
    for _ in range(PASSES):
        proposed = {
            pair for one in descriptions for pair in _nearest(one, seeking, groups, threads)
        }
        new = sorted(pair for pair in proposed if key(pair) not in known)
        by_first = [list(pairs) for _, pairs in groupby(new, key=lambda pair: pair[0])]
        for pairs, values in zip(by_first, in_order(compare, by_first, threads), strict=True):
            known.update(zip(map(key, pairs), values, strict=True))
        compared += len(new)
        found |= {pair: known[key(pair)] for pair in sorted(proposed)}
        sizes = np.bincount(groups)[groups]
        groups = components(len(names), [p for p in found if found[p] > RELATED])
        seeking = np.flatnonzero(np.bincount(groups)[groups] > sizes)
    print(f"{len(found):,} pairs of similar images, {compared:,} of them compared anew")
    return Pairs(
        rows=np.array(list(found), int).reshape(-1, 2),
        key=np.array(list(map(key, found)), str),
        likeness=np.array(list(found.values())),
    )


def _descriptions(encoded: Encoded) -> Iterator[np.ndarray]:
    """Rows of length one, in which relatives lie near each other."""
    last_layers = (view.of(encoded.features) for view in encoded.contents.views if not view.stages)
    plain = (np.array(list(map(describe, encoded.pixels))) for describe in (_outline, _rings))
    for values in (*last_layers, *plain):
        centred = values - values.mean(0)
        yield centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)


def _outline(pixels: np.ndarray) -> np.ndarray:
    """The strengths of the low frequencies, which mirrors and quarter turns leave alone."""
    strengths = np.abs(cv2.dct(pixels.mean(2, dtype=np.float32))[:FREQUENCIES, :FREQUENCIES])
    strengths[0, 0] = 0  # the brightness
    shape = np.sqrt(strengths + strengths.T).ravel()
    return shape / max(np.linalg.norm(shape), 1e-9)


def _rings(pixels: np.ndarray) -> np.ndarray:
    """The mean colour at each distance from the centre, which no turn changes. It leaves out the
    corners, whose fill would make all turned images look alike."""
    middle = (len(pixels) - 1) / 2
    polar = cv2.warpPolar(pixels, (RINGS, 8 * RINGS), (middle, middle), 0.8 * middle, 0)
    profile = polar.mean(0, dtype=np.float32)
    profile -= profile.mean(0)
    profile *= np.sqrt(np.arange(RINGS))[:, None]  # a longer ring's mean varies less
    return profile.ravel() / max(np.linalg.norm(profile), 1e-9)


def _nearest(
    description: np.ndarray, seeking: np.ndarray, groups: np.ndarray, threads: int
) -> Iterator[Pair]:
    """Each seeking image with its nearest neighbours outside its group."""
    count = min(NEIGHBOURS, len(description) - 1)

    def neighbours(rows: np.ndarray) -> np.ndarray:
        distances = -description[rows] @ description.T
        distances[groups[rows, None] == groups] = np.inf
        return distances.argpartition(count, axis=1)[:, :count].copy()

    blocks = [seeking[start : start + BLOCK] for start in range(0, len(seeking), BLOCK)]
    for rows, found in zip(blocks, in_order(neighbours, blocks, threads), strict=True):
        for row, others in zip(rows.tolist(), found.tolist(), strict=True):
            outside = (other for other in others if groups[other] != groups[row])
            yield from ((min(row, other), max(row, other)) for other in outside)
