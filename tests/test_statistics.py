import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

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
