"""The report in a real browser."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import torch
from matplotlib.colors import to_rgb
from safetensors.torch import load_file

from convbook.cnn.anatomy import new_net
from convbook.cnn.results import SingleRun
from convbook.duck import net
from convbook.duck.results import LearnedKernel, Marked
from convbook.kernels.convolution import SOBEL, correlate, max_pool
from convbook.kernels.results import Filtered
from convbook.reporting.palette import RED
from convbook.reporting.style import DIVERGING

PIXELS = "c => [c.height, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]"


@pytest.fixture
def page(built, visit):
    return visit(built.results / "report.html")


def player(page, name):
    return page.locator(f'[data-player="{name}"] .live')


def drawn(figure, name):
    rows, values = figure.locator(f'canvas[aria-label="{name}"]').evaluate(PIXELS)
    return np.reshape(values, (rows, -1, 4))[..., :3] / 255


def assert_shows(figure, name, values, limit=None):
    """The canvas holds the colours that the static figures would give these values."""
    expected = DIVERGING((values / (limit or np.abs(values).max() or 1) + 1) / 2)[..., :3]
    np.testing.assert_allclose(drawn(figure, name), expected, atol=0.02)


def status(figure):
    return " ".join(figure.locator(".status").all_inner_texts()).replace("−", "-")


def test_the_sliding_window(page, results, scene):
    figure = player(page, "window")
    assert_shows(figure, "map", results[Filtered].maps.vertical)
    for name, choice in {
        "Picture": "the duck",
        "Stride": "2",
        "Padding": "0",
        "Pooling": "2×2 max",
    }.items():
        figure.get_by_label(name, exact=True).select_option(choice)
    figure.get_by_label("Weight in row 1, column 2").fill("3")
    kernel = SOBEL.copy()
    kernel[0, 1] = 3
    expected = correlate(scene.picture, kernel, stride=2)
    assert_shows(figure, "map", expected)
    assert_shows(figure, "pooled", max_pool(expected), np.abs(expected).max())
    assert "+ 1 = 15. The map is 15×15, and 7×7 after pooling" in status(figure)

    output = figure.get_by_role("application")
    cell = output.bounding_box()["width"] / 15
    output.hover(position={"x": 8.5 * cell, "y": 3.5 * cell})
    assert re.search(rf"S\(3, 8\) = .* = {expected[3, 8]:.2f} ", status(figure))
    output.press("ArrowDown")
    assert re.search(rf"S\(4, 8\) = .* = {expected[4, 8]:.2f} ", status(figure))
    window = [float(text) for text in figure.locator(".nine span").all_inner_texts()]
    np.testing.assert_allclose(window, scene.picture[8:11, 16:19].ravel(), atol=0.006)


def test_learning_the_kernel(page, results, scene):
    figure, run = player(page, "kernel"), results[LearnedKernel].replays[0]
    figure.get_by_label("Step size").select_option("0.05")
    figure.get_by_role("button", name="Step").press("Enter")
    assert f"Step 1: loss {run.loss[1]:.3f}" in status(figure)
    figure.get_by_role("slider").fill("60")
    cells = [float(t.replace("−", "-")) for t in figure.locator(".nine span").all_inner_texts()]
    np.testing.assert_allclose(cells, [*run.weights[60], *run.gradients[60]], atol=0.006)
    output = correlate(scene.picture, np.reshape(run.weights[60], (3, 3)))
    assert_shows(figure, "output", output, np.abs(correlate(scene.picture, SOBEL)).max())
    assert figure.locator("path.measured").get_attribute("d").count("L") == 60

    figure.get_by_role("button", name="Train").click()
    page.wait_for_function(
        "slider => slider.value > 62", arg=figure.get_by_role("slider").element_handle()
    )
    figure.get_by_role("button", name="Pause").click()
    paused = status(figure)
    page.wait_for_timeout(400)
    assert status(figure) == paused
    figure.get_by_role("button", name="Reset").click()
    assert "Step 0:" in status(figure)
    figure.get_by_label("Step size").select_option("0.3")
    figure.get_by_role("slider").press("End")
    assert re.search(r"loss \d\.\de\+12.*blow up", status(figure))


def test_marking_shows_the_forward_pass_of_python(page, results, scene):
    figure, replays = player(page, "marking"), results[Marked].frames
    figure.get_by_label("Start", exact=True).select_option("1")
    figure.get_by_role("slider").press("End")
    seen = net.inspect(scene, replays.of(1).weights[-1])
    for layer, n in np.ndindex(2, 4):
        assert_shows(figure, f"layer {layer + 1}, map {n + 1}", seen.hidden[layer, n])
    np.testing.assert_allclose(drawn(figure, "output")[..., 0], seen.output.clip(0, 1), atol=0.005)
    right = results[Marked].runs.last_right[1]
    assert np.isclose(drawn(figure, "wrong pixels"), to_rgb(RED)).all(2).sum() == 1024 - right
    assert f"{right:,} of 1,024 pixels right" in status(figure)


def test_picking_a_dead_run_plays_it_and_marks_its_maps(page, results):
    figure, dead = (
        player(page, "marking"),
        results[Marked].runs.query("outcome == 'dead'").iloc[0],
    )
    name = f"start {dead.start} at step size {dead.step_size}"
    figure.get_by_role("button", name=name).click()
    assert f"Showing {name} (dead: layer {dead.dead_layer:.0f}" in status(figure)
    assert figure.get_by_role("button", name="Pause").is_visible()
    figure.get_by_role("slider").press("End")
    assert figure.locator(".dead", has_text=f"layer {dead.dead_layer:.0f}").count() == 4


def test_a_run_that_was_not_recorded_names_its_stand_in(page):
    figure = player(page, "marking")
    figure.get_by_role("button", name="start 10 at step size 1.6").press("ArrowRight")
    page.keyboard.press("Enter")
    assert "Start 11 was not recorded" in status(figure)
    assert "Showing start 9 at step size 1.6 (diverged" in status(figure)


def test_inside_the_cnn_matches_torch(page, built, results, config, dataset):
    figure = player(page, "inside")
    cnn = new_net(config.cnn, 10, (1, 8, 8)).eval().requires_grad_(False)
    cnn.load_state_dict(load_file(built.results / "models" / "cnn.safetensors"))
    wrong = results[SingleRun].predictions.query("label != predicted").nlargest(2, "confidence")
    figure.get_by_role("button", name="Next").click()
    image = torch.tensor(dataset.examples.images[wrong.image.iloc[1]])[None]
    shares = [float(text[:-1]) / 100 for text in figure.locator(".share").all_inner_texts()]
    np.testing.assert_allclose(shares, cnn(image).softmax(1)[0], atol=0.0006)
    for layer, maps in enumerate((cnn[:2](image)[0].numpy(), cnn[:5](image)[0].numpy()), 1):
        assert_shows(figure, f"block {layer}, map 3", maps[2], maps.max())


@pytest.mark.parametrize("width", [360, 1920])
def test_nothing_is_wider_than_the_screen(built, visit, width):
    page = visit(built.results / "report.html", width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    clipped = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1).length"
    assert page.locator(".live, .nine span").evaluate_all(clipped) == 0


def test_stills_stand_in_for_print_and_without_javascript(page, built, visit):
    assert page.locator(".player img:visible").count() == 0
    page.emulate_media(media="print")
    for still in (page, visit(built.results / "report.html", java_script_enabled=False)):
        assert still.locator(".player img:visible").count() == 4
        assert still.locator(".live:visible").count() == 0


def test_the_page_is_whole(page, built):
    assert (built.results / "report.html").stat().st_size < 6e6
    assert page.locator("img").evaluate_all("all => all.every(i => i.alt && i.naturalWidth)")
    assert page.locator("figure").count() == page.locator("figcaption").count()
    assert page.locator("table").count() == page.get_by_role("link", name="CSV").count()
    dangling = "all => all.map(a => a.hash).filter(h => !document.getElementById(h.slice(1)))"
    assert page.locator('a[href^="#"]').evaluate_all(dangling) == []
    assert not re.findall(
        r"\?@|\{python\}|\{\{<|&#|:::|convbook-bulk|\bnan\b", page.inner_text("body")
    )


def test_the_ledger_downloads(page, built):
    with page.expect_download() as download:
        page.locator("#tbl-claims").get_by_text("all data").click()
    saved = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    pd.testing.assert_frame_equal(saved, pd.read_csv(built.results / "tables" / "claims.csv"))
