"""From the names in a user's folder, or their table, to classes and ready-made splits."""

import shutil
import zipfile

import pytest

from convbook.errors import UserError
from convbook.pipeline.userfiles import user_folder
from convbook.study.reading.listing import list_images
from convbook.study.reading.source import read_folder


def touch(root, *paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()


def listing(root, *paths):
    touch(root, *paths)
    files = list_images(user_folder("images", root)).files
    return [(file.label, file.subfolder, file.split) for file in files]


def test_hidden_files_loops_and_accents(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    paths = ["b/one/x", "b/.DS_Store", "__MACOSX/b/x", ".git/x", "e\u0301/x", "notes.txt"]
    assert listing(tmp_path, *paths) == [("b", "one", ""), ("é", "", ""), ("", "", "")]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("Test/a/x train/a/x train/b/x valid/b/x", "a:test a:train b:train b:val"),
        ("bus/x train/x", "bus: train:"),
        ("seg_test/a/x seg_train/a/x seg_train/b/x", "a:test a:train b:train"),
        ("data/README.md data/photos/a/x data/photos/b/x", ": a: b:"),
        ("w/test_set/test_set/a/x w/train/train/a/x w/train/train/b/x", "a:test a:train b:train"),
        ("test/forest/x train/Forest/x train/b/x", "Forest:test Forest:train b:train"),
        (
            "seg_pred/seg_pred/x seg_test/a/x seg_train/a/x seg_train/b/x",
            ": a:test a:train b:train",
        ),
        ("train/a/x train/b/x unlabelled/x", "a:train b:train :"),
        ("bus/x train/diesel/x train/steam/x", "bus: train: train:"),
        ("A/x a/x", "A: a:"),
        ("test/x train/a/x train/b/x", ":test a:train b:train"),
        ("test/unknown/x train/a/x train/b/x", ":test a:train b:train"),
        ("test/a/p1/x test/a/p2/x train/a/x train/b/x", "a:test a:test a:train b:train"),
    ],
)
def test_layouts(tmp_path, paths, expected):
    found = listing(tmp_path, *paths.split())
    assert [f"{label}:{split}" for label, _, split in found] == expected.split()


def test_folders_whose_names_are_not_unicode_stay_apart(tmp_path):
    assert len(set(listing(tmp_path, "caf\udce9/x", "caf\udce8/x"))) == 2


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["a/x"], "only the class 'a'"),
        (["x"], "0 classes"),
        (["train/a/x", "test/b/x", "extra/x"], "move that folder out"),
        (["é/x", "e\u0301/x", "b/x"], "look like one class"),
        (["a/x", "a /x", "b/x"], "look like one class"),
    ],
)
def test_a_folder_that_cannot_be_studied(tmp_path, paths, message):
    with pytest.raises(UserError, match=message):
        listing(tmp_path, *paths)


def labels(root, text, column=None, encoding="utf-8"):
    touch(root, "images/1.png", "images/2.png", "images/3.png")
    (root / "labels.csv").write_bytes(text.encode(encoding))
    files = list_images(user_folder("images", root), None, column).files
    return [file.label for file in files if file.path.endswith("png")]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("file,label\n1.png,NA\n2.png,é b\n3.png,NA\n", None),
        ("\ufeffFile name;Label\r\n1.png;NA\r\n2.png;é b\r\n3.PNG; NA \r\n;\r\n", None),
        ("sep=;\nid;kind;\n1;NA;\n2;é b;\n3;NA;\n", None),
        ('images/1.png  0  NA\nimages/2.png  1  "é b"\nimages/3.png  1  NA', "3"),
        ("NA\tC:\\scans\\1.png\né b\tC:\\scans\\2.png\nNA\tC:\\scans\\3.png", None),
        (",path,Class,age\n1,1.png,NA,7\n2,2.png,é b,8\n3,3.png,NA,9", None),
        (",id,label\n1,3,NA\n2,1,NA\n3,2,é b", None),
        ("path,class,Sort\n1.png,x,NA\n2.png,y,é b\n3.png,x,NA\ngone.png,x,NA", "sort"),
        ("filename, NA, é b\n1.png, 1, 0\n2.png, 0, 1\n3.png, 1, 0", None),
    ],
)
def test_tables_as_people_save_them(tmp_path, text, column):
    assert labels(tmp_path, text, column) == ["NA", "é b", "NA"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1.png 1.0 mono\n2.png 0.0 poly", {}, r"2 \(no heading, such as '1.0'\), 3 \(no"),
        ("file,label\n1.png,a\n2.png,b", {"column": "kind"}, "no column 'kind'.*2 \\(label"),
        ("file,label\n1.png,é\n2.png,b", {"encoding": "cp1252"}, "not UTF-8"),
        ("file,label\n1.png,a\n2.png,b", {"encoding": "utf-16"}, "not UTF-8"),
    ],
)
def test_a_table_that_is_unclear(tmp_path, text, options, message):
    with pytest.raises(UserError, match=message):
        labels(tmp_path, text, **options)


def test_a_file_with_two_labels_gets_neither(tmp_path):
    assert labels(tmp_path, "1.png,a\n2.png,b\n3.png,a\n3.png,b") == ["a", "b", ""]


def test_a_table_in_each_split_and_no_labels_from_a_sample_submission(tmp_path):
    touch(tmp_path, *(f"{split}/{n}.png" for split in ("train", "valid", "test") for n in (1, 2)))
    (tmp_path / "train" / "_classes.csv").write_text("filename,a,b\n1.png,1,0\n2.png,0,1")
    (tmp_path / "valid" / "_classes.csv").write_text("filename,a,b\n1.png,0,1\n2.png,1,0")
    (tmp_path / "sample_submission.csv").write_text("test/1.png,a\ntest/2.png,a")
    found = list_images(user_folder("images", tmp_path)).files
    assert [(file.split, file.label) for file in found if file.label] == [
        *zip(["train", "train", "val", "val"], "abba", strict=True)
    ]


def test_beside_a_table_folders_are_subfolders_unless_all_share_one(tmp_path):
    (tmp_path / "labels.csv").write_text("1.png,a\n2.png,b\n3.png,b")
    assert listing(tmp_path, "all/1.png", "all/2.png")[:2] == [("a", "", ""), ("b", "", "")]
    touch(tmp_path, "other/3.png")
    found = list_images(user_folder("images", tmp_path), tmp_path / "labels.csv")
    assert [file.subfolder for file in found.files] == ["all", "all", "", "other"]


def test_a_row_for_a_missing_file_labels_no_other(tmp_path):
    (tmp_path / "labels.csv").write_text("p1/1.png,a\np1/2.png,b\np1/3.png,b")
    touch(tmp_path, "p1/1.png", "p1/2.png", "p2/3.png")
    found = list_images(user_folder("images", tmp_path), tmp_path / "labels.csv")
    assert [file.label for file in found.files] == ["", "a", "b", ""]
    assert "Rows that name no file: 1" in found.remarks[0]


def test_tables_named_for_splits_and_one_without_labels(tmp_path):
    (tmp_path / "train.csv").write_text("file,age,label\n1.png,7,a\n2.png,8,b")
    (tmp_path / "val.csv").write_text("file,age,label\n3.png,7,a\n4.png,8,A")
    (tmp_path / "test.csv").write_text("file,age\n5.png,7\n6.png,8")
    found = listing(tmp_path, *(f"{n}.png" for n in range(1, 7)))[:6]
    assert (
        " ".join(f"{label}:{split}" for label, _, split in found)
        == "a:train b:train a:val A:val : :"
    )
    assert "class of its own: A, a" in list_images(user_folder("images", tmp_path)).cautions[0]


def test_a_name_that_fits_two_files_is_refused(tmp_path):
    touch(tmp_path, "images/old/1.png")
    with pytest.raises(UserError, match="could be images/1"):
        labels(tmp_path, "1.png,a\n2.png,b")


def test_class_folders_win_over_a_table_that_was_not_named(tmp_path):
    touch(tmp_path, "a/1.png", "b/2.png")
    table = tmp_path / "more.csv"
    table.write_text("1.png,x\n2.png,y")
    images = user_folder("images", tmp_path)
    assert [file.label for file in list_images(images).files] == ["a", "b", ""]
    assert not list_images(images).cautions
    table.write_text("1.png,x\n2.png,y\n3.png,y")
    touch(tmp_path, "a/3.png")
    assert "If more.csv has the labels" in list_images(user_folder("images", tmp_path)).cautions[0]
    assert [file.label for file in list_images(images, table).files] == ["x", "y", ""]


def test_a_zip_file_is_the_folder_in_it_and_writes_nowhere_else(tmp_path, monkeypatch):
    touch(tmp_path / "plain", "my photos/a/x", "my photos/b/x")
    archive = shutil.make_archive(tmp_path / "photos", "zip", tmp_path / "plain")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    unpacked = read_folder(archive, "results", None, None)
    assert unpacked.digest == user_folder("images", tmp_path / "plain").digest
    with zipfile.ZipFile(archive, "a") as packed:
        packed.writestr("../../../../my photos/b/y", "")
    assert "my photos/b/y" in read_folder(archive, "results", None, None).files
    (tmp_path / "cut.zip").write_text("PK")
    with pytest.raises(UserError, match=r"cut\.zip is no folder, and no zip file"):
        read_folder(str(tmp_path / "cut.zip"), "results", None, None)
