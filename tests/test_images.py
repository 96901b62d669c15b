import numpy as np
import pytest
from PIL import Image

from convbook import images
from convbook.errors import UserError
from convbook.images import Unreadable, read_image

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
    Image.fromarray(GREY * np.float32(9)).save(tmp_path / "heights.tif")
    reasons = {"cut.png": "truncated", "notes.jpg": "not an image", "heights.tif": "outside 0 to 1"}
    for name, reason in reasons.items():
        with pytest.raises(Unreadable, match=reason):
            read_image(tmp_path / name)


def test_a_picture_past_the_limit_is_refused(tmp_path):
    Image.new("1", (12_000, images.MAX_PIXELS // 12_000 + 1)).save(tmp_path / "vast.png")
    with pytest.raises(UserError, match=r"vast\.png has more than 120 megapixels"):
        read_image(tmp_path / "vast.png")


def test_twelve_bits_in_a_sixteen_bit_file(tmp_path):
    Image.fromarray((GREY * (4095 / 255)).round().astype(np.uint16)).save(tmp_path / "a.tif")
    np.testing.assert_array_equal(np.asarray(read_image(tmp_path / "a.tif", 12))[..., 0], GREY)
