"""`convbook watch`, with a real browser and the real workflow."""

import os
import re
import signal
import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
import render_page
from conftest import CONVBOOK
from playwright.sync_api import expect

from convbook.editing.watch.builds import Ending
from convbook.editing.watch.saves import Saves
from convbook.editing.watch.server import Server
from convbook.editing.watch.warm_quarto import WarmQuarto
from convbook.errors import UserError
from convbook.pipeline import cells, quarto
from convbook.pipeline.commandline import Typed
from convbook.reporting.context import Context, Rendered

PATIENCE = 200_000  # milliseconds


@pytest.fixture
def watcher(project):
    """It watches the copy, since that comes first on the path."""
    process = subprocess.Popen(
        [CONVBOOK, "watch", "--port", "0", "--configfile", "config/quick.yaml"],
        cwd=project.root,
        env=os.environ | {"PYTHONPATH": str(project.root / "workflow")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    yield process
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


def test_a_save_reaches_the_page_and_a_broken_one_leaves_it(project, watcher, browser):
    def shows(selector, words):
        expect(page.locator(selector)).to_contain_text(words, timeout=PATIENCE)

    address = re.search(r"http://\S+/", watcher.stdout.readline())[0]
    with browser.new_page() as page:
        page.goto(f"{address}#kept")
        shows("body", "ruinous")
        page.wait_for_load_state()
        page.evaluate("document.querySelector('details').open = true; scrollTo(0, 4000)")

        # A module that the waiting Snakemake has loaded already.
        module = "workflow/convbook/duck/settings.py"
        project.edit(module, "class Duck(", "raise KeyError('<b>no</b>')\nclass Duck(")
        shows("#convbook-notice", "'<b>no</b>'")
        shows("body", "ruinous")

        project.edit("report/sections/_why.qmd", "ruinous", "extravagant")
        project.edit(module, "raise KeyError('<b>no</b>')\n", "")
        shows("body", "extravagant")
        page.wait_for_load_state()
        expect(page.locator("#convbook-notice")).to_be_hidden(timeout=PATIENCE)
        assert page.evaluate("[scrollY, document.querySelector('details').open]") == [4000, True]
        assert page.url.endswith("#kept")

        children = psutil.Process(watcher.pid).children()
        os.killpg(watcher.pid, signal.SIGINT)
        printed = watcher.communicate(timeout=60)[0]
        shows("#convbook-notice", "has stopped")
    assert watcher.returncode == 0
    assert "KeyboardInterrupt" not in printed
    assert not any(child.is_running() for child in children)


@pytest.fixture
def warm_quarto(built, monkeypatch):
    with closing(WarmQuarto()) as started:
        monkeypatch.setenv(quarto.WATCH, started.variables[quarto.WATCH])
        started.prepare()
        yield started


def test_a_waiting_quarto_gives_the_bytes_of_a_plain_build(warm_quarto, results, monkeypatch):
    monkeypatch.delattr(quarto, "run")
    context = Context(settings={}, tools={"quarto": quarto.chosen().version})
    again = render_page.main(results, "report.qmd", "html", context, [results[Rendered]])
    assert again.page == results[Rendered].page


def test_a_waiting_quarto_follows_the_page_and_its_project(warm_quarto, tmp_path, monkeypatch):
    def rendered(project):
        (tmp_path / "report" / "_quarto.yml").write_text(project)
        source = cells.read_source(tmp_path / "report", "mine.qmd")
        notebook = cells.as_notebook(source, cells.Executed([], [], {}))
        return quarto.render(quarto.chosen().version, "mine.qmd", "html", notebook, {})

    (tmp_path / "report").mkdir()
    (tmp_path / "report" / "mine.qmd").write_text("A lesson.")
    monkeypatch.setattr(quarto, "PROJECT", tmp_path)
    assert b"A lesson." in rendered("format: {html: {minimal: true}}")  # not the page expected
    warm_quarto.prepare()
    with pytest.raises(UserError, match=r'(?s)Quarto could not render mine.ipynb.*"toc"'):
        rendered("format: {html: {toc: perhaps}}")
    warm_quarto.prepare()
    monkeypatch.delattr(quarto, "run")
    scripted = "project: {post-render: cp _quarto.yml mine.html}\nformat: {html: {minimal: true}}"
    assert rendered(scripted) == scripted.encode()


def test_the_users_own_files_are_watched_as_the_settings_name_them(tmp_path):
    mine, first, second = (tmp_path / name for name in ("mine.yaml", "first.txt", "second.txt"))
    mine.write_text("duck: {drawing: first.txt}")
    (tmp_path / "scans" / "cats").mkdir(parents=True)
    words = ["study", "--configfile", str(mine), "-d", str(tmp_path), "-C", "images=scans"]
    saves = Saves(Typed.among(words))
    rescue = threading.Timer(60, mine.touch)  # so that a missed save fails, and does not hang
    rescue.daemon = True
    rescue.start()
    for path in (first, tmp_path / "scans" / "cats" / "1.png"):
        path.write_text("new")
        assert saves.wait() == {str(path)}
    for text in ("duck: {drawing: second.txt}", "duck: {"):
        mine.write_text(text)
        assert saves.wait() == {str(mine)}
    for path in (first, second, tmp_path / "scans" / ".notes"):
        path.write_text("newer")
    assert saves.wait() == {str(second)}
    rescue.cancel()


def test_only_the_page_is_served_and_only_under_this_machines_names(tmp_path):
    def get(path, host="localhost"):
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", path, headers={"Host": f"{host}:{server.server_port}"})
        answer = connection.getresponse()
        return answer.status, b"the lesson" in answer.read()

    for name in ("report.html", "other.html"):
        (tmp_path / name).write_text("the lesson")
    with Server(0) as server:
        server.page = Ending(False, f"  accuracy  98%\nOpen {tmp_path}/report.html\n").page
        assert server.server_address[0] == "127.0.0.1"
        assert get("/") == (200, True)
        assert get("/other.html") == get(f"/..{tmp_path}/other.html") == (404, False)
        assert get("/", "localhost.example") == get("/state", "example") == (403, False)
        server.shutdown()
