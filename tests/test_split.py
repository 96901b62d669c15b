"""From listed files to groups, splits and folds."""

import hashlib

import numpy as np
import pandas as pd
import pytest
from conftest import changed
from hypothesis import given
from hypothesis import strategies as st

from convbook.errors import UserError
from convbook.pipeline.userfiles import Seen, UserFolder
from convbook.study.reading import dealing
from convbook.study.reading.listed import Listed, Listing
from convbook.study.reading.results import Contents, Decoded, Encoded, Pairs
from convbook.study.reading.split import split_images
from convbook.study.settings import Splitting

SETTINGS = Splitting(test_share=None, val_share=None, group_by_subfolder=None)


def file(picture, label, path=None, subfolder="", given="", flat=False):
    pixels = hashlib.sha256(str(picture).encode()).hexdigest()
    listed = Listed(path or f"{label}/{picture}", label, subfolder, given)
    return listed, Decoded(listed.path, pixels, 1 if flat else 6, None)


def split(files, related=(), **settings):
    listed, decoded = map(list, zip(*files, strict=True))
    images = UserFolder("images", {one.path: Seen(one.path, "") for one in listed})
    pixels = np.zeros((len(files), 4, 4, 3), np.uint8)
    encoded = Encoded(None, pixels, None, Contents(decoded, {}, {}, []))
    rows = np.array(related, int).reshape(-1, 2)
    pairs = Pairs(rows, None, np.ones(len(rows)))
    found = split_images(Listing(listed, []), images, encoded, pairs, changed(SETTINGS, **settings))
    found.table = found.listing.set_index("path")
    found.said = " ".join(found.reading.cautions + found.reading.remarks)
    return found


def sides(files):
    return dict(zip((one.pixels for _, one in files), split(files).table.split, strict=True))


def base(given=lambda n: "", subfolder=lambda n: ""):
    return [file(n, "ab"[n % 2], given=given(n), subfolder=subfolder(n)) for n in range(120)]


def test_few_images_are_dealt_evenly_into_folds():
    table = split(base()).table
    assert pd.crosstab(table.label, table.split).to_numpy().tolist() == [[10] * 6] * 2


def test_plenty_are_split_three_ways(monkeypatch):
    monkeypatch.setattr(dealing, "PLENTY", 100)
    table = split(base()).table
    assert pd.crosstab(table.label, table.split).to_numpy().tolist() == [[12, 36, 12]] * 2


@pytest.mark.parametrize(
    ("shares", "counts"), [({"test_share": 0.1}, [6, 54]), ({"val_share": 0.3}, [12, 30, 18])]
)
def test_a_share_that_is_set_is_obeyed(shares, counts):
    table = split(base(), **shares).table
    assert pd.crosstab(table.label, table.split).to_numpy().tolist() == [counts] * 2


@given(st.permutations(range(120)))
def test_renaming_changes_nothing(order):
    assert sides([file(n, "zy"[n % 2], str(at)) for at, n in enumerate(order)]) == sides(base())


@given(st.integers(120, 10**6))
def test_a_new_image_moves_at_most_one_other_at_each_edge_of_a_fold(picture):
    before, after = sides(base()), sides([*base(), file(picture, "a")])
    assert sum(after[pixels] != side for pixels, side in before.items()) <= 5


def test_copies_count_once_and_a_picture_in_two_classes_is_left_out():
    found = split([*base(), file(0, "a", "a/again"), file(1, "a")])
    table = found.table
    assert table.loc["a/again"].tolist() == ["a", "", "a copy of a/0", table.group["a/0"]]
    assert table.note[["a/1", "b/1"]].str.contains("another class").all()
    assert (table.split != "").sum() == len(found.used.label) == 119


@given(st.lists(st.tuples(st.integers(0, 119), st.integers(0, 119)), max_size=30), st.booleans())
def test_relatives_are_never_on_two_sides(related, comes_split):
    files = base(lambda n: ("test" if n < 20 else "train") if comes_split else "")
    found = split(files, related)
    sides = found.listing.split.to_numpy()
    for first, second in related:
        assert sides[first] == sides[second] or "" in (sides[first], sides[second])
    assert not comes_split or (sides[:20] == "test").all()
    assert pd.Series(found.used.fold).groupby(found.used.group).nunique().max() == 1


def test_a_leak_leaves_the_training_side_and_is_counted():
    files = [*base(lambda n: "test" if n < 6 else "train"), file(0, "a", "a/!", given="train")]
    found = split(files, related=[(2, 50), (50, 52)])
    assert found.table.split.value_counts().to_dict() == {"train": 112, "test": 6, "": 3}
    assert "val or test images: 3 images" in found.said


def test_relatives_with_different_labels_are_shown_by_both_paths():
    [conflict] = split(base(), related=[(0, 2), (2, 7)]).reading.conflicts
    assert (conflict.path, conflict.other_path) == ("a/0", "b/7")


@pytest.mark.parametrize(
    ("size", "setting", "groups"), [(6, None, 20), (6, False, 120), (60, None, 120), (30, True, 4)]
)
def test_subfolders_stay_whole_if_there_are_enough_or_if_told(size, setting, groups):
    found = split(base(subfolder=lambda n: f"p{n // size}"), group_by_subfolder=setting)
    assert len(set(found.used.group)) == groups
    assert ("were not kept together" in found.said) == (size == 60)


def test_too_few_subfolders_to_obey_the_setting():
    with pytest.raises(UserError, match="fewer than 4 independent images or subfolders"):
        split(base(subfolder=lambda n: f"p{n // 60}"), group_by_subfolder=True)


def test_a_rare_class_is_left_out_and_named_first():
    found = split([*base(), *(file(f"c{n}", "c") for n in range(3))])
    assert list(found.used.classes) == ["a", "b"]
    assert "'c' (3)" in found.reading.cautions[0]


def test_a_class_that_a_ready_made_split_lacks_is_filled_from_training():
    found = split(base(lambda n: "val" if n in (0, 2, 4) else "train"))
    counts = pd.crosstab(found.table.label, found.table.split)
    assert counts.to_dict("list") == {"test": [11, 12], "train": [46, 36], "val": [3, 12]}
    assert "Your val images lack b" in found.said


def test_masks_and_unlabelled_images_are_not_trained_on():
    masks = ["a/x.png", "a/mask_2.png", "masks/4.png", "a/6 (1)_GT.png"]
    flat = [file(name, name.partition("/")[0], name, flat=True) for name in [*masks, "b/x.png"]]
    photographs = [file(name, "a", f"a/{name}") for name in ("x.jpg", "wears a mask.jpg")]
    found = split([*base(), *photographs, *flat, file("loose", "", "loose.jpg")])
    assert set(found.table.query("note == 'skipped: a mask'").index) == set(masks)
    assert "masks of other images: 4 files" in found.said
    assert found.reading.unlabelled == ["loose.jpg"]


def test_each_class_goes_by_the_level_of_subfolders_that_it_has_enough_of():
    deep = base(subfolder=lambda n: f"site {n // 60}/patient {n // 6}")
    found = split([*deep, *(file(f"c{n}", "c", subfolder="one") for n in range(4))])
    assert len(set(found.used.group)) == 20 + 4
    assert "not kept together in c:" in found.said
