import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from convbook.study import advice, scores
from convbook.study.results import Runs
from convbook.training.settings import Statistics
from convbook.training.statistics import accuracies, differences, interval, summarise
from convbook.transfer.crossing import crossing

SETTINGS = Statistics(confidence=0.95, resamples=300)


@given(st.integers(0, 999), st.integers(2, 30), st.floats(0.5, 0.999))
def test_paired_intervals_match_scipy(seed, count, level):
    a, b = np.random.default_rng(seed).random((2, count))
    runs = pd.DataFrame({"seed": range(count), "a": a, "b": b}).melt("seed", value_name="accuracy")
    gaps = differences(runs.sample(frac=1, random_state=0), [], "variable", [("a", "b")])
    found = summarise(gaps, ["first"], level).iloc[0]
    expected = stats.ttest_rel(a, b).confidence_interval(level)
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-4)


def test_one_seed_has_no_interval():
    assert np.isnan(interval(np.array([0.5]), 0.95).low)


def test_an_accuracys_interval_stays_within_0_and_1():
    runs = pd.DataFrame({"net": list("aabb"), "accuracy": [0.95, 0.99, 0.01, 0.05]})
    found = accuracies(runs, ["net"], 0.95)
    half = stats.t.ppf(0.975, 1) * 0.02
    np.testing.assert_allclose(found[["low", "high"]], [[0.97 - half, 1], [0, 0.03 + half]])


def gaps(*means, seeds=20):
    noise = np.random.default_rng(0).normal(0, 0.01, (seeds, 3))
    return pd.DataFrame(noise - noise.mean(0) + means, columns=[10, 100, 1000])


@pytest.mark.parametrize(
    ("table", "answer"),
    [
        (gaps(-0.1, -0.1, -0.1), "no crossing"),
        (gaps(0.1, 0.1, 0.1), "no crossing"),
        (gaps(0.001, -0.1, -0.1), "too close to call"),
        (gaps(0.1, 0.1, -0.1, seeds=1), "too close to call"),
        (gaps(-0.1, 0, 0.1), "crosses the other way"),
    ],
)
def test_answers_other_than_a_crossing(table, answer):
    assert crossing(table, SETTINGS).answer == answer


def test_a_crossing_is_interpolated_on_a_log_scale():
    found = crossing(gaps(0.2, 0.05, -0.05), SETTINGS)
    assert found.n_train == pytest.approx(10**2.5)
    assert 250 < found.low < found.n_train < found.high < 400


@given(st.integers(0, 999))
def test_balanced_accuracy_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, predicted = np.r_[0:3, rng.choice(3, 40, p=[0.7, 0.2, 0.1])], rng.integers(3, size=43)
    found = scores.accuracy(labels == predicted, labels, np.arange(43), 0.95)
    assert found.mean == pytest.approx(balanced_accuracy_score(labels, predicted))


@pytest.mark.parametrize(("truth", "group_size"), [(0.6, 1), (0.97, 1), (0.8, 10)])
def test_the_interval_over_images_covers_the_truth(truth, group_size):
    rng, groups = np.random.default_rng(0), np.arange(100) // group_size
    labels = np.repeat([0, 1], [70, 30])
    draws = ((rng.random(100) < truth)[groups] for _ in range(400))
    found = [scores.accuracy(right, labels, groups, 0.95) for right in draws]
    assert np.mean([f.low <= truth <= f.high for f in found]) >= 0.92
    assert np.mean([f.high - f.low for f in found]) < 0.25 * group_size**0.5


def study_runs(frozen, fine_tuned, scratch):
    """Each regime gets this many of 1,000 validation images right, at two sizes."""
    rows = [
        (regime, size, np.arange(1000) < right)
        for regime, rights in dict(frozen=frozen, fine_tuned=fine_tuned, scratch=scratch).items()
        for size, right in zip((50, 100), rights, strict=True)
    ]
    regime, n_train, val = map(np.array, zip(*rows, strict=True))
    return Runs(regime, n_train, seed=None, steps=None, seconds=None, val=val, test=None)


@pytest.mark.parametrize(
    ("runs", "regime", "more_labels"),
    [
        (study_runs((900, 900), (800, 900), (0, 0)), "frozen", "levelled"),
        (study_runs((900, 900), (800, 950), (0, 0)), "fine_tuned", "paying"),
        (study_runs((0, 0), (0, 0), (895, 900)), "scratch", "unclear"),
    ],
)
def test_the_advice_follows_validation(runs, regime, more_labels):
    found = advice.advise(runs, np.arange(1000) % 2, np.arange(1000), 0.95)
    assert (found.regime, found.more_labels) == (regime, more_labels)


def test_the_interval_of_plain_counts_is_wilsons():
    found = scores.accuracy(np.arange(500) < 480, np.zeros(500), np.arange(500), 0.95)
    expected = stats.binomtest(480, 500).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=2e-4)
