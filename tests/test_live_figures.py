"""The live figures, as a reader uses them."""

import re
import shlex
from decimal import Decimal

import numpy as np
import pytest
import torch
from browser import (
    assert_shows,
    canvas,
    colours,
    drawn,
    finish,
    in_library,
    player,
    press,
    status,
    stroke,
    train,
)
from conftest import photograph
from matplotlib.colors import to_rgb
from safetensors.torch import load_file

from convbook.cnn.anatomy import new_net
from convbook.cnn.results import SingleRun
from convbook.duck import net, theory
from convbook.duck.picture import read_scene
from convbook.duck.results import LearnedKernel, Marked
from convbook.kernels.convolution import SOBEL, correlate, max_pool
from convbook.kernels.results import Filtered
from convbook.pipeline.config import load as load_config
from convbook.reporting.palette import RED


@pytest.fixture
def page(built, visit):
    return visit(built.results / "report.html")


def nine(figure):
    return [float(t.replace("−", "-")) for t in figure.locator(".nine span").all_inner_texts()]


def cutoff_shown(figure):
    return float(re.search(r"cutoff of ([\d.]+),", status(figure))[1])


def test_the_sliding_window(page, results, scene):
    figure = player(page, "window")
    assert_shows(figure, "map", results[Filtered].maps.vertical)
    choices = {"Picture": "the duck", "Stride": "2", "Padding": "0", "Pooling": "2×2 max"}
    for name, choice in choices.items():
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
    output.hover(position={"x": 2.5 * cell, "y": 1.5 * cell})
    assert "S(1, 2)" in status(figure)
    output.click(position={"x": 8.5 * cell, "y": 3.5 * cell})
    output.hover(position={"x": 0.5 * cell, "y": 3.5 * cell})  # on the way to the kernel
    assert re.search(rf"S\(3, 8\) = .* = {expected[3, 8]:g} ", status(figure))
    output.press("ArrowDown")
    assert re.search(rf"S\(4, 8\) = .* = {expected[4, 8]:g} ", status(figure))
    np.testing.assert_allclose(nine(figure), scene.picture[8:11, 16:19].ravel(), atol=1e-4)


def test_every_written_sum_adds_up(page, results):
    rng = np.random.default_rng(0)
    digit = results[Filtered].maps.picture.ravel()
    sums = [rng.choice(digit, 9) * weights for weights in (SOBEL.ravel(), 1 / 9) for _ in range(99)]
    lines = in_library(page, "return sums.map(writtenSum)", sums=[terms.tolist() for terms in sums])
    exact = [(line, terms) for line, terms in zip(lines, sums, strict=True) if "≈" not in line]
    assert "≈" not in "".join(lines[:99])  # only ninths may never add up in decimals
    for line, terms in exact:
        left, right = line.replace("− ", "+ -").replace("−", "-").split(" = ")
        assert sum(map(Decimal, left.split(" + "))) == Decimal(right)
        assert float(right) == pytest.approx(terms.sum(), abs=0.0051)


def test_a_weight_is_the_number_that_was_typed_or_is_refused(page):
    figure = player(page, "window")
    figure.get_by_label("Kernel", exact=True).select_option("identity")
    weight = figure.get_by_label("Weight in row 2, column 2")
    pixel = nine(figure)[4]
    for typed, number in {"8000": 8000, "1/9": 1 / 9, "0,5": 0.5, " −2": -2, "1e-2": 0.01}.items():
        weight.fill(typed)
        total = float(re.search(r"= (\S+) Width", status(figure))[1])
        assert total == pytest.approx(number * pixel, abs=1e-4)
        assert figure.locator(".fault").inner_text() == ""
    before = status(figure)
    for typed, cause in {"1,000": "two ways", "0x10": "such as", "1/0": "such as"}.items():
        weight.fill(typed)
        assert cause in figure.locator(".fault").inner_text()
        assert status(figure) == before


def test_a_step_of_the_kernel_is_one_step_and_can_be_slowed(page, results, scene):
    figure, run = player(page, "kernel"), results[LearnedKernel].replays[0]
    figure.get_by_label("Step size", exact=True).fill("0,05")
    press(figure, "Step", int(run.steps[60]))
    assert f"Step {run.steps[60]}: loss {run.loss[60]:.3f}" in status(figure)
    np.testing.assert_allclose(nine(figure), [*run.weights[60], *run.gradients[60]], atol=0.006)
    target = correlate(scene.picture, SOBEL)
    first, output = (correlate(scene.picture, run.weights[n].reshape(3, 3)) for n in (0, 60))
    assert_shows(figure, "output", output, np.abs(target).max())
    assert_shows(figure, "G", output - target, np.abs(first - target).max())

    page.clock.install()
    figure.get_by_label("Slowly").check()
    before = nine(figure)
    press(figure, "Step")
    for move in ("Forward", "Loss", "Backward", "Step"):
        assert f". {move}:" in status(figure)
        assert (nine(figure) == before) == (move != "Step")
        page.clock.run_for(2600)
    assert f"Step {run.steps[60] + 1}:" in status(figure)


def test_a_curve_that_blows_up_leaves_the_chart_and_stays_as_a_ghost(page):
    figure = player(page, "kernel")
    figure.get_by_label("Step size", exact=True).fill("0.3")
    train(figure)
    assert re.search(r"loss \d\.\de\+12.*blown up.*should blow up", status(figure))
    curve = figure.locator("path.measured").get_attribute("d")
    heights = [float(point.split(",")[1]) for point in curve.split("L")]
    assert heights[-1] < heights[-2] < 0
    figure.get_by_label("Step size slider").press("Home")
    assert figure.locator("path.ghost").get_attribute("d") == curve
    assert "Step 0:" in status(figure)


def test_the_cutoff_follows_the_brush_and_a_photograph(page, tmp_path):
    figure = player(page, "kernel")
    flag = figure.locator(".cutoff")
    before, place = cutoff_shown(figure), flag.bounding_box()["x"]
    stroke(figure, "picture", (0.1, 0.6), (0.9, 0.6), (0.1, 0.1))
    painted = drawn(figure, "picture")[..., 0]
    assert cutoff_shown(figure) == pytest.approx(theory.cutoff(painted), rel=0.006)
    assert cutoff_shown(figure) > before and flag.bounding_box()["x"] > place

    photograph(0).save(tmp_path / "photo.png")
    figure.locator("[type=file]").set_input_files(tmp_path / "photo.png")
    page.wait_for_function("location.hash.length > 1000")
    middle = photograph(0).convert("L").resize((32, 32), box=(25, 0, 175, 150))
    assert np.abs(drawn(figure, "picture")[..., 0] - np.asarray(middle) / 255).mean() < 0.04
    (tmp_path / "<b>.png").write_text("no picture")
    figure.locator("[type=file]").set_input_files(tmp_path / "<b>.png")
    figure.get_by_text("cannot read <b>.png").wait_for()


def test_marking_shows_the_maps_of_python(page, scene):
    figure = player(page, "marking")
    figure.get_by_label("Start", exact=True).fill("1")
    press(figure, "Step", 25)
    run = net.train(scene, net.random_start(1), 0.1, 25)
    seen = net.inspect(scene, run.weights)
    for layer, n in np.ndindex(2, 4):
        assert_shows(figure, f"layer {layer + 1}, map {n + 1}", seen.hidden[layer, n])
    wrong = np.isclose(drawn(figure, "output"), to_rgb(RED)).all(2)
    np.testing.assert_array_equal(wrong, (seen.output > 0.5) != scene.mask)
    assert f"{run.right[-1]:,} of 1,024 pixels right" in status(figure)
    figure.get_by_label("Layers").select_option("5")
    figure.get_by_label("Maps", exact=True).select_option("2")
    assert figure.locator(".hidden-maps canvas").count() == 8
    assert f"{20 + 3 * 38 + 19} parameters" in status(figure)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 664)])
def test_a_picked_run_plays_in_view_and_the_grid_stays_put(page, results, width, height):
    page.set_viewport_size({"width": width, "height": height})
    figure = player(page, "marking")
    dead = results[Marked].runs.query("outcome == 'dead' and not fragile").iloc[0]
    cell = figure.get_by_role("button", name=f"start {dead.start} at step size {dead.step_size}")
    figure.get_by_label("ReLU").uncheck()  # which the grid's run has
    cell.evaluate("cell => cell.scrollIntoView({block: 'start', inline: 'center'})")
    place = cell.bounding_box()
    page.mouse.click(place["x"] + 5, place["y"] + 5)
    assert cell.bounding_box() == place
    finish(figure)
    assert cell.bounding_box() == place
    for part in figure.locator(".pinned canvas, .pinned button").all():
        box = part.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= place["y"] <= height
    assert f"It died: no map of layer {dead.dead_layer:.0f} is left" in status(figure)
    assert figure.locator(".dead").count() >= 4


def test_a_run_that_ends_otherwise_than_the_pipelines_says_why(built, visit, tmp_path):
    text = (built.results / "report.html").read_text()
    (tmp_path / "other.html").write_text(text.replace('"outcome": "diverged"', '"outcome": "dead"'))
    figure = player(visit(tmp_path / "other.html"), "marking")
    figure.get_by_role("button", name="start 0 at step size 1.6").click()
    finish(figure)
    assert "It diverged, but in the grid it died: the two round differently" in status(figure)


def test_a_link_brings_back_every_setting_and_the_drawing(page, built, visit):
    figure = player(page, "marking")
    press(figure, "Clear")
    stroke(figure, "picture", (0.2, 0.2), (0.7, 0.8))
    stroke(figure, "mask", (0.8, 0.1), (0.9, 0.3))
    figure.get_by_label("ReLU").uncheck()
    figure.get_by_label("Momentum").fill("1/2")
    page.wait_for_function("location.hash.includes('momentum')")
    other = visit(built.results / "report.html")
    other.goto(page.url)
    theirs = player(other, "marking")
    for one in (figure, theirs):
        press(one, "Step", 5)
    assert status(theirs) == status(figure)
    assert 0 <= theirs.bounding_box()["y"] < 100

    other.goto(page.url.partition("?")[0] + "?step=fast&layers=99&picture=zz*9999999&start=-1")
    press(theirs, "Step")
    assert "In the grid, this run" in status(theirs)


def test_back_returns_to_the_prose_and_neither_a_link_nor_a_reload_loses_a_drawing(page):
    figure = player(page, "marking")
    original = drawn(figure, "picture")
    stroke(figure, "picture", (0.1, 0.1), (0.4, 0.2))
    first = drawn(figure, "picture")
    stroke(figure, "picture", (0.1, 0.9), (0.4, 0.9))
    press(figure, "Undo")
    np.testing.assert_array_equal(drawn(figure, "picture"), first)
    press(figure, "Copy link")  # rather than wait for the address to follow
    page.locator("nav a").last.click()
    page.reload()
    np.testing.assert_array_equal(drawn(figure, "picture"), first)

    page.get_by_role("link", name="without ReLU").click()
    link = page.get_by_role("link", name="this start at")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    np.testing.assert_array_equal(drawn(figure, "picture"), original)
    page.go_back()
    page.wait_for_function("box => !box.checked", arg=figure.get_by_label("ReLU").element_handle())
    assert link.bounding_box() == place


def test_the_mask_can_be_cleared_alone_and_brought_back(page, scene):
    figure = player(page, "marking")
    picture = drawn(figure, "picture")
    press(figure, "Clear mask")
    assert not drawn(figure, "mask").any()
    np.testing.assert_array_equal(drawn(figure, "picture"), picture)
    press(figure, "Undo")
    np.testing.assert_array_equal(drawn(figure, "mask")[..., 0], scene.mask)


def test_dragging_a_slider_keeps_the_ghost(page):
    figure = player(page, "marking")
    press(figure, "Step", 40)
    curve = figure.locator("path.measured").first.get_attribute("d")
    for _ in range(3):
        figure.get_by_label("Step size slider").press("ArrowLeft")
        press(figure, "Step")
    assert figure.locator("path.ghost").first.get_attribute("d") == curve


def test_the_links_in_the_prose_set_their_figures_up(page):
    links = page.locator('.try a[href*="?"]').all()
    assert len(links) >= 10
    for link in links:
        name, query = link.get_attribute("href").removeprefix("#fig-").split("?")
        link.dispatch_event("click")
        figure = player(page, name)
        if "train" in query:
            page.wait_for_function("e => !/Step 0:/.test(e.innerText)", arg=figure.element_handle())
        press(figure, "Reset")
        copy = figure.locator(".bar > button").last
        copy.dispatch_event("click")  # Copy link, which writes what the figure has read
        asked = {
            part for part in query.split("&") if part not in ("train=1", "start=0", "step=0.1")
        }
        assert set(filter(None, page.url.partition("?")[2].split("&"))) == asked


def test_a_saved_drawing_is_what_the_pipeline_reads(page, tmp_path):
    figure = player(page, "marking")
    stroke(figure, "picture", (0.1, 0.1), (0.4, 0.3))
    for name in ("picture", "mask"):
        with page.expect_download() as download:
            press(figure, f"Save {name}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    words = shlex.split(figure.locator("code").inner_text())
    asked = load_config(arguments=words[words.index("--config") + 1 :])
    saved = read_scene(tmp_path / asked.picture, tmp_path / asked.mask, asked.own_picture.size)
    np.testing.assert_allclose(saved.picture, drawn(figure, "picture")[..., 0], atol=1e-6)
    np.testing.assert_array_equal(saved.mask, drawn(figure, "mask")[..., 0])
    assert saved.mask.sum() > 289


def test_the_first_screen_trains_on_what_a_finger_or_a_key_draws(built, visit):
    page = visit(built.results / "report.html", 390, has_touch=True)
    figure = player(page, "hero")
    box = figure.bounding_box()
    assert box["y"] + box["height"] < 664
    press(figure, "Clear")
    canvas(figure, "picture: draw on it").tap(position={"x": 20, "y": 20})
    figure.get_by_role("application").focus()
    for key in ["ArrowDown"] * 9 + ["Shift+ArrowRight"] * 9:
        page.keyboard.press(key)
    white = (drawn(figure, "picture: draw on it") == 1).all(2)
    assert white[3, 3] and white[12, 3:13].all() and not white[8].any()
    finish(figure)
    assert "Step 300:" in status(figure)


@pytest.fixture
def cnn(built, config):
    model = new_net(config.cnn, 10, (1, 8, 8)).eval().requires_grad_(False)
    model.load_state_dict(load_file(built.results / "models" / "cnn.safetensors"))
    return model


def assert_scores(figure, cnn, image, tolerance):
    shares = [float(text[:-1]) / 100 for text in figure.locator(".share").all_inner_texts()]
    np.testing.assert_allclose(shares, cnn(image).softmax(1)[0], atol=tolerance)


def test_inside_the_cnn_matches_torch(page, cnn, results, dataset):
    figure = player(page, "inside")
    wrong = results[SingleRun].predictions.query("label != predicted").nlargest(2, "confidence")
    press(figure, "Next")
    image = torch.tensor(dataset.examples.images[wrong.image.iloc[1]])[None]
    assert_scores(figure, cnn, image, 0.0006)
    for name, end, side in (("block 1: 16 maps", 2, 8), ("block 2: 32 maps", 5, 4)):
        maps = cnn[:end](image)[0].numpy()
        third = drawn(figure, name)[:side, 2 * (side + 1) :][:, :side]
        np.testing.assert_allclose(third, colours(maps[2], maps.max()), atol=0.02)

    sheet = canvas(figure, "block 2: 32 maps")
    unit = sheet.bounding_box()["width"] / 29
    sheet.hover(position={"x": 0.5 * unit, "y": 1.5 * unit})
    assert "receptive field of 7×5 pixels" in figure.inner_text()


def test_a_drawn_digit_is_prepared_as_the_data_were(page, cnn, dataset):
    figure = player(page, "inside")
    seven = np.array([(0, 0), (0.6, 0), (0.25, 1)])
    inputs = []
    for points in (0.1 + 0.8 * seven, (0.6, 0.05) + 0.4 * seven):
        press(figure, "Clear")
        stroke(figure, "draw a digit", *points)
        inputs.append(1 - drawn(figure, "input")[..., 0])
    large, small = inputs
    assert np.abs(large - small).mean() < 0.03
    np.testing.assert_allclose(16 * small, np.round(16 * small), atol=0.04)
    assert small.any(axis=1).all()  # of the full height
    inks = dataset.examples.images.mean(axis=(1, 2, 3))
    assert inks.min() < small.mean() < inks.max()
    assert_scores(figure, cnn, torch.tensor(small, dtype=torch.float32)[None, None], 0.005)
