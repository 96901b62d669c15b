import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from convbook.duck.picture import read_scene
from convbook.errors import UserError

PHOTO = load_sample_image("flower.jpg")
PETALS = PHOTO[..., 0] > 150
STRIPES = np.indices(PETALS.shape)[1] // 80 % 2 == 0  # which the picture gives no hint of


def save(path, values):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(values).save(path)
    return path


def test_a_picture_and_its_mask_get_a_page_of_their_own(project, tmp_path, visit):
    name = "<b>é {x} #2 `a` $(b) {{< meta title >}}.png"
    picture, mask = save(tmp_path / name, PHOTO), save(tmp_path / "mask.png", STRIPES)
    output = project.run("picture", "--config", f"picture={picture}", f"mask={mask}")
    [home] = (project.results / "pictures").iterdir()
    runs = pd.read_csv(home / "kernel_runs.csv")
    assert f"  {runs.cutoff[0]:#.3g}\n" in output
    assert output.endswith(f"Open {home.relative_to(project.root)}/report.html\n")
    assert list(runs.diverged) == list(runs.step_size > runs.cutoff)
    assert set(runs.diverged) == {True, False}
    page = visit(home / "report.html")
    text = page.inner_text("body")
    assert f"about {name}, in grey at 32 rows of 48" in text
    assert not re.findall("(?i)duck|stroke|dark spot", text)
    assert set(pd.read_csv(home / "marking_runs.csv").outcome) <= {"stalled", "dead", "diverged"}
    assert "None of the 36 runs of the three-layer net learned" in text
    assert page.locator(".live").count() == 3
    assert project.planned() == set()
    project.try_commands(page)

    project.run("picture", "--config", f"picture={picture}")
    assert visit(home / "report.html").locator(".live").count() == 2
    assert not (home / "marking_runs.csv").exists()
    save(tmp_path / name, PHOTO[::-1])
    assert "read_picture" in project.planned("picture", "--config", f"picture={picture}")


@pytest.mark.parametrize(
    "marks", [PETALS, *map(PETALS.astype, ("u1", "u2")), PETALS[..., None] * np.uint8([255, 0, 0])]
)
def test_a_mask_may_be_white_or_ones_or_red(tmp_path, marks):
    scene = read_scene(save(tmp_path / "a.png", PHOTO), save(tmp_path / "m.png", marks), 48)
    assert scene.mask.mean() == pytest.approx(PETALS.mean(), abs=0.02)


@pytest.mark.parametrize(
    ("picture", "mask", "message"),
    [
        (0 * PHOTO + 99, None, "is flat"),
        (PHOTO[:20], None, "each side needs 8"),
        (PHOTO, PETALS & False, "is empty"),
        (PHOTO, PETALS | True, "covers the whole picture"),
        (PHOTO, PETALS.T, "give them one shape"),
    ],
)
def test_what_cannot_be_learned_is_explained(tmp_path, picture, mask, message):
    mask = None if mask is None else save(tmp_path / "mask.png", mask)
    with pytest.raises(UserError, match=message):
        read_scene(save(tmp_path / "picture.png", picture), mask, 48)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["picture"], "needs --config picture=FILE"),
        (["picture", "--config", "picture=gone.png"], "there is no file gone.png"),
        (["picture", "--config", "picture=Snakefile"], "cannot read Snakefile: not an image"),
    ],
)
def test_the_target_says_what_it_lacks(fresh, arguments, message):
    output = fresh.run(*arguments, fails=True)
    assert message in output
    assert "Traceback" not in output
