"""Everything follows the one definition of the net."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import split_digits
import split_tasks
import torch
from conftest import changed
from safetensors.torch import load_file
from torch import nn

from convbook.cnn import anatomy, live
from convbook.cnn.facts import facts_of
from convbook.cnn.outline import outline_of
from convbook.cnn.replay import replay
from convbook.cnn.results import Variants
from convbook.cnn.variants import strided_cnn, train_variants
from convbook.errors import UserError
from convbook.pipeline import quarto
from convbook.reporting.failures import learned_nothing
from convbook.reporting.published import read_published
from convbook.training.plain import count_parameters
from convbook.training.results import Trainers
from convbook.training.runs import Repeat
from convbook.transfer import regimes
from convbook.transfer.replay import replay as replay_transfer

SHAPE = (1, 8, 8)
NET = "workflow/convbook/cnn/net.py"


class Residual(nn.Conv2d):
    def forward(self, x):
        return x + super().forward(x)


def block(inputs, outputs, *after):
    return [nn.Conv2d(inputs, outputs, 3, padding=1), *after]


def head(classes):
    return [nn.Flatten(), nn.Dropout(0.25), nn.LazyLinear(classes)]


# The layers; how many of them are early, in the last block and in the head; what the page lacks.
NETS = {
    "smooth": (
        lambda n: [
            *block(1, 4, nn.BatchNorm2d(4), nn.Tanh(), nn.AvgPool2d(2)),
            *block(4, 6, nn.BatchNorm2d(6), nn.SiLU()),
            *head(n),
        ],
        (4, 3, 3),
        "",
    ),
    "odd windows": (
        lambda n: [
            nn.Conv2d(1, 4, (5, 2), (1, 2), (2, 1)),
            nn.LeakyReLU(0.2),
            nn.Conv2d(4, 4, 3, padding="same", dilation=2, groups=2, bias=False),
            nn.ELU(),
            nn.MaxPool2d(3, 2, 1),
            *head(n),
        ],
        (2, 3, 3),
        "",
    ),
    "nested, with a deep head": (
        lambda n: [
            nn.Sequential(*block(1, 4, nn.Sigmoid())),
            nn.Flatten(),
            nn.LazyLinear(9),
            nn.ReLU(),
            nn.Linear(9, n),
        ],
        (0, 2, 4),
        "",
    ),
    "all convolutions": (
        lambda n: [
            *block(1, 4, nn.ReLU()),
            nn.Conv2d(4, n, 1),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
        ],
        (0, 2, 3),
        "",
    ),
    "no convolution": (
        lambda n: [nn.Flatten(), nn.Linear(64, 9), nn.GELU(), nn.Dropout(0.1), nn.Linear(9, n)],
        (1, 2, 2),
        "has no GELU layer",
    ),
    "a norm over whole maps": (
        lambda n: [nn.Conv2d(1, 4, 3), nn.LayerNorm([4, 6, 6]), *head(n)],
        (0, 2, 3),
        "has no LayerNorm layer",
    ),
    "one layer": (lambda n: [nn.Flatten(), nn.Linear(64, n)], (1, 0, 1), ""),
    "a module of its own": (
        lambda n: [*block(1, 4, nn.ReLU()), Residual(4, 4, 3, padding=1), *head(n)],
        (2, 1, 3),
        "has no Residual layer",
    ),
    "an option that the page ignores": (
        lambda n: [nn.Conv2d(1, 4, 3, padding=1, padding_mode="circular"), *head(n)],
        (0, 1, 3),
        "does not compute this net as torch does",
    ),
}


@pytest.fixture
def define(monkeypatch):
    def small_cnn_is(layers):
        monkeypatch.setattr(anatomy, "small_cnn", lambda cnn, n: nn.Sequential(*layers(n)))

    return small_cnn_is


@pytest.fixture(scope="module")
def cnn(config):
    return changed(config.cnn, epochs=1)


@pytest.fixture(scope="module")
def rows(dataset):
    return split_digits.main(dataset, 0.25, 0).rows


@pytest.fixture(scope="module")
def tasks(dataset, config):
    return split_tasks.main(dataset, config.transfer, 0).rows


@pytest.mark.parametrize("name", NETS)
@pytest.mark.usefixtures("built")  # it installs Quarto
def test_the_page_computes_the_net_or_says_why_not(define, name, cnn, dataset, rows):
    layers, _, obstacle = NETS[name]
    define(layers)
    found = live.agreement(
        replay(dataset.examples, rows, cnn), dataset.examples, quarto.chosen().version
    )
    assert obstacle in found.obstacle
    assert bool(found.obstacle) == bool(obstacle)


@pytest.mark.parametrize("name", NETS)
def test_what_is_frozen_and_what_is_tuned(define, name, cnn, config, dataset, tasks):
    layers, lengths, _ = NETS[name]
    define(layers)
    task = tasks.target(dataset.examples)
    repeat = Repeat(0, cnn, "cpu")
    source = regimes.trained_source(repeat, cnn, task, steps=5)
    assert tuple(map(len, source)) == lengths

    before = deepcopy(source.backbone.state_dict())
    shared = (repeat, regimes.start_for(task, cnn, 0, "target"), task, {20: {3, 30}}, source)
    frozen = list(regimes.frozen(*shared))
    tuned = list(regimes.fine_tuned(*shared, changed(config.transfer, head_steps=3)))
    assert [run.steps for run in tuned] == [3, 30]
    assert tuned[0].accuracy == frozen[0].accuracy
    torch.testing.assert_close(source.backbone.state_dict(), before, rtol=0, atol=0)

    single = replay_transfer(dataset.examples.labelled(tasks.source[:99]), task.first(30), cnn)
    assert set(single.query("regime == 'frozen'").parameters) == {count_parameters(source.head)}


def test_tuning_moves_the_last_block(cnn, config, dataset, tasks):
    task = tasks.target(dataset.examples)
    repeat = Repeat(0, cnn, "cpu")
    start = regimes.start_for(task, cnn, 0, "target")
    shared = (repeat, start, task, {50: {60}}, anatomy.parts_of(start))
    [frozen] = regimes.frozen(*shared)
    [tuned] = regimes.fine_tuned(*shared, changed(config.transfer, tuning_rate=0.01))
    assert tuned.accuracy > frozen.accuracy + 0.05


def test_the_controls_follow_the_net(define, cnn, dataset, rows):
    task = dataset.examples.task(rows.train[:99], rows.test)
    define(NETS["smooth"][0])
    counts = train_variants(task, [Repeat(0, cnn, "cpu")], cnn).runs.set_index("variant").parameters
    assert counts["strided"] == counts["cnn"] + 4 * (4 * 2 * 2 + 1)
    assert abs(counts["cnn"] - counts["dense"]) <= (64 + 1 + 10) / 2
    pools = [nn.MaxPool2d(2, ceil_mode=True), nn.MaxPool2d(3, ceil_mode=True)]
    define(lambda n: [*block(1, 4, *pools), *head(n)])
    assert [type(layer) for layer in strided_cnn(cnn, 10, SHAPE)[1:3]] == [nn.Conv2d, nn.MaxPool2d]
    define(NETS["no convolution"][0])
    runs = train_variants(task, [Repeat(0, cnn, "cpu")], cnn)
    assert "strided" not in set(runs.runs.variant)
    assert runs.filters.trained.size == 0


def test_every_trainer_obeys_the_optimiser(cnn, dataset, rows):
    """At Adam's rate, plain descent hardly moves in an epoch."""
    task = dataset.examples.task(rows.train, rows.test)
    slow = changed(cnn, optimiser="sgd", momentum=0, epochs=3)
    for settings, learns in ((changed(cnn, epochs=3), True), (slow, False)):
        assert (replay(dataset.examples, rows, settings).curves.test_accuracy.max() > 0.4) == learns
        assert (
            train_variants(task, [Repeat(0, settings, "cpu")], settings).runs.accuracy.max() > 0.4
        ) == learns


def zeroed(net):
    nn.init.zeros_(net[0].bias)


@pytest.mark.parametrize(
    "edit",
    [
        lambda net: net.__setitem__(1, nn.Tanh()),
        lambda net: net.__setitem__(0, nn.Conv2d(1, 16, 5, padding=2)),
        lambda net: net.__setitem__(3, nn.Conv2d(16, 24, 3, padding=1)),
        lambda net: net.__setitem__(7, nn.Dropout(0.5)),
        lambda net: net.insert(6, nn.Conv2d(32, 32, 3, padding=1)),
        lambda net: net[0].requires_grad_(False),
        lambda net: net[1].register_forward_hook(lambda *_: None),
        zeroed,
    ],
)
def test_any_edit_tells_the_net_from_the_chapters(monkeypatch, cnn, edit):
    wanted = read_published().settings["net"]
    chapters = {"layers": wanted["net.layers"], "as_set": wanted["net.as_set"]}
    assert facts_of(outline_of(cnn, 10, SHAPE), cnn) == chapters
    usual = anatomy.small_cnn

    def edited(cnn, classes):
        edit(net := usual(cnn, classes))
        return net

    monkeypatch.setattr(anatomy, "small_cnn", edited)
    assert facts_of(outline_of(cnn, 10, SHAPE), cnn) != chapters


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (
            lambda n: [*block(1, 4), *block(5, 4), *head(n)],
            "layer 2 .*Conv2d, cannot take its 4×8×8",
        ),
        (lambda n: [*[nn.MaxPool2d(2)] * 4, *head(n)], "layer 4 .* cannot take its 1×1×1"),
        (lambda n: head(7), "ends in 7 values, but this task has 10 classes"),
        (lambda n: [nn.ReLU, *head(n)], "fails: .* is not a Module"),
    ],
)
def test_a_net_that_cannot_work_is_explained(define, cnn, layers, message):
    define(layers)
    with pytest.raises(UserError, match=message):
        anatomy.new_net(cnn, 10, SHAPE)


def test_widths_that_the_net_does_not_take_are_named(cnn):
    with pytest.raises(UserError, match=r"cnn\.widths \[4, 8, 16\]"):
        anatomy.new_net(changed(cnn, widths=[4, 8, 16]), 10, SHAPE)


def test_an_edited_net_gets_a_true_report(project, visit, dataset):
    project.edit(NET, "first, 3, padding=1", "first, 5, padding=2")
    project.edit(
        NET, "nn.Flatten(),", "nn.Conv2d(second, 32, 3, padding=1), nn.Tanh(), nn.Flatten(),"
    )
    project.run("--config", "cnn={optimiser: sgd, learning_rate: 0.05}")
    claims = pd.read_csv(project.results / "tables" / "claims.csv")
    resting = claims[claims.id.isin(["D5", "D8", *(f"D{n}" for n in range(11, 18))])]
    assert set(resting.verdict) == {"not tested"}
    assert resting.condition.str.contains("another net").all()
    measured = claims.set_index("claim").measured
    assert measured["Parameters of the CNN"] == f"{6090 + 16 * 16 + 32 * 289:,}"
    assert measured["Parameters trained with a frozen backbone"] == "645"

    page = visit(project.results / "report.html")
    assert "nn.Conv2d(1, first, 5, padding=2)" in page.locator("pre").first.inner_text()
    assert "5×5 convolution" in page.inner_text("#tbl-layers")
    assert "train the net with stochastic gradient descent" in page.inner_text("body")
    assert "layers 7 to 8" in page.inner_text("body")
    assert "head begins at layer 9" in page.inner_text("#tbl-layers")
    pool = nn.MaxPool2d(2)
    first = [nn.Conv2d(1, 16, 5, padding=2), nn.ReLU(), pool]
    net = nn.Sequential(
        *first, *block(16, 32, nn.ReLU(), pool), *block(32, 32, nn.Tanh()), *head(10)
    )
    net.load_state_dict(load_file(project.results / "models" / "cnn.safetensors"))
    image = int(page.get_by_label("Test image").input_value().split()[1].rstrip(":"))
    expected = net.eval()(torch.tensor(dataset.examples.images[[image]])).softmax(1)[0].detach()
    shares = [float(text[:-1]) / 100 for text in page.locator(".share").all_inner_texts()]
    np.testing.assert_allclose(shares, expected, atol=0.0006)
    assert page.locator(".sheet").count() == 3


def test_runs_that_learned_nothing_are_counted_by_name():
    labels = np.array([0, 0, 1, 2, 3, 4])
    names = pd.Series(["deep", "deep", "wide", "wide"])
    said = learned_nothing(pd.Series([0.33333334, 0.1, 0.2, 0.5]), names, labels)
    assert "In 3 of these 4 scores" in said
    assert "(2 for *deep* and 1 for *wide*)" in said
    assert "33.3%" in said
    assert learned_nothing(pd.Series([0.5] * 4), names, labels) == ""


def test_an_edited_loop_is_followed_by_the_seeds(project, built):
    assert built.loaded()[Trainers].agree
    project.edit("workflow/convbook/training/plain.py", "loss.backward()", "(-loss).backward()")
    project.run("results/quick/tables/variant_runs.csv")
    assert project.loaded()[Variants].runs.accuracy.max() < 0.2
    assert not project.loaded()[Trainers].agree


def test_a_file_that_the_net_reads_counts_or_is_refused(project):
    table = "results/quick/tables/cnn_curves.csv"
    for folder in (project.root, (project.root / NET).parent):
        (folder / "width.txt").write_text("4")
    project.edit(NET, "= cnn.widths", '= 4, int(open("width.txt").read())')
    assert "a change to width.txt would go unseen" in project.run(table, fails=True)
    project.edit(NET, '"width.txt"', 'Path(__file__).with_name("width.txt")')
    project.edit(NET, "from torch", "from pathlib import Path\nfrom torch")
    project.run(table)
    project.edit("workflow/convbook/cnn/width.txt", "4", "5")
    assert "because workflow/convbook/cnn/width.txt changed" in project.run(table, "--dry-run")


def test_a_net_that_the_page_cannot_compute_keeps_its_still(project, visit):
    project.edit("report/players/layers.js", "Math.max(x[n], 0)", "Math.abs(x[n])")
    project.run()
    page = visit(project.results / "report.html")
    assert page.locator('[data-player="inside"] img').is_visible()
    assert "is a still here, because the page’s own code does not" in page.inner_text("body")
