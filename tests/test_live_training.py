"""The browser's trainer against torch, the closed form and the pipeline."""

import os
import shutil

import numpy as np
import pytest
import torch
from browser import as_map, in_library
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from torch import nn

from convbook.duck import net, theory
from convbook.duck.results import Drawn, LearnedKernel, Marked
from convbook.kernels.convolution import SOBEL

RUN = """
    const run = new MarkingRun(picture, mask, chosen, data("marking").rules);
    const flat = (part) => run.trained.flatMap((one) => [...one[part]]);
    const first = {weights: flat("values"), gradient: flat("gradient")};
    while (run.steps < steps) run.step();
    return {first, weights: flat("values"), losses: run.losses, rights: run.rights};
"""


@pytest.fixture(scope="module")
def page(built, browser):
    """Only its modules are used, so one will do."""
    with browser.new_page() as opened:
        opened.goto((built.results / "report.html").as_uri())
        yield opened


def torch_net(layers, maps, relu, weights):
    widths = [1, *[maps] * (layers - 1), 1]
    parts = []
    for number in range(layers):
        parts += [nn.ReLU()] * (relu and number > 0)
        parts += [nn.Conv2d(widths[number], widths[number + 1], 3, padding=1)]
    model = nn.Sequential(*parts).double()
    nn.utils.vector_to_parameters(torch.tensor(weights, dtype=torch.float64), model.parameters())
    return model


def test_any_net_takes_torchs_steps(page):
    rng = np.random.default_rng(0)
    for seed in range(12):
        picture, marks = rng.random((2, *rng.integers(8, 14, size=2)))
        shape = {"layers": seed % 5 + 1, "maps": int(rng.integers(1, 9)), "relu": seed % 3 > 0}
        momentum = seed % 2 * 0.9
        chosen = shape | {"start": seed, "stepSize": 0.02, "momentum": momentum}
        scene = {"picture": as_map(picture), "mask": as_map(marks > 0.5)}
        ours = in_library(page, RUN, **scene, chosen=chosen, steps=20)
        assert np.abs(ours["first"]["weights"][:9]).max() <= 1 / 3  # as torch would start it
        model = torch_net(**shape, weights=ours["first"]["weights"])
        optimiser = torch.optim.SGD(model.parameters(), 0.02, momentum)
        for step in range(21):
            optimiser.zero_grad()
            output = model(torch.tensor(picture)[None])[0]
            loss = nn.functional.mse_loss(output, torch.tensor((marks > 0.5) * 1.0))
            loss.backward()
            assert ours["losses"][step] == pytest.approx(loss.item(), rel=1e-9)
            assert ours["rights"][step] == ((output > 0.5).numpy() == (marks > 0.5)).sum()
            if step == 0:
                gradient = torch.cat([weight.grad.ravel() for weight in model.parameters()])
                np.testing.assert_allclose(ours["first"]["gradient"], gradient, atol=1e-12)
            optimiser.step()


def test_a_start_is_the_pipelines_and_so_is_its_run(page, results):
    scene = results[Drawn].scene
    start = in_library(page, 'return [...data("marking").starts[3]]')
    chosen = {"layers": 3, "maps": 4, "relu": True, "start": start, "stepSize": 0.05}
    given = {"picture": as_map(scene.picture), "mask": as_map(scene.mask)}
    ours = in_library(page, RUN, **given, chosen=chosen, steps=100)
    gradient = net.inspect(scene, net.random_start(3)).gradient
    np.testing.assert_allclose(ours["first"]["gradient"], net.as_in_torch(gradient), atol=1e-6)
    theirs = net.train(scene, net.random_start(3), 0.05, 100)
    np.testing.assert_allclose(ours["losses"], theirs.loss, rtol=1e-3)
    np.testing.assert_allclose(ours["weights"], net.as_in_torch(theirs.weights), atol=1e-3)


def test_every_cell_of_the_grid_ends_as_in_the_pipeline_unless_it_is_marked(page, results):
    body = """
        const {picture, mask, starts, runs, rules, steps} = data("marking");
        return runs.map((cell) => {
            const chosen = {layers: 3, maps: 4, relu: true, start: starts[cell.start]};
            const run = new MarkingRun(picture, mask, {...chosen, stepSize: cell.step_size}, rules);
            while (run.steps < steps && !blownUp(run, rules)) run.step();
            return run.outcome;
        });
    """
    runs = results[Marked].runs.assign(ours=in_library(page, body))
    sure = runs[~runs.fragile]
    assert len(sure) > 0.75 * len(runs)
    assert set(sure.outcome) >= {"learned", "dead", "diverged"}
    assert list(sure.ours) == list(sure.outcome)


def test_the_kernels_runs_are_the_pipelines(page, results):
    body = """
        const {picture, kernels, start} = data("kernel");
        const run = kernelRun(picture, kernels["vertical edges"], start, stepSize);
        while (run.steps < steps) run.step();
        return run.losses;
    """
    for replay in results[LearnedKernel].replays:
        early = replay.steps <= 400
        steps = replay.steps[early]
        ours = in_library(page, body, stepSize=replay.step_size, steps=int(steps[-1]))
        np.testing.assert_allclose(np.take(ours, steps), replay.loss[early], rtol=1e-4)


def test_the_prediction_is_numpys_for_any_picture(page):
    body = """
        const {cutoff, hasOneBottom, lossAfter} = bowl(picture);
        const losses = range(30).map((step) => lossAfter(step, start, goal, share * cutoff));
        return {cutoff, hasOneBottom, losses};
    """
    rng = np.random.default_rng(1)
    pictures = [rng.random(rng.integers(8, 30, size=2)) ** power for power in (0.1, 1, 9)]
    for picture, share in zip(
        [*pictures, np.full((9, 9), 0.5)], (0.3, 0.99, 1.2, 0.8), strict=True
    ):
        start = rng.normal(size=9)
        given = {"start": start.tolist(), "goal": SOBEL.ravel().tolist(), "share": share}
        ours = in_library(page, body, picture=as_map(picture), **given)
        assert ours["cutoff"] == pytest.approx(theory.cutoff(picture), rel=1e-10)
        assert ours["hasOneBottom"] == (picture.std() > 0)
        losses, _ = theory.predict(picture, start, share * ours["cutoff"], 29)
        np.testing.assert_allclose(ours["losses"], losses, rtol=1e-7, atol=1e-12)


def test_a_receptive_field_is_where_autograd_finds_a_gradient(page):
    outline = [
        {"kind": "Conv2d", "options": {"out_channels": 1, "kernel_size": 3, "dilation": 2}},
        {"kind": "ReLU"},
        {"kind": "AvgPool2d", "options": {"kernel_size": 2, "stride": 2}},
        {"kind": "Conv2d", "options": {"out_channels": 1, "kernel_size": 3, "padding": 1}},
    ]
    body = """
        const net = newNet([1, 16, 16], outline, {"0.weight": ones, "3.weight": ones});
        return range(36).map((place) => receptiveField(net, 3, place));
    """
    ours = in_library(page, body, outline=outline, ones=[1] * 9)
    model = nn.Sequential(nn.Conv2d(1, 1, 3, dilation=2), nn.AvgPool2d(2), nn.Conv2d(1, 1, 3, 1, 1))
    for weight in model.parameters():
        nn.init.ones_(weight)
    slopes = torch.autograd.functional.jacobian(model, torch.ones(1, 16, 16)).view(36, 256)
    assert list(map(sorted, ours)) == [np.flatnonzero(row).tolist() for row in slopes]


def test_firefox_trains_draws_and_follows_a_link(built, results, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and not os.environ.get("CI"):
        pytest.skip("install Firefox to test the page in it")
    run = results[Marked].runs.query("outcome == 'learned' and not fragile").iloc[0]
    firefox = Marionette(bin=program, port=0, headless=True, gecko_log=str(tmp_path / "gecko.log"))
    try:
        firefox.start_session()
        link = f"#fig-marking?step={run.step_size}&start={run.start}&train=1"
        firefox.navigate((built.results / "report.html").as_uri() + link)
        lines = firefox.find_element(By.CSS_SELECTOR, "#fig-marking .lines")
        Wait(firefox, 60).until(lambda _: "It learned" in lines.text)
        right = int(lines.text.split(" of 1,024")[0].split()[-1].replace(",", ""))
        assert abs(right - run.last_right) <= 3
        assert len(firefox.find_elements(By.CSS_SELECTOR, ".live")) == 5
        firefox.find_element(By.CSS_SELECTOR, "#fig-inside .easel .map").click()
        assert "your drawing" in firefox.find_element(By.CSS_SELECTOR, "#fig-inside .status").text
    finally:
        firefox.cleanup()
