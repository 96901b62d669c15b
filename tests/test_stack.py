from copy import deepcopy
from functools import partial
from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from convbook.digits.net import HEAD, LAST_BLOCK, dense_net, small_cnn, strided_cnn
from convbook.digits.regimes import compare, new_nets
from convbook.digits.tasks import shuffle_pixels, target_task
from convbook.training import plain
from convbook.training.block import Block
from convbook.training.draws import Draws, nested_order, seeded, stream
from convbook.training.stack import Stack

CNN = {"widths": [5, 7], "dropout": 0.25, "learning_rate": 0.01, "epochs": 3, "batch_size": 8}
DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]


def members(build, seeds):
    return [seeded(partial(build, CNN, 4), seed, "test").double() for seed in seeds]


def data(count, side=8):
    rng = np.random.default_rng(0)
    return torch.tensor(rng.random((count, 19, 1, side, side))), torch.tensor(
        rng.integers(4, size=(count, 19))
    )


def train(nets, seeds, images, labels, steps, device="cpu"):
    stack = Stack(nets, torch.device(device))
    rates = [CNN["learning_rate"]] * len(stack.parameters)
    list(islice(stack.steps(images, labels, Draws(seeds, "test"), CNN["batch_size"], rates), steps))
    return [nn.utils.parameters_to_vector(net.parameters()).detach().cpu() for net in nets]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("build", "side"),
    [(small_cnn, 8), (strided_cnn, 8), (dense_net, 8), (partial(small_cnn, side=14), 14)],
)
def test_a_member_follows_the_plain_loop_given_the_same_draws(monkeypatch, build, side, device):
    seeds, (images, labels) = [4, 5, 6], data(3, side)
    net, draws, path = members(build, [5])[0], Draws([5], "test"), []
    dropout = next(layer for layer in net if isinstance(layer, nn.Dropout))

    def forward(x):
        path.append(nn.utils.parameters_to_vector(net.parameters()).detach())
        return x * draws.keep(*x.shape, dropout.p)[0] / (1 - dropout.p)

    with monkeypatch.context() as patch:
        patch.setattr(dropout, "forward", forward)
        patch.setattr(torch, "randperm", lambda n: torch.tensor(draws.streams[0].permutation(n)))
        plain.fit(net, images[1], labels[1], CNN)
    assert len(path) == 9  # three epochs of 8, 8 and 3 examples
    for steps, expected in enumerate(path):
        stacked = train(members(build, seeds), seeds, images, labels, steps, device)[1]
        torch.testing.assert_close(stacked, expected, atol=1e-8, rtol=0)


@given(st.integers(1, 4), st.integers(0, HEAD + 2), st.booleans())
def test_any_stretch_of_layers_gives_the_plain_outputs(count, stop, shared):
    nets = [net[: stop + 1].eval() for net in members(small_cnn, range(count))]
    images = data(1 if shared else count)[0]
    expected = torch.stack([net(images[n % len(images)]) for n, net in enumerate(nets)])
    torch.testing.assert_close(Stack(nets, torch.device("cpu"))(images), expected)


def test_a_member_depends_only_on_its_own_seed():
    images, labels = data(1)
    alone, among = (train(members(small_cnn, s), s, images, labels, 9) for s in ([7], [1, 2, 7]))
    torch.testing.assert_close(alone[0], among[2])
    assert not torch.allclose(among[0], among[1])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("poison", [float("nan"), float("inf")])
def test_a_diverging_member_harms_no_other(poison, device):
    images, labels = data(1)
    healthy = [net.float() for net in members(small_cnn, range(3))]
    harmed = deepcopy(healthy)
    harmed[1][0].weight.data.fill_(poison)
    before, after = (
        train(n, range(3), images.float(), labels, 9, device) for n in (healthy, harmed)
    )
    assert after[1].isnan().any()
    assert torch.equal(before[0], after[0]) and torch.equal(before[2], after[2])


def test_a_layer_without_a_stacked_form_is_refused():
    with pytest.raises(TypeError, match="Tanh"):
        Stack([nn.Sequential(nn.Flatten(), nn.Tanh())], torch.device("cpu"))(data(1)[0])


def test_dropout_keeps_its_share():
    assert Draws([0], "test").keep(400, 101, 0.25).float().mean() == pytest.approx(0.75, abs=0.01)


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
    image = torch.arange(64.0).view(1, 1, 1, 8, 8)
    moved = shuffle_pixels(image, [0, 1], share).flatten(1)
    assert (moved != image.flatten()).sum(1).tolist() == [64 * share] * 2
    assert (moved.sort().values == image.flatten()).all()


def test_regimes_leave_the_source_alone_and_tuning_starts_as_frozen(digits):
    block = Block(0, 2, CNN, "cpu")
    sources = new_nets(block, "source")
    before = sources[0][LAST_BLOCK].weight.clone()
    task, tuning = target_task(digits, block.seeds), {"head_steps": 5, "tuning_rate": 0.01}
    rows = list(compare(block, {"frozen": sources}, task, {50: {5, 60}}, tuning))
    score = {(r["regime"], r["steps"]): r["accuracy"] for r in rows if r["seed"] == 0}
    assert score["fine_tuned", 5] == score["frozen", 5]
    assert score["fine_tuned", 60] > score["frozen", 60]
    assert torch.equal(before, sources[0][LAST_BLOCK].weight)
