"""Versions of one picture form a group, and things that are merely alike do not."""

import io

import numpy as np
import pytest
from conftest import photograph
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance

from convbook.images import square
from convbook.study.reading.alignment import Picture, likeness
from convbook.study.reading.groups import RELATED, families
from convbook.study.reading.relatives import find_pairs
from convbook.study.reading.results import Contents, Encoded, Pairs


def compressed(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=40)
    return Image.open(file)


EDITS = {
    "resized": lambda image: image.resize((80, 60)),
    "recompressed": compressed,
    "mirrored": lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "on its side": lambda image: image.rotate(90, expand=True),
    "turned": lambda image: image.rotate(17, Image.Resampling.BICUBIC),
    "cropped": lambda image: image.crop((30, 10, 180, 130)),
    "darkened": lambda image: ImageEnhance.Brightness(image).enhance(0.4),
}


def alike(first, second):
    return likeness(*(Picture.of(square(image, 112)) for image in (first, second)))


@pytest.mark.parametrize("edit", EDITS)
@given(seed=st.integers(0, 999))
def test_a_version_is_related_and_another_picture_is_not(edit, seed):
    version = EDITS[edit](photograph(seed))
    assert alike(photograph(seed), version) > RELATED
    assert alike(photograph(seed + 1), version) < 0.5


def encoded(images):
    pixels = np.array([square(image, 112) for image in images])
    return Encoded(None, pixels, None, Contents([], {}, {}, []))


def grouped(images):
    return families(find_pairs(encoded(images), [], 2), np.ones(len(images), bool))


def test_a_long_video_is_one_group():
    frames = [photograph(0).crop((n, 0, 160 + n, 150)) for n in range(40)]
    found = grouped(frames + [photograph(seed) for seed in range(1, 51)])
    assert sorted(np.bincount(found.number)) == [1] * 50 + [40]


def test_bursts_from_one_fixed_camera_stay_groups():
    def frame(burst, seed):
        scene = photograph(0)
        scene.paste(photograph(burst).resize((70, 54)), (60, 50))
        noise = np.random.default_rng(seed).normal(0, 4, (150, 200, 3))
        return Image.fromarray((np.asarray(scene) + noise).clip(0, 255).astype("u1"))

    found = grouped([frame(1 + n // 14, n) for n in range(140)])
    assert list(np.bincount(found.number)) == [14] * 10


def test_parts_made_alike_do_not_collapse():
    def part(seed):
        cell = Image.blend(Image.new("RGB", (200, 150), "grey"), photograph(seed), 0.25)
        for x in (40, 100, 160):
            ImageDraw.Draw(cell).line([x, 0, x, 150], "black", 5)
        return cell

    assert alike(part(0), part(1)) > RELATED
    found = grouped([compressed(part(0)), *map(part, range(40))])
    assert len(set(found.number)) == 40
    assert found.number[0] == found.number[1]
    assert found.loosened


def test_a_weak_likeness_counts_only_where_it_stands_out():
    rows = np.array([(0, other) for other in range(1, 7)])
    for strangers, groups in ((0.1, 6), (0.7, 7)):
        pairs = Pairs(rows, None, np.array([0.8, *[strangers] * 5]))
        assert len(set(families(pairs, np.ones(7, bool)).number)) == groups


def test_only_new_pairs_are_compared_and_the_result_is_the_same(capsys):
    before, after = (encoded([photograph(seed) for seed in range(count)]) for count in (20, 21))
    fresh = find_pairs(after, [], 1)
    old = find_pairs(before, [], 1)
    again = find_pairs(after, [old], 2)
    new = len(set(fresh.key) - set(old.key))
    assert capsys.readouterr().out.endswith(f" {new} of them compared anew\n")
    assert new < len(fresh.key) / 3
    np.testing.assert_array_equal(again.likeness, fresh.likeness)
