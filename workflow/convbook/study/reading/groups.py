"""Join related images into groups, without letting things that are merely alike swallow all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from convbook.study.reading.results import Pairs

RELATED = 0.9  # two images this alike are versions of one picture
# So are two that differ by less than this share of what either does from its other neighbours.
STANDS_OUT = 0.4
STRICTER = (0.95, 0.98, 0.99, 1.0)  # in turn, for a group that has grown by mere resemblance
NEAR_MISS = 0.75  # such a group has many pairs this alike with images outside it
OUTSIZE = 12  # images; a smaller group does little harm, and is never doubted
SWALLOWING = 0.5  # a larger one is, if it holds this share of all the images


class Families(NamedTuple):
    number: np.ndarray  # for each row of Encoded
    loosened: int  # images of groups that were held to a stricter likeness


def components(count: int, links: Sequence | np.ndarray) -> np.ndarray:
    """Number the sets of nodes that these pairs join."""
    first, second = np.array(links, int).reshape(-1, 2).T
    graph = coo_array((np.ones(len(first)), (first, second)), (count, count))
    return connected_components(graph, directed=False)[1]


def _are_related(pairs: Pairs, count: int) -> np.ndarray:
    unrelated = pairs.likeness < RELATED
    values = pairs.likeness * unrelated

    def over_other_pairs(each: np.ndarray) -> np.ndarray:
        """(pair, 2): for each of its images, the sum over that image's other pairs."""
        return np.bincount(pairs.rows.ravel(), each.repeat(2), count)[pairs.rows] - each[:, None]

    usual = over_other_pairs(values) / np.maximum(over_other_pairs(unrelated), 1)
    stands_out = 1 - pairs.likeness < STANDS_OUT * (1 - usual.max(1))
    return (pairs.likeness > RELATED) | stands_out


def _merely_alike(number: np.ndarray, pairs: Pairs, linked: np.ndarray, images: int) -> np.ndarray:
    """For each row. A video or a burst is a large group too, but stands clear of the rest."""
    sizes = np.bincount(number)
    ends = number[pairs.rows]
    near = (pairs.likeness > NEAR_MISS) & (ends[:, 0] != ends[:, 1])
    often_near = np.bincount(ends[near].ravel(), minlength=len(sizes)) > sizes / 10
    nearest_outside = np.zeros(len(sizes))
    np.maximum.at(nearest_outside, ends[near].ravel(), pairs.likeness[near].repeat(2))
    weakest_link = np.ones(len(sizes))
    np.minimum.at(weakest_link, ends[linked, 0], pairs.likeness[linked])
    has_no_edge = often_near & (1 - weakest_link > STANDS_OUT * (1 - nearest_outside))
    return ((sizes > OUTSIZE) & (has_no_edge | (sizes > SWALLOWING * images)))[number]


def families(pairs: Pairs, wanted: np.ndarray) -> Families:
    """`wanted` says of each row whether it takes part."""
    linked = _are_related(pairs, len(wanted)) & wanted[pairs.rows].all(1)
    number = components(len(wanted), pairs.rows[linked])
    sizes_at_first = np.bincount(number)[number]
    for threshold in STRICTER:
        doubted = _merely_alike(number, pairs, linked, wanted.sum())
        linked &= (pairs.likeness > threshold) | ~doubted[pairs.rows[:, 0]]
        number = components(len(wanted), pairs.rows[linked])
    return Families(number, int((np.bincount(number)[number] < sizes_at_first).sum()))
