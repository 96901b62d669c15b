"""The report in a real browser."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from conftest import RENDER, jobs_in
from PIL import Image

from convbook.duck.results import Marked
from convbook.errors import UserError
from convbook.pipeline import cells
from convbook.pipeline.meaning import meaning


@pytest.fixture
def page(built, visit):
    return visit(built.results / "report.html")


@pytest.fixture
def claims(built):
    return pd.read_csv(built.results / "tables" / "claims.csv", keep_default_na=False)


def downloaded(link):
    content = base64.b64decode(link.get_attribute("href").partition(",")[2])
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("width", [360, 1920])
def test_nothing_is_wider_than_the_screen(built, visit, width):
    page = visit(built.results / "report.html", width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    clipped = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1).length"
    assert page.locator(".live, .nine span").evaluate_all(clipped) == 0


def test_stills_stand_in_for_print_and_without_javascript(page, built, visit):
    assert page.locator(".player img:visible").count() == 0
    page.emulate_media(media="print")
    for still in (page, visit(built.results / "report.html", java_script_enabled=False)):
        assert still.locator(".player img:visible").count() == 4
        assert still.locator(".live:visible").count() == 0


def test_the_page_is_whole(page, built):
    assert (built.results / "report.html").stat().st_size < 6e6
    assert page.locator("img").evaluate_all("all => all.every(i => i.alt && i.naturalWidth)")
    assert page.locator("figure").count() == page.locator("figcaption").count()
    assert page.locator("table").count() == page.get_by_role("link", name="CSV").count()
    ids = page.locator("[id]").evaluate_all("all => all.map(one => one.id)")
    links = page.locator('a[href^="#"]').evaluate_all("all => all.map(a => a.hash.slice(1))")
    assert len(set(ids)) == len(ids)
    assert {link.partition("?")[0] for link in links} <= set(ids)
    assert not re.findall(
        r"\?@|\{python\}|\{\{<|&#|:::|convbook-bulk|\bnan\b", page.inner_text("body")
    )


def test_the_ledger_downloads(page, built):
    with page.expect_download() as download:
        page.locator("#tbl-claims").get_by_text("all data").click()
    saved = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    pd.testing.assert_frame_equal(saved, pd.read_csv(built.results / "tables" / "claims.csv"))


def test_every_table_downloads_as_it_is_shown(page):
    for table in page.locator(".quarto-float[id^=tbl-]").all():
        saved = downloaded(table.get_by_role("link", name="CSV"))
        assert list(saved.columns) == table.locator("th").all_text_contents()
        shown = [cell.strip() for cell in table.locator("td").all_text_contents()]
        assert [cell.removeprefix("'") for cell in saved.to_numpy().ravel()] == shown
    assert "published" in downloaded(page.locator("#tbl-fair").get_by_role("link", name="CSV"))


def test_each_link_of_the_tally_opens_a_row_with_that_verdict(page, claims):
    assert page.locator(".claims li:visible").count() == 0
    assert page.locator(".tally a").count() == page.locator(".claims li").count() == len(claims)
    for line in page.locator(".tally dd").all():
        verdict = line.evaluate("line => line.previousSibling.innerText").split(" ", 1)[1]
        line.locator("a").last.click()
        assert page.locator("li:target .verdict:visible").inner_text().strip() == verdict
    assert page.locator("#D16").count() == 1  # as links to an earlier report have it


def test_the_link_for_the_accuracies_leads_to_all_twelve(page):
    page.locator(".findings li", has_text="12 published accuracies").get_by_role("link").click()
    assert page.locator(":target tbody tr").count() == 12


def test_a_false_claim_gives_its_reason_unopened_and_print_has_every_rule(page, claims):
    assert "is false, because they were made with SciPy" in page.inner_text("body")
    assert claims.rule[0] not in page.inner_text("body")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert [rule for rule in claims.rule if rule not in printed] == []


def test_luck_is_counted_at_one_step_size(page, results):
    said = page.locator(".findings li", has_text="luck").inner_text()
    starts, step_size = re.search(r"Of (\d+) runs at step size ([\d.]+),", said).groups()
    outcomes = results[Marked].runs.query(f"step_size == {step_size}").outcome
    assert int(starts) == len(outcomes)
    assert outcomes.nunique() > 1
    for outcome, count in outcomes.replace("dead", "died").value_counts().items():
        assert f"{count} {outcome}" in said


def test_on_a_phone_the_contents_are_in_reach_and_figures_can_be_read(built, visit):
    page = visit(built.results / "report.html", 360, has_touch=True)
    page.locator("#sec-transfer").scroll_into_view_if_needed()
    page.get_by_role("button", name="Contents").tap()
    page.locator("nav").get_by_role("link", name="A real CNN").tap()
    assert 0 <= round(page.locator("#sec-cnn").bounding_box()["y"]) < 100
    assert not page.locator("nav").is_visible()
    for image in page.locator("picture img:visible").all():
        svg = base64.b64decode(image.evaluate("i => i.currentSrc").partition(",")[2]).decode()
        points = float(re.search(r'width="([\d.]+)pt"', svg)[1])
        # Matplotlib scales each line of text from glyphs of 100 points.
        sizes = 100 * np.array(re.findall(r"scale\((0\.\d+) -\1\)", svg), float)
        smallest = sizes[sizes > 2].min() * image.bounding_box()["width"] / points
        assert smallest > 10.5, image.get_attribute("alt")


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_page_and_its_figures_take_either_theme(built, visit, system):
    page = visit(built.results / "report.html", color_scheme=system)

    def brightness():
        shots = (page.locator(part).first.screenshot() for part in ("h1", "#fig-variants img"))
        return [np.median(Image.open(io.BytesIO(shot)).convert("L")) > 128 for shot in shots]

    assert brightness() == [system == "light"] * 2
    page.get_by_role("button", name="Light or dark").click()
    assert brightness() == [system == "dark"] * 2


def test_cells_run_again_only_if_they_were_edited(project):
    path = "report/report.qmd"
    (project.root / path).write_text('`{python} __import__("time").time_ns()` and ruinous, too.')

    def rendered():
        assert jobs_in(project.run()) == RENDER
        return re.search(
            r"(\d+) and (\w+),", (project.results / "report.html").read_text()
        ).groups()

    moment, _ = rendered()
    project.edit(path, "ruinous", "costly")
    assert rendered() == (moment, "costly")
    project.edit(path, "time_ns()", "time_ns() + 0")
    assert rendered()[0] != moment


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"{{< include page.qmd >}}", "page.qmd includes itself"),
        (b"{{< include gone.qmd >}}", "report/gone.qmd, but there is no such file"),
        ("é".encode("latin-1"), "page.qmd is not UTF-8"),
    ],
)
def test_a_source_that_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / "page.qmd").write_bytes(content)
    with pytest.raises(UserError, match=message):
        cells.read_source(tmp_path, "page.qmd")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_source_saved_on_another_system_reads_the_same(tmp_path, line_end):
    text = "Two is `{python} 1 + 1`.\n\n```{python}\nimport mine\n```\n"
    (tmp_path / "clean.qmd").write_text(text)
    (tmp_path / "saved.qmd").write_text(text, encoding="utf-8-sig", newline=line_end)
    clean, saved = (cells.read_source(tmp_path, name) for name in ("clean.qmd", "saved.qmd"))
    assert (clean.prose, clean.cells) == (saved.prose, saved.cells)
    assert meaning("saved.qmd", (tmp_path / "saved.qmd").read_bytes()).imports == ["mine"]
    assert [cell.inline for cell in clean.cells] == [True, False]
