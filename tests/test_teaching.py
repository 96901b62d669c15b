"""The slides and the handout, and how they share the report's folder."""

import re
import shutil

import pytest
from browser import player, status
from conftest import Project, jobs_in
from pypdf import PdfReader

from convbook.duck.results import LearnedKernel

pytestmark = pytest.mark.xdist_group("teaching")  # one worker, which renders them once

STICKING_OUT = """() => {
    const slide = Reveal.getCurrentSlide(), frame = slide.parentNode.getBoundingClientRect();
    const parts = [...slide.querySelectorAll("*")].filter((part) => part.checkVisibility());
    return parts.filter((part) => {
        const {top, right, bottom, left, width} = part.getBoundingClientRect();
        const scrolls = part.matches("pre, code") && part.scrollHeight > part.clientHeight + 1;
        const down = top >= frame.top - 1 && bottom <= frame.bottom + 1;
        const across = left >= frame.left - 1 && right <= frame.right + 1;
        return scrolls || (width && !(down && across));
    }).map((part) => `${slide.id}: ${part.tagName}`);
}"""


@pytest.fixture(scope="module")
def taught(warm_python, built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "My Courses"
    project = Project(shutil.copytree(built.root, folder), warm_python)
    assert jobs_in(project.run("slides", "handout")) == {
        "render_slides",
        "render_handout",
        "publish",
    }
    return project


@pytest.fixture
def slides(taught, visit):
    page = visit(taught.results / "slides.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_function("Reveal.isReady()")
    return page


def test_every_slide_fits_and_has_its_notes_and_its_share_of_ninety_minutes(slides):
    seconds = 0
    for number in range(slides.evaluate("Reveal.getTotalSlides()")):
        slides.evaluate("number => Reveal.slide(number, 0, 99)", number)
        assert slides.evaluate(STICKING_OUT) == []
        assert len(slides.evaluate("Reveal.getSlideNotes()")) > 40
        seconds += int(slides.evaluate("Reveal.getCurrentSlide().dataset.timing"))
    assert seconds == 90 * 60
    assert slides.locator("img").evaluate_all("all => all.every(i => i.alt && i.naturalWidth)")
    everything = " ".join(slides.locator(".slides > section").all_text_contents())
    assert not re.findall(r"\?@|\{python\}|\{\{<|:::|convbook-bulk|\bnan\b", everything)


def test_a_slides_figure_trains_and_keeps_the_keys_that_it_uses(slides):
    assert slides.locator(".live").count() == 6
    slides.evaluate("location.hash = '#/learning-the-kernel'")
    figure = player(slides, "kernel")
    figure.get_by_role("button", name="Step").click()
    assert "Step 1:" in status(figure)
    figure.get_by_role("application").press("ArrowRight")
    assert slides.evaluate("Reveal.getCurrentSlide().id") == "learning-the-kernel"
    figure.get_by_label("Step size slider").press("PageDown")  # as a clicker sends it
    assert slides.evaluate("Reveal.getCurrentSlide().id") == "the-loss-is-a-bowl"


def test_the_handout_is_the_lesson_without_the_ledger(taught, results):
    pages = PdfReader(taught.results / "handout.pdf").pages
    assert 7 <= len(pages) <= 9
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert f"trial puts it at {results[LearnedKernel].cutoffs.observed[0]:.3f}" in text
    assert "receptive field" in text and "3×3 convolution" in text
    assert not re.findall(r"(?i)ledger|claims checked|rebuild|press |convbook-|&#|\?@", text)


def test_a_build_of_the_report_keeps_them_only_while_they_are_current(taught, built, tmp_path):
    assert not list(built.results.glob("slides*"))
    project = Project(shutil.copytree(taught.root, tmp_path / "My Courses"))
    assert project.planned() == set()
    (project.results / "handout.pdf").write_text("with my own notes")
    project.edit("config/published.yaml", "0.9867", "0.9")
    project.run()
    assert not (project.results / "slides.html").exists()
    assert (project.results / "handout.pdf").read_text() == "with my own notes"
    shutil.copy(built.root / "config" / "published.yaml", project.root / "config")
    assert project.planned("slides") == {"publish"}
