"""A results folder, read from Python."""

import shutil
import subprocess
import sys

import pytest
import torch
from conftest import changed
from IPython.core.formatters import DisplayFormatter
from torch import nn

import convbook
from convbook.browsing.net import trained_net
from convbook.cnn import anatomy
from convbook.cnn.replay import replay
from convbook.digits.results import Rows
from convbook.errors import UserError
from convbook.pipeline import view
from convbook.pipeline.sources import Sources


@pytest.fixture
def folder(built, tmp_path):
    """A copy, with no store anywhere near it."""
    return shutil.copytree(built.results, tmp_path / "handed out")


def test_the_net_and_its_images_give_the_builds_accuracies(folder, monkeypatch):
    monkeypatch.setattr(anatomy, "small_cnn", lambda *_: nn.Sequential(nn.Flatten()))
    results = convbook.load_results(folder)
    draws = torch.get_rng_state()
    assert not any(layer.training for layer in results.net.modules())
    assert torch.get_rng_state().equal(draws)
    last = results.tables["cnn_curves"].iloc[-1]
    for name, (images, labels) in {"train": results.train, "test": results.test}.items():
        right = results.net(images).argmax(1) == labels
        assert right.double().mean().item() == pytest.approx(last[f"{name}_accuracy"])
    assert results.classes == list("0123456789")


def test_a_figure_shows_itself_and_the_repr_names_everything(folder):
    results = convbook.load_results(str(folder))
    shown, _ = DisplayFormatter().format(results.figures["pooling"])
    assert shown["image/png"] and results.figures["pooling"].svg.exists()
    assert not any("narrow" in name for name in results.figures)
    assert all(name in repr(results) for name in [*results.tables, *results.figures, "net:"])


def test_it_is_in_no_experiments_recipe_and_tables_need_no_torch(folder):
    code = Sources().code(["workflow/scripts/replay_cnn.py"])
    assert not any("browsing" in name for name in code.files)
    program = "import convbook, sys; print(convbook.load_results('.').tables, *sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)
    assert "torch" not in modules.split()


def test_wrong_names_get_the_right_one(folder):
    with pytest.raises(UserError, match="there is no folder"):
        convbook.load_results(folder / "absent")
    with pytest.raises(UserError, match=r"not a results folder.*did you mean .*handed out"):
        convbook.load_results(folder.parent)
    tables = convbook.load_results(folder).tables
    with pytest.raises(UserError, match=r"^there is no table 'claims.csv'; did you mean 'claims'"):
        tables["claims.csv"]
    assert "absent" not in tables


def test_a_folder_gives_what_it_has(folder):
    (folder / "recipes" / "replay_cnn.json").unlink()
    results = convbook.load_results(folder)
    assert len(results.test.labels) and "net:" not in repr(results)
    with pytest.raises(UserError, match="holds no trained net"):
        _ = results.net


def test_a_studys_names_stay_as_they_are_written(folder):
    (folder / "predictions.csv").write_text("path,label,confidence\na.png,007,0.5\nb.png,NA,1\n")
    table = convbook.load_results(folder).tables["predictions"]
    assert list(table["label"]) == ["007", "NA"] and table["confidence"].sum() == 1.5


def test_changed_weights_and_newer_images_are_refused(folder):
    split = view.record(folder, "split_digits")
    split.recipe.settings["split_seed"] = 1
    (folder / "models" / "cnn.safetensors").write_bytes(b"")
    with pytest.raises(UserError, match=r"cnn\.safetensors is missing or changed"):
        _ = convbook.load_results(folder).net
    (folder / "recipes" / "split_digits.json").write_text(split.model_dump_json())
    with pytest.raises(UserError, match="replay_cnn was made from other results"):
        _ = convbook.load_results(folder).net
    tables = convbook.load_results(folder).tables
    assert len(tables["kernel_runs"])
    with pytest.raises(UserError, match="judge_claims was made from other results"):
        _ = tables["claims"]


def test_a_layer_of_ones_own_loads_only_while_it_computes_the_same(dataset, config, monkeypatch):
    class Tanh(nn.Module):  # torch has one of this name too
        factor = 2

        def forward(self, values):
            return (self.factor * values).tanh()

    def own_net(cnn, classes):
        layers = [nn.Conv2d(1, 3, 3), nn.BatchNorm2d(3), Tanh(), nn.Flatten()]
        return nn.Sequential(*layers, nn.LazyLinear(classes))

    monkeypatch.setattr(anatomy, "small_cnn", own_net)
    rows = Rows(torch.arange(100).numpy(), torch.arange(100, 150).numpy())
    run = replay(dataset.examples, rows, changed(config.cnn, epochs=1))
    test = dataset.examples.labelled(rows.test)
    assert isinstance(trained_net(run, config.cnn, test)[2], Tanh)
    Tanh.factor = 3
    with pytest.raises(UserError, match="no longer gives that net"):
        trained_net(run, config.cnn, test)
