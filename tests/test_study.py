"""A study of made-up images, through the real workflow, with a real pretrained backbone."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import CONVBOOK, ROOT, changed, checkout, jobs_in, photograph
from PIL import Image, ImageDraw

import convbook
from convbook.editing.compare.comparison import compare
from convbook.errors import UserError
from convbook.pipeline import files
from convbook.pipeline.userfiles import user_folder
from convbook.reporting import style
from convbook.study.findings.heat import heat
from convbook.study.fitting.choosing import Contest
from convbook.study.fitting.results import Frozen, Scratched, Tuned
from convbook.study.model.export import Maker, export
from convbook.study.pretrained.embedding import Embedder
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.encode import Sides, encode
from convbook.study.reading.results import Encoded, SplitImages

pytestmark = pytest.mark.xdist_group("study")  # one worker, which builds it once

CLASSES = {"=1+1 <i>é": 30, "NA": 20, "{007} $x$ {{< meta title >}}": 40}
LONG_NAME = f"two  spaces {'w' * 120}.bmp"
LONGEST = max(CLASSES, key=len)
BRIEFLY = "study={sizes: 1, mirror: false, tuning_epochs: 1}"  # where the nets are not the subject


def shape(kind, seed):
    rng = np.random.default_rng(seed)
    image = Image.fromarray(rng.integers(90, 130, (*rng.integers(60, 80, 2), 3), np.uint8))
    x, y = rng.integers(2, 16, 2).tolist()
    pen = ImageDraw.Draw(image)
    [pen.ellipse, pen.rectangle, pen.line][kind](
        [x, y, x + 40, y + 40], ["red", "blue", "white"][kind]
    )
    return image


def make_images(root):
    labels = np.repeat(list(CLASSES), list(CLASSES.values()))
    kinds = np.repeat(range(3), list(CLASSES.values()))
    for n, kind in enumerate(kinds):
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
def study(warm_python, tmp_path_factory):
    project = checkout(tmp_path_factory.mktemp("study"))
    images = make_images(project.root / "my {images}")
    (images / "raw").mkdir()
    (images / "raw" / "notes.txt").write_text("not a picture")
    Image.open(images / "NA" / "batch 1" / "30.PNG").save(images / "NA" / LONG_NAME)
    shape(2, 500).save(images / "loose.png")
    project.output = run(project)
    project.variables = warm_python.variables
    [project.home] = (project.results / "studies").iterdir()
    return project


def test_what_was_understood_is_printed_before_any_training(study):
    before_training = study.output.partition(": fit_heads, because")[0]
    for words in ("3 classes", "NA (20)", "Of 93 files, 90 are in use", "6 folds", "spare copies"):
        assert words in before_training


def test_the_build_ends_with_the_score_and_the_page(study):
    accuracy = json.loads((study.home / "arrays" / "outcome.json").read_text())["accuracy"]
    assert re.search(rf"best regime .*\n +balanced accuracy +{accuracy['mean']:.1%}", study.output)
    assert study.output.endswith(f"Open {study.home.relative_to(study.root)}/report.html\n")


def test_two_studies_are_compared_repeat_by_repeat(study, tmp_path):
    other = shutil.copytree(study.home, tmp_path / "other")
    runs = read(other / "runs.csv").astype({"accuracy": float})
    runs.loc[runs.regime == "frozen", "accuracy"] -= 0.25
    runs.to_csv(other / "runs.csv", index=False)
    moved = compare(study.home, other).moved
    assert len(moved) == runs[runs.regime == "frozen"].n_train.nunique()
    assert [shift.gap.mean for shift in moved] == pytest.approx([-0.25] * len(moved))


def test_the_pages_commands_run(study, visit):
    study.try_commands(visit(study.home / "report.html"))


def test_the_tables(study):
    listed = read(study.home / "images.csv").set_index("path")
    assert listed.note["raw/notes.txt"] == "skipped: not an image"
    assert listed.group[f"NA/{LONG_NAME}"] == listed.group["NA/batch 1/30.PNG"]
    assert (listed.split != "").sum() == 90
    assert not any(text.startswith("=") for text in [*listed.index, *listed.label])
    runs = read(study.home / "runs.csv")
    assert list(runs.columns[:6]) == ["protocol", "regime", "n_train", "seed", "steps", "accuracy"]
    assert (runs.sort_values("n_train").groupby("regime").accuracy.last() > 0.8).sum() == 3
    suspects = read(study.home / "suspects.csv")
    assert list(suspects.columns) == ["path", "label", "suggested", "confidence"]
    assert set(suspects.path) == set(listed.index[listed.split != ""])
    assert read(study.home / "unlabelled.csv").to_numpy()[0, :2].tolist() == ["loose.png", LONGEST]


def test_the_page_keeps_names_as_text_and_whole(study, visit):
    page = visit(study.home / "report.html", 360)
    assert page.locator("#tbl-classes td:first-child").all_inner_texts() == sorted(CLASSES)
    assert "for want of a usable image: raw" in page.inner_text(".cautions")
    assert "Subfolders were not kept together" in page.inner_text(".cautions")
    opening = page.inner_text(".findings")
    assert "chance is 33.3%" in opening
    assert not re.search("cannot be told from chance|backbone|regime|validation", opening)
    assert LONG_NAME in page.inner_text("#tbl-left-out")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("#tbl-left-out table").bounding_box()["width"] <= 360


def test_long_class_names_stay_apart_in_a_figure():
    names = [f"a long beginning, {middle}, and a long ending" for middle in "ab"]
    assert len(set(style.shortened(names))) == 2


def test_the_pages_command_works_in_any_folder(study, visit, tmp_path):
    command = visit(study.home / "report.html").inner_text("code.whole")
    shape(1, 777).save(tmp_path / "new.png")
    printed = subprocess.check_output(command.replace("PATH", "."), shell=True, cwd=tmp_path)
    assert printed.startswith(b"path,label,confidence\nnew.png,NA,")


def exported(study, config, regime, folder):
    """The regime's model, with the first fold for test images; their paths, and its answers."""
    results = study.loaded(study.home)
    split = results[SplitImages]
    used = replace(split.used, split=np.where(split.used.fold == 0, "test", "train"))
    contest = Contest(results[Frozen], results[Tuned], results[Scratched])
    settings = changed(config.study, device="cpu", tuning_epochs=1, scratch_epochs=1)
    maker = Maker(
        contest, results[Backbones], results[Encoded], replace(split, used=used), settings
    )
    made = export(regime, maker)
    files.save(made.card, folder / "model.json")
    files.save(made.graph, folder / "model.onnx")
    paths = [study.root / "my {images}" / path for path in used.path[made.answers.scored]]
    return made, paths, made.answers.probabilities[made.answers.scored]


@pytest.mark.parametrize("regime", ["scratch", "frozen", "fine_tuned"])
def test_every_regime_survives_export(study, config, tmp_path, regime):
    made, paths, answers = exported(study, config, regime, tmp_path)
    found = convbook.load_model(tmp_path).predict(paths)
    assert list(found.label) == [made.card.classes[index] for index in answers.argmax(1)]
    np.testing.assert_allclose(found.confidence, answers.max(1), atol=1e-3)
    tuned = {
        name
        for name, weights in study.loaded(study.home)[Backbones].weights_of(0).items()
        if not np.array_equal(weights, made.weights.get(f"backbone.{name}", weights))
    }
    assert ("conv_stem.weight" in tuned) == bool(tuned) == (regime == "fine_tuned")
    assert not any("running" in name for name in tuned)


def test_the_docs_lines_get_the_studys_answers_without_convbook(study, config, tmp_path):
    made, paths, answers = exported(study, config, "frozen", tmp_path)
    docs = (ROOT / "docs" / "study-model.md").read_text()
    [lines] = (code for code in re.findall("```python\n(.*?)```", docs, re.S) if "onnx" in code)
    barred = "import sys; sys.modules.update(dict.fromkeys(['torch', 'convbook', 'onnx']))\n"
    shutil.copy(paths[0], tmp_path / "photo.jpg")
    printed = subprocess.check_output(
        [sys.executable, "-c", barred + lines], cwd=tmp_path, text=True
    )
    label, confidence, _ = printed.rsplit(maxsplit=2)
    assert label == made.card.classes[answers[0].argmax()]
    assert float(confidence) == pytest.approx(answers[0].max(), abs=1e-3)


def test_predict_works_offline_without_torch_and_flags_the_unfamiliar(study, closed_port, tmp_path):
    (tmp_path / "torch.py").write_text("raise ImportError")
    photograph(0).save(tmp_path / "other.png")
    env = {**closed_port, "HF_HOME": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    images = study.root / "my {images}"
    done = predict(study.home / "model", ".", tmp_path / "other.png", cwd=images, env=env)
    assert "skipped raw/notes.txt: not an image" in done.stderr
    assert re.findall(r"(\w+\.\w+) is none of these", done.stderr)[-1] == "other.png"
    assert done.stderr.count("is none of these") <= 2
    found = read(io.StringIO(done.stdout))
    assert found.confidence.iloc[-1] == pytest.approx(1 / 3, abs=0.01)
    expected = read(study.home / "predictions.csv").set_index("path")
    assert (found.set_index("path").label[expected.index] == expected.label).all()


def test_from_python_a_file_an_image_and_an_array_get_one_answer(study, tmp_path):
    model = convbook.load_model(str(study.home / "model"))
    image = shape(1, 777)
    image.save(tmp_path / "a.png")
    found = model.predict([tmp_path, str(tmp_path / "a.png"), image, np.asarray(image)])
    assert list(found.label) == ["NA"] * 4
    assert found.confidence.nunique() == 1
    assert len(model.predict(image)) == len(model.predict(np.asarray(image))) == 1


def test_a_model_of_a_later_format_or_none_is_explained(tmp_path):
    with pytest.raises(UserError, match="not the model/ folder"):
        convbook.load_model(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="upgrade convbook"):
        convbook.load_model(tmp_path)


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
    assert "93 files, 2 to decode" in run(study, "--until", "encode_images")  # and notes.txt
    victim.write_bytes(original)
    assert study.planned(*arguments) == {"publish"}
    shutil.rmtree(first)
    assert "93 files, 2 to decode" in run(study, "--until", "encode_images")
    assert {path.name: path.read_bytes() for path in (first / "private").iterdir()} == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_an_interrupted_export_keeps_the_last_model(study, stop):
    before = {path.name: path.read_bytes() for path in (study.home / "model").iterdir()}
    study.forget("export_model")
    arguments = ("study", "--config", "images=my {images}")
    study.interrupt(stop, *arguments, until=study.started("export_model", folder=study.home))
    assert {path.name: path.read_bytes() for path in (study.home / "model").iterdir()} == before
    assert jobs_in(run(study)) == {"export_model", "publish"}


def test_copies_with_tossed_labels_give_chance_in_a_folder_of_their_own(study, visit, tmp_path):
    other = tmp_path / "my {images}"
    other.mkdir()
    rows = ["file;who;coin"]
    for n in range(40):
        versions = [photograph(n), photograph(n).resize((100, 75)), photograph(n).rotate(8)]
        for k, version in enumerate(versions):
            version.save(other / f"{k}{n}.jpg")
            rows.append(f"{k}{n}.jpg;{n};{'ab'[n % 2]}")
    (tmp_path / "coins.csv").write_text("\n".join(rows))
    before = (study.home / "runs.csv").read_bytes()
    weights = tmp_path / "local.safetensors"
    files.save(study.loaded(study.home)[Backbones].weights_of(0), weights)
    labels = (f"labels={tmp_path}/coins.csv", "label_column=3")
    settings = (f"images={other}", *labels, f"study.weights={weights}", BRIEFLY)
    study.run("study", "--config", *settings, cores=1)
    [home] = set((study.results / "studies").iterdir()) - {study.home}
    assert read(home / "images.csv").group.nunique() == 40
    page = visit(home / "report.html")
    assert "Nothing that was tried is clearly better than chance" in page.inner_text(".findings")
    assert "A split that ignored this would have claimed" in page.inner_text(".cautions")
    assert page.locator(".thumbnails.small img").count() == 12
    assert (study.home / "runs.csv").read_bytes() == before


def test_a_heat_map_finds_the_watermark_that_gives_the_class_away(study, tmp_path):
    def picture(n):
        image = photograph(n)
        if n % 2:
            ImageDraw.Draw(image).rectangle([152, 4, 196, 34], "white", "black", 5)
        return image

    for n in range(60):
        (tmp_path / "ab"[n % 2]).mkdir(exist_ok=True)
        picture(n).save(tmp_path / "ab"[n % 2] / f"{n}.png")
    settings = (f"images={tmp_path}", BRIEFLY)
    study.run("study", "--until", "export_model", "--config", *settings, cores=1)
    newest = max(study.stored("export_model"), key=lambda entry: (entry / "model").stat().st_mtime)
    model = convbook.load_model(newest / "model").stored
    falls = sum(heat(model, picture(n), answer=1, strips=4) for n in (101, 103, 105))
    assert falls[0, 3] > 0.5 * falls.sum()


@pytest.mark.parametrize(
    ("images", "message"),
    [("gone", "there is no folder gone"), ("config", "0 classes"), (".", "only read")],
)
def test_a_bad_folder_stops_before_any_job(fresh, images, message):
    output = run(fresh, images=images, fails=True)
    assert message in output.splitlines()[-1]
    assert not (fresh.results / "studies").exists()


def test_deep_images_share_a_scale_that_a_new_file_can_widen(study, tmp_path):
    def encoded(earlier, bit_depth=None):
        images = user_folder("images", tmp_path)
        return encode(images, embedder, Sides(8, 8), bit_depth, earlier, 1)

    embedder = Embedder(study.loaded(study.home)[Backbones], "cpu")
    Image.new("L", (9, 9), 200).save(tmp_path / "overview.jpg")
    Image.fromarray(np.full((9, 9), 1000, np.uint16)).save(tmp_path / "dim.tif")
    first = encoded([])
    assert sorted(first.small[:, 0, 0, 0]) == [200, 249]
    Image.fromarray(np.full((9, 9), 4000, np.uint16)).save(tmp_path / "bright.tif")
    assert sorted(encoded([first]).small[:, 0, 0, 0]) == [62, 200, 249]
    with pytest.raises(UserError, match=r"bit_depth: .*bright\.tif reaches 4,000"):
        encoded([], bit_depth=10)
