"""What is timed in a browser: the edit loop, and the page's own trainer."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from builds import CONVBOOK, PEER_RELEASE, SNAKEMAKE, add_prose, measure, scratch_project
from playwright.sync_api import Page, sync_playwright
from timing import Row

from convbook.pipeline.schema import Config

READING = 5  # seconds between edits; someone reads the page, and the next build starts up
FRAMES_OF_A_RUN = """async (train) => {
    const seconds = [];
    let last = await new Promise(requestAnimationFrame);
    train.click();
    while (train.textContent === "Pause") {
        const now = await new Promise(requestAnimationFrame);
        seconds.push((now - last) / 1000);
        last = now;
    }
    return seconds;
}"""


@contextmanager
def _tab() -> Iterator[Page]:
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program).new_page()


@contextmanager
def _watching(folder: Path, *arguments: str) -> Iterator[str]:
    """Gives the page's address."""
    places = {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPATH": str(folder / "workflow")}
    command = (*CONVBOOK, "watch", "--port", "0", *arguments)
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | places, stdout=subprocess.PIPE, text=True
    ) as watcher:
        try:
            assert watcher.stdout
            [address] = re.findall(r"http://\S+/", watcher.stdout.readline())
            yield address
        finally:
            watcher.terminate()


def _edit_net(folder: Path, number: int) -> None:
    """One that stays on the tuned path: a little more dropout each time."""
    net = folder / "workflow" / "convbook" / "cnn" / "net.py"
    net.write_text(re.sub(r"cnn\.dropout[^)]*", f"cnn.dropout + {number + 1}e-3", net.read_text()))


def _edit_prose(folder: Path, number: int) -> None:
    add_prose(folder, f"Word {number}")


def _watched(case: str, edit: Callable[[Path, int], None], edits: int, *arguments: str) -> Row:
    """Medians. Each edit takes turns with a plain rerun of the peer, which has no browser."""
    with scratch_project() as ours, scratch_project(PEER_RELEASE) as theirs, _tab() as page:
        for folder in (ours, theirs):
            measure("", folder, *SNAKEMAKE, *arguments)
        waits, reruns = [], []
        with _watching(ours, *arguments) as address:
            page.goto(address)
            page.locator("#hero").wait_for()
            for number in range(edits):
                page.wait_for_timeout(1000 * READING)  # which lets its earlier events arrive
                edit(theirs, number)
                reruns.append(measure("", theirs, *SNAKEMAKE, *arguments).ours_s)
                began = time.perf_counter()
                with page.expect_event("load", timeout=0):  # asking the page would take a core
                    edit(ours, number)
                waits.append(time.perf_counter() - began)
    return Row(f"watch: {case}", median(waits), PEER_RELEASE, median(reruns))


def watch(config: Config) -> Iterator[Row]:
    """From a save until the page has loaded again."""
    yield _watched("prose edit", _edit_prose, 7)
    yield _watched("net edit, quick config", _edit_net, 3, "--configfile", "config/quick.yaml")


def browser(config: Config) -> Iterator[Row]:
    """The report in Chromium: opening it, and the marking net's run as a reader starts it."""
    with scratch_project() as folder, _tab() as page:
        measure("", folder, *SNAKEMAKE)
        began = time.perf_counter()
        page.goto((folder / "results" / "report.html").as_uri())
        yield Row("browser: open the report", time.perf_counter() - began)
        train = page.locator("#fig-marking").get_by_role("button", name="Train")
        train.scroll_into_view_if_needed()
        frames = train.evaluate(FRAMES_OF_A_RUN)
        yield Row(f"browser: {config.marking.steps:,} steps", sum(frames))
        yield Row("browser: the longest frame", max(frames))
