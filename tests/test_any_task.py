"""The chapter on other classes, and on other images."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from conftest import changed, jobs_in
from PIL import Image

from convbook.digits.own_images import read_examples
from convbook.digits.splitting import stratified
from convbook.errors import UserError
from convbook.pipeline.userfiles import user_folder
from convbook.transfer.sizes import check_fading, check_sweep
from convbook.transfer.tasks import split_tasks

NAMES = ["=1+1 <i>é", "NA", "a *very* long name of a class", "b|c", "{{< meta title >}}"]


def pictures(count, classes=4, side=12):
    """Noise, with a bright band whose place tells the class."""
    labels = np.arange(count) % classes
    images = np.random.default_rng(0).integers(100, size=(count, side, side), dtype=np.uint8)
    images[np.arange(count), 2 * labels] += 150
    return images, labels.astype(np.uint8)


def save_folder(root, count, names, side=12):
    for n, (image, label) in enumerate(zip(*pictures(count, len(names), side), strict=True)):
        (root / names[label]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).convert("RGB").save(root / names[label] / f"{n}.png")
    return root


def save_idx(path, array):
    content = (
        bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()
    )
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def read(root, most=2000, side=28):
    return read_examples(user_folder("digits.dataset", root), most, side, None)


def as_set(images, labels):
    return {(image.tobytes(), str(label)) for image, label in zip(images, labels, strict=True)}


def contents(examples):
    pixels = (examples.images[:, 0] * 255).round().astype(np.uint8)
    return as_set(pixels, examples.classes[examples.labels])


def test_idx_files_and_a_folder_give_the_same_examples(tmp_path):
    images, labels = pictures(40)
    for name in ("train-{}-idx{}-ubyte", "train-{}-idx{}-ubyte.gz", "t10k-{}.idx{}-ubyte.gz"):
        part = slice(30) if "train" in name else slice(30, None)
        save_idx(tmp_path / "idx" / name.format("images", 3), images[part])
        save_idx(tmp_path / "idx" / name.format("labels", 1), labels[part])
    for root in (tmp_path / "idx", save_folder(tmp_path / "folder", 40, "0123")):
        examples = read(root)
        assert (examples.found, examples.left_out) == (40, 0)
        assert contents(examples) == as_set(images, labels)


def test_the_cap_keeps_the_classes_in_proportion_and_large_images_are_scaled(tmp_path):
    root = save_folder(tmp_path / "a", 80, "abcd", side=40)
    few = read(root, most=20, side=16)
    assert few.images.shape == (20, 1, 16, 16)
    assert np.bincount(few.labels).tolist() == [5] * 4
    assert contents(few) < contents(read(root, most=40, side=16))


def test_copies_and_unreadable_files_are_left_out_and_names_play_no_part(tmp_path):
    root = save_folder(tmp_path / "a", 40, "abcd")
    before = read(root)
    (root / "a" / "0.png").rename(root / "a" / "z.png")
    np.testing.assert_array_equal(read(root).images, before.images)
    Image.open(root / "a" / "4.png").save(root / "a" / "again.bmp")
    (root / "notes").mkdir()
    (root / "notes" / "read me.txt").write_text("hello")
    after = read(root)
    assert (len(after.labels), after.left_out) == (40, 2)
    assert contents(after) == contents(before)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "the labels .* are missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:20]), "not a whole IDX file"),
        (lambda path: path.write_text("<html>"), "not a whole IDX file"),
        (lambda path: save_idx(path, np.zeros(7, np.uint8)), "40 images, but there are 7 labels"),
        (lambda path: path.write_bytes(b"\0\0\x08\x01\xff\xff\xff\xff"), "the limit is"),
        (lambda path: save_idx(path, np.arange(40, dtype=np.uint8) // 3), "has only 1 distinct"),
    ],
)
def test_idx_files_that_cannot_be_used(tmp_path, spoil, message):
    for name, array in zip(("images-idx3", "labels-idx1"), pictures(40), strict=True):
        save_idx(tmp_path / "a" / f"train-{name}-ubyte", array)
    spoil(tmp_path / "a" / "train-labels-idx1-ubyte")
    with pytest.raises(UserError, match=message):
        read(tmp_path / "a")


def classes(config, source, target):
    return changed(config.transfer, source_classes=list(source), target_classes=list(target))


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("", "", ("01234", "56789")),
        ("", "38", ("01245679", "38")),
        ("56789", "", ("56789", "01234")),
        ("01", "3578", ("01", "3578")),
    ],
)
def test_any_classes_keep_labels_of_their_own(dataset, config, source, target, expected):
    examples = dataset.examples
    rows = split_tasks(examples, classes(config, source, target), 0)
    assert rows.classes(examples) == tuple(map(list, expected))
    task = rows.target(examples)
    digits = np.array(list(expected[1]), int)
    np.testing.assert_array_equal(digits[task.train.labels], examples.labels[rows.target_train])
    np.testing.assert_array_equal(digits[task.test.labels], examples.labels[rows.target_test])
    assert not set(rows.target_test) & {*rows.source, *rows.target_train}


def test_named_classes_also_go_by_their_place(tmp_path, config):
    examples = read(save_folder(tmp_path / "a", 40, "abcd"))
    rows = split_tasks(examples, classes(config, ["a", "3"], ""), 0)
    assert rows.classes(examples) == (["a", "d"], ["b", "c"])


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("012", "23", "both have '2'"),
        ("", "7", "target_classes: a task needs two classes"),
        ("012345678", "", "target_classes: a task needs two classes"),
        (["0", "10"], "", "source_classes: there is no class '10'"),
    ],
)
def test_classes_that_make_no_task(dataset, config, source, target, message):
    with pytest.raises(UserError, match=message):
        split_tasks(dataset.examples, classes(config, source, target), 0)


def test_sizes_that_the_data_cannot_give(dataset):
    labels = np.arange(100) % 7
    check_sweep([7, 100], labels)
    check_fading([7, 50], labels)
    with pytest.raises(UserError, match=r"transfer\.sizes: 6 examples cannot hold"):
        check_sweep([6, 100], labels)
    with pytest.raises(UserError, match=r"fading\.sizes: 51 is too many"):
        check_fading([7, 51], labels)
    with pytest.raises(UserError, match=r"digits\.test_share"):
        stratified(dataset.examples, np.arange(100), 0.05, 0)


def test_such_sizes_are_refused_before_any_net_trains(project):
    for step in ("replay_cnn", "train_variants_0"):  # which do not rest on the task
        project.forget(step)
    output = project.run(
        "--config", "transfer={target_classes: [8, 9], sizes: [10, 448]}", cores=8, fails=True
    )
    assert "setting transfer.sizes: 448 is too many, since the target has 177 examples" in output
    assert not {job for job in jobs_in(output) if job.startswith(("replay", "train", "sweep"))}


def test_the_whole_chapter_on_a_folder_of_images(project, tmp_path, visit):
    root = save_folder(tmp_path / "my bands", 200, NAMES, side=14)
    settings = (f"digits={{dataset: '{root}'}}", "transfer={sizes: [6, 60]}", "fading={sizes: [6]}")
    project.run("--config", *settings, "cnn={learning_rate: 0.02}")
    summary = pd.read_csv(project.results / "tables" / "transfer_summary.csv")
    assert summary.query("protocol == 'steps' and regime == 'scratch'")["mean"].max() > 0.9
    claims = pd.read_csv(project.results / "tables" / "claims.csv")
    assert set(claims.query("id in ['D11', 'D13', 'D14', 'D15']").verdict) == {"not tested"}

    page = visit(project.results / "report.html", 360)
    prose = page.inner_text("body")
    assert "200 in my bands: 5 classes, in grey at 14×14 pixels" in prose
    assert f"the source is the classes {NAMES[0]} and NA, with 80 images" in prose
    assert f"The target is the classes {NAMES[2]}, b|c and {NAMES[4]}, with 60" in prose
    everything = " ".join([prose, *page.locator("img").evaluate_all("all => all.map(i => i.alt)")])
    assert not re.findall(r"(?i).{20}(?:\bdigit(?!s chapter|s[.\t=])|8×8|stroke).{20}", everything)
    assert page.locator(".live").count() == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    (root / "NA" / "1.png").unlink()
    assert "load_digits" in project.planned("--config", *settings)
