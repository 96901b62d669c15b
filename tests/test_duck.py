import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from convbook.duck import controls, grid, kernel, net, theory
from convbook.duck.drawing import read_drawing
from convbook.duck.results import Scene
from convbook.errors import UserError
from convbook.kernels.convolution import SOBEL

seeds, sides = st.integers(0, 2**32 - 1), st.integers(8, 21)


def run_of(scene, seed, step_size, steps):
    return net.train(scene, net.random_start(seed), step_size, steps)


def torch_net(weights, picture, relu=True):
    k1, b1, k2, b2, k3, b3 = weights.split([36, 4, 144, 4, 36, 1])
    kernels = k1.view(4, 1, 3, 3), k2.view(4, 4, 3, 3).transpose(0, 1), k3.view(1, 4, 3, 3)
    x = torch.tensor(picture)[None]
    for k, b in zip(kernels, (b1, b2, b3), strict=True):
        x = functional.conv2d(x, k, b, padding=1)
        x = x.relu() if relu and len(x) > 1 else x
    return x[0]


def loss_and_gradient(weights, scene, relu=True):
    weights = torch.tensor(weights, dtype=torch.float64, requires_grad=True)
    loss = (torch_net(weights, scene.picture, relu) - torch.tensor(scene.mask * 1.0)).square()
    return loss.mean().item(), torch.autograd.grad(loss.mean(), weights)[0].numpy()


@given(seeds, sides, sides, st.booleans())
def test_backward_matches_autograd(seed, rows, columns, relu):
    picture, marks = np.random.default_rng(seed).random((2, rows, columns))
    scene, weights = Scene(picture, marks > 0.5), net.random_start(seed)
    expected = loss_and_gradient(weights, scene, relu)[1]
    np.testing.assert_allclose(net.inspect(scene, weights, relu).gradient, expected, atol=2e-6)


def test_training_follows_autograd_step_for_step(scene):
    run, weights = run_of(scene, 3, 0.05, 60), net.random_start(3).astype(float)
    for step in range(61):
        loss, gradient = loss_and_gradient(weights, scene)
        marked = torch_net(torch.tensor(weights), scene.picture).numpy() > 0.5
        assert run.loss[step] == pytest.approx(loss, rel=1e-4)
        assert abs(run.right[step] - (marked == scene.mask).sum()) <= 1
        last, weights = weights, weights - 0.05 * gradient
    np.testing.assert_allclose(run.weights, last, atol=1e-4)


@given(seeds, sides, sides, st.floats(0.05, 1.05))
def test_kernel_learning_matches_autograd_and_the_closed_form(seed, rows, columns, share):
    picture, start = np.random.default_rng(seed).random((rows, columns)), kernel.small_start(seed)
    step_size = share * theory.cutoff(picture)
    run = kernel.descend(picture, start, step_size, 50)
    weights = torch.tensor(start, requires_grad=True)
    gap = (weights.view(3, 3) - torch.tensor(SOBEL))[None, None]
    functional.conv2d(torch.tensor(picture)[None], gap).square().mean().backward()
    np.testing.assert_allclose(run.gradients[0], weights.grad, atol=1e-12)
    np.testing.assert_allclose(run.loss, theory.predict(picture, start, step_size, 50)[0])


def test_the_cutoff_found_by_trial_is_the_predicted_one(scene):
    found = kernel.observed_cutoff(scene.picture, kernel.small_start(0))
    assert found == pytest.approx(theory.cutoff(scene.picture), rel=2e-3)


@pytest.mark.parametrize("step_size", [30, 1e6])
def test_divergence_is_a_finite_result(scene, config, step_size):
    run = run_of(scene, 0, step_size, 100)
    assert net.describe(run, scene.mask, 100, 0.9).outcome == "diverged"
    row, replay = kernel.experiment(scene.picture, step_size, config.kernel_learning)
    assert row.diverged
    assert all(np.isfinite(values).all() for values in [*run, *vars(replay).values()])


def test_a_dead_run_names_the_layer_and_the_step_of_its_death(scene):
    runs = {seed: run_of(scene, seed, 0.8, 200) for seed in range(4)}
    rows = {seed: net.describe(run, scene.mask, 200, 0.9) for seed, run in runs.items()}
    seed = next(seed for seed, row in rows.items() if row.outcome == "dead")
    layer, step = rows[seed].dead_layer, rows[seed].dead_step
    for steps, alive in ((step - 1, True), (step, False)):
        hidden = net.inspect(scene, run_of(scene, seed, 0.8, steps).weights).hidden
        assert hidden[layer - 1].any() == alive


def test_a_run_that_has_stopped_moving_is_recorded_to_its_end(scene):
    pairs = ([run_of(scene, seed, 0.8, steps) for steps in (400, 300)] for seed in range(9))
    run = next(run for run, earlier in pairs if np.array_equal(run.weights, earlier.weights))
    assert len(run.loss) == 401
    assert run.loss[-1] == pytest.approx(loss_and_gradient(run.weights, scene)[0], rel=1e-5)
    assert run.loss[-1] == pytest.approx(scene.mask.var(), rel=1e-5)  # the best constant answer


def test_a_run_that_hardly_moves_has_stalled(scene):
    assert net.describe(run_of(scene, 0, 1e-6, 9), scene.mask, 9, 0.9).outcome == "stalled"


def test_one_kernel_suffices_for_a_brightness_threshold_but_not_the_duck(scene):
    assert controls.one_kernel_suffices(Scene(scene.picture, scene.picture > 0.6))
    assert not controls.one_kernel_suffices(scene)


def test_the_size_of_the_maps_is_measured_and_not_read_back(scene, monkeypatch):
    assert controls.smallest_map(scene) == (32, 32)
    flat = net._flat

    def without_the_rim(scene, grid, precision):
        inside = np.pad(np.ones((30, 30), precision), 1)
        return [*flat(scene, grid, precision)[:2], grid.flatten(inside)]

    monkeypatch.setattr(net, "_flat", without_the_rim)
    assert controls.smallest_map(scene) == (30, 30)


@pytest.mark.parametrize("spoil", [lambda g: 1.01 * g, lambda g: g + 1e-5 * (g == 0)])
def test_a_wrong_backward_pass_differs_from_the_nudged_loss(scene, monkeypatch, spoil):
    start = net.random_start(0)
    assert controls.relu_gate(scene, start).gate_error < 1e-5
    seen = net.inspect(scene, start)
    spoilt = seen._replace(hidden_gradients=spoil(seen.hidden_gradients))
    monkeypatch.setattr(net, "inspect", lambda *_: spoilt)
    assert controls.relu_gate(scene, start).gate_error > 1e-3


def test_only_runs_on_the_edge_are_fragile(scene, config):
    def fragile(step_size):
        starts = map(net.random_start, range(8))
        runs = ((net.train(scene, start, step_size, 3000), scene, start) for start in starts)
        return [grid.is_fragile(*run, step_size, config.marking) for run in runs]

    assert not any(fragile(0.02))
    assert any(fragile(0.2))


def test_the_grid_is_the_same_on_any_number_of_threads(scene, config):
    marking = config.marking.model_copy(update={"starts": 4, "steps": 100})
    (one, weights), (three, others) = (grid.grid_of_runs(scene, marking, n) for n in (1, 3))
    assert one.equals(three)
    np.testing.assert_array_equal(weights, others)


def test_map_likeness_ignores_the_order_of_maps():
    first, second = np.random.default_rng(0).random((2, 2, 4, 16, 16))
    assert controls.map_likeness(first, first[:, [1, 0, 3, 2]]) == pytest.approx(1)
    assert controls.map_likeness(first, second) < 0.3


def test_the_duck_fits_what_the_chapter_says(scene):
    assert (scene.mask.shape, scene.mask.sum()) == ((32, 32), 289)
    assert scene.picture[scene.parts == "eye"].max() == scene.picture.min()


def test_a_drawing_saved_on_windows_reads_the_same(tmp_path, config):
    rows = ["..##~~>o"] * 8
    (tmp_path / "clean").write_text("\n".join(rows))
    (tmp_path / "saved").write_bytes((" \r\n".join(rows) + "\r\n\r\n").encode("utf-8-sig"))
    clean, saved = (read_drawing(tmp_path / n, config.duck.shades) for n in ("clean", "saved"))
    np.testing.assert_array_equal(clean.picture, saved.picture)


@pytest.mark.parametrize(
    ("text", "message"),
    [("....\n..x.", "line 2: 'x'"), ("....\n...", "line 2: 3 symbols"), ("", "8 to 128 rows")],
)
def test_a_bad_drawing_is_explained(tmp_path, config, text, message):
    (tmp_path / "duck.txt").write_text(text)
    with pytest.raises(UserError, match=message):
        read_drawing(tmp_path / "duck.txt", config.duck.shades)


@pytest.mark.slow
def test_freshly_compiled_and_cached_code_round_alike(tmp_path):
    code = (
        "import numpy as np; from convbook.duck import net, results;"
        "picture = np.random.default_rng(0).random((32, 32));"
        "scene = results.Scene(picture, picture > 0.7);"
        "print(net.train(scene, net.random_start(0), 0.2, 200).weights.tobytes())"
    )
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    fresh, cached = (subprocess.check_output([sys.executable, "-c", code], env=env) for _ in "12")
    assert fresh == cached
