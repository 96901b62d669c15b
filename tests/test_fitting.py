"""Heads, judges, the race, calibration and the forecast, on made-up features."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import changed
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from convbook.images import square
from convbook.study.findings import advice, assessment, forecast
from convbook.study.findings.results import MoreLabels
from convbook.study.fitting import calibration, rounds
from convbook.study.fitting.choosing import Contest, out_of_fold, winner
from convbook.study.fitting.frozen import freeze
from convbook.study.fitting.heads import Standard, fit_heads
from convbook.study.fitting.race import race
from convbook.study.fitting.results import Runs
from convbook.study.fitting.scratch import Scratch
from convbook.study.model.results import Answers
from convbook.study.pretrained.results import View
from convbook.study.reading.results import FOLDS, Contents, Encoded, Leaked, SplitImages, Used
from convbook.study.scores import balanced_mean, class_weights
from convbook.study.settings import Freezing
from convbook.training.interval import Interval

SETTINGS = Freezing(sizes=4, repeats=3, head_penalty=None)
VIEWS = [View(0, "noise", False, 0, 20), View(1, "signal", False, 20, 40)]


def drawn(rng, count, signal):
    labels = np.arange(count) % 2
    features = rng.normal(size=(count, 40)).astype(np.float32)
    features[:, 20:] += signal / 20**0.5 * labels[:, None]
    return features, labels


def made_up(seed=0, count=240, signal=2.0, splits=("train",), group_size=1):
    features, labels = drawn(np.random.default_rng(seed), count // group_size, signal)
    group = np.arange(count) // group_size
    split = np.take(splits, group // (2 * FOLDS), mode="wrap")
    fold = np.where(split == "test", -1, group // 2 % FOLDS)
    used = Used(group.astype(str), split, fold, group, group, labels[group], np.array(["a", "b"]))
    reading = SimpleNamespace(own_val=False, own_test=False)
    nothing = Leaked(*np.zeros((2, 0), int))
    encoded = Encoded(features, None, None, Contents([], {}, {}, VIEWS))
    return encoded, SplitImages(used, nothing, reading, None)


def contest(encoded, split, nets=(slice(0, 20), slice(0, 20))):
    """The nets are stood in for by heads on some columns of the features."""
    used = split.used
    frozen = freeze(encoded, split, SETTINGS, 1)

    def raced(regime, features):
        def fit(train, repeat):
            [head] = fit_heads(features[train], used.label[train], 2, [10])
            return SimpleNamespace(steps=1, scores=lambda places: head(features[places]))

        return race(regime, fit, rounds.rounds(used, 3), frozen, used, 2)

    tuned, scratch = (encoded.features[used.row, columns] for columns in nets)
    return Contest(frozen, raced("fine_tuned", tuned), raced("scratch", scratch))


@given(st.integers(0, 999), st.sampled_from([12, 90]), st.floats(1, 1000))
def test_a_head_is_scikit_learns_ridge(seed, count, penalty):
    rng = np.random.default_rng(seed)
    features = rng.normal(3, rng.random(30) + 0.1, (count, 30)).astype(np.float32)
    labels = np.r_[0:3, rng.choice(3, count - 3, p=[0.6, 0.3, 0.1])]
    standard = Standard.of(features, class_weights(labels))
    weights = compute_sample_weight("balanced", labels)
    expected = Ridge(penalty).fit(standard(features), np.eye(3)[labels], weights)
    [head] = fit_heads(features, labels, 3, [penalty])
    np.testing.assert_allclose(
        head(features + 1), expected.predict(standard(features + 1)), atol=1e-3
    )


@pytest.mark.parametrize("splits", [("train",), ("train", "train", "val", "test")])
def test_no_group_is_on_both_sides_of_a_round_and_subsets_take_whole_groups(splits):
    used = made_up(count=288, splits=splits, group_size=3)[1].used
    for one in rounds.every_round(used, 3):
        assert not set(used.group[one.train]) & set(used.group[one.held])
        assert set(used.split[one.train]) == {"train"}
        assert list(np.unique(used.group[one.subset(30)], return_counts=True)[1]) == [3] * 10


def test_a_large_group_costs_no_round_its_other_images():
    used = made_up(count=520)[1].used
    used.group[120:], used.fold[120:], used.label[120:] = 999, 0, 0
    for one in rounds.rounds(used, 3):
        assert np.bincount(used.label[one.subset(one.size)])[1] == 40


@pytest.mark.parametrize("seed", range(12))
def test_a_net_that_any_fold_chooses_is_in_the_final_choice_too(seed):
    encoded, split = made_up(seed, 300, signal=3.3)
    extra = np.random.default_rng(seed).normal(split.used.label[:, None] * 0.45, 1, (300, 20))
    encoded.features = np.c_[encoded.features, extra].astype(np.float32)
    found = contest(encoded, split, nets=(slice(20, 60), slice(0, 20)))
    if "fine_tuned" in [winner(fold, found, split.used) for fold in range(FOLDS)]:
        assert found.tuned.runs.sizes_of_all()[-1] == found.full
    assert found.scratch.runs.n_train.max() < found.full


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("splits", [("train",), ("train", "train", "val")])
def test_a_folds_labels_play_no_part_in_its_answers(seed, splits, monkeypatch):
    encoded, split = made_up(seed, signal=1.5, splits=splits)
    used = split.used
    monkeypatch.setattr(rounds, "nested_order", lambda labels, rng: rng.permutation(len(labels)))
    own = (used.fold == seed) & (used.split == splits[-1])
    other = replace(split, used=replace(used, label=np.where(own, 1 - used.label, used.label)))
    nets = (slice(20, 40), slice(15, 40))  # close rivals, so that choices could go either way
    first, second = (contest(encoded, one, nets) for one in (split, other))
    assert winner(seed, first, used) == winner(seed, second, other.used)
    answers = out_of_fold(first, used).argmax(1), out_of_fold(second, other.used).argmax(1)
    np.testing.assert_array_equal(answers[0][own], answers[1][own])
    assert (answers[0] != answers[1]).any()


def test_test_labels_play_no_part_in_the_model():
    encoded, split = made_up(splits=("train", "train", "test"))
    labels = np.where(split.used.split == "test", 1 - split.used.label, split.used.label)
    other = replace(split, used=replace(split.used, label=labels))
    first, second = contest(encoded, split), contest(encoded, other)
    np.testing.assert_array_equal(first.frozen.head.weight, second.frozen.head.weight)
    assert advice.advise(first, split.used, 0.95) == advice.advise(second, other.used, 0.95)


@pytest.mark.parametrize("splits", [("train", "train", "test"), ("train", "val", "test")])
def test_test_images_play_no_part_in_a_winning_nets_calibration(splits):
    encoded, split = made_up(signal=0, splits=splits)
    used = split.used
    clue = np.random.default_rng(1).normal(used.label, 0.4)
    encoded.features = np.c_[encoded.features, clue].astype(np.float32)
    found = contest(encoded, split, nets=(slice(0, 20), slice(40, 41)))
    assert winner(rounds.FINAL, found, used) == "scratch"
    flipped = np.where(used.split == "test", 1 - used.label, used.label)
    scores = found.scratch.scores
    assert calibration.sharpness(scores, flipped) == calibration.sharpness(scores, used.label) > 1
    assert np.isfinite(found.scratch.runs.at(found.full)[:, used.places("test")]).all()


@pytest.mark.parametrize("signal", [0, 2])
def test_the_cross_validated_interval_covers_the_exported_heads_true_score(signal):
    fresh, truth = drawn(np.random.default_rng(1000), 10_000, signal)
    covered = []
    for seed in range(100):
        encoded, split = made_up(seed, 96, signal)
        frozen = freeze(encoded, split, changed(SETTINGS, sizes=1, head_penalty=20), 1)
        answers = Answers(frozen.probabilities, np.arange(96))
        found = assessment.score(answers, answers.scored, split.used, 0.95)
        true = (frozen.head(frozen.choice.best.view.of(fresh)).argmax(1) == truth).mean()
        covered.append(found.low <= true <= found.high)
    assert np.mean(covered) >= 0.93


def test_a_loser_is_dropped_and_a_winner_goes_on():
    encoded, split = made_up(count=1200, signal=3)
    encoded.features = np.c_[encoded.features, split.used.label].astype(np.float32)
    found = contest(encoded, split, nets=(slice(0, 20), slice(40, 41)))
    assert found.frozen.choice.best.view.name == "signal"
    assert found.tuned.runs.n_train.max() < found.full == found.scratch.runs.n_train.max()
    said = advice.advise(found, split.used, 0.95)
    assert said.regime == "scratch"
    assert [(lead.other, lead.dropped, lead.gap.side()) for lead in said.leads] == [
        ("frozen", False, 1),
        ("fine_tuned", True, 1),
    ]
    assert (out_of_fold(found, split.used).argmax(1) == split.used.label).all()


def test_a_careless_split_claims_what_grouping_does_not():
    encoded, split = made_up(count=120, signal=0, group_size=5)
    frozen = freeze(encoded, split, changed(SETTINGS, head_penalty=1), 1)
    assert frozen.choice.careless > 0.9
    assert balanced_mean(frozen.probabilities.argmax(1) == split.used.label, split.used.label) < 0.7


def test_planted_wrong_labels_rank_first():
    encoded, split = made_up(signal=6)
    planted = np.arange(9) * 25
    split.used.label[planted] ^= 1
    answers = Answers(freeze(encoded, split, SETTINGS, 1).probabilities, None)
    assert set(assessment.most_doubted_first(answers, split.used)[:9]) == set(planted)


@pytest.mark.parametrize("factor", [0.2, 1, 30])
def test_calibration_finds_the_factor_that_drew_the_labels(factor):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 4))
    labels = rng.multinomial(1, softmax(logits, axis=1)).argmax(1)
    assert calibration.sharpness(logits / factor, labels) == pytest.approx(factor, rel=0.12)


@pytest.mark.parametrize(
    ("power", "verdict"), [(0.3, MoreLabels.PAYING), (0, MoreLabels.LEVELLED), (0.01, "unproven")]
)
def test_the_forecast_of_a_power_law(power, verdict):
    used = made_up(count=6000 if power == 0.3 else 960 if power else 2400)[1].used
    sizes = np.repeat([100, 200, 400], 3)
    errors = 0.2 * (sizes / 400) ** -power
    hardness = np.arange(len(used.label)) / len(used.label)
    right = (hardness > errors[:, None]).astype(float)
    if verdict == "unproven":
        right[:3] = np.roll(right[:3], 300, axis=1)
    runs = Runs(np.tile(range(3), 3), sizes, None, None, right)
    found = forecast.forecast(Interval(0.8, 0.78, 0.82), forecast.power_of(runs, used, 0.95), 0.5)
    assert found.verdict == verdict
    assert found.four_times.mean == pytest.approx(1 - 0.2 * 4**-power, abs=0.002)
    assert found.twice.low < 1 - 0.2 * 2**-power < found.twice.high


@pytest.mark.parametrize("score", [Interval(0.55, 0.48, 0.62), Interval(0.8, 0.6, 0.9)])
def test_no_forecast_from_chance_or_from_too_little(score):
    assert forecast.forecast(score, Interval(0.3, 0.2, 0.4), chance=0.5) is None


def test_where_left_and_right_are_the_classes_scratch_does_not_mirror(config):
    def arrow(seed):
        x, y, size = np.random.default_rng(seed).integers([14, 14, 7], [34, 34, 13]).tolist()
        way = size if seed % 2 else -size
        image = Image.new("RGB", (48, 48), "white")
        ImageDraw.Draw(image).polygon([x + way, y, x - way, y - size, x - way, y + size], "black")
        return square(image, 32)

    encoded, split = made_up(count=156)
    encoded.small = np.array(list(map(arrow, range(156))))
    trainer = Scratch(encoded, split.used, changed(config.study, device="cpu"))
    one = rounds.rounds(split.used, 3)[0]
    assert trainer.mirroring_helps([one], 2) == [False]
    answers = trainer.fit(one.train, 0, mirror=False).scores(one.held).argmax(1)
    assert (answers == split.used.label[one.held]).mean() > 0.95
