import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate2d
from torch import nn

from convbook.kernels.convolution import (
    KERNELS,
    SOBEL,
    correlate,
    edge_likeness,
    max_pool,
    output_size,
    sobel,
)
from convbook.kernels.probes import receptive_field

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(5, 12), st.integers(1, 5), st.integers(1, 3), st.integers(0, 2))
def test_correlate_and_its_size_match_scipy(seed, side, size, stride, padding):
    rng = np.random.default_rng(seed)
    image, kernel = rng.normal(size=(side, side + 1)), rng.normal(size=(size, size))
    expected = correlate2d(np.pad(image, padding), kernel, "valid")[::stride, ::stride]
    np.testing.assert_allclose(correlate(image, kernel, stride, padding), expected, atol=1e-12)
    assert output_size(side, size, stride, padding) == len(expected)


@given(seeds, st.integers(2, 9))
def test_pooling_matches_torch(seed, side):
    maps = np.random.default_rng(seed).normal(size=(2, side, 6))
    np.testing.assert_array_equal(max_pool(maps), torch.max_pool2d(torch.tensor(maps), 2))


@given(st.floats(0, 6.3))
def test_a_sobel_kernel_at_any_angle_is_fully_edge_like(angle):
    turned = np.cos(angle) * SOBEL + np.sin(angle) * SOBEL.T + KERNELS["blur"]
    assert edge_likeness(turned) == pytest.approx(1)


def test_sobel_kernels_of_other_sizes():
    np.testing.assert_array_equal(sobel(3, 3), SOBEL)
    np.testing.assert_array_equal(sobel(5, 5), np.outer([1, 4, 6, 4, 1], [-1, -2, 0, 2, 1]))
    assert edge_likeness(sobel(2, 5).T) == pytest.approx(1)


def test_a_spot_is_not_edge_like():
    assert edge_likeness(np.pad([[1.0]], 1)) == pytest.approx(0)


def test_receptive_field_follows_the_recurrence():
    conv, pool = nn.Conv2d(1, 1, 3, padding=1), nn.MaxPool2d(2)
    assert receptive_field([conv, pool, conv, pool]) == 1 + 2 + 1 + 2 * 2 + 2
