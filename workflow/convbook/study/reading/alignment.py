"""How alike two images are, once one is moved, turned, scaled or mirrored onto the other."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

SIDE = 128  # images are compared in grey, at this size
FINE, COARSE = 1.0, 4.0  # pixels: finer detail is lost to compression, coarser is only lighting
KEYPOINTS = 250
PATCH = 15  # pixels around a keypoint; OpenCV's 31 would ignore most of so small an image
MATCHES = 50  # the closest are fitted
# The matches that agree must lie in so many squares of this side. Three fix an affine map, so the
# corners of any two triangles agree.
FEWEST_CELLS, CELL = 8, 12
SLACK = 2.5  # pixels by which a match may miss the fit
MOST_ZOOM = 3.0
LEAST_OVERLAP = 0.5  # of the image that shows less

cv2.setNumThreads(0)  # pairs are already compared side by side


class Keypoints(NamedTuple):
    places: np.ndarray
    descriptions: np.ndarray | None  # None if there are none


class Picture:
    def __init__(self, grey: np.ndarray) -> None:
        self.grey = grey

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Picture":
        grey = cv2.cvtColor(np.asarray(pixels), cv2.COLOR_RGB2GRAY)
        grey = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_LINEAR)
        return cls(cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX))  # whatever the exposure

    @cached_property
    def mirrored(self) -> "Picture":
        return Picture(self.grey[:, ::-1].copy())

    @cached_property
    def detail(self) -> np.ndarray:
        return _detail(self.grey)

    @cached_property
    def keypoints(self) -> Keypoints:
        finder = cv2.ORB.create(
            KEYPOINTS, nlevels=5, edgeThreshold=PATCH // 2 + 1, patchSize=PATCH, fastThreshold=10
        )
        points, descriptions = finder.detectAndCompute(self.grey, None)
        return Keypoints(np.array([point.pt for point in points], np.float32), descriptions)


def _detail(grey: np.ndarray) -> np.ndarray:
    values = grey.astype(np.float32)
    return cv2.GaussianBlur(values, (0, 0), FINE) - cv2.GaussianBlur(values, (0, 0), COARSE)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Detail has a mean of zero already. A blank image is like no other."""
    scale = np.sqrt(np.vdot(first, first) * np.vdot(second, second))
    return float(np.vdot(first, second) / scale) if scale > 1 else 0


def _turns_and_mirrors(plane: np.ndarray) -> Iterator[np.ndarray]:
    for side in (plane, plane.T):
        yield from (side, side[::-1], side[:, ::-1], side[::-1, ::-1])


def _fit(moved: Picture, fixed: Picture) -> np.ndarray | None:
    """The affine map from one to the other, if enough keypoints agree on one."""
    sources, source_descriptions = moved.keypoints
    targets, target_descriptions = fixed.keypoints
    if source_descriptions is None or target_descriptions is None:
        return None
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    matches = matcher.match(source_descriptions, target_descriptions)
    if len(matches) < FEWEST_CELLS:
        return None
    surest = sorted(matches, key=lambda match: match.distance)[:MATCHES]
    sources = sources[[match.queryIdx for match in surest]]
    targets = targets[[match.trainIdx for match in surest]]
    affine, agree = cv2.estimateAffine2D(
        sources, targets, ransacReprojThreshold=SLACK, maxIters=200
    )
    if affine is None or not np.isfinite(affine).all():
        return None
    cells = set(map(tuple, (sources[agree.ravel() > 0] // CELL).tolist()))
    zooms = np.linalg.svd(affine[:, :2], compute_uv=False)
    plausible = zooms.min() > 1 / MOST_ZOOM and zooms.max() < MOST_ZOOM
    return affine if plausible and len(cells) >= FEWEST_CELLS else None


def _overlap_likeness(moved: Picture, fixed: Picture, affine: np.ndarray) -> float:
    zoom = abs(np.linalg.det(affine[:, :2]))
    if zoom > 1:  # shrink the close view; enlarging the far one would not bring its detail back
        return _overlap_likeness(fixed, moved, cv2.invertAffineTransform(affine))
    size = (SIDE, SIDE)
    covered = cv2.warpAffine(np.ones(size, np.uint8), affine, size, flags=cv2.INTER_NEAREST)
    if covered.mean() < LEAST_OVERLAP * zoom:
        return 0
    rim = np.ones((2 * int(COARSE) + 1,) * 2, np.uint8)  # where the blur sees past the edge
    inside = cv2.erode(covered, rim, borderValue=(0,)) > 0
    warped = cv2.warpAffine(moved.grey, affine, size, borderMode=cv2.BORDER_REPLICATE)
    return _correlation(_detail(warped)[inside], fixed.detail[inside])


def likeness(first: Picture, second: Picture) -> float:
    """1 for two versions of one picture, and near 0 for two that have nothing in common."""
    views = map(np.ascontiguousarray, _turns_and_mirrors(first.detail))
    found = [_correlation(view, second.detail) for view in views]
    for moved in (first, first.mirrored):
        affine = _fit(moved, second)
        if affine is not None:
            found.append(_overlap_likeness(moved, second, affine))
    return max(found)
