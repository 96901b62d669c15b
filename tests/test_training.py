"""Both trainers against autograd and torch's optimisers, on nets of random shapes."""

import os
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
import torch
from conftest import changed
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch import nn

from convbook.digits.shuffling import shuffle_pixels
from convbook.training import plain
from convbook.training.draws import Batches, Shuffler, nested_order, stream
from convbook.training.lanes import loop
from convbook.training.lanes.layout import fits
from convbook.training.lanes.trainer import LanesTrainer
from convbook.training.runs import Repeat
from convbook.training.settings import Optimiser
from convbook.training.task import Labelled, Task

ADAM = Optimiser(optimiser="adam", learning_rate=0.01, momentum=0.9, batch_size=8)
DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
WIDTHS = [1, 5, 8, 16, 17, 32, 48, 70]
seeds = st.integers(0, 2**32 - 1)


def random_net(seed, dropout=0.0):
    """A net of the chapter's kinds of layer, with all their options, and examples for it."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)

    def pair(*values):
        return tuple(rng.choice(values, 2).tolist())

    def convolution(channels):
        stride = pair(1, 1, 2)
        paddings = [pair(0, 1, 2), "valid", "same" if stride == (1, 1) else 1]
        window = (pair(1, 2, 3, 3, 5), stride, paddings[rng.integers(3)], pair(1, 1, 2))
        return nn.Conv2d(channels, int(rng.choice(WIDTHS)), *window, bias=rng.random() < 0.8)

    shape = (int(rng.choice([1, 1, 3, 5, 16, 17])), *rng.integers(6, 30, 2).tolist())
    inputs = rng.normal(size=(19, *shape)).astype(np.float32)
    inputs[:, :, :3] = 0  # equal values, so that pooling has ties to break
    layers = []
    x = torch.zeros(1, *shape)
    for _ in range(rng.integers(4)):
        pool = nn.MaxPool2d(pair(2, 2, 3), pair(1, 2, 2), dilation=pair(1, 1, 2))
        for layer in (convolution(x.shape[1]), nn.ReLU(), pool, nn.Dropout(dropout)):
            if rng.random() < 0.75 and (min(x.shape[2:]) >= 9 or not hasattr(layer, "dilation")):
                layers.append(layer)
                x = layer(x)
    layers += [nn.Flatten(), nn.Dropout(dropout)]
    features = x.numel()
    if rng.random() < 0.3:
        layers += [nn.Linear(features, features := int(rng.choice(WIDTHS))), nn.ReLU()]
    classes = int(rng.choice([2, 5, 17]))
    net = nn.Sequential(*layers, nn.Linear(features, classes))
    return net, Labelled(inputs, rng.integers(classes, size=len(inputs)))


def autograd(net, examples):
    """The scores and each parameter's gradient, in double precision."""
    net = deepcopy(net).double()
    scores = net(torch.tensor(examples.inputs).double())
    nn.functional.cross_entropy(scores, torch.tensor(examples.labels)).backward()
    return scores.detach().numpy(), [parameter.grad.numpy() for parameter in net.parameters()]


def one_batch(examples):
    return Batches(np.arange(len(examples.labels))[None], np.array([len(examples.labels)]))


def trainer_for(path, net, examples, optimiser, rates=None):
    arguments = (net, examples, optimiser, rates or plain.at_rate(net, optimiser.learning_rate))
    if path == "lanes":
        assert fits(net, examples.inputs.shape[1:])
        return LanesTrainer(*arguments, stream(0, "test"))
    return plain.PlainTrainer(*arguments, stream(0, "test"), torch.device(path))


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("path", ["lanes", *DEVICES])
@settings(max_examples=150)
@given(seed=seeds)
def test_scores_and_gradients_match_autograd(path, seed):
    """One step of plain descent at rate 1 moves each weight by its gradient."""
    net, examples = random_net(seed)
    scores, gradients = autograd(net, examples)
    before = [parameter.detach().clone() for parameter in net.parameters()]
    descent = changed(ADAM, optimiser="sgd", learning_rate=1, momentum=0)
    trainer = trainer_for(path, net, examples, descent)
    np.testing.assert_allclose(trainer.scores(examples.inputs), scores, atol=2e-5)
    trainer.train(one_batch(examples))
    trainer.finish()
    for old, new, gradient in zip(before, net.parameters(), gradients, strict=True):
        np.testing.assert_allclose(old - new.detach(), gradient, atol=2e-5)


def chapters_net(first, second, dropout=0.0):
    torch.manual_seed(0)
    blocks = [
        layer
        for sizes in ((1, first), (first, second))
        for layer in (nn.Conv2d(*sizes, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
    ]
    return nn.Sequential(*blocks, nn.Flatten(), nn.Dropout(dropout), nn.Linear(4 * second, 4))


def noise(count=19):
    rng = np.random.default_rng(0)
    return Labelled(rng.random((count, 1, 8, 8), np.float32), rng.integers(4, size=count))


@pytest.mark.parametrize("path", ["lanes", *DEVICES])
@pytest.mark.parametrize("widths", [(1, 5), (5, 17), (17, 1), (16, 32)])
@pytest.mark.parametrize(
    ("name", "momentum", "oracle"),
    [
        ("adam", 0.9, torch.optim.Adam),
        ("adam", 0.5, lambda groups: torch.optim.Adam(groups, betas=(0.5, 0.999))),
        ("adamw", 0.9, torch.optim.AdamW),
        ("sgd", 0.9, lambda groups: torch.optim.SGD(groups, momentum=0.9)),
        ("sgd", 0, torch.optim.SGD),
    ],
)
def test_nine_steps_follow_torchs_optimiser(path, widths, name, momentum, oracle):
    """With a rate for each part, a frozen layer, a short last batch, and a pause on the way."""
    net = chapters_net(*widths)
    net[0].requires_grad_(False)
    twin = deepcopy(net).double()
    examples = noise()
    rates = plain.at_rate(net[:6], 0.003) | plain.at_rate(net[6:], 0.01)
    trainer = trainer_for(
        path, net, examples, changed(ADAM, optimiser=name, momentum=momentum), rates
    )
    groups = [
        {"params": twin[3].parameters(), "lr": 0.003},
        {"params": twin[8].parameters(), "lr": 0.01},
    ]
    optimiser = oracle(groups)
    shuffler = Shuffler(19, 8, stream(0, "test"))
    for batches in (shuffler.take(4), shuffler.take(5)):
        trainer.train(batches)
        trainer.scores(examples.inputs)
        for rows, size in zip(*batches, strict=True):
            inputs, labels = map(torch.tensor, examples.take(rows[:size]))
            optimiser.zero_grad()
            nn.functional.cross_entropy(twin(inputs.double()), labels).backward()
            optimiser.step()
    trainer.finish()
    for ours, theirs in zip(net.parameters(), twin.parameters(), strict=True):
        np.testing.assert_allclose(ours.detach(), theirs.detach(), atol=2e-5)


def dropout_factors(trainer, examples):
    """What each dropout layer multiplied its first examples by, in torch's shape."""
    for row, stage in zip(trainer.net.layers, trainer.layout.stages, strict=True):
        if stage.kind == loop.DROPOUT:
            factors = trainer.net.values[row["spare"]["start"] :][: examples * stage.x.size]
            yield factors.reshape(examples, -1)[:, stage.x.units].copy()


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@given(seeds)
def test_dropout_matches_autograd_given_the_same_draws(seed):
    net, examples = random_net(seed, dropout=0.3)
    trainer = trainer_for("lanes", net, examples, ADAM)
    examples = examples.take(slice(trainer.net.at_once))
    trainer.train(one_batch(examples))
    dropouts = [layer for layer in net if isinstance(layer, nn.Dropout)]
    for layer, factors in zip(
        dropouts, dropout_factors(trainer, len(examples.labels)), strict=True
    ):
        assert set(factors.ravel()) <= {0, np.float32(1 / 0.7)}
        layer.forward = lambda x, factors=factors: x * torch.tensor(factors).view(x.shape)
    for parameter, gradient in zip(net.parameters(), autograd(net, examples)[1], strict=True):
        ours = trainer.net.gradients[trainer.layout.places[parameter]]
        np.testing.assert_allclose(ours, gradient, atol=2e-5, rtol=1e-4)


def test_dropouts_draws_are_fair_and_independent():
    examples = noise(2)
    trainer = trainer_for("lanes", chapters_net(16, 32, dropout=0.25), examples, ADAM)
    kept = []
    for _ in range(2000):
        trainer.train(one_batch(examples))
        kept += list(next(dropout_factors(trainer, 2)) > 0)
    kept = np.array(kept, float)  # (example, unit)
    limit = 5 / len(kept) ** 0.5  # five standard errors of a correlation
    assert np.abs(kept.mean(0) - 0.75).max() < limit / 2
    between = np.corrcoef(np.c_[kept[1:], kept[:-1]].T)  # units, and one example and the next
    assert np.abs(between - np.eye(len(between))).max() < limit


@pytest.mark.parametrize(
    "processor",
    [
        {"NUMBA_CPU_NAME": "generic"},
        pytest.param(
            {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"},
            marks=pytest.mark.skipif(
                "AVX" not in torch.backends.cpu.get_cpu_capability(), reason="needs AVX2"
            ),
        ),
    ],
    ids=["no vector extension", "AVX2"],
)
@pytest.mark.slow
def test_it_is_right_on_other_processors(processor):
    code = (
        "import test_training as t; from convbook.training.lanes.vector import LANES;"
        "assert LANES == 8;"
        "t.test_scores_and_gradients_match_autograd('lanes');"
        "t.test_dropout_matches_autograd_given_the_same_draws()"
    )
    env = os.environ | processor | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)


def test_sixteen_lanes_are_right_without_avx512(tmp_path):
    """LLVM splits each vector, so any machine can test what only some would run."""
    code = """
from unittest.mock import patch
from numba.core.codegen import JITCPUCodegen
with patch.object(JITCPUCodegen, "magic_tuple", return_value=("", "", "+avx512f")):
    from convbook.training.lanes.vector import LANES
assert LANES == 16
import test_training
test_training.test_scores_and_gradients_match_autograd("lanes")
"""
    own_cache = {"XDG_CACHE_HOME": str(tmp_path)}
    env = os.environ | own_cache | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)


class Doubling(nn.ReLU):
    def forward(self, x):
        return 2 * x


@pytest.mark.parametrize(
    "layer",
    [
        nn.Tanh(),
        Doubling(),
        nn.MaxPool2d(3, 1, padding=1),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        nn.Conv2d(4, 4, 1, groups=2),
        nn.Conv2d(4, 4, 3, padding=1, padding_mode="circular"),
        nn.Linear(8, 8),
        nn.Dropout2d(),
    ],
    ids=repr,
)
def test_the_tuned_path_takes_nothing_that_it_would_compute_otherwise(layer):
    net = chapters_net(4, 4)
    assert fits(net, (1, 8, 8))
    assert not fits(net.insert(1, layer), (1, 8, 8))


@pytest.mark.parametrize("activation", [nn.ReLU, nn.RReLU], ids=["tuned", "general"])
def test_a_run_depends_only_on_its_seed(activation):
    def weights(seed, stops):
        net = chapters_net(5, 7, dropout=0.25)
        net[1] = activation()
        torch.rand(len(stops))  # whatever ran before
        Repeat(seed, ADAM, "cpu").train(net, Task(noise(), noise()), stops, "test")
        return nn.utils.parameters_to_vector(net.parameters())

    assert torch.equal(weights(7, [9]), weights(7, [0, 2, 4, 9]))
    assert not torch.allclose(weights(7, [9]), weights(8, [9]))


def test_an_epoch_may_end_with_one_example_under_batchnorm():
    net = nn.Sequential(nn.Flatten(), nn.Linear(64, 5), nn.BatchNorm1d(5), nn.Linear(5, 4))
    before = deepcopy(net)
    plain.fit(net, noise(1), ADAM, 1)
    assert not torch.equal(net[1].weight, before[1].weight)
    assert torch.equal(net[2].running_mean, before[2].running_mean)
    assert net.training


@given(st.integers(1, 40), st.integers(1, 50))
@example(19, 8)
def test_each_epoch_holds_every_example_once(examples, batch_size):
    shuffler = Shuffler(examples, batch_size, stream(0, "test"))
    for _ in range(3):
        batches = [shuffler.take(1) for _ in range(-(-examples // batch_size))]
        seen = np.concatenate([batch.rows[0, : batch.sizes[0]] for batch in batches])
        assert sorted(seen) == list(range(examples))


@given(st.lists(st.integers(1, 30), min_size=2, max_size=6), st.integers(0, 99))
def test_every_subset_is_stratified(counts, seed):
    labels = np.repeat(np.arange(len(counts)), counts)
    order = nested_order(labels, stream(seed, "test"))
    assert sorted(order) == list(range(len(labels)))
    for size in range(len(counts), len(labels)):
        found = np.bincount(labels[order[:size]], minlength=len(counts))
        shares = np.array(counts) / len(labels)
        assert found.min() >= 1
        assert (np.abs(found - size * shares) <= 1 + len(counts) * shares).all()


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_shuffling_moves_the_stated_share_and_loses_nothing(share):
    image = np.arange(64.0).reshape(1, 1, 8, 8)
    moved = shuffle_pixels(image, 0, share).ravel()
    assert (moved != image.ravel()).sum() == 64 * share
    assert sorted(moved) == list(image.ravel())
