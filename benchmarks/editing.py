"""The edit loop, timed from saving a word of prose to seeing it in a browser."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator

from builds import CONVBOOK, SNAKEMAKE, measure, scratch_project
from playwright.sync_api import sync_playwright
from timing import Row

from convbook.pipeline.schema import Config

EDITS = 5
READING = 3  # seconds between edits; someone reads the page, and the next Snakemake starts up


def watch(config: Config) -> Iterator[Row]:
    """The best of a few edits, beside the same edits with a plain rerun and no browser."""
    with scratch_project() as folder, sync_playwright() as playwright:

        def add(word: str) -> None:
            with (folder / "report" / "sections" / "_why.qmd").open("a") as prose:
                prose.write(f"\n{word}\n")

        measure("", folder, *SNAKEMAKE)
        reruns = []
        for n in range(EDITS):
            add(f"Rerun{n}")
            reruns.append(measure("", folder, *SNAKEMAKE).ours_s)

        places = {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPATH": str(folder / "workflow")}
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        command = (*CONVBOOK, "watch", "--port", "0")
        waits = []
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | places, stdout=subprocess.PIPE, text=True
        ) as watcher:
            try:
                assert watcher.stdout
                [address] = re.findall(r"http://\S+/", watcher.stdout.readline())
                page.goto(address)
                page.get_by_text("Rerun0").wait_for()
                for n in range(EDITS):
                    page.wait_for_timeout(1000 * READING)  # which lets its earlier events arrive
                    began = time.perf_counter()
                    with page.expect_event("load"):  # asking the page would take a core from it
                        add(f"Watched{n}")
                    waits.append(time.perf_counter() - began)
                    page.get_by_text(f"Watched{n}").wait_for()
            finally:
                watcher.terminate()
    yield Row("watch: prose edit, until it is seen", min(waits), "plain rerun", min(reruns))
