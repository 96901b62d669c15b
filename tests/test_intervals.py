"""A study's intervals, against SciPy and by seeded simulation."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from convbook.study.findings.advice import for_each_pair
from convbook.study.findings.intervals import accuracy, difference

ENOUGH = 0.93
STUDIES = 1000


@given(st.integers(0, 999))
def test_balanced_accuracy_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, predicted = np.r_[0:3, rng.choice(3, 40, p=[0.8, 0.15, 0.05])], rng.integers(3, size=43)
    found = accuracy(labels == predicted, labels, np.arange(43), 0.95)
    assert found.mean == pytest.approx(balanced_accuracy_score(labels, predicted))


@pytest.mark.parametrize("right", [0, 250, 480, 500])
def test_the_interval_of_plain_counts_is_clopper_and_pearsons(right):
    found = accuracy(np.arange(500) < right, np.zeros(500), np.arange(500), 0.95)
    expected = stats.binomtest(right, 500).proportion_ci(method="exact")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("sizes", "recalls", "group_size", "widest"),
    [
        ((70, 30), (0.6, 0.6), 1, 0.25),
        ((70, 30), (0.97, 0.97), 1, 0.12),
        ((140, 60), (0.8, 0.8), 10, 0.45),
        *(((200, 4), (0.98, rare), 1, 0.45) for rare in (0.2, 0.5, 0.6, 0.8, 0.95)),
        ((5,) * 20, (0.9,) * 20, 1, 0.15),
    ],
)
def test_a_scores_interval_covers_the_truth(sizes, recalls, group_size, widest):
    rng = np.random.default_rng(0)
    labels = np.repeat(range(len(sizes)), sizes)
    groups = np.arange(len(labels)) // group_size
    draws = (rng.random(len(labels))[groups] < np.take(recalls, labels) for _ in range(STUDIES))
    found = [accuracy(right, labels, groups, 0.95) for right in draws]
    assert np.mean([one.low <= np.mean(recalls) <= one.high for one in found]) >= ENOUGH
    assert np.mean([one.high - one.low for one in found]) < widest


def regime(rng, hardness, repeats, luck, mean=0.85):
    """(repeat, image). Regimes mostly agree on which images are hard; each seed has its luck."""
    own = np.where(rng.random(len(hardness)) < 0.3, rng.random(len(hardness)), hardness)
    return (own < rng.normal(mean, luck, (repeats, 1))).astype(float)


@pytest.mark.parametrize(
    ("images", "repeats", "luck"), [(60, 3, 0.01), (400, 2, 0.01), (4000, 3, 0.01), (400, 3, 0.03)]
)
def test_a_differences_interval_covers_the_truth(images, repeats, luck):
    rng = np.random.default_rng(0)
    labels, groups = np.arange(images) % 2, np.arange(images)
    covered = 0
    for hardness in rng.random((STUDIES, images)):
        gaps = regime(rng, hardness, repeats, luck, 0.87) - regime(rng, hardness, repeats, luck)
        found = difference(gaps, labels, groups, 0.95)
        covered += found.low <= 0.02 <= found.high
    assert covered / STUDIES >= ENOUGH


def test_one_repeat_gives_no_verdict_since_it_cannot_show_the_luck_of_seeds():
    found = difference(np.ones((1, 400)), np.arange(400) % 2, np.arange(400), 0.95)
    assert (found.mean, found.side()) == (pytest.approx(1), 0)
    assert np.isnan(found.low)


@pytest.mark.parametrize(("lead", "least", "most"), [(0, 0, 1 - ENOUGH), (0.1, 0.9, 1)])
def test_a_lead_is_clear_if_it_is_real(lead, least, most):
    rng = np.random.default_rng(0)
    labels, groups = np.arange(2000) % 2, np.arange(2000)
    level = for_each_pair(0.95, regimes=3)
    clear = 0
    for hardness in rng.random((STUDIES // 2, 2000)):
        runs = [regime(rng, hardness, 3, 0.01, 0.85 + more) for more in (lead, 0, 0)]
        gaps = (first - second for first, second in itertools.combinations(runs, 2))
        clear += any(difference(gap, labels, groups, level).side() for gap in gaps)
    assert least <= clear / (STUDIES // 2) <= most
