import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import EpsImagePlugin, Image, ImageOps

from convbook import images
from convbook.depth import Scale, as_bytes, extent_of, shared_scales, stated
from convbook.errors import UserError
from convbook.images import Unreadable, read_extent, read_image

GREY = np.add.outer(np.arange(24) * 4, np.arange(32) * 5).astype(np.uint8)
COLOUR = np.stack([GREY, GREY[::-1], 255 - GREY], axis=2)


@pytest.mark.parametrize(
    ("name", "mode", "tolerance"),
    [
        ("a.PNG", "RGB", 0),
        ("a.bmp", "RGB", 0),
        ("a.tif", "CMYK", 0),
        ("a.png", "RGBA", 0),
        ("a.png", "P", 20),
        ("a.JPG", "CMYK", 4),
        ("a.webp", "RGB", 4),
        ("a.HEIC", "RGB", 4),
    ],
)
def test_formats_and_modes(tmp_path, name, mode, tolerance):
    Image.fromarray(COLOUR).convert(mode).save(tmp_path / name)
    assert np.abs(np.asarray(read_image(tmp_path / name), int) - COLOUR).mean() <= tolerance


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a.png", GREY),
        ("a.png", GREY.astype(np.uint16) * 257),
        ("a.tif", (GREY.astype(np.uint16) * 257).astype(">u2")),
        ("a.tif", GREY / np.float32(255)),
    ],
)
def test_deep_grey_is_scaled_not_clipped(tmp_path, name, values):
    Image.fromarray(values).save(tmp_path / name)
    np.testing.assert_array_equal(np.asarray(read_image(tmp_path / name))[..., 1], GREY)


def test_what_is_transparent_becomes_white(tmp_path):
    Image.new("LA", (4, 4), (0, 0)).save(tmp_path / "a.png")
    assert np.asarray(read_image(tmp_path / "a.png")).min() == 255


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.heic"])
def test_exif_rotation_is_applied_once(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6  # "turn me a quarter clockwise"
    Image.fromarray(np.rot90(COLOUR)).save(tmp_path / name, exif=exif.tobytes())
    assert np.abs(np.asarray(read_image(tmp_path / name), int) - COLOUR).mean() < 4


def test_unreadable_files_give_their_reason(tmp_path):
    Image.fromarray(COLOUR).save(tmp_path / "a.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:60])
    (tmp_path / "notes.jpg").write_text("hello")
    (tmp_path / "IM0001").write_bytes(bytes(128) + b"DICM")
    (tmp_path / "head.nii.gz").write_text("a volume")
    for name in ("stack.tif", "film.gif"):
        pages = [Image.fromarray(GREY + n) for n in range(3)]
        pages[0].save(tmp_path / name, save_all=True, append_images=pages[1:])
    reasons = {
        "cut.png": "truncated",
        "notes.jpg": "not an image",
        "IM0001": "DICOM is not read; export",
        "head.nii.gz": "export slices",
        "stack.tif": "3 pages",
        "film.gif": "3 pages",
        "gone.png": "No such file",
    }
    for name, reason in reasons.items():
        with pytest.raises(Unreadable, match=reason):
            read_image(tmp_path / name)


def test_a_picture_past_the_limit_is_refused(tmp_path):
    Image.new("1", (12_000, images.MAX_PIXELS // 12_000 + 1)).save(tmp_path / "vast.png")
    with pytest.raises(UserError, match=r"vast\.png has more than 120 megapixels"):
        read_image(tmp_path / "vast.png")


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (GREY.astype("u2") * 16, {}, GREY),
        (65535 - GREY.astype("u2") * 257, {"photometric": "miniswhite"}, GREY),
        (255 - GREY, {"photometric": "miniswhite"}, GREY),
        (GREY / 255, {}, GREY),
        (COLOUR.astype("u2") * 16, {"photometric": "rgb"}, COLOUR),
        (COLOUR.astype("f4") / 255, {"photometric": "rgb"}, COLOUR),
        (
            np.moveaxis(COLOUR, 2, 0).astype("u2") * 16,
            {"photometric": "rgb", "planarconfig": "separate"},
            COLOUR,
        ),
    ],
)
def test_a_deep_file_looks_like_its_twin_of_eight_bits(tmp_path, values, options, expected):
    tifffile.imwrite(tmp_path / "a.tif", values, **options)
    found = np.asarray(read_image(tmp_path / "a.tif"), int)
    assert np.abs(found - np.atleast_3d(expected)).max() <= 1


def test_deep_colour_as_png_and_turned_and_compressed(tmp_path):
    deep = COLOUR.astype("u2") * 16
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(deep))
    turn_me = [(0x0112, "H", 1, 6, True)]
    tifffile.imwrite(tmp_path / "a.tif", np.rot90(deep), compression="lzw", extratags=turn_me)
    for path in tmp_path.iterdir():
        assert np.abs(np.asarray(read_image(path), int) - COLOUR).max() <= 1


def test_a_stated_depth_is_obeyed(tmp_path):
    Image.fromarray(np.full((4, 4), 1023, "u2")).save(tmp_path / "a.png")
    assert np.asarray(read_image(tmp_path / "a.png", stated(12))).max() == 64


@given(st.floats(-40_000, 40_000), st.floats(1, 10_000))
def test_a_shared_scale_uses_the_range_and_keeps_a_dim_image_dim(offset, span):
    bright, dim = (np.float32(offset + span * GREY / 255 * share) for share in (1, 0.5))
    scales = shared_scales([extent_of(bright), extent_of(dim)], None)
    assert np.ptp(as_bytes(bright, scales)) > 40
    assert np.ptp(as_bytes(dim, scales)) == pytest.approx(
        np.ptp(as_bytes(bright, scales)) / 2, abs=4
    )


def test_neither_a_mask_nor_a_mark_for_no_data_sets_the_scale():
    mask = (GREY > 99).astype("u2") * 65535
    gappy = np.where(GREY < 30, -9999, GREY / 255)
    scales = shared_scales(map(extent_of, [GREY.astype("u2") * 16, mask, gappy]), None)
    assert scales == {"integer": Scale(0, 4095), "float": Scale(0, 1)}


def test_a_hot_pixel_or_a_gap_does_not_darken_the_rest(tmp_path):
    values = np.tile(GREY, (4, 4)) * np.float32(16)
    values[0, :2] = 65535, np.nan
    Image.fromarray(values).save(tmp_path / "a.tif")
    assert read_extent(tmp_path / "a.tif").high < 4096
    assert np.asarray(read_image(tmp_path / "a.tif")).mean() == pytest.approx(GREY.mean(), abs=1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_turned_as_pillow_turns_it(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(COLOUR).save(tmp_path / "a.png", exif=exif)
    expected = ImageOps.exif_transpose(Image.open(tmp_path / "a.png"))
    np.testing.assert_array_equal(read_image(tmp_path / "a.png"), expected)


def test_odd_metadata_loses_no_picture(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "72"
    as_text = exif.tobytes().replace(struct.pack(">HH", 0x013B, 2), struct.pack(">HH", 0x011A, 2))
    Image.fromarray(np.rot90(COLOUR)).save(tmp_path / "resolution.jpg", exif=as_text)
    Image.fromarray(COLOUR).save(tmp_path / "profile.png", icc_profile=bytes(2_000_000))
    Image.fromarray(COLOUR).save(tmp_path / "junk.png", exif=b"Exif\0\0junk")
    for path in tmp_path.iterdir():
        assert np.abs(np.asarray(read_image(path), int) - COLOUR).mean() < 4


def test_postscript_never_reaches_ghostscript(tmp_path, monkeypatch):
    called = []
    monkeypatch.setattr(EpsImagePlugin, "Ghostscript", lambda *given, **_: called.append(given))
    Image.fromarray(COLOUR).save(tmp_path / "photo.jpg", "EPS")
    with pytest.raises(Unreadable, match="PostScript"):
        read_image(tmp_path / "photo.jpg")
    assert not called
