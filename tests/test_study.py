"""A study of made-up images, through the real workflow, with a real pretrained backbone."""

import io
import json
import os
import shutil
import signal
import subprocess
import weakref
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import CONVBOOK, Project, changed, checkout, jobs_in
from PIL import Image, ImageDraw

from convbook.errors import UserError
from convbook.pipeline import files
from convbook.pipeline.userfiles import user_folder
from convbook.study import backbone, model
from convbook.study.encode import Encoder, Row, encode
from convbook.study.export import export
from convbook.study.results import Backbone, Encoded, SplitImages

CLASSES = {"=1+1 <i>é": 30, "NA": 20, "{007} $x$ {{< meta title >}}": 40}
LONGEST = max(CLASSES, key=len)


def shape(kind, seed):
    rng = np.random.default_rng(seed)
    image = Image.fromarray(rng.integers(90, 130, (*rng.integers(60, 80, 2), 3), np.uint8))
    x, y = rng.integers(2, 16, 2).tolist()
    pen = ImageDraw.Draw(image)
    [pen.ellipse, pen.rectangle, pen.line][kind](
        [x, y, x + 40, y + 40], ["red", "blue", "white"][kind]
    )
    return image


def make_images(root, shuffled=False):
    labels = np.repeat(list(CLASSES), list(CLASSES.values()))
    kinds = np.repeat(range(3), list(CLASSES.values()))
    for n, kind in enumerate(np.random.default_rng(0).permutation(kinds) if shuffled else kinds):
        (root / labels[n] / "batch 1").mkdir(parents=True, exist_ok=True)
        shape(kind, n).save(root / labels[n] / "batch 1" / f"{n}.PNG")
    return root


def run(project, *more, images="my {images}", **options):
    return project.run("study", *more, "--config", f"images={images}", **options)


def read(path):
    return pd.read_csv(path, keep_default_na=False)


def predict(*arguments, cwd=None, env=None):
    command = [CONVBOOK, "predict", *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = checkout(tmp_path_factory.mktemp("study"))
    images = make_images(project.root / "my {images}")
    (images / "raw").mkdir()
    (images / "raw" / "notes.txt").write_text("not a picture")
    Image.open(images / "NA" / "batch 1" / "30.PNG").save(images / "NA" / "copy.bmp")
    project.output = run(project)
    [project.home] = (project.results / "studies").iterdir()
    return project


def test_the_tables(study):
    assert "1 of 92 files could not be read" in study.output
    listed = read(study.home / "images.csv").set_index("path")
    assert listed.note["raw/notes.txt"] == "skipped: not an image"
    assert listed.split["NA/copy.bmp"] == listed.split["NA/batch 1/30.PNG"]
    assert not any(text.startswith("=") for text in [*listed.index, *listed.label])
    runs = read(study.home / "runs.csv")
    assert list(runs.columns[:6]) == ["protocol", "regime", "n_train", "seed", "steps", "accuracy"]
    assert len(runs) == 3 * 2 * 2
    assert (runs.query("n_train == 54").groupby("regime").accuracy.mean() > 0.8).all()


def test_the_page_keeps_names_as_text(study, visit):
    page = visit(study.home / "report.html", 360)
    assert page.locator("#tbl-classes td:first-child").all_inner_texts() == sorted(CLASSES)
    assert "for want of a usable image: raw" in page.inner_text(".findings")
    assert "chance is 33.3%" in page.inner_text(".findings")
    assert "cannot be told from chance" not in page.inner_text(".findings")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_predict_reproduces_the_test_predictions_offline(study, closed_port, tmp_path):
    folder = shutil.copytree(study.home / "model", tmp_path / "model")
    env = {**closed_port, "HF_HOME": str(tmp_path)}
    done = predict(folder, ".", cwd=study.root / "my {images}", env=env)
    assert "skipped raw/notes.txt: not an image" in done.stderr
    expected = read(study.home / "predictions.csv").set_index("path")
    found = read(io.StringIO(done.stdout)).set_index("path").loc[expected.index]
    assert list(found.label) == list(expected.predicted)
    np.testing.assert_allclose(found.confidence, expected.confidence, atol=2e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("regime", ["scratch", "frozen", "fine_tuned"])
def test_every_regime_survives_export(study, config, tmp_path, regime, classes):
    results = study.loaded(study.home)
    split = results[SplitImages]
    used = replace(
        split.used, label=split.used.label % classes, classes=np.array(list("abc")[:classes])
    )
    settings = changed(config.study, device="cpu")
    made = export(
        regime, results[Backbone], results[Encoded], replace(split, used=used), settings, None
    )
    files.save(made.card, tmp_path / "model.json")
    files.save(made.weights, tmp_path / "model.safetensors")
    test = [study.root / "my {images}" / path for path in used.part("test").path]
    _, names, sure, _ = zip(*model.predict(tmp_path, test), strict=True)
    assert list(names) == ["abc"[index] for index in made.answers.predicted]
    np.testing.assert_allclose(sure, made.answers.confidence, atol=1e-3)
    tuned = {
        name
        for name, weights in results[Backbone].weights.items()
        if not np.array_equal(weights, made.weights.get(f"backbone.{name}", weights))
    }
    assert bool(tuned) == (regime == "fine_tuned")
    assert not any("running" in name or "stem" in name for name in tuned)


def test_a_model_of_a_later_format_or_none_is_explained(tmp_path):
    with pytest.raises(UserError, match="not the model/ folder"):
        model.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="upgrade convbook"):
        model.load(tmp_path)


def test_changes_to_the_folder_are_noticed_and_only_new_files_decoded(study):
    images, arguments = study.root / "my {images}", ("study", "--config", "images=my {images}")
    victim = images / "NA" / "batch 1" / "31.PNG"
    os.utime(victim)
    assert study.planned(*arguments) == set()
    page = {"study_render", "publish"}
    assert study.planned("study", "--config", "images=./my {images}/") == page
    summaries = {"advise", "assess_model", "plot_study", *page}
    assert study.planned(*arguments, "statistics={confidence: 0.9}") == summaries
    assert "train_scratch" not in study.planned(*arguments, "study={tuning_rate: 0.1}")
    for elsewhere in (images / LONGEST / "31.PNG", study.root / "31.PNG"):  # relabel, remove
        victim.rename(elsewhere)
        assert "encode_images" in study.planned(*arguments)
        elsewhere.rename(victim)
    (images / "new class").mkdir()
    shape(1, 998).save(images / "new class" / "a.png")
    assert "encode_images" in study.planned(*arguments, f"results={study.results}/")
    shutil.rmtree(images / "new class")

    original = victim.read_bytes()
    [first] = study.stored("encode_images")
    before = {path.name: path.read_bytes() for path in (first / "private").iterdir()}
    shape(1, 999).save(victim)
    os.utime(victim, (0, 0))
    assert "92 files, 2 to decode" in run(study, "--until", "encode_images")  # and notes.txt
    victim.write_bytes(original)
    assert study.planned(*arguments) == {"publish"}
    shutil.rmtree(first)
    assert "92 files, 2 to decode" in run(study, "--until", "encode_images")
    assert {path.name: path.read_bytes() for path in (first / "private").iterdir()} == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_an_interrupted_export_keeps_the_last_model(study, stop):
    before = {path.name: path.read_bytes() for path in (study.home / "model").iterdir()}
    study.forget("export_model")
    arguments = ("study", "--config", "images=my {images}")
    study.interrupt(stop, *arguments, until=study.started("export_model", folder=study.home))
    assert {path.name: path.read_bytes() for path in (study.home / "model").iterdir()} == before
    assert jobs_in(run(study)) == {"export_model", "publish"}


def test_shuffled_labels_give_chance_in_a_folder_of_their_own(study, visit, tmp_path):
    other, before = (
        make_images(tmp_path / "my {images}", shuffled=True),
        (study.home / "runs.csv").read_bytes(),
    )
    local = study.stored("fetch_backbone")[0] / "private" / "backbone.safetensors"
    weights = shutil.copy(local, tmp_path / "local.safetensors")
    Project(study.root).run(
        "study", "--config", f"images={other}", f"study={{weights: '{weights}'}}"
    )
    [home] = set((study.results / "studies").iterdir()) - {study.home}
    advice = visit(home / "report.html").inner_text(".findings")
    assert "No regime is clearly better than chance" in advice
    assert "cannot be told from chance" in advice
    assert read(home / "runs.csv").accuracy.mean() == pytest.approx(1 / 3, abs=0.15)
    assert (study.home / "runs.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("images", "message"),
    [("gone", "there is no folder gone"), ("config", "0 classes"), (".", "only read")],
)
def test_a_bad_folder_stops_before_any_job(fresh, images, message):
    output = run(fresh, images=images, fails=True)
    assert message in output.splitlines()[-1]
    assert not (fresh.results / "studies").exists()


def test_a_backbone_that_cannot_be_had(tmp_path):
    with pytest.raises(UserError, match="timm has no model"):
        backbone.fetch("resnet19", None)
    (tmp_path / "weights.safetensors").write_text("junk")
    with pytest.raises(UserError, match="does not hold weights of resnet18"):
        backbone.fetch("resnet18", tmp_path / "weights.safetensors")


@pytest.mark.parametrize(
    "name", ["resnet10t", "mobilenetv3_small_050", "convnext_atto", "test_vit"]
)
def test_trunk_then_tail_is_the_whole_backbone(name):
    whole = backbone.build(name)
    trunk, tail = backbone.cut(whole, 2)
    images = torch.rand(2, *whole.pretrained_cfg["input_size"])
    torch.testing.assert_close(tail(trunk(images)), whole(images))
    assert set(trunk.parameters()).isdisjoint(tail.parameters())
    assert list(trunk.parameters()) and list(tail.parameters())


def test_a_folder_of_twelve_bit_files_is_not_taken_for_black(study, config, tmp_path):
    for label in "ab":
        (tmp_path / label).mkdir()
        Image.fromarray(np.full((9, 9), 4000, np.uint16)).save(tmp_path / label / "x.tif")
    encoder = Encoder(study.loaded(study.home)[Backbone], changed(config.study, device="cpu"), None)
    with pytest.raises(UserError, match="set bit_depth"):
        encode(user_folder("images", tmp_path), encoder, [], 1)


def test_encoding_keeps_each_row_once_and_not_where_the_backbone_left_it(tmp_path, monkeypatch):
    expected = {f"{n % 2}/{n}.png": n for n in range(100, 150)}
    for name in expected:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    handed_over = []

    def one_at_a_time(encoder, paths, threads):
        for path in paths:
            assert sum(row() is not None for row in handed_over) <= 1
            values = np.full(3, int(path.stem))
            handed_over.append(weakref.ref(values))
            yield Row(values, values, values, pixels=path.stem)

    monkeypatch.setattr("convbook.study.encode.for_each_file", one_at_a_time)
    encoded = encode(user_folder("images", tmp_path), SimpleNamespace(bit_depth=None), [], 1)
    assert {file.path: encoded.maps[file.row, 0] for file in encoded.files} == expected
