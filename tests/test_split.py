"""From a user's folder to train, val and test."""

import hashlib

import pandas as pd
import pytest
from conftest import changed
from hypothesis import given
from hypothesis import strategies as st

from convbook.errors import UserError
from convbook.pipeline.userfiles import user_folder
from convbook.study import folder, split
from convbook.study.settings import Splitting

SETTINGS = Splitting(test_share=0.2, val_share=0.2, group_by_subfolder=False)
GROUPED = changed(SETTINGS, group_by_subfolder=True)


def listing(root, *paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    files = folder.list_images(user_folder("images", root))
    return [(file.label, file.subfolder, file.split) for file in files]


def test_hidden_files_loops_and_accents(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    paths = ["b/one/x", "b/.DS_Store", "__MACOSX/b/x", ".git/x", "e\u0301/x", "notes.txt"]
    assert listing(tmp_path, *paths) == [("b", "one", ""), ("é", "", ""), ("", "", "")]


def test_a_ready_made_layout_is_not_three_classes(tmp_path):
    found = listing(tmp_path, "Test/a/x", "train/b/x", "valid/a/x")
    assert found == [("a", "", "test"), ("b", "", "train"), ("a", "", "val")]


def test_a_train_among_vehicles_is_a_class(tmp_path):
    assert listing(tmp_path, "bus/x", "train/x") == [("bus", "", ""), ("train", "", "")]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["a/x"], "only the class 'a'"),
        (["x"], "0 classes"),
        (["train/a/x", "test/b/x", "extra/x"], "move that folder out"),
    ],
)
def test_a_folder_that_cannot_be_studied(tmp_path, paths, message):
    with pytest.raises(UserError, match=message):
        listing(tmp_path, *paths)


def file(picture, label, path=None, subfolder="", given=""):
    pixels = hashlib.sha256(str(picture).encode()).hexdigest()
    path = path or f"{label}/{picture}"
    return dict(path=path, label=label, subfolder=subfolder, split=given, note="", pixels=pixels)


def assign(files, settings=SETTINGS):
    return split.assign(pd.DataFrame(files, dtype=object), settings)


def sides(table):
    return dict(zip(table.pixels, table.split, strict=True))


BASE = [file(n, "ab"[n % 2]) for n in range(100)]


def test_each_class_is_split_by_its_shares():
    table = assign(BASE)
    assert pd.crosstab(table.label, table.split).to_numpy().tolist() == [[10, 30, 10]] * 2


@given(st.permutations(BASE))
def test_renaming_changes_nothing(files):
    renamed = [
        f | {"path": str(n), "label": {"a": "z", "b": "y"}[f["label"]]} for n, f in enumerate(files)
    ]
    assert sides(assign(renamed)) == sides(assign(BASE))


@given(st.integers(100, 10**6))
def test_a_new_image_moves_at_most_two_others(picture):
    before, after = sides(assign(BASE)), sides(assign([*BASE, file(picture, "a")]))
    assert sum(after[pixels] != side for pixels, side in before.items()) <= 2


def test_copies_count_once_and_a_picture_in_two_classes_is_left_out():
    table = assign([*BASE, file(0, "a", "a/again"), file(1, "a")]).set_index("path")
    assert table.loc["a/again", ["split", "note"]].tolist() == [table.split["a/0"], "a copy of a/0"]
    assert table.note[["a/1", "b/1"]].str.contains("another class").all()
    assert table.used.sum() == 99


def test_ready_made_splits_stay_and_a_test_image_is_never_trained_on():
    given = [f | {"split": "test" if n < 6 else "train"} for n, f in enumerate(BASE)]
    table = assign([*given, file(0, "a", "a/!leak", given="train")])
    assert table[table.used].split.value_counts().to_dict() == {"train": 76, "val": 18, "test": 6}
    assert table[table.path == "a/!leak"][["split", "used"]].to_numpy().tolist() == [
        ["test", False]
    ]


@given(st.integers(0, 999))
def test_subfolders_stay_whole_across_classes_and_copies(salt):
    files = [file((salt, n), "ab"[n % 2], subfolder=f"p{n // 6}") for n in range(120)]
    table = assign([*files, file((salt, 0), "a", "copy", subfolder="p7")], GROUPED)
    assert (table.groupby("subfolder").split.nunique() == 1).all()
    assert table[table.subfolder.isin(["p0", "p7"])].split.nunique() == 1


def test_a_class_too_small_to_split():
    with pytest.raises(UserError, match=r"'c' is too small.*Add images"):
        assign([*BASE, *(file(f"c{n}", "c") for n in range(3))])
    with pytest.raises(UserError, match="Add subfolders"):
        assign([f | {"subfolder": f["label"]} for f in BASE], GROUPED)


def test_a_large_subfolder_does_not_starve_training():
    sizes = {"big": 60, **dict.fromkeys("uvwxyz", 10)}
    files = [
        file((c, s, n), c, subfolder=c + s) for c in "ab" for s in sizes for n in range(sizes[s])
    ]
    assert (assign(files, GROUPED).split == "train").mean() == pytest.approx(0.6, abs=0.1)


@pytest.mark.parametrize("names", [("seg_train", "seg_test"), ("Training Set", "dev")])
def test_other_names_for_ready_made_splits(tmp_path, names):
    found = listing(tmp_path, *(f"{name}/{label}/x" for name in names for label in "ab"))
    assert {label for label, _, _ in found} == {"a", "b"}
