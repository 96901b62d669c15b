"""`convbook compare`, on copies of a results folder that lie away from any store."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
from conftest import CONVBOOK
from scipy import stats

from convbook import cli
from convbook.editing.compare import telling
from convbook.editing.compare.comparison import compare
from convbook.errors import UserError


@pytest.fixture
def copies(built, tmp_path):
    return [shutil.copytree(built.results, tmp_path / name) for name in ("<i>old", "new")]


def edit_recipe(folder, step, **fields):
    path = folder / "recipes" / f"{step}.json"
    record = json.loads(path.read_text())
    for field, values in fields.items():
        record["recipe"][field].update(values)
    path.write_text(json.dumps(record))


def keep_only(folder, step):
    for path in (folder / "recipes").iterdir():
        if path.stem != step:
            path.unlink()


def test_a_changed_setting_is_followed_to_its_numbers_and_figures(built, project, tmp_path, visit):
    def contents():
        return {path: path.read_bytes() for path in project.results.rglob("*") if path.is_file()}

    changed = ("--config", "duck.shades.water=0.1")
    output = project.run("duck", "--until", "plot_kernel_learning", *changed)
    assert "cutoff step size, predicted  0.259, was 0.240\n" in output
    assert "because duck.shades.water changed from 0.35 to 0.1" in output
    assert "CNN" not in output
    before = contents()
    command = [CONVBOOK, "compare", built.results, project.results]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert (
        "Settings:\n  duck.shades.water: 0.35 → 0.1\nCode: the same\nVersions: the same" in printed
    )
    assert "cutoff step size, predicted: 0.240 → 0.259" in printed
    assert "judge_claims, mark_duck, plot_marking" in printed  # are behind
    assert printed.endswith("kernel_snapshots and kernel_losses\nOpen compare.html\n")
    assert contents() == before
    old, new = visit(tmp_path / "compare.html").locator(".pair").first.locator("img").all()
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    assert old.get_attribute("src") != new.get_attribute("src")


def test_runs_are_paired_by_seed_whatever_their_order_and_number(copies):
    before = [0.5, 0.7, 0.9, 0.6]
    after = [0.52, 0.71, 0.93, 0.62]  # far less than the seeds differ by
    for folder, accuracies in zip(copies, ([*before, 0.0], after), strict=True):
        runs = pd.DataFrame({"variant": "cnn", "parameters": len(accuracies), "seed": range(5)})
        runs = runs.join(pd.Series(accuracies, name="accuracy"), how="inner")
        runs.sort_values("accuracy").to_csv(folder / "tables" / "variant_runs.csv", index=False)
    [shift] = compare(*copies).moved
    expected = stats.ttest_rel(after, before).confidence_interval()
    assert (shift.gap.low, shift.gap.high) == pytest.approx(expected)
    assert (shift.first, shift.second) == pytest.approx((0.675, 0.695))
    assert (shift.condition, shift.seeds, shift.clear) == ("cnn", 4, True)


def test_verdicts_code_and_versions_are_named_and_stay_text(copies, tmp_path, visit):
    old, new = copies
    assert telling.SAME in telling.summary(compare(old, new))
    claims = pd.read_csv(new / "tables" / "claims.csv", dtype=str)
    claims.loc[1, ["measured", "verdict"]] = ["<script>fail()</script>", "false"]
    claims.to_csv(new / "tables" / "claims.csv", index=False)
    edit_recipe(new, "replay_cnn", code={"net.py": "0"}, software={"torch": "99"})
    edit_recipe(new, "check_sizes", settings={"fading_sizes": [7]})
    edit_recipe(new, "judge_claims", settings={"settings.fading.sizes": [7]})
    found = compare(old, new)
    assert [claim.name for claim in found.verdicts] == [f"D1: {claims.claim[1]}"]
    assert [change.name for change in found.causes.settings] == ["fading.sizes"]
    assert [(change.name, change.after) for change in found.causes.versions] == [("torch", "99")]
    assert found.causes.code == ["net.py"]
    cli.compare(old, new, tmp_path / "page.html")
    text = visit(tmp_path / "page.html").inner_text("body")
    for words in ("<script>fail()</script>", "<i>old", "someone has changed tables/claims.csv"):
        assert words in text


def test_a_folder_with_one_stage_is_compared_on_that(copies):
    old, new = copies
    keep_only(new, "probe_layers")
    probes = json.loads((new / "tables" / "probes.json").read_text())
    (new / "tables" / "probes.json").write_text(json.dumps(probes | {"window": 5}))
    found = compare(old, new)
    assert found.notes[0].startswith(f"Only {old} has")
    assert [table.cells for table in found.tables] == [[("window", "value", "3", "5")]]


def test_a_link_out_of_a_folder_is_not_put_on_the_page(copies, tmp_path):
    old, new = copies
    (tmp_path / "private.png").write_text("not for others")
    (new / "figures" / "picture.png").unlink()
    (new / "figures" / "picture.png").symlink_to(tmp_path / "private.png")
    found = compare(old, new)
    assert found.figures == []
    assert found.notes == [f"{new} has lost figures/picture.png."]


def test_what_cannot_be_compared_gets_one_line(copies, tmp_path):
    def refused(second, output=tmp_path / "page.html"):
        with pytest.raises(UserError) as error:
            cli.compare(old, second, output)
        assert not output.is_file()
        return str(error.value)

    old, new = copies
    assert "there is no folder" in refused(tmp_path / "gone")
    assert "tables is not a results folder" in refused(new / "tables")
    assert f"did you mean {old}?" in refused(tmp_path)
    assert "only read" in refused(new, output=new / "tables" / "page.html")
    (new / "tables" / "claims.csv").write_text("id;claim\nD1;one\n")
    assert "claims.csv are not both as a build writes them" in refused(new)
    keep_only(old, "draw_duck")
    keep_only(new, "load_digits")
    assert "share no result" in refused(new)
    recipe = new / "recipes" / "load_digits.json"
    recipe.write_text(recipe.read_text().replace('"chapters"', '"study"'))
    assert f"holds the chapters, but {new} holds a study" in refused(new)
